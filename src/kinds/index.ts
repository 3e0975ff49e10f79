import { groupOf } from '../model/objects.js';
import type { KindFacts } from './facts.js';

export type { KindFacts, NameRule, ReadinessRule } from './facts.js';

const SHIPPED: readonly KindFacts[] = [];

/** The shipped facts of a kind, overlaid with those that a platform declared. */
export function factsOf(apiVersion: string, kind: string, declared: readonly KindFacts[] = []): KindFacts {
  const group = groupOf(apiVersion);
  const matching = [...SHIPPED, ...declared].filter((facts) => facts.group === group && facts.kind === kind);
  return matching.reduce<KindFacts>((merged, facts) => ({ ...merged, ...facts }), { group, kind });
}
