import type { ItemOf, List } from './collections.js';
import { apply } from './expr.js';
import type { Numeric } from './numbers.js';
import type { AbsentIn, Expr, Input } from './types.js';

type SameItems<L> = Expr<readonly ItemOf<L>[] | AbsentIn<L>>;

/**
 * Lists the whole numbers from 0 to just below `count`, so that an `Each` or a `map` can run over a count. A count
 * below 0 or above 10,000 makes the template fail.
 * @example range(spec.replicas);
 */
export function range<N extends Numeric>(count: N): NoInfer<Expr<readonly number[] | AbsentIn<N>>> {
  return apply('range', count);
}

/**
 * Gives the first `count` items of a list, or all of them if it has fewer.
 * @example take(spec.zones, spec.replicas);
 */
export function take<const L extends List>(list: L, count: Input<number>): NoInfer<SameItems<L>> {
  return apply('take', list, count);
}

/**
 * Sorts numbers by their value, or texts by their bytes.
 * @example sort(spec.zones);
 */
export function sort<const L extends Input<readonly string[] | undefined> | Input<readonly number[] | undefined>>(
  list: L,
): NoInfer<SameItems<L>> {
  return apply('sort', list);
}

/**
 * Leaves out each item that equals an earlier one.
 * @example unique(concat(spec.zones, ['eu-west-1a']));
 */
export function unique<const L extends List>(list: L): NoInfer<SameItems<L>> {
  return apply('unique', list);
}

/**
 * Turns a list of lists into one list of their items.
 * @example flatten(map(spec.zones, (zone) => [text`${zone}-public`, text`${zone}-private`]));
 */
export function flatten<const L extends Input<readonly (readonly unknown[])[] | undefined>>(
  lists: L,
): NoInfer<Expr<readonly ItemOf<ItemOf<L>>[] | AbsentIn<L>>> {
  return apply('flatten', lists);
}
