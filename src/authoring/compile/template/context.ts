import type { Node } from '../../expr/nodes.js';
import type { Analysis } from '../analysis.js';
import type { Code } from './code.js';
import type { TemplateOperand } from './operands.js';
import type { VariableNames, Writer } from './writer.js';

/** What the expressions of one resource, or of the request's status, can refer to. */
export interface TemplateContext {
  readonly analysis: Analysis;
  readonly variables: VariableNames;
  /**
   * The variable of each resource, item and environment, by `resource:ID`, `item:ID`, `index:ID` and
   * `environment:NAME`. An `Each` that is read from outside also has `rows:ID` and `row:ID`.
   */
  readonly bound: Map<string, Code>;
  /** The resources whose generated name is read even once they exist, as a selector is. */
  readonly identified: ReadonlySet<string>;
  /** The observed object that held fields and `current` read. */
  readonly self: Code;
  /** Leads the names of temporary variables. */
  readonly owner: string;
  /** Prints a nested expression. Choices and values contain each other, and this keeps their files from doing so. */
  readonly printValue: (node: Node, writer: Writer, context: TemplateContext) => Code;
}

export function boundTo(context: Pick<TemplateContext, 'bound'>, name: string): Code {
  const variable = context.bound.get(name);
  if (variable === undefined) throw new Error(`Nothing is bound to ${name}.`);
  return variable;
}

export function printOperand(node: Node, writer: Writer, context: TemplateContext): TemplateOperand {
  const { schema, optional } = context.analysis.describe(node);
  return { node, code: context.printValue(node, writer, context), schema, optional };
}
