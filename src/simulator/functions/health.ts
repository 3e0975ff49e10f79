// When function-auto-ready calls an observed resource ready.
import { listOf, mapOf, type JsonObject } from '../../core/model/json.js';
import { groupKindOf, type Manifest } from '../../core/model/objects.js';
import { isTrue } from '../reconcile/conditions.js';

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
    (_, status) =>
      allReplicas(
        { replicas: status.desiredNumberScheduled ?? 1 },
        status,
        'numberReady',
        'updatedNumberScheduled',
        'numberAvailable',
      ),
  ],
]);

export function isHealthy(object: Manifest): boolean {
  const check = CHECKS.get(groupKindOf(object));
  return check?.(mapOf(object.spec), mapOf(object.status), object) === true || isTrue(object, 'Ready');
}
