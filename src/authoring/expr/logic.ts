import { apply, exprOf, nodeOf } from './expr.js';
import type { AbsentIn, Expr, Input, Ref, ValueOf } from './types.js';
import { ABSENT, call, literal, misuse, type Node } from './nodes.js';

/** A boolean; an absent one counts as false. */
export type Condition = Input<boolean | undefined>;

/**
 * Tells whether two values of any type are equal. An absent value equals only another absent value.
 * @example eq(spec.size, 'small');
 */
export function eq<T>(left: Ref<T>, right: NoInfer<Input<T> | Ref<T | undefined>>): Expr<boolean> {
  return apply('eq', left, right);
}

/**
 * Tells whether two values of any type differ.
 * @example ne(spec.size, 'small');
 */
export function ne<T>(left: Ref<T>, right: NoInfer<Input<T> | Ref<T | undefined>>): Expr<boolean> {
  return not(eq(left, right));
}

/**
 * Negates a condition. An absent condition counts as false.
 * @example not(isPresent(spec.note));
 */
export function not(condition: Condition): Expr<boolean> {
  return apply('not', condition);
}

/**
 * Tells whether all the conditions are true.
 * @example and(eq(spec.size, 'large'), gt(spec.replicas, 1));
 */
export function and(first: Condition, ...others: readonly Condition[]): Expr<boolean> {
  return apply('and', first, ...others);
}

/**
 * Tells whether any of the conditions is true.
 * @example or(eq(spec.size, 'large'), gt(spec.replicas, 1));
 */
export function or(first: Condition, ...others: readonly Condition[]): Expr<boolean> {
  return apply('or', first, ...others);
}

/**
 * Tells whether a value is present. `false`, `0`, `""` and `[]` count as present.
 * @example isPresent(spec.note);
 */
export function isPresent(value: Ref<unknown>): Expr<boolean> {
  return apply('isPresent', value);
}

/**
 * Gives `value` if the condition is true, and otherwise `otherwise` or nothing. It waits only for the chosen branch.
 * @example when(gt(spec.replicas, 1), 'spread', 'single');
 */
export function when<const A, const B = undefined>(
  condition: Condition,
  value: A,
  otherwise?: B,
): NoInfer<Expr<ValueOf<A> | ValueOf<B>>> {
  return exprOf({ op: 'when', condition: nodeOf(condition), value: nodeOf(value), otherwise: nodeOf(otherwise) });
}

type RowFor<Cases, K extends keyof Cases> = string extends K ? Cases[keyof Cases] : Cases[K];

/**
 * Looks `subject` up in a table that has a row for every value that it can take. Any other value gives `otherwise`, or
 * without that makes the template fail.
 * @example match(spec.size, { small: 'db.t4g.medium', large: 'db.m7g.xlarge' });
 */
export function match<K extends string | number | undefined, const Cases extends Record<NonNullable<K>, unknown>>(
  subject: Ref<K>,
  cases: Cases,
): NoInfer<Expr<ValueOf<RowFor<Cases, NonNullable<K>>> | Extract<K, undefined>>>;
export function match<K extends string | number | undefined, const Cases extends object, const Otherwise>(
  subject: Ref<K>,
  cases: Cases,
  otherwise: Otherwise,
): NoInfer<Expr<ValueOf<Cases[keyof Cases]> | ValueOf<Otherwise> | Extract<K, undefined>>>;
export function match(subject: Ref<unknown>, cases: object, ...others: readonly unknown[]): Expr<unknown> {
  const rows = Object.entries(cases).map(([key, value]) => [key, nodeOf(value)] as const);
  if (others.length === 0) return exprOf({ op: 'match', subject: nodeOf(subject), cases: rows });
  const key = call('text', nodeOf(subject));
  const condition = call('includes', nodeOf(Object.keys(cases)), key);
  return exprOf(orOtherwise(key, condition, { op: 'match', subject: key, cases: rows, isCovered: true }, others[0]));
}

/** `value` if `subject` meets the condition, `otherwise` if it does not, and nothing if it is absent. */
export function orOtherwise(subject: Node, condition: Node, value: Node, otherwise: unknown): Node {
  const isFit = call('or', call('not', call('isPresent', subject)), condition);
  return { op: 'when', condition: isFit, value, otherwise: nodeOf(otherwise) };
}

type FirstPresent<Values> = Values extends readonly [infer First, ...infer Rest]
  ? undefined extends ValueOf<First>
    ? NonNullable<ValueOf<First>> | FirstPresent<Rest>
    : ValueOf<First>
  : undefined;

/**
 * Gives the first value that is present. It waits for a pending value, and never replaces it.
 * @example coalesce(spec.note, 'none');
 */
export function coalesce<const Values extends readonly [unknown, unknown, ...unknown[]]>(
  ...values: Values
): NoInfer<Expr<FirstPresent<Values>>> {
  return exprOf(values.map(nodeOf).reduceRight((fallback, value) => ({ op: 'coalesce', value, fallback })));
}

/**
 * Gives `value`. If that is absent, the template fails with `message`, and Crossplane changes nothing.
 * @example required(spec.note, 'Give a note.');
 */
export function required<T>(value: Ref<T>, message: string): NoInfer<Expr<NonNullable<T>>> {
  return exprOf({ op: 'required', value: nodeOf(value), message });
}

/**
 * Makes the template fail with `message` if this value is needed. Crossplane then changes nothing.
 * @example match(spec.size, { small: 'db.t4g.medium', large: fail('This cloud has no large size.') });
 */
export function fail(message: string): Expr<never> {
  return exprOf({ op: 'required', value: ABSENT, message });
}

/**
 * Stands for a value that has not arrived, as a missing status does. A resource that needs it is not created, and one
 * that exists keeps the field as it is. `what` is what the request is said to wait for.
 * @example coalesce(spec.note, pending('a note'));
 */
export function pending(what: string): Expr<never> {
  return apply('pending', what);
}

const BOOLEAN_WORDS = [
  ...['true', 'True', 'TRUE', 't', 'T', '1'].map((word) => [word, literal(true)] as const),
  ...['false', 'False', 'FALSE', 'f', 'F', '0'].map((word) => [word, literal(false)] as const),
];

/**
 * Reads text such as `true`, `False` or `1` as a boolean, as Go does. Other text makes the template fail.
 * @example toBoolean(at(spec.labels, 'public'));
 */
export function toBoolean<T extends Input<string | undefined>>(value: T): Expr<NoInfer<boolean | AbsentIn<T>>> {
  return exprOf({ op: 'match', subject: nodeOf(value), cases: BOOLEAN_WORDS });
}

/**
 * Tells the type checker that a value has the type `T`, or without one, that it fits wherever it stands. It changes
 * nothing in the template, and `synth` still checks the value against the schemas that it knows.
 * @example unchecked<{ tier?: string }>(spec.labels).tier;
 */
export function unchecked<T = never>(value: unknown): NoInfer<Expr<T>> {
  return exprOf(nodeOf(value));
}

/**
 * Computes `value` once, in a template variable of this name, which makes the template easier to review.
 * @example named('total', mul(spec.replicas, 2));
 */
export function named<T>(name: string, value: Ref<T>): NoInfer<Expr<T>> {
  return exprOf({ op: 'shared', name, value: nodeOf(value) });
}

/**
 * Accepts `""` as the value of another resource's status field. Without this, the template waits for a longer text.
 * @example allowEmpty(server.status.atProvider.address);
 */
export function allowEmpty(status: Ref<string>): Expr<string> {
  const node = nodeOf(status);
  if (node.op !== 'read' || node.source.from !== 'observed') {
    throw misuse('allowEmpty was given something other than a status field.', 'Wrap the status field itself.');
  }
  return exprOf({ ...node, source: { ...node.source, emptyIsValue: true } });
}

/**
 * Treats a status field as absent once the object around it is reported without it, as Kubernetes does with a count of
 * zero. Without this, the template waits for the field and keeps its last value.
 * @example coalesce(allowAbsent(deployment.status.availableReplicas), 0);
 */
export function allowAbsent<T>(status: Ref<T>): NoInfer<Expr<T | undefined>> {
  const node = nodeOf(status);
  if (node.op !== 'read' || (node.source.from !== 'observed' && node.source.from !== 'item')) {
    throw misuse('allowAbsent was given something other than a status field.', 'Wrap the status field itself.');
  }
  return exprOf({ op: 'field', of: { ...node, path: node.path.slice(0, -1) }, path: node.path.slice(-1) });
}
