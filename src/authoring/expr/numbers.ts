import type { AbsentIn, Expr, Input } from './types.js';
import { apply } from './expr.js';

export type Numeric = Input<number | undefined>;
type Result<Operands> = Expr<NoInfer<number | AbsentIn<Operands>>>;

/**
 * Adds two numbers.
 * @example add(spec.replicas, 1);
 */
export function add<A extends Numeric, B extends Numeric>(left: A, right: B): Result<A | B> {
  return apply('add', left, right);
}

/**
 * Subtracts `right` from `left`.
 * @example sub(spec.replicas, 1);
 */
export function sub<A extends Numeric, B extends Numeric>(left: A, right: B): Result<A | B> {
  return apply('sub', left, right);
}

/**
 * Multiplies two numbers.
 * @example mul(spec.replicas, 64);
 */
export function mul<A extends Numeric, B extends Numeric>(left: A, right: B): Result<A | B> {
  return apply('mul', left, right);
}

/**
 * Divides `left` by `right`, and keeps the fraction. Dividing by zero makes the template fail.
 * @example div(spec.replicas, 2);
 */
export function div<A extends Numeric, B extends Numeric>(left: A, right: B): Result<A | B> {
  return apply('div', left, right);
}

/**
 * Gives the remainder of dividing two whole numbers, with the sign of `left`. Dividing by zero makes the template fail.
 * @example mod(spec.replicas, 2);
 */
export function mod<A extends Numeric, B extends Numeric>(left: A, right: B): Result<A | B> {
  return apply('mod', left, right);
}

/**
 * Reads text of up to 15 decimal digits, with an optional sign, as a whole number. Other text makes the template fail.
 * @example toInteger(coalesce(at(spec.labels, 'port'), '80'));
 */
export function toInteger<A extends Input<string | undefined>>(value: A): Result<A> {
  return apply('toInteger', value);
}

/**
 * Rounds down to a whole number.
 * @example floor(div(spec.replicas, 2));
 */
export function floor<A extends Numeric>(value: A): Result<A> {
  return apply('floor', value);
}

/**
 * Rounds up to a whole number.
 * @example ceil(div(spec.replicas, 2));
 */
export function ceil<A extends Numeric>(value: A): Result<A> {
  return apply('ceil', value);
}

/**
 * Gives the largest of the numbers. Absent `others` are skipped.
 * @example max(spec.replicas, 2);
 */
export function max<A extends Numeric>(first: A, ...others: readonly Numeric[]): Result<A> {
  return apply('max', first, ...others);
}

/**
 * Gives the smallest of the numbers. Absent `others` are skipped.
 * @example min(spec.replicas, 10);
 */
export function min<A extends Numeric>(first: A, ...others: readonly Numeric[]): Result<A> {
  return apply('min', first, ...others);
}

type Comparison<Operands> = Expr<NoInfer<boolean | AbsentIn<Operands>>>;

/**
 * Tells whether `left` is greater than `right`.
 * @example gt(spec.replicas, 1);
 */
export function gt<A extends Numeric, B extends Numeric>(left: A, right: B): Comparison<A | B> {
  return apply('gt', left, right);
}

/**
 * Tells whether `left` is greater than or equal to `right`.
 * @example gte(spec.replicas, 3);
 */
export function gte<A extends Numeric, B extends Numeric>(left: A, right: B): Comparison<A | B> {
  return apply('gte', left, right);
}

/**
 * Tells whether `left` is less than `right`.
 * @example lt(spec.replicas, 3);
 */
export function lt<A extends Numeric, B extends Numeric>(left: A, right: B): Comparison<A | B> {
  return apply('lt', left, right);
}

/**
 * Tells whether `left` is less than or equal to `right`.
 * @example lte(spec.replicas, 1);
 */
export function lte<A extends Numeric, B extends Numeric>(left: A, right: B): Comparison<A | B> {
  return apply('lte', left, right);
}
