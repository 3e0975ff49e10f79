import { randomUUID } from 'node:crypto';
import { apply, exprOf, nodeOf } from './expr.js';
import type { Condition } from './logic.js';
import { read, type Node } from './nodes.js';
import { fieldOf } from './objects.js';
import type { AbsentIn, Expr, Input, Ref, Sensitive, ValueOf } from './types.js';

export type List = Ref<readonly unknown[] | undefined> | readonly unknown[];
export type ItemOf<L> = NonNullable<ValueOf<L>> extends readonly (infer Item)[] ? Item : never;
type Dictionary<T> = Readonly<Record<string, T>>;

/** Random, because two loaded copies of the library both count from 1. An item's id never reaches the output. */
const ITEM_PREFIX = randomUUID().slice(-12);
const ITEM_ID = new RegExp(`"${ITEM_PREFIX}\\d+"`, 'g');
let boundItems = 0;

/** A name for the items of `list`, and the expressions that stand for one of them and for its position. */
export function bindItem<T>(list: Node): [id: string, item: Expr<T>, index: Expr<number>] {
  const id = `${ITEM_PREFIX}${++boundItems}`;
  return [id, exprOf(read({ from: 'item', id, list })), exprOf(read({ from: 'index', id }))];
}

/** The JSON of expressions with their items numbered as they appear, which is the same each time that they are built. */
export function withNumberedItems(json: string): string {
  const numbers = new Map<string, number>();
  return json.replace(ITEM_ID, (id) => {
    if (!numbers.has(id)) numbers.set(id, numbers.size);
    return `#${numbers.get(id)}`;
  });
}

let runningCallbacks = 0;

/** Whether the callback of a `map` or a `filter` is running. It runs once, and not once for each item. */
export function isInListCallback(): boolean {
  return runningCallbacks > 0;
}

function loop<T, R>(op: 'map' | 'filter', input: List, body: (item: Expr<T>, index: Expr<number>) => unknown): Expr<R> {
  const list = nodeOf(input);
  const [id, item, index] = bindItem<T>(list);
  runningCallbacks++;
  try {
    return exprOf({ op, list, item: id, body: nodeOf(body(item, index)) });
  } finally {
    runningCallbacks--;
  }
}

/**
 * Applies `change` to each item of a list. Absent results are left out.
 * @example map(spec.zones, (zone) => ({ availabilityZone: zone }));
 */
export function map<const L extends List, const R>(
  list: L,
  change: (item: Expr<ItemOf<L>>, index: Expr<number>) => R,
): NoInfer<Expr<readonly NonNullable<ValueOf<R>>[] | AbsentIn<L>>> {
  return loop('map', list, change);
}

/**
 * Gives the items of a list for which `keep` is true.
 * @example filter(spec.zones, (zone) => ne(zone, 'eu-west-1a'));
 */
export function filter<const L extends List>(
  list: L,
  keep: (item: Expr<ItemOf<L>>, index: Expr<number>) => Condition,
): NoInfer<Expr<readonly ItemOf<L>[] | AbsentIn<L>>> {
  return loop('filter', list, keep);
}

/**
 * Gives the items of all the lists, in order. Absent lists are skipped.
 * @example concat(spec.zones, ['eu-west-1c']);
 */
export function concat<const Lists extends readonly List[]>(
  ...lists: Lists
): NoInfer<Expr<readonly ItemOf<Lists[number]>[]>> {
  return apply('concat', ...lists);
}

/**
 * Tells whether a list contains `item`. An absent list contains nothing.
 * @example includes(spec.zones, 'eu-west-1a');
 */
export function includes<T>(list: Ref<readonly T[] | undefined>, item: NoInfer<Input<T>>): Expr<boolean>;
export function includes<T>(list: readonly NoInfer<Input<T>>[], item: Ref<T>): Expr<boolean>;
export function includes(list: unknown, item: unknown): Expr<boolean> {
  return apply('includes', list, item);
}

/**
 * Counts the items of a list or the entries of a map. An absent one has none.
 * @example count(spec.zones);
 */
export function count(collection: Ref<readonly unknown[] | Dictionary<unknown> | undefined>): Expr<number> {
  return apply('count', collection);
}

/**
 * Gives one item of a list or one value of a map. The result is absent if there is none.
 * @example at(spec.labels, 'tier');
 */
export function at<T>(list: Ref<readonly T[] | undefined>, position: Input<number>): NoInfer<Expr<T | undefined>>;
export function at<T>(map: Ref<Dictionary<T> | undefined>, key: Input<string>): NoInfer<Expr<T | undefined>>;
export function at(collection: Ref<unknown>, key: Input<number> | Input<string>): Expr<unknown> {
  const step = nodeOf(key);
  if (step.op !== 'literal' || typeof step.value === 'boolean') return apply('at', collection, key);
  return exprOf(fieldOf(nodeOf(collection), step.value));
}

/**
 * Turns a map into a list of `{ key, value }`, sorted by key.
 * @example map(entries(spec.labels), ({ key, value }) => ({ name: key, value }));
 */
export function entries<T extends Dictionary<unknown> | undefined>(
  map: Ref<T>,
): NoInfer<Expr<readonly { key: string; value: NonNullable<T>[string] }[] | Extract<T, undefined>>> {
  return apply('entries', map);
}

type Entry = { readonly key: string | undefined; readonly value?: unknown };

/**
 * Turns a list of `{ key, value }` into a map. A later entry replaces an earlier one with the same key, and an entry
 * whose key or value is absent is skipped.
 * @example fromEntries([{ key: text`${spec.name}:sub`, value: spec.size }]);
 */
export function fromEntries<const L extends Ref<readonly Entry[] | undefined> | readonly Input<Entry | undefined>[]>(
  list: L,
): NoInfer<Expr<Dictionary<ItemOf<L> extends Entry ? NonNullable<ItemOf<L>['value']> : never> | AbsentIn<L>>> {
  return apply('fromEntries', list);
}

type Merged<Maps> = Maps extends readonly [infer First, ...infer Rest]
  ? Overlay<NonNullable<ValueOf<First>>, Merged<Rest>>
  : Record<never, never>;

type Overlay<Under, Over> = string extends keyof Under | keyof Over
  ? Dictionary<NonNullable<Under[keyof Under] | Over[keyof Over]>>
  : Omit<Under, keyof Over> & Over;

/**
 * Combines maps. A later value replaces an earlier one with the same key. Absent maps and values are skipped.
 * @example merge(spec.labels, { size: spec.size });
 */
export function merge<const Maps extends readonly (Ref<object | undefined> | Dictionary<unknown>)[]>(
  ...maps: Maps
): NoInfer<Expr<Merged<Maps>>> {
  return apply('merge', ...maps);
}

type DeeplyMerged<Maps> = Maps extends readonly [...infer Earlier, infer Last]
  ? DeepOverlay<DeeplyMerged<Earlier>, ValueOf<Last>>
  : Record<never, never>;

type DeepOverlay<Under, Over> = unknown extends Over
  ? unknown
  : Over extends undefined
    ? Under
    : Over extends readonly unknown[] | Sensitive | string | number | boolean | null
      ? Over
      : Under extends readonly unknown[] | Sensitive | string | number | boolean | null | undefined
        ? Over
        : string extends keyof Under | keyof Over
          ? Dictionary<Exclude<Under[keyof Under] | Over[keyof Over], undefined>>
          : Omit<Under, keyof Over> &
              Omit<Over, keyof Under> & { readonly [K in keyof Under & keyof Over]: DeepOverlay<Under[K], Over[K]> };

/**
 * Combines maps, and the maps inside them at any depth. Any other later value replaces the earlier one, also a list,
 * `false`, `0` or `""`. Absent maps and values are skipped.
 * @example deepMerge({ image: { repository: 'nginx', tag: 'stable' } }, { image: { tag: spec.note } });
 */
export function deepMerge<const Maps extends readonly (Ref<object | undefined> | Dictionary<unknown>)[]>(
  ...maps: Maps
): NoInfer<Expr<DeeplyMerged<Maps>>> {
  return apply('deepMerge', ...maps);
}
