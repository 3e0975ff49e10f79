import { apply, exprOf, nodeOf } from './expr.js';
import type { Expr, Input, Ref, ValueOf } from './types.js';
import { misuse } from './nodes.js';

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

/**
 * Looks `subject` up in a table that has a row for every value that it can take.
 * @example match(spec.size, { small: 'db.t4g.medium', large: 'db.m7g.xlarge' });
 */
export function match<K extends string | number | undefined, const Cases extends Record<NonNullable<K>, unknown>>(
  subject: Ref<K>,
  cases: Cases,
): NoInfer<Expr<ValueOf<Cases[NonNullable<K>]> | Extract<K, undefined>>> {
  const rows = Object.entries(cases).map(([key, value]) => [key, nodeOf(value)] as const);
  return exprOf({ op: 'match', subject: nodeOf(subject), cases: rows });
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
