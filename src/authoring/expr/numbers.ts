import type { AbsentIn, Expr, Input } from './types.js';
import { apply } from './expr.js';

type Numeric = Input<number | undefined>;
type Result<Operands> = Expr<NoInfer<number | AbsentIn<Operands>>>;

export function add<A extends Numeric, B extends Numeric>(left: A, right: B): Result<A | B> {
  return apply('add', left, right);
}

export function sub<A extends Numeric, B extends Numeric>(left: A, right: B): Result<A | B> {
  return apply('sub', left, right);
}

export function mul<A extends Numeric, B extends Numeric>(left: A, right: B): Result<A | B> {
  return apply('mul', left, right);
}

/** Keeps the fraction; `floor` and `ceil` drop it. Dividing by zero fails the template. */
export function div<A extends Numeric, B extends Numeric>(left: A, right: B): Result<A | B> {
  return apply('div', left, right);
}

export function floor<A extends Numeric>(value: A): Result<A> {
  return apply('floor', value);
}

export function ceil<A extends Numeric>(value: A): Result<A> {
  return apply('ceil', value);
}

/** The largest value. Absent `others` are passed over. */
export function max<A extends Numeric>(first: A, ...others: readonly Numeric[]): Result<A> {
  return apply('max', first, ...others);
}

/** The smallest value. Absent `others` are passed over. */
export function min<A extends Numeric>(first: A, ...others: readonly Numeric[]): Result<A> {
  return apply('min', first, ...others);
}

type Comparison<Operands> = Expr<NoInfer<boolean | AbsentIn<Operands>>>;

export function gt<A extends Numeric, B extends Numeric>(left: A, right: B): Comparison<A | B> {
  return apply('gt', left, right);
}

export function gte<A extends Numeric, B extends Numeric>(left: A, right: B): Comparison<A | B> {
  return apply('gte', left, right);
}

export function lt<A extends Numeric, B extends Numeric>(left: A, right: B): Comparison<A | B> {
  return apply('lt', left, right);
}

export function lte<A extends Numeric, B extends Numeric>(left: A, right: B): Comparison<A | B> {
  return apply('lte', left, right);
}
