// Objects and lists that exist only if something in them does.
import { apply, exprOf, nodeOf } from './expr.js';
import { call, mapChildren, type Node } from './nodes.js';
import type { Expr, ValueOf } from './types.js';

/** The only field of an object that is not empty is present. */
type Filled<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? { readonly [K in keyof T]: [keyof T] extends [K] ? Filled<NonNullable<T[K]>> : Filled<T[K]> }
    : T;

/**
 * Gives an object or a list, or nothing if all that is in it is absent. The objects and lists that are written out
 * inside it are left out in the same way.
 * @example omitEmpty({ secretRef: { name: spec.note } });
 */
export function omitEmpty<const T extends object>(value: T): NoInfer<Expr<Filled<ValueOf<T>> | undefined>> {
  const node = nodeOf(value);
  return exprOf(isWrittenOut(node) ? withoutEmpty(node) : call('nonEmpty', node));
}

function isWrittenOut(node: Node): boolean {
  return (node.op === 'object' && node.entries.length > 0) || (node.op === 'list' && node.items.length > 0);
}

function withoutEmpty(node: Node): Node {
  return isWrittenOut(node) ? call('nonEmpty', mapChildren(node, withoutEmpty)) : node;
}

/**
 * Makes a list in which no item moves up when an earlier one is absent: that one is `null`. The list ends with the last
 * item that is present, and is absent if none is.
 * @example byPosition([spec.name, spec.note]);
 */
export function byPosition<const Items extends readonly unknown[]>(
  items: Items,
): NoInfer<Expr<ValueOf<Items> | undefined>> {
  return apply('byPosition', ...items);
}
