// The state of one object, by its own conditions.
import { factsOf, isManaged } from '../../core/kinds/index.js';
import { BUILT_IN_GROUPS } from '../../core/kinds/kubernetes.js';
import { PROGRESS_CONDITION } from '../../core/model/conventions.js';
import { mapOf, textOf, valueAt, type JsonObject } from '../../core/model/json.js';
import { annotationsOf, groupKindOf, groupOf, type Manifest } from '../../core/model/objects.js';
import { hasHealthCheck, isHealthy } from '../../simulator/functions/auto-ready.js';
import { isRemoteObject } from '../../simulator/providers/managed.js';
import { generationOf } from '../../simulator/reconcile/conditions.js';
import { conditionOf, isDeleting } from './objects.js';

/**
 * `stale`: its conditions are about an earlier spec. `planned`: the pipeline will compose it later. `missing`: it should
 * exist and does not. `unread`: nothing is known, not even whether it exists.
 */
export type State = 'ready' | 'waiting' | 'failed' | 'paused' | 'stale' | 'deleting' | 'planned' | 'missing' | 'unread';

export interface Health {
  readonly state: State;
  /** In the words of its controller where it has any, and so not yet fit to print. */
  readonly detail?: string;
}

export const PAUSED_ANNOTATION = 'crossplane.io/paused';
export const UNREPORTED = 'nothing has reported on it yet';

/** A provider's error that only says that a sibling is not ready. */
const AWAITS_REFERENCE = /cannot resolve references.*referenced (field was empty|resource may not yet be ready)/s;

export function healthOf(object: Manifest, isRequest: boolean): Health {
  if (annotationsOf(object)[PAUSED_ANNOTATION] === 'true') return { state: 'paused' };
  const failure = failureOf(object);
  if (failure === undefined && hasNoPolicies(object)) return { state: 'paused' };
  if (isDeleting(object)) return { state: 'deleting', detail: failure };
  const behind = lagOf(object, isRequest);
  if (failure !== undefined) {
    const state = AWAITS_REFERENCE.test(failure) ? 'waiting' : 'failed';
    return { state, detail: behind === undefined ? failure : `(${behind}) ${failure}` };
  }
  if (behind !== undefined) return { state: 'stale', detail: behind };
  const [ready, synced] = [conditionOf(object, 'Ready'), conditionOf(object, 'Synced')];
  if (synced?.reason === 'ReconcilePaused') return { state: 'stale', detail: 'it has not run since it was paused' };
  if (synced && synced.status !== 'True') return { state: 'waiting', detail: synced.text };
  if (isRequest ? ready?.status === 'True' : isReady(object)) return { state: 'ready' };
  const progress = isRequest ? conditionOf(object, PROGRESS_CONDITION.type) : undefined;
  const others = [ready, conditionOf(object, 'Available')];
  const told = [progress, ...others].find((it) => it && it.status !== 'True') ?? conditionOf(object, 'Progressing');
  if (told?.text) return { state: 'waiting', detail: told.text };
  const isSilent = Object.keys(mapOf(object.status)).length === 0 || (isManaged(object) && !synced);
  return { state: 'waiting', detail: isSilent ? UNREPORTED : undefined };
}

/** An empty list of management policies pauses a managed resource, as the annotation does. */
export function hasNoPolicies(object: Manifest): boolean {
  const { managementPolicies } = mapOf(object.spec);
  return isManaged(object) && Array.isArray(managementPolicies) && managementPolicies.length === 0;
}

/** provider-helm calls a failed release Synced, and keeps Helm's error beside its conditions. */
export function releaseFailure(object: Manifest): string | undefined {
  const isRelease = /^Release\.helm\.(m\.)?crossplane\.io$/.test(groupKindOf(object));
  const { state, releaseDescription } = mapOf(mapOf(object.status).atProvider);
  if (!isRelease || state !== 'failed' || isDeleting(object)) return undefined;
  return textOf(releaseDescription) || 'the state of the release is failed';
}

function isReady(object: Manifest): boolean {
  const { replicas, updatedReplicas = 0 } = mapOf(object.status);
  // A rollout is not over while old pods run.
  if (groupKindOf(object) === 'Deployment.apps' && (replicas ?? 0) !== updatedReplicas) return false;
  if (hasHealthCheck(object)) return isHealthy(object);
  const ready = conditionOf(object, 'Ready');
  return ready ? ready.status === 'True' : factsOf(object.apiVersion, object.kind).readiness === 'exists';
}

function failureOf(object: Manifest): string | undefined {
  // Upjet's providers work in the background, and older ones report the outcome only in a condition of their own.
  for (const type of ['Synced', 'LastAsyncOperation']) {
    const condition = conditionOf(object, type);
    if (condition?.status === 'False' && condition.reason !== 'ReconcilePaused') {
      return condition.text || `${type} is False`;
    }
  }
  if (isRemoteObject(object)) return workloadFailure(mapOf(valueAt(object, ['status', 'atProvider', 'manifest'])));
  return BUILT_IN_GROUPS.has(groupOf(object.apiVersion)) ? workloadFailure(object) : releaseFailure(object);
}

function workloadFailure(workload: JsonObject): string | undefined {
  const progress = conditionOf(workload, 'Progressing');
  const failed = ['ReplicaFailure', 'Failed'].map((type) => conditionOf(workload, type));
  return (
    failed.find((condition) => condition?.status === 'True')?.text ??
    (progress?.reason === 'ProgressDeadlineExceeded' ? progress.text : undefined)
  );
}

/** Providers leave the generation of `Ready` as it was, so only a request's counts. */
function lagOf(object: Manifest, isRequest: boolean): string | undefined {
  const types = isRequest && conditionOf(object, 'Synced')?.status !== 'False' ? ['Synced', 'Ready'] : ['Synced'];
  const builtIn = BUILT_IN_GROUPS.has(groupOf(object.apiVersion)) ? [mapOf(object.status).observedGeneration] : [];
  const now = generationOf(object);
  const seen = [...types.map((type) => conditionOf(object, type)?.generation), ...builtIn].find(
    (generation) => typeof generation === 'number' && generation < now,
  );
  return typeof seen === 'number' ? `its status is about generation ${seen}, and its spec is at ${now}` : undefined;
}
