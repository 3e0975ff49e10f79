import { childrenOf, isPending, type Node, type NodeOf } from '../../expr/nodes.js';
import { formatPath } from '../../../core/model/json.js';
import { canBePending } from '../analysis.js';
import { readsIndex } from '../loops.js';
import { ABSENT_CODE, access, dict, invoke, present, quote, type Code } from './code.js';
import { asTest, asText } from './operands.js';
import { printOperand, type TemplateContext } from './context.js';
import type { Statement, Writer } from './writer.js';

/** A branch, printed apart so that only the one that is taken runs, waits or fails. */
interface Branch {
  readonly statements: Statement[];
  readonly end: Writer;
  readonly code: Code;
}

function printBranch(node: Node, writer: Writer, context: TemplateContext): Branch {
  const statements: Statement[] = [];
  const end = writer.nested(statements);
  if (!isPending(node)) return { statements, end, code: context.printValue(node, end, context) };
  // What chooses between the branches sees that the list has grown.
  const what = childrenOf(node).map((child) => context.printValue(child, end, context));
  end.assign('$waitsFor', invoke('append', '$waitsFor', ...what));
  return { statements, end, code: ABSENT_CODE };
}

function place({ statements, end, code }: Branch, result: Code, writer: Writer): void {
  if (code !== ABSENT_CODE) end.assign(result, code);
  writer.block.push(...statements);
}

/** Runs `write`, which may find `nodes` pending somewhere inside, and then goes on only if it did not. */
export function thenUnlessPending<T>(nodes: readonly Node[], writer: Writer, write: () => T): T {
  if (!nodes.some((node) => canBePending(node))) return write();
  const before = writer.declare('(len $waitsFor)', writer.temporary('waits'));
  const result = write();
  writer.waitUnless(`(eq (len $waitsFor) ${before})`);
  return result;
}

function choose(test: Code, value: Branch, otherwise: Branch, writer: Writer): Code {
  if (value.statements.length + otherwise.statements.length === 0)
    return invoke('ternary', value.code, otherwise.code, test);
  const result = writer.declare(ABSENT_CODE);
  const [body, elseBody] = writer.branch(test);
  place(value, result, body);
  place(otherwise, result, elseBody);
  return result;
}

export function whenValue(
  { condition, value, otherwise }: NodeOf<'when'>,
  writer: Writer,
  context: TemplateContext,
): Code {
  const test = asTest(printOperand(condition, writer, context));
  return thenUnlessPending([value, otherwise], writer, () =>
    choose(test, printBranch(value, writer, context), printBranch(otherwise, writer, context), writer),
  );
}

/** Code for `coalesce`. It avoids sprig's `default` and `coalesce`, which take false, 0 and "" for missing. */
export function coalesceValue({ value, fallback }: NodeOf<'coalesce'>, writer: Writer, context: TemplateContext): Code {
  const first = printOperand(value, writer, context);
  if (!first.optional) return first.code;
  const code = writer.reusable(first.code);
  const statements: Statement[] = [];
  return thenUnlessPending([fallback], writer, () =>
    choose(
      present(code),
      { statements, end: writer.nested(statements), code },
      printBranch(fallback, writer, context),
      writer,
    ),
  );
}

/** Fails the template if no case matches: a request can be newer than the Composition revision that it runs on. */
export function requireCase(
  key: Code,
  cases: readonly string[],
  label: string,
  writer: Writer,
  isAssertion = false,
): void {
  writer.once(JSON.stringify([key, cases.toSorted()]), () => {
    const isKnown = `(has ${key} (list ${cases.map(quote).join(' ')}))`;
    const failure = `fail (printf "No case matches %s = %q." ${quote(label)} ${key})`;
    if (isAssertion) writer.assert(isKnown, failure);
    else writer.branch(invoke('not', isKnown))[0].action(failure);
    return key;
  });
}

export function matchValue(
  { subject, cases, isCovered }: NodeOf<'match'>,
  writer: Writer,
  context: TemplateContext,
): Code {
  const operand = printOperand(subject, writer, context);
  const value = writer.reusable(operand.code);
  const lookUp = (here: Writer): Code => {
    const key = asText({ ...operand, code: value }, here);
    requireCase(
      key,
      cases.map(([name]) => name),
      subject.op === 'read' ? formatPath(subject.path) : subject.op === 'shared' ? subject.name : 'a value',
      here,
      here.isTerse && (operand.schema?.enum !== undefined || isCovered),
    );
    const rows = cases.map(([name, row]) => [name, printBranch(row, here, context)] as const);
    if (rows.every(([, row]) => row.statements.length === 0)) {
      return invoke('index', dict(rows.map(([name, row]) => [name, row.code])), key);
    }
    const result = here.declare(ABSENT_CODE);
    for (const [name, row] of rows) place(row, result, here.branch(invoke('eq', key, quote(name)))[0]);
    return result;
  };
  return thenUnlessPending(
    cases.map(([, row]) => row),
    writer,
    () => ifPresent(value, operand.optional, writer, lookUp),
  );
}

export function ifPresent(value: Code, optional: boolean, writer: Writer, print: (writer: Writer) => Code): Code {
  if (!optional) return print(writer);
  const result = writer.declare(ABSENT_CODE);
  const [body] = writer.branch(present(value));
  body.assign(result, print(body));
  return result;
}

/** Starts a loop that binds the item `id` to the variable `item`, and its position too if `indexed`. */
export function loopOverItems(
  id: string,
  item: Code,
  items: Code,
  indexed: boolean,
  writer: Writer,
  context: TemplateContext,
): Writer {
  context.bound.set(`item:${id}`, item);
  if (!indexed) return writer.loop(item, items);
  const index = context.variables.fresh(item.slice(1), 'index');
  context.bound.set(`index:${id}`, index);
  return writer.loop(`${index}, ${item}`, items);
}

export function loopValue(node: NodeOf<'map' | 'filter'>, writer: Writer, context: TemplateContext): Code {
  const items = printOperand(node.list, writer, context);
  const collection = items.optional ? writer.reusable(items.code) : items.code;
  const loop = (here: Writer): Code => {
    const result = here.declare('list');
    const item = here.temporary('item');
    const body = loopOverItems(node.item, item, collection, readsIndex([node.body], node.item), here, context);
    const outcome = printOperand(node.body, body, context);
    if (node.op === 'filter') body.branch(asTest(outcome))[0].assign(result, invoke('append', result, item));
    else body.assign(result, invoke('append', result, outcome.code));
    return node.op === 'map' && outcome.optional ? invoke('without', result, 'nil') : result;
  };
  return thenUnlessPending([node.body], writer, () => ifPresent(collection, items.optional, writer, loop));
}

export function heldValue({ path, value }: NodeOf<'held'>, writer: Writer, context: TemplateContext): Code {
  const result = writer.declare(ABSENT_CODE);
  const inner = writer.nested(writer.block);
  inner.whilePending = (pending) => pending.assign(result, access(context.self, path, true));
  const code = context.printValue(value, inner, context);
  inner.assign(result, code);
  return result;
}
