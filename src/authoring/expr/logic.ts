import { apply, exprOf, nodeOf } from './expr.js';
import type { Expr, Input, Ref, ValueOf } from './types.js';
import { misuse } from './nodes.js';

/** A boolean; an absent one counts as false. */
export type Condition = Input<boolean | undefined>;

/** Equality of values of any type. An absent value equals only another absent value. */
export function eq<T>(left: Ref<T>, right: NoInfer<Input<T> | Ref<T | undefined>>): Expr<boolean> {
  return apply('eq', left, right);
}

export function ne<T>(left: Ref<T>, right: NoInfer<Input<T> | Ref<T | undefined>>): Expr<boolean> {
  return not(eq(left, right));
}

export function not(condition: Condition): Expr<boolean> {
  return apply('not', condition);
}

export function and(first: Condition, ...others: readonly Condition[]): Expr<boolean> {
  return apply('and', first, ...others);
}

export function or(first: Condition, ...others: readonly Condition[]): Expr<boolean> {
  return apply('or', first, ...others);
}

/** False only for an absent value: `false`, `0`, `""` and `[]` are present. */
export function isPresent(value: Ref<unknown>): Expr<boolean> {
  return apply('isPresent', value);
}

/** `value` if the condition holds; if not, `otherwise` or nothing. Only the chosen branch is waited for. */
export function when<const A, const B = undefined>(
  condition: Condition,
  value: A,
  otherwise?: B,
): NoInfer<Expr<ValueOf<A> | ValueOf<B>>> {
  return exprOf({ op: 'when', condition: nodeOf(condition), value: nodeOf(value), otherwise: nodeOf(otherwise) });
}

/** Looks `subject` up in a table that has a row for every value that it can take. */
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

/** The first value that is present. A pending value is waited for, never replaced. */
export function coalesce<const Values extends readonly [unknown, unknown, ...unknown[]]>(
  ...values: Values
): NoInfer<Expr<FirstPresent<Values>>> {
  return exprOf(values.map(nodeOf).reduceRight((fallback, value) => ({ op: 'coalesce', value, fallback })));
}

/** `value`, which must be present: if it is not, the template fails with `message` and nothing changes. */
export function required<T>(value: Ref<T>, message: string): NoInfer<Expr<NonNullable<T>>> {
  return exprOf({ op: 'required', value: nodeOf(value), message });
}

/** `value`, computed once and given this name in the template: for a reviewer, and for a value that is used often. */
export function named<T>(name: string, value: Ref<T>): NoInfer<Expr<T>> {
  return exprOf({ op: 'shared', name, value: nodeOf(value) });
}

/** Takes `""` in another resource's status as its value. Without this it is a blank that is waited for. */
export function allowEmpty(status: Ref<string>): Expr<string> {
  const node = nodeOf(status);
  if (node.op !== 'read' || node.source.from !== 'observed') {
    throw misuse('allowEmpty was given something other than a status field.', 'Wrap the status field itself.');
  }
  return exprOf({ ...node, source: { ...node.source, emptyIsValue: true } });
}

/**
 * Takes a status field for absent once the object around it is reported without it, as Kubernetes does with a count
 * of zero. Without this it is waited for, and its last value is held.
 */
export function allowAbsent<T>(status: Ref<T>): NoInfer<Expr<T | undefined>> {
  const node = nodeOf(status);
  if (node.op !== 'read' || (node.source.from !== 'observed' && node.source.from !== 'item')) {
    throw misuse('allowAbsent was given something other than a status field.', 'Wrap the status field itself.');
  }
  return exprOf({ op: 'field', of: { ...node, path: node.path.slice(0, -1) }, path: node.path.slice(-1) });
}
