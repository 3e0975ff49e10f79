import { groupOf } from '../model/objects.js';
import { AWS } from './aws.js';
import { AZURE } from './azure.js';
import type { KindFacts } from './facts.js';
import { GCP } from './gcp.js';
import { BUILT_IN_GROUPS, KUBERNETES } from './kubernetes.js';
import { managedKinds } from './managed.js';
import { AWS_PROTECTIONS } from './protection/aws.js';
import { AZURE_PROTECTIONS } from './protection/azure.js';
import { GCP_PROTECTIONS } from './protection/gcp.js';
import { KUBERNETES_PROTECTIONS } from './protection/kubernetes.js';
import type { ProtectionTable } from './protection/table.js';

function protectionFacts(table: ProtectionTable, cloud?: string): KindFacts[] {
  return Object.entries(table).flatMap(([key, rows]) => {
    const [group = '', kind = ''] = key.split('/');
    const facts = { protections: rows.flat() };
    return cloud === undefined ? { group, kind, ...facts } : managedKinds(cloud, { [key]: facts });
  });
}

/** A kind can have two entries: its protections, and its other facts. */
export const SHIPPED_FACTS: readonly KindFacts[] = [
  ...AWS,
  ...AZURE,
  ...GCP,
  ...KUBERNETES,
  ...protectionFacts(AWS_PROTECTIONS, 'aws'),
  ...protectionFacts(AZURE_PROTECTIONS, 'azure'),
  ...protectionFacts(GCP_PROTECTIONS, 'gcp'),
  ...protectionFacts(KUBERNETES_PROTECTIONS),
];

// A provider serves each kind twice: namespaced under `.m.`, and cluster-scoped without it.
const BY_KIND = new Map<string, KindFacts>();
for (const facts of SHIPPED_FACTS) {
  for (const group of [facts.group, facts.group.replace('.m.', '.')]) {
    BY_KIND.set(`${group}/${facts.kind}`, { ...BY_KIND.get(`${group}/${facts.kind}`), ...facts });
  }
}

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
  return declared.filter((facts) => facts.group === group && facts.kind === kind).reduce(overlay, shipped);
}

function overlay(known: KindFacts, stated: KindFacts): KindFacts {
  const own = stated.protections;
  const kept = (known.protections ?? []).filter(({ field }) => !own?.some((other) => other.field === field));
  return { ...known, ...stated, ...(own && { protections: [...kept, ...own] }) };
}

/** Whether anything is known about a kind, beyond how it becomes ready. */
export function hasFacts(facts: KindFacts): boolean {
  return Object.keys(facts).some((name) => !['group', 'kind', 'readiness'].includes(name));
}
