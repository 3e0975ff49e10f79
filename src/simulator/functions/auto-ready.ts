import { listOf, mapOf, textOf, valueAt, type JsonObject } from '../../core/model/json.js';
import { groupKindOf, groupOf, type Manifest } from '../../core/model/objects.js';
import { isTrue } from '../reconcile/conditions.js';
import type { PipelineFunction } from './function.js';

/** function-auto-ready: a resource that no earlier step has judged is ready once the observed one is healthy. */
export const autoReady: PipelineFunction = {
  description: 'function-auto-ready',
  packageName: 'function-auto-ready',
  recognises: ({ input }) => groupOf(textOf(input?.apiVersion)) === 'autoready.fn.crossplane.io',
  unsupported: ({ input }) =>
    Object.keys(input ?? {}).some((field) => field.startsWith('celHealthCheck'))
      ? 'customises health checks with CEL, which Airframe cannot run'
      : undefined,
  run({ input }, _, before) {
    const resources = new Map(before.resources);
    for (const [key, { document, ready }] of resources) {
      const observed = ready === 'Unspecified' && valueAt(input, ['observed', 'resources', key, 'resource']);
      if (observed && isHealthy(observed as Manifest)) resources.set(key, { document, ready: 'True' });
    }
    // What it reads only decides readiness, for which `verify` has faults of their own.
    return { desired: { ...before, resources }, usesField: () => false };
  },
};

type Check = (spec: JsonObject, status: JsonObject, object: Manifest) => boolean;

const exists: Check = () => true;
const hasAddress: Check = (_, status) => listOf(mapOf(status.loadBalancer).ingress).length > 0;
const allReplicas = (spec: JsonObject, status: JsonObject, ...counts: string[]): boolean =>
  counts.every((count) => (status[count] ?? 0) === (spec.replicas ?? 1));

const CHECKS = new Map<string, Check>([
  ['ConfigMap.', exists],
  ['Namespace.', exists],
  ['Secret.', exists],
  ['ServiceAccount.', exists],
  ['Service.', (spec, status, object) => spec.type !== 'LoadBalancer' || hasAddress(spec, status, object)],
  ['PersistentVolumeClaim.', (_, status) => status.phase === 'Bound'],
  ['Pod.', (_, status) => status.phase === 'Succeeded'],
  ['Ingress.networking.k8s.io', hasAddress],
  ['Job.batch', (_, __, object) => isTrue(object, 'Complete')],
  ['CronJob.batch', (spec, status) => spec.suspend === true || status.lastSuccessfulTime !== undefined],
  ['HorizontalPodAutoscaler.autoscaling', (_, __, object) => isTrue(object, 'AbleToScale')],
  [
    'Deployment.apps',
    (spec, status, object) =>
      allReplicas(spec, status, 'updatedReplicas', 'availableReplicas') && isTrue(object, 'Available'),
  ],
  ['ReplicaSet.apps', (spec, status) => allReplicas(spec, status, 'availableReplicas')],
  [
    'StatefulSet.apps',
    (spec, status) =>
      allReplicas(spec, status, 'readyReplicas', 'currentReplicas') && status.currentRevision === status.updateRevision,
  ],
  [
    'DaemonSet.apps',
    (_, { desiredNumberScheduled: replicas = 1, ...status }) =>
      allReplicas({ replicas }, status, 'numberReady', 'updatedNumberScheduled', 'numberAvailable'),
  ],
]);

/** Whether the kind has a check of its own, beside its Ready condition. */
export function hasHealthCheck(object: Manifest): boolean {
  return CHECKS.has(groupKindOf(object));
}

export function isHealthy(object: Manifest): boolean {
  const check = CHECKS.get(groupKindOf(object));
  return check?.(mapOf(object.spec), mapOf(object.status), object) === true || isTrue(object, 'Ready');
}
