import { Construct, type IConstruct } from 'constructs';
import type { Enclosure, ResourceModel } from '../compile/model.js';
import { bindItem, type ItemOf, type List } from '../expr/collections.js';
import { nodeOf } from '../expr/expr.js';
import type { Condition } from '../expr/logic.js';
import type { Expr, Ref } from '../expr/types.js';
import { constructSlot, declarationsOf, pathWithin } from './declarations.js';

export const ENCLOSURE = constructSlot<Enclosure>('enclosure');

/** A scope that composes each resource under it inside another. */
export interface Wrapper {
  readonly wrap: (resource: ResourceModel) => ResourceModel;
  /** Where the outer resource shows the inner one as observed. */
  readonly observedAt: readonly string[];
}

export const WRAPPER = constructSlot<Wrapper>('wrapper');

export function wrapperOf(construct: IConstruct): Wrapper | undefined {
  return construct.node.scopes.map((scope) => WRAPPER.of(scope)).findLast((wrapper) => wrapper !== undefined);
}

/**
 * A scope whose resources exist only while the condition is true. When it turns false, they are deleted.
 * @example new ConfigMap(new When(variant, 'large', eq(spec.size, 'large')), 'tuning', { data: { workers: '8' } });
 */
export class When extends Construct {
  constructor(scope: Construct, id: string, condition: Condition) {
    super(scope, id);
    declarationsOf(this);
    ENCLOSURE.set(this, { kind: 'when', path: pathWithin(this), condition: nodeOf(condition) });
  }
}

/**
 * Creates the resources of `build` once for each item of a list. What `key` returns becomes part of their keys.
 * @example
 * new Each(variant, 'zones', spec.zones, (zone) => zone, (scope, zone) => {
 *   new ConfigMap(scope, 'settings', { data: { zone } });
 * });
 */
export class Each<const L extends List> extends Construct {
  constructor(
    scope: Construct,
    id: string,
    list: L,
    key: (item: Expr<ItemOf<L>>) => Ref<string | number>,
    build: (scope: Construct, item: Expr<ItemOf<L>>) => void,
  ) {
    super(scope, id);
    declarationsOf(this);
    const items = nodeOf(list);
    const [itemId, item] = bindItem<ItemOf<L>>(items);
    ENCLOSURE.set(this, { kind: 'each', path: pathWithin(this), list: items, item: itemId, key: nodeOf(key(item)) });
    build(this, item);
  }
}
