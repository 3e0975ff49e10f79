import { RETIRED_ANNOTATION } from '../../../core/model/conventions.js';
import { valueAt } from '../../../core/model/json.js';
import { groupKindOf, nameOf, type Manifest } from '../../../core/model/objects.js';
import { isUsage, orphansOnDelete, type Live, type Simulation } from '../../../simulator/index.js';
import type { Outcome } from '../report.js';
import { renameOutcomes, type States } from './links.js';
import { weakenedByNew } from './protection.js';
import { refusalOf, updateOutcomes } from './update.js';
import type { Context } from './context.js';

type Resource = Pick<Outcome, 'key' | 'apiVersion' | 'kind' | 'holdsData'>;

function identify({ base, head }: Context, key: string, { apiVersion, kind }: Manifest): Resource {
  const holdsData = [base, head].some((platform) => platform.factsOf(apiVersion, kind).holdsData === true);
  return { key, apiVersion, kind, holdsData };
}

/** A Usage that orders the deletion of two resources; not one that protects a resource for a reason. */
export function isOrderingUsage(manifest: Manifest): boolean {
  return isUsage(manifest) && valueAt(manifest, ['spec', 'by']) !== undefined;
}

const NESTED = new WeakMap<Simulation, Simulation['nested']>();

/** The nested requests of a settled request. Each read of `nested` would list them again. */
export function nestedIn(state: Simulation): Simulation['nested'] {
  const nested = NESTED.get(state) ?? state.nested;
  NESTED.set(state, nested);
  return nested;
}

function sameKind(left: Manifest, right: Manifest): boolean {
  return groupKindOf(left) === groupKindOf(right);
}

/** What happens to everything that a request composes when the request goes. */
export function removalOutcomes(context: Context, live: Simulation, cause: string, prefix = ''): Outcome[] {
  return [...live.resources]
    .filter(([, { desired }]) => !isOrderingUsage(desired))
    .flatMap(([key]) => droppedOutcomes(context, live, key, cause, prefix));
}

function droppedOutcomes(
  context: Context,
  live: Simulation,
  key: string,
  cause: string,
  prefix: string,
  fix?: string,
): Outcome[] {
  const { desired } = live.resources.get(key) as Live;
  const resource = identify(context, prefix + key, desired);
  const nested = nestedIn(live).get(key);
  const inner = nested ? removalOutcomes(context, nested, cause, `${prefix}${key}/`) : [];
  if (!orphansOnDelete(desired)) return [{ ...resource, grade: 'deleted', risky: true, message: cause, fix }, ...inner];
  const retired = valueAt(desired, ['metadata', 'annotations', RETIRED_ANNOTATION]) !== undefined;
  const fate = retired
    ? 'It was retired, and stays in the cloud.'
    : 'It stays in the cloud, where nothing manages it any more.';
  return [
    { ...resource, grade: 'orphaned', risky: !retired, message: `${cause} ${fate}`, fix: retired ? undefined : fix },
  ];
}

export function creationOutcomes(context: Context, next: Simulation, prefix = ''): Outcome[] {
  return [...next.resources]
    .filter(([, { desired }]) => !isOrderingUsage(desired))
    .flatMap(([key]) => createdOutcomes(context, next, key, prefix));
}

function createdOutcomes(context: Context, next: Simulation, key: string, prefix: string): Outcome[] {
  const { desired } = next.resources.get(key) as Live;
  const resource = identify(context, prefix + key, desired);
  const nested = nestedIn(next).get(key);
  const refusal = refusalOf(context, desired);
  if (refusal) return [{ ...resource, ...refusal }];
  return [
    { ...resource, grade: 'created', risky: false },
    ...(nested ? creationOutcomes(context, nested, `${prefix}${key}/`) : []),
  ];
}

/** What a new resource of a live request opens or lets expire. A new nested request has no data to lose yet. */
function weakenedByCreation(
  context: Context,
  next: Simulation,
  key: string,
  prefix: string,
  isNested = false,
): Outcome[] {
  const { desired } = next.resources.get(key) as Live;
  const resource = identify(context, prefix + key, desired);
  const nested = nestedIn(next).get(key);
  return [
    ...weakenedByNew(context, desired, isNested).map((outcome) => ({ ...resource, ...outcome })),
    ...(nested
      ? [...nested.resources.keys()].flatMap((inner) =>
          weakenedByCreation(context, nested, inner, `${prefix}${key}/`, true),
        )
      : []),
  ];
}

/**
 * How the resources of a request differ between two of its states.
 * `interrupted` holds the keys that were deleted on the way.
 */
export function resourceOutcomes(
  context: Context,
  states: States,
  prefix: string,
  interrupted: ReadonlySet<string>,
): Outcome[] {
  const [live, next] = states;
  const gone = [...live.resources].filter(([key]) => !next.resources.has(key));
  const fresh = [...next.resources].filter(([key]) => !live.resources.has(key));
  const successors = new Map(fresh.toReversed().map(([key, { desired }]) => [groupKindOf(desired), key]));
  const moving = [...gone, ...fresh].some(([, { desired }]) => !isOrderingUsage(desired));
  const order = (key: string, manifest: Manifest, grade: 'created' | 'deleted'): Outcome[] => {
    const message = 'It only orders the deletion of other resources.';
    return moving ? [] : [{ ...identify(context, prefix + key, manifest), grade, risky: false, message }];
  };
  return [
    ...gone.flatMap(([key, { desired }]) => {
      if (isOrderingUsage(desired)) return order(key, desired, 'deleted');
      const successor = successors.get(groupKindOf(desired));
      const fix =
        successor &&
        `If ${JSON.stringify(successor)} is this resource renamed, keep the old key with pinKey: a new key is a delete and a create.`;
      return droppedOutcomes(context, live, key, 'The Composition no longer has this key.', prefix, fix);
    }),
    ...fresh.flatMap(([key, { desired }]) => {
      if (isOrderingUsage(desired)) return order(key, desired, 'created');
      return [...weakenedByCreation(context, next, key, prefix), ...createdOutcomes(context, next, key, prefix)];
    }),
    ...[...live.resources].flatMap(([key, before]): Outcome[] => {
      const after = next.resources.get(key);
      if (
        !after ||
        (isOrderingUsage(before.desired) && isOrderingUsage(after.desired) && (moving || interrupted.size > 0))
      )
        return [];
      const resource = identify(context, prefix + key, before.desired);
      const isSameKind = sameKind(before.desired, after.desired);
      // Only mode Resources lets a key take another name.
      if (!isSameKind || (nameOf(before.desired) !== nameOf(after.desired) && !interrupted.has(prefix + key))) {
        const which = isSameKind ? 'of another name' : `of ${after.desired.apiVersion}`;
        const message = `The key now holds a ${after.desired.kind} ${which}. Crossplane forgets the old object, which lives on unmanaged until the request goes.`;
        const fix = isSameKind
          ? 'Keep the name that live resources have.'
          : 'Give the new kind a new key, and delete or retire the old resource.';
        return [
          { ...resource, grade: 'orphaned', risky: true, message, fix },
          ...createdOutcomes(context, next, key, prefix),
        ];
      }
      if (interrupted.has(prefix + key) && !isOrderingUsage(before.desired)) {
        const message = 'The template leaves it out for a while, so Crossplane deletes it and creates it again.';
        const fix = 'Keep a resource in the output once it is observed.';
        return [{ ...resource, grade: 'replaced', risky: true, message, fix }];
      }
      const outcomes = [...renameOutcomes(context, states, key), ...updateOutcomes(context, states, before, after)];
      return outcomes.map((outcome) => ({ ...resource, ...outcome }));
    }),
  ];
}
