import { groupOf } from '../model/objects.js';
import { AWS } from './aws.js';
import { AZURE } from './azure.js';
import type { KindFacts } from './facts.js';
import { GCP } from './gcp.js';
import { BUILT_IN_GROUPS, KUBERNETES } from './kubernetes.js';

export const SHIPPED_FACTS: readonly KindFacts[] = [...AWS, ...AZURE, ...GCP, ...KUBERNETES];

// A provider serves each kind twice: namespaced under `.m.`, and cluster-scoped without it.
const BY_KIND = new Map<string, KindFacts>(
  SHIPPED_FACTS.flatMap((facts) =>
    [facts.group, facts.group.replace('.m.', '.')].map((group) => [`${group}/${facts.kind}`, facts] as const),
  ),
);

/** The shipped facts of a kind, overlaid with those that a platform declared. */
export function factsOf(apiVersion: string, kind: string, declared: readonly KindFacts[] = []): KindFacts {
  const group = groupOf(apiVersion);
  const withoutConditions = BUILT_IN_GROUPS.has(group) || kind === 'ProviderConfig' || kind === 'ClusterProviderConfig';
  const shipped: KindFacts = {
    ...(withoutConditions && { readiness: 'exists' }),
    ...BY_KIND.get(`${group}/${kind}`),
    group,
    kind,
  };
  return declared
    .filter((facts) => facts.group === group && facts.kind === kind)
    .reduce((merged, facts) => ({ ...merged, ...facts }), shipped);
}
