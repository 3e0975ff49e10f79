// One call of function-patch-and-transform.
import { ENVIRONMENT_KEY } from '../../../core/model/crossplane.js';
import { isJsonObject, mapOf, textOf, valueAt, type JsonObject } from '../../../core/model/json.js';
import { nameOf, namespaceOf } from '../../../core/model/objects.js';
import { Fatal } from '../../reconcile/result.js';
import type { DesiredResource, DesiredState, StepContext } from '../function.js';
import { branchId } from './branches.js';
import { failureOf } from './failure.js';
import type { PatchModel, Place, ResourceTemplate } from './model.js';
import { connectionDetails, isReady } from './observed.js';
import { describePatch, Patched, Patcher } from './patcher.js';
import { COMPOSITE, environmentOf, patchFailed, waitsFor, withIdentity } from './shared.js';

type Places = Readonly<Record<Exclude<Place, 'resource'>, Patched>>;

export const CONNECTION_SECRET = {
  keySuffix: '-connection-secret',
  type: 'connection.crossplane.io/v1alpha1',
} as const;

export function runFunction(context: StepContext, model: PatchModel, before: DesiredState): DesiredState {
  const patcher = new Patcher('function', context);
  const request = Patched.observed(context, COMPOSITE, 'function') ?? new Patched({});
  const { apiVersion = '', kind = '' } = request.object;
  const { status } = before.composite ?? {};
  const environment = environmentOf(before);
  // Patches read what is observed, and write what is desired.
  const sources: Places = { composite: request, environment };
  const targets: Places = { composite: new Patched({ apiVersion, kind, ...(status && { status }) }), environment };

  for (const patch of model.environmentPatches) {
    const failure = patcher.apply(patch, sources[patch.from as keyof Places], targets[patch.to as keyof Places]);
    if (failure && (patch.isRequired || !failure.isNotFound)) throw patchFailed(patch, failure);
  }

  const resources = new Map(before.resources);
  const details = new Map(Object.entries(before.composite?.connectionDetails ?? {}));
  let isWaiting = false;
  for (const template of model.resources) {
    const { key } = template;
    const observed = Patched.observed(context, ['observed', 'resources', key, 'resource'], 'function');
    const desired = new Patched(startOf(template, resources.get(key), observed));
    let [ready, isLeftOut] = [false, false];
    if (observed) {
      for (const [name, value] of connectionDetails(context, template, observed)) details.set(name, value);
      const failure = failureOf(() => void (ready = isReady(template, observed)));
      if (failure) context.warnings.push({ code: 'readiness-check-failed', key, message: `${failure.message}.` });
    }
    for (const patch of template.patches) {
      const from = patch.from === 'resource' ? observed : sources[patch.from];
      const failure = from && patcher.apply(patch, from, patch.to === 'resource' ? desired : targets[patch.to]);
      if (failure && !failure.isNotFound) throw patchFailed(patch, failure, key);
      // A required value only holds back a new resource. One that exists goes without it.
      isLeftOut = failure !== undefined && patch.isRequired && !observed;
      if (isLeftOut) context.warnings.push(waitsFor(patch, key));
      if (isLeftOut) break;
    }
    isWaiting ||= isLeftOut;
    if (isLeftOut) continue;
    context.onBranch?.(branchId(template));
    resources.set(key, { document: desired.object, ready: ready ? 'True' : 'Unspecified' });
  }

  const published = details.size > 0 ? Object.fromEntries(details) : undefined;
  // That field is how the function tells a composite resource of Crossplane v2, which publishes nothing itself.
  if (published && valueAt(request.object, ['spec', 'crossplane']) !== undefined) {
    const metadata = secretReference(model, request, patcher);
    const document = {
      apiVersion: 'v1',
      kind: 'Secret',
      ...(Object.keys(metadata).length > 0 && { metadata }),
      type: CONNECTION_SECRET.type,
      data: published,
    };
    resources.set(nameOf(request.object) + CONNECTION_SECRET.keySuffix, { document, ready: 'True' });
  }
  const written = targets.composite.object.status;
  return {
    ...before,
    composite: {
      status: isJsonObject(written) ? written : undefined,
      // The function drops what an earlier step said about the composite resource's readiness.
      ready: isWaiting ? 'False' : 'Unspecified',
      connectionDetails: published,
    },
    resources,
    context: { ...before.context, [ENVIRONMENT_KEY]: environment.object },
  };
}

function startOf({ key, base }: ResourceTemplate, earlier?: DesiredResource, observed?: Patched): JsonObject {
  const start = base ?? earlier?.document;
  if (!start)
    throw new Fatal('invalid-step', `composed resource "${key}" has no base, and no earlier step composes it`);
  return observed ? withIdentity(start, nameOf(observed.object), namespaceOf(observed.object)) : start;
}

function secretReference({ connectionSecret }: PatchModel, request: Patched, patcher: Patcher): JsonObject {
  const stated = valueAt(request.object, ['spec', 'writeConnectionSecretToRef']);
  const own = { name: `${nameOf(request.object)}-connection`, namespace: namespaceOf(request.object) };
  const isGiven = connectionSecret?.name || connectionSecret?.namespace;
  const chosen = stated === undefined ? (isGiven ? connectionSecret : own) : mapOf(stated);
  const start = { name: textOf(chosen.name), namespace: textOf(chosen.namespace) };
  const reference = new Patched({ apiVersion: 'v1', kind: 'SecretReference', ...start });
  for (const patch of connectionSecret?.patches ?? []) {
    const failure = patcher.apply(patch, request, reference);
    if (failure && (patch.isRequired || patch.combine !== undefined))
      throw new Fatal('patch-failed', `cannot name the connection Secret: ${describePatch(patch)}: ${failure.message}`);
  }
  const fields = (['name', 'namespace'] as const).map((field) => {
    const value = reference.object[field];
    return [field, typeof value === 'string' ? value : start[field]] as const;
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== ''));
}
