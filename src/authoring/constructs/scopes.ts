import { Construct, type IConstruct } from 'constructs';
import type { Enclosure, ResourceModel } from '../compile/model.js';
import { nodeOf } from '../expr/expr.js';
import type { Condition } from '../expr/logic.js';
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
