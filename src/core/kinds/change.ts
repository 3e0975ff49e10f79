import { isJsonObject, jsonEqual, valueAt, type FieldPath, type Json, type JsonObject } from '../model/json.js';
import { groupOf } from '../model/objects.js';
import { withCloudValues } from './cloud-values.js';
import type { KindFacts, Transition } from './facts.js';
import { factsOf } from './lookup.js';
import { EXTERNAL_NAME_PATH, isManaged, isReferenced, statedName } from './names.js';
import { shrinks } from './order.js';

export interface ChangeCause {
  readonly path: FieldPath;
  readonly from: Json | undefined;
  readonly to: Json | undefined;
  /** Follows the field's name in a sentence: `cannot change once the resource exists`. */
  readonly reason: string;
}

export interface ChangeOutcome {
  /**
   * `refused` blocks every other update of the resource too, while it stays Ready. `replaced` leaves the request
   * with a new, empty resource.
   */
  readonly outcome: 'in-place' | 'refused' | 'replaced';
  /** Why it is not in place. */
  readonly causes: readonly ChangeCause[];
}

const STARTS_AGAIN = 'is changed by starting again, empty';

/** How a provider takes the step from one desired state of a resource to another. */
export function changeOutcome(facts: KindFacts, before: JsonObject, after: JsonObject): ChangeOutcome {
  // Under another name the provider looks at another resource, and has nothing to refuse.
  const renamed = renames(facts, before, after);
  if (renamed.length > 0) return { outcome: 'replaced', causes: renamed };
  const existing = withCloudValues(facts, before);
  const refused = refusals(facts, existing, after);
  if (refused.length > 0) return { outcome: 'refused', causes: refused };
  const causes = [
    ...transitions(facts.replacingTransitions, existing, after, STARTS_AGAIN),
    ...restarts(facts, existing, after),
  ];
  if (causes.length > 0) return { outcome: 'replaced', causes };
  return facts.wraps === undefined ? { outcome: 'in-place', causes } : wrapped(facts.wraps.split('.'), before, after);
}

function renames(facts: KindFacts, before: JsonObject, after: JsonObject): ChangeCause[] {
  if (!isManaged(after) || facts.wraps !== undefined) return [];
  const nameOf = (manifest: JsonObject): Json | undefined =>
    facts.assignsId === true ? valueAt(manifest, EXTERNAL_NAME_PATH) : statedName(manifest, facts)?.name;
  const [from, to] = [nameOf(before), nameOf(after)];
  if (from === undefined || to === undefined || from === to) return [];
  const path = (facts.assignsId === true ? undefined : facts.name?.field?.split('.')) ?? EXTERNAL_NAME_PATH;
  return [{ path, from, to, reason: 'names the resource in the cloud, so a new one is made and the old one is left' }];
}

function refusals(facts: KindFacts, before: JsonObject, after: JsonObject): ChangeCause[] {
  const fixed = changes(facts.immutable, before, after, 'cannot change once the resource exists').filter(
    // An unset field is taken to be its type's zero, unless the provider filled it from a reference.
    ({ path, from, to }) => from !== undefined || !(isZero(to) || isReferenced(before, path.join('.'))),
  );
  const lowered = changes(facts.growOnly, before, after, 'can only grow').filter(({ from, to }) => shrinks(from, to));
  return [
    ...fixed,
    ...lowered,
    ...transitions(facts.refusedTransitions, before, after, 'cannot change between these values'),
  ];
}

/** Here leaving a field out is a change too. Adding its parent is none, as there is nothing to lose yet. */
function restarts(facts: KindFacts, before: JsonObject, stated: JsonObject): ChangeCause[] {
  const after = facts.replacing ? withCloudValues(facts, stated) : stated;
  return (facts.replacing ?? []).flatMap((field) => {
    const path = field.split('.');
    const [from, to] = [valueAt(before, path), valueAt(after, path)];
    const isSame = jsonEqual(from, to) || (isZero(from) && isZero(to));
    return isSame || valueAt(before, path.slice(0, -1)) === undefined ? [] : [{ path, from, to, reason: STARTS_AGAIN }];
  });
}

/** Leaving a field out changes nothing: late initialisation copies the cloud's value back. */
function changes(fields: readonly string[] = [], before: JsonObject, after: JsonObject, reason: string): ChangeCause[] {
  return fields.flatMap((field) => {
    const path = field.split('.');
    const [from, to] = [valueAt(before, path), valueAt(after, path)];
    return to === undefined || jsonEqual(from, to) ? [] : [{ path, from, to, reason }];
  });
}

function transitions(
  rules: readonly Transition[] = [],
  before: JsonObject,
  after: JsonObject,
  reason: string,
): ChangeCause[] {
  return rules.flatMap((rule) =>
    changes([rule.field], before, after, reason).filter(
      ({ from, to }) => rule.from.some((value) => value === from) && rule.to.some((value) => value === to),
    ),
  );
}

function wrapped(base: FieldPath, outerBefore: JsonObject, outerAfter: JsonObject): ChangeOutcome {
  const [before, after] = [valueAt(outerBefore, base), valueAt(outerAfter, base)];
  if (!isJsonObject(before) || !isJsonObject(after)) return { outcome: 'in-place', causes: [] };
  const { apiVersion, kind } = after;
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') return { outcome: 'in-place', causes: [] };
  const identity = ['kind', 'metadata.name', 'metadata.namespace'];
  if (typeof before.apiVersion === 'string' && groupOf(before.apiVersion) !== groupOf(apiVersion)) {
    identity.push('apiVersion');
  }
  const moved = changes(
    identity,
    before,
    after,
    'names the remote object, so a new one is made and the old one is left',
  );
  const { outcome, causes }: ChangeOutcome =
    moved.length > 0 ? { outcome: 'replaced', causes: moved } : changeOutcome(factsOf(apiVersion, kind), before, after);
  return { outcome, causes: causes.map((cause) => ({ ...cause, path: [...base, ...cause.path] })) };
}

export function isZero(value: Json | undefined): boolean {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0);
}
