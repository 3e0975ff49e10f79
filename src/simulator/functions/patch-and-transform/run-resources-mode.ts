// One reconcile of a Composition in mode Resources, as Crossplane v1 runs it. Its environment is that of v1.17, the
// last version that had one.
import { mapOf, merged, textOf, withValue, type JsonObject } from '../../../core/model/json.js';
import { nameOf, type Manifest } from '../../../core/model/objects.js';
import { isTrue, unsynced, type Condition } from '../../reconcile/conditions.js';
import { Fatal } from '../../reconcile/result.js';
import type { DesiredResource, DesiredState, StepContext } from '../function.js';
import { branchId } from './branches.js';
import { failureOf, type PatchFailure } from './failure.js';
import { lookUp, mergedValues, pathOf, written } from './field-access.js';
import type { Patch, PatchModel, ResourceTemplate } from './model.js';
import { connectionDetails, isReady } from './observed.js';
import { Patched, Patcher, repeatable } from './patcher.js';
import { COMPOSITE, environmentOf, patchFailed, waitsFor } from './shared.js';

export function runResourcesMode(context: StepContext, model: PatchModel, before: DesiredState): DesiredState {
  const patcher = new Patcher('resources-mode', context);
  // Crossplane patches the composite resource itself, so a value stays on it when its source has gone.
  const composite = Patched.observed(context, COMPOSITE, 'resources-mode') ?? new Patched({});
  const request = composite.object;
  const environment = environmentOf(before, model.defaultEnvironment);
  const apply = (patch: Patch, resource: Patched): PatchFailure | undefined => {
    const places = { composite, environment, resource };
    const failure = patcher.apply(patch, places[patch.from], places[patch.to]);
    return failure?.isNotFound && !patch.isRequired ? undefined : failure;
  };
  /** Applies patches up to the first that fails, and returns whether none did. */
  const applyAll = (patches: readonly Patch[], resource: Patched, key: string): boolean =>
    patches.every((patch) => {
      const failure = apply(patch, resource);
      if (failure?.isNotFound) context.warnings.push(waitsFor(patch, key));
      else if (failure)
        context.warnings.push({ code: 'patch-failed', key, message: patchFailed(patch, failure, key).message });
      return !failure;
    });

  for (const patch of model.environmentPatches) {
    const failure = apply(patch, composite);
    if (failure) throw patchFailed(patch, failure);
  }

  const resources = new Map<string, DesiredResource>();
  const applied = new Map<ResourceTemplate, Patched | undefined>();
  for (const template of model.resources) {
    const { key, patches } = template;
    const observed = Patched.observed(context, ['observed', 'resources', key, 'resource'], 'resources-mode');
    const desired = new Patched(startOf(template, observed));
    // A patch to the environment reads what has been rendered so far, not what is observed.
    const rendering = patches.filter(({ to }) => to !== 'composite');
    if (applyAll(rendering, desired, key)) {
      context.onBranch?.(branchId(template));
      const document = withValue(desired.object, ['metadata', 'generateName'], undefined);
      resources.set(key, { document, ready: 'False', over: (live) => patchedOver(template, live, document) });
      applied.set(template, observed);
    } else if (observed) resources.set(key, { document: desired.object, ready: 'False', over: (live) => live });
  }

  // Crossplane saves the composite resource here, which drops what the environment's patches wrote into its status.
  if (composite.object !== request) composite.object = withValue(composite.object, ['status'], request.status);
  const details = new Map<string, string>();
  let isStopped = false;
  for (const [template, observed] of applied) {
    const { key, patches } = template;
    if (!observed) continue;
    const reporting = patches.filter(({ to }) => to === 'composite');
    isStopped = !applyAll(reporting, observed, key);
    if (isStopped) break;
    for (const [name, value] of connectionDetails(context, template, observed)) details.set(name, value);
    const failure = failureOf(() => {
      if (isReady(template, observed))
        resources.set(key, { ...(resources.get(key) as DesiredResource), ready: 'True' });
    });
    if (failure) context.warnings.push({ code: 'readiness-check-failed', key, message: `${failure.message}.` });
    isStopped = failure !== undefined;
    if (isStopped) break;
  }

  const { conditions: _, ...status } = mapOf(composite.object.status);
  const invalid = model.resources.filter((template) => !applied.has(template)).map(({ key }) => key);
  const problem = isStopped
    ? context.warnings.at(-1)?.message
    : invalid[0] && `Invalid resources: ${invalid.join(', ')}`;
  const conditions: Condition[] = problem ? [unsynced(problem)] : [];
  // After an error Ready and the connection Secret stay as they were.
  const wasReady = isStopped && isTrue(request as Manifest, 'Ready');
  const published = isStopped
    ? context.read(['observed', 'composite', 'connectionDetails'])
    : Object.fromEntries(details);
  const { metadata, spec } = composite.object;
  const isRewritten = metadata !== request.metadata || spec !== request.spec;
  return {
    composite: {
      status,
      ready: wasReady ? 'True' : problem ? 'False' : undefined,
      connectionDetails: Object.keys(mapOf(published)).length > 0 ? (published as Record<string, string>) : undefined,
      ...(isRewritten && { fields: { metadata: mapOf(metadata), spec: mapOf(spec) } }),
    },
    resources,
    context: before.context,
    conditions,
  };
}

/** Only a patch can give a resource its name and namespace. */
function startOf({ key, base = {} }: ResourceTemplate, observed: Patched | undefined): JsonObject {
  const [was, is] = [textOf(observed?.object.kind), textOf(base.kind)];
  if (observed && was !== is)
    throw new Fatal('invalid-output', `cannot change the kind of the composed resource "${key}" from ${was} to ${is}`);
  return withoutIdentity(base);
}

const withoutIdentity = repeatable((base: JsonObject): JsonObject => {
  const { name: _, namespace: __, generateName: ___, ...metadata } = mapOf(base.metadata);
  return { ...base, metadata };
});

/** Crossplane v1 sends a merge patch, so a field that it no longer renders stays. Merge options apply once more. */
const patchedOver = repeatable(({ patches }: ResourceTemplate, live: Manifest, document: JsonObject): JsonObject => {
  // Under another name it is another object.
  if (![nameOf(live), ''].includes(nameOf(document))) return document;
  let result = document;
  for (const { from, toFieldPath, merge } of patches) {
    if (!merge || from !== 'composite') continue;
    failureOf(() => {
      const path = pathOf(toFieldPath);
      const [present = null, incoming = null] = [lookUp(live, path), lookUp(result, path)];
      const value = incoming === null ? present : mergedValues(present, incoming, merge);
      if (value !== null) result = written(result, [path], value);
    });
  }
  return merged(live, result);
});
