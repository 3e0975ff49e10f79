// What a provider makes of a resource's parameters: what the cloud then holds, and what the two still disagree on.
import { isDerivedFrom, unstatedValues, withCloudValues } from '../../core/kinds/cloud-values.js';
import { changeOutcome, type KindFacts } from '../../core/kinds/index.js';
import { formatPath, jsonEqual, mapOf, merged, valueAt, withValue } from '../../core/model/json.js';
import type { FieldPath, Json, JsonObject } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../platform/platform.js';
import type { Live } from '../reconcile/live.js';
import { policyAllows } from './cloud.js';
import { findSplitFields } from './init-provider.js';
import { findStalePins, FOR_PROVIDER, pinsField } from './late-initialization.js';

/** A field in which the spec and the cloud differ for good. */
export interface Disagreement {
  /** `refused` blocks every update. With `endless`, each update succeeds, and leaves the difference. */
  readonly outcome: 'refused' | 'endless';
  readonly path: FieldPath;
  /** Follows the field's name in a sentence. */
  readonly reason: string;
  readonly inCloud?: Json;
  readonly inSpec?: Json;
}

interface Applied {
  /** What the cloud holds afterwards. */
  readonly parameters: JsonObject;
  readonly lateInitialized: JsonObject | undefined;
  readonly disagreements: readonly Disagreement[];
}

const asObject = (forProvider: JsonObject): JsonObject => ({ spec: { forProvider } });
const parametersOf = (object: JsonObject): JsonObject => mapOf(valueAt(object, FOR_PROVIDER));
const only = (fields: JsonObject, test: (name: string, value: Json) => boolean): JsonObject =>
  Object.fromEntries(Object.entries(fields).filter(([name, value]) => test(name, value)));

/** Creates a resource, or updates one that holds the `existing` parameters. */
export function applyParameters(platform: LoadedPlatform, live: Live, existing: JsonObject | undefined): Applied {
  const { stored } = live;
  const facts = platform.factsOf(stored.apiVersion, stored.kind);
  const [stated, initial] = [parametersOf(stored), mapOf(mapOf(stored.spec).initProvider)];
  const kept = only(live.report?.lateInitialized ?? {}, (name) => stated[name] === undefined);
  const split = findSplitFields(platform, stored);
  // What the provider compares with the cloud.
  const wanted = split.reduce((all, path) => withValue(all, path, valueAt(initial, path)), { ...kept, ...stated });
  const updates = policyAllows(stored, 'Update');

  let parameters = existing ?? parametersOf(withCloudValues(facts, asObject(merged(initial, stated))));
  let disagreements =
    existing && updates ? [...refusals(facts, existing, wanted), ...stalePins(facts, kept, existing)] : [];
  if (existing && updates && disagreements.length === 0) {
    const unsent = split.map((path) => path.slice(0, -1)).filter((path) => valueAt(existing, path) === undefined);
    const sent = unsent.reduce((all, path) => withValue(all, path, undefined), wanted);
    parameters = updated(platform, stored, facts, existing, sent);
    disagreements = unsent.map((path) => ({
      outcome: 'endless',
      path: [...FOR_PROVIDER, ...path],
      reason: 'is never sent to the cloud, because a part of it is in initProvider',
      inSpec: valueAt(wanted, path),
    }));
    disagreements.push(...stalePins(facts, kept, parameters));
  }

  const copied = only(parameters, (name, value) => !(name in wanted) && pinsField(platform, stored, name, value));
  const pinned = { ...kept, ...copied };
  if (updates) disagreements.push(...unstatedDifferences(facts, { ...initial, ...copied, ...wanted }, parameters));
  return { parameters, lateInitialized: Object.keys(pinned).length > 0 ? pinned : undefined, disagreements };
}

/** Why the provider refuses an update, if it does. One refused change blocks the whole update. */
function refusals(facts: KindFacts, existing: JsonObject, wanted: JsonObject): Disagreement[] {
  const [before, after] = [asObject(existing), asObject(wanted)];
  const refused = (path: FieldPath, reason: string): Disagreement => {
    return { outcome: 'refused', path, reason, inCloud: valueAt(before, path), inSpec: valueAt(after, path) };
  };
  const { outcome, causes } = changeOutcome(facts, before, after);
  if (outcome === 'refused') return causes.map(({ path, reason }) => refused(path, reason));
  return (facts.cloudEvents ?? []).flatMap(({ swaps = [] }) => {
    const paths = swaps.map((field) => field.split('.'));
    if (paths.some((path) => valueAt(before, path) === undefined)) return [];
    const [changed, other] = paths.filter(
      (path) => valueAt(after, path) !== undefined && !jsonEqual(valueAt(before, path), valueAt(after, path)),
    );
    const partner = paths.find((path) => path !== changed) ?? [];
    return changed && !other ? [refused(changed, `can change only by a swap with ${formatPath(partner)}`)] : [];
  });
}

function stalePins(facts: KindFacts, pinned: JsonObject, parameters: JsonObject): Disagreement[] {
  const unpinned = asObject(only(parameters, (name) => !(name in pinned)));
  return findStalePins(facts, pinned, unpinned).map(({ path, from, to, reason }) => {
    return { outcome: 'refused', path, reason, inCloud: to, inSpec: from };
  });
}

/** The parameters after an accepted update. A field that is no longer stated keeps its value, or is turned off. */
function updated(
  platform: LoadedPlatform,
  stored: Manifest,
  facts: KindFacts,
  existing: JsonObject,
  sent: JsonObject,
): JsonObject {
  const { immutable = [], growOnly = [], cloudValues = [] } = facts;
  const isAmong = (fields: readonly string[], name: string): boolean => fields.includes(`spec.forProvider.${name}`);
  const lasting = (name: string, value: Json): boolean =>
    isAmong([...immutable, ...growOnly, ...cloudValues.map(({ field }) => field)], name) ||
    valueAt(stored, ['spec', 'initProvider', name]) !== undefined ||
    pinsField(platform, stored, name, value);
  const next = { ...only(existing, (name, value) => name in sent || lasting(name, value)), ...sent };
  const isDerivedAnew = (name: string, value: Json): boolean =>
    parametersOf(stored)[name] === undefined &&
    cloudValues.some((fact) => isAmong([fact.field], name) && isDerivedFrom(fact, value));
  return parametersOf(withCloudValues(facts, asObject(only(next, (name, value) => !isDerivedAnew(name, value)))));
}

/** The values that the cloud reports, and that the provider tries to remove because the spec lacks them. */
function unstatedDifferences(facts: KindFacts, spec: JsonObject, parameters: JsonObject): Disagreement[] {
  return unstatedValues(facts, asObject(spec)).flatMap(({ fact, path }): Disagreement[] => {
    const inCloud = valueAt(asObject(parameters), path);
    const reason = 'is left out, and the provider takes the value that the cloud reports for a difference';
    return fact.mustBeStated && inCloud !== undefined ? [{ outcome: 'endless', path, reason, inCloud }] : [];
  });
}
