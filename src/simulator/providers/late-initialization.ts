// Late initialisation: upjet copies the cloud's value into each top-level field of `forProvider` that is left out. It
// never looks inside a field that is set, and Crossplane never removes what it did not write, so the value is pinned.
import { isZero, type ChangeCause } from '../../core/kinds/change.js';
import { isDerivedFrom, unstatedValues } from '../../core/kinds/cloud-values.js';
import type { KindFacts } from '../../core/kinds/index.js';
import { mapOf, valueAt, type Json, type JsonObject } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../platform/platform.js';
import type { Live } from '../reconcile/live.js';
import { policyAllows } from './cloud.js';

export const FOR_PROVIDER = ['spec', 'forProvider'] as const;

/** Whether the provider copies this value of the cloud into this field, once the field is left out. */
export function pinsField(platform: LoadedPlatform, object: Manifest, name: string, value: Json): boolean {
  if (isZero(value) || !policyAllows(object, 'LateInitialize')) return false;
  // The AWS provider always adds tags of its own, so that field is never left out.
  if (name === 'tags' && object.apiVersion.includes('.aws.')) return false;
  const { spec, status } = platform.schemas.find(object.apiVersion, object.kind)?.schema.properties ?? {};
  // Only upjet's kinds have `initProvider`, and it copies only what it observes.
  if (!spec?.properties?.initProvider || !status?.properties?.atProvider?.properties?.[name]) return false;
  const { notLateInitialized: exempt = [] } = platform.factsOf(object.apiVersion, object.kind);
  const isInitial = valueAt(object, ['spec', 'initProvider', name]) !== undefined;
  return !exempt.includes(`spec.forProvider.${name}`) && !(isInitial && exempt.includes(`spec.initProvider.${name}`));
}

/** The pinned fields whose value the cloud replaces when it carries out what `object` asks for. */
export function findStalePins(facts: KindFacts, pinned: JsonObject | undefined, object: JsonObject): ChangeCause[] {
  if (pinned === undefined) return [];
  return unstatedValues(facts, object).flatMap(({ fact, path, value }) => {
    const from = valueAt({ spec: { forProvider: pinned } }, path);
    if (!isDerivedFrom(fact, from) || from === value) return [];
    const reason = 'was pinned by late initialisation, and the cloud refuses its old value after this change';
    return [{ path, from, to: value, reason }];
  });
}

/** The fields that an update leaves out, and that late initialisation puts back as they were. */
export function findRestoredFields(platform: LoadedPlatform, { desired }: Live, after: Manifest): string[] {
  const stated = mapOf(valueAt(after, FOR_PROVIDER));
  return Object.entries(mapOf(valueAt(desired, FOR_PROVIDER)))
    .filter(([name, value]) => stated[name] === undefined && pinsField(platform, after, name, value))
    .map(([name]) => name);
}
