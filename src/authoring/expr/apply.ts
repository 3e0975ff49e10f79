import { exprOf, nodeOf } from './expr.js';
import { call, type FunctionName } from './nodes.js';
import type { Expr } from './types.js';

export function apply<T>(name: FunctionName, ...args: readonly unknown[]): Expr<T> {
  return exprOf(call(name, ...args.map(nodeOf)));
}
