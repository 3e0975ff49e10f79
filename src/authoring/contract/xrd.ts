import type { Finding } from '../../core/findings/finding.js';
import { CONNECTION_KEYS_ANNOTATION } from '../../core/model/conventions.js';
import type { Xrd } from '../../core/model/objects.js';
import { copyJson } from './plain-data.js';
import type { ContractProps } from './props.js';
import { buildVersions } from './versions.js';

export function pluralOf(kind: string): string {
  const word = kind.toLowerCase();
  if (/[^aeiou]y$/.test(word)) return `${word.slice(0, -1)}ies`;
  return /(s|x|z|ch|sh)$/.test(word) ? `${word}es` : `${word}s`;
}

export function buildXrd(props: ContractProps, findings: Finding[]): Xrd {
  const { group, kind, plural = pluralOf(kind), singular, listKind, shortNames, categories } = props;
  const { scope = 'Namespaced', connection = [] } = props;
  const { name = `${plural}.${group}`, labels, annotations, ...settings } = props.xrd ?? {};
  const isLegacy = scope === 'LegacyCluster';
  const manifest = {
    apiVersion: `apiextensions.crossplane.io/${isLegacy ? 'v1' : 'v2'}`,
    kind: 'CompositeResourceDefinition',
    metadata: {
      name,
      labels,
      annotations:
        connection.length === 0 ? annotations : { ...annotations, [CONNECTION_KEYS_ANNOTATION]: connection.join(',') },
    },
    spec: {
      group,
      names: { kind, plural, singular, listKind, shortNames, categories },
      // Crossplane 1 has no scope, and Crossplane 2 reads a v1 XRD without one as LegacyCluster.
      scope: isLegacy ? undefined : scope,
      ...settings,
      versions: buildVersions(props, findings),
    },
  };
  // Each part has been checked to be JSON of a bounded depth.
  return copyJson(manifest, Infinity) as unknown as Xrd;
}
