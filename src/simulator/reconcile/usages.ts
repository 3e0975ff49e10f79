import { mapOf, type JsonObject } from '../../core/model/json.js';
import { groupKindOf, hasLabels, nameOf, type Manifest } from '../../core/model/objects.js';
import type { Live } from './live.js';

export function isUsage({ kind, apiVersion }: Manifest): boolean {
  return (
    (kind === 'Usage' || kind === 'ClusterUsage') && /^(protection|apiextensions)\.crossplane\.io\//.test(apiVersion)
  );
}

/** The key of the sibling that one end of a Usage names or selects. */
export function endOf(usage: Manifest, end: 'of' | 'by', siblings: ReadonlyMap<string, Live>): string | undefined {
  const target: JsonObject = mapOf(mapOf(usage.spec)[end]);
  const { name } = mapOf(target.resourceRef);
  for (const [key, { desired }] of siblings) {
    if (desired.kind !== target.kind || groupKindOf(desired) !== groupKindOf(target)) continue;
    if (name ? nameOf(desired) === name : hasLabels(desired, mapOf(mapOf(target.resourceSelector).matchLabels)))
      return key;
  }
  return undefined;
}
