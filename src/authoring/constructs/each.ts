import { Construct } from 'constructs';
import { bindItem, type ItemOf, type List } from '../expr/collections.js';
import { exprOf, nodeOf } from '../expr/expr.js';
import { misuse, type Node } from '../expr/nodes.js';
import type { AbsentIn, Expr, Input, Ref, ValueOf } from '../expr/types.js';
import { declarationsOf, pathWithin } from './declarations.js';
import { ASYNC_BUILD_FIX, buildWithin } from './scope-checks.js';
import { ENCLOSURE } from './scopes.js';

/**
 * Creates the resources of `build` once for each item of a list. What `key` returns becomes part of their keys, and
 * what `build` returns is passed to `collect` and `lookup`.
 * @example
 * const zones = new Each(variant, 'zones', spec.zones, (zone) => zone, (scope, zone, index) => {
 *   return new ConfigMap(scope, 'settings', { data: { zone, block: cidrSubnet('10.0.0.0/16', 4, index) } });
 * });
 * zones.collect((settings) => settings.name);
 */
export class Each<const L extends List, Built = unknown> extends Construct {
  readonly #loop: string;
  readonly #arguments: readonly [built: Built, item: Expr<ItemOf<L>>, index: Expr<number>] | undefined;

  constructor(
    scope: Construct,
    id: string,
    list: L,
    key: (item: Expr<ItemOf<L>>) => Ref<string | number>,
    build: (scope: Construct, item: Expr<ItemOf<L>>, index: Expr<number>) => Built,
  ) {
    super(scope, id);
    declarationsOf(this);
    const items = nodeOf(list);
    const [itemId, item, index] = bindItem<ItemOf<L>>(items);
    this.#loop = itemId;
    ENCLOSURE.set(this, { kind: 'each', path: pathWithin(this), list: items, item: itemId, key: nodeOf(key(item)) });
    this.#arguments = [buildWithin(this, () => build(this, item, index)), item, index];
  }

  /**
   * Lists what `read` gives for each item, in the order of the items and without absent results. The list is pending
   * until every status that it reads is there.
   */
  collect<const R>(
    read: (built: Built, item: Expr<ItemOf<L>>, index: Expr<number>) => R,
  ): NoInfer<Expr<readonly NonNullable<ValueOf<R>>[]>> {
    return exprOf({ op: 'collect', loop: this.#loop, body: this.#bodyOf(read) });
  }

  /** Gives what `read` gives for the item with this key, and waits only for that item. If there is none, the template fails. */
  lookup<K extends Input<string | number | undefined>, const R>(
    key: K,
    read: (built: Built, item: Expr<ItemOf<L>>, index: Expr<number>) => R,
  ): NoInfer<Expr<ValueOf<R> | AbsentIn<K>>> {
    return exprOf({ op: 'lookup', loop: this.#loop, key: nodeOf(key), body: this.#bodyOf(read) });
  }

  #bodyOf(read: (built: Built, item: Expr<ItemOf<L>>, index: Expr<number>) => unknown): Node {
    if (this.#arguments) {
      try {
        return nodeOf(read(...this.#arguments));
      } catch (error) {
        const [built] = this.#arguments;
        if (!(built instanceof Promise && error instanceof TypeError)) throw error;
        built.catch(() => undefined);
        throw misuse(`The build of ${this.node.path} is async, so it gives a promise to read from.`, ASYNC_BUILD_FIX);
      }
    }
    throw misuse(
      `${this.node.path} is read from inside itself.`,
      'Move the resource that reads it into a second Each.',
    );
  }
}
