import type { StepModel } from '../compile/model.js';
import { OWN_STEP } from '../compile/composition.js';
import { nodeOf } from '../expr/expr.js';
import { childrenOf, type Node } from '../expr/nodes.js';
import { refusal } from '../../core/findings/errors.js';
import { GO_TEMPLATING } from '../../core/model/crossplane.js';
import type { JsonObject } from '../../core/model/json.js';
import { DNS_SUBDOMAIN } from '../../core/model/names.js';
import { parseReference } from '../../core/model/package-reference.js';
import { requireDnsLabel } from './argument-checks.js';

export interface StepProps {
  /** The function's package, with its version. A `ControlPlane` installs it under the last part of the repository. */
  readonly package?: string;
  /** In place of `package`, the name of a Function that is installed by other means. */
  readonly functionName?: string;
  /** Whether it runs before or after the variant's own step. */
  readonly position: 'before' | 'after';
  /** The function's input: plain data, the same for every request. @default none */
  readonly input?: { readonly apiVersion: string; readonly kind: string; readonly [field: string]: unknown };
  /** The step's `credentials`, as a Composition states them. @default none */
  readonly credentials?: readonly Readonly<Record<string, unknown>>[];
  /** The step's `requirements`, as a Composition states them. @default none */
  readonly requirements?: Readonly<Record<string, unknown>>;
  /**
   * Your word that it creates, changes and removes no composed resource. If Airframe cannot run the function, the
   * checking commands then leave the step out and say so. Otherwise they cannot judge the variant.
   * @default false
   */
  readonly harmless?: boolean;
}

export function stepOf(
  name: string,
  props: StepProps,
  earlier: readonly StepModel[],
  variant: string,
  isPlain: boolean,
): StepModel {
  const { position, input, credentials, requirements, harmless = false } = props;
  const where = [variant, name];
  const refuse = (code: string, message: string, fix: string): Error => refusal(where, { code, message, fix });
  requireDnsLabel("A step's name", name, where);
  if (name === OWN_STEP || earlier.some((step) => step.name === name)) {
    throw refuse('duplicate-name', `The pipeline already has a step named ${name}.`, 'Choose another name.');
  }
  if (!['before', 'after'].includes(position)) {
    throw refuse('invalid-value', 'A step needs a position.', "Write position: 'before' or 'after'.");
  }
  const functionName = functionOf(props, where);
  if (!isPlain && position === 'after' && functionName === GO_TEMPLATING.functionName) {
    const message = `A later step of ${functionName} forgets that the request waits, so it could turn Ready too early.`;
    throw refuse('invalid-value', message, "Write position: 'before'.");
  }
  // A function's input may hold a null, which no resource may.
  const text = JSON.stringify({ input, credentials, requirements });
  if (!isConstant(nodeOf(JSON.parse(text, (_, value: unknown) => value ?? undefined)))) {
    const message = "A step's input cannot hold an expression: another function does not evaluate it.";
    throw refuse('expression-misuse', message, 'Pass plain data. The function can read the request itself.');
  }
  return { name, position, functionName, package: props.package, settings: JSON.parse(text) as JsonObject, harmless };
}

function functionOf({ package: source, functionName }: StepProps, where: readonly string[]): string {
  const invalid = (message: string, fix: string): Error => refusal(where, { code: 'invalid-value', message, fix });
  if (functionName !== undefined) {
    if (source !== undefined) throw invalid('A step takes a package or a functionName, not both.', 'Remove one.');
    if (DNS_SUBDOMAIN.test(functionName)) return functionName;
    throw invalid(`No Function can be named ${JSON.stringify(functionName)}.`, 'Write the name of the installed one.');
  }
  const reference = typeof source === 'string' ? parseReference(source) : undefined;
  if (!reference || !(reference.tag ?? reference.digest)) {
    throw invalid(`${JSON.stringify(source)} is no package with a version.`, 'Write REGISTRY/REPOSITORY:TAG.');
  }
  const name = reference.repository.slice(reference.repository.lastIndexOf('/') + 1);
  requireDnsLabel("A function's name", name, where);
  return name;
}

function isConstant(node: Node): boolean {
  return ['absent', 'literal', 'list', 'object'].includes(node.op) && childrenOf(node).every(isConstant);
}
