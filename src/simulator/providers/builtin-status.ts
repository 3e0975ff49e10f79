// What Kubernetes' own controllers report.
import { BUILT_IN_GROUPS } from '../../core/kinds/kubernetes.js';
import { mapOf, textOf, type JsonObject } from '../../core/model/json.js';
import { groupKindOf, groupOf, nameOf, namespaceOf } from '../../core/model/objects.js';
import { EPOCH, generationOf, withConditions, type Condition } from '../reconcile/conditions.js';
import { placeholder } from './placeholders.js';

/** The resource is not ready, and with a `failure` it has given up. */
interface Trouble {
  readonly failure?: string;
}

type Controller = (object: JsonObject, trouble: Trouble | undefined) => JsonObject;

/** The status of one of Kubernetes' own kinds, many of which have none. Undefined for any other kind. */
export function builtinStatus(object: JsonObject, trouble?: Trouble): { status: JsonObject | undefined } | undefined {
  if (!BUILT_IN_GROUPS.has(groupOf(textOf(object.apiVersion)))) return undefined;
  return { status: CONTROLLERS.get(groupKindOf(object))?.(object, trouble) };
}

function replicated(object: JsonObject, trouble: Trouble | undefined): JsonObject {
  const replicas = mapOf(object.spec).replicas ?? 1;
  const observedGeneration = generationOf(object);
  // Kubernetes leaves out a count of zero.
  if (replicas === 0) return { observedGeneration };
  const scheduled = { observedGeneration, replicas, updatedReplicas: replicas };
  return trouble ? scheduled : { ...scheduled, readyReplicas: replicas, availableReplicas: replicas };
}

function deployment(object: JsonObject, trouble: Trouble | undefined): JsonObject {
  const progress: Condition =
    trouble?.failure === undefined
      ? { type: 'Progressing', status: 'True', reason: trouble ? 'ReplicaSetUpdated' : 'NewReplicaSetAvailable' }
      : { type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded', message: trouble.failure };
  const available: Condition = trouble
    ? { type: 'Available', status: 'False', reason: 'MinimumReplicasUnavailable' }
    : { type: 'Available', status: 'True', reason: 'MinimumReplicasAvailable' };
  return withConditions(replicated(object, trouble), [available, progress]);
}

function job(_: JsonObject, trouble: Trouble | undefined): JsonObject {
  if (!trouble) {
    const complete: Condition = { type: 'Complete', status: 'True', reason: 'CompletionsReached' };
    return withConditions({ startTime: EPOCH, completionTime: EPOCH, succeeded: 1 }, [complete]);
  }
  if (trouble.failure === undefined) return { startTime: EPOCH, active: 1 };
  const failed: Condition = {
    type: 'Failed',
    status: 'True',
    reason: 'BackoffLimitExceeded',
    message: trouble.failure,
  };
  return withConditions({ startTime: EPOCH, failed: 1 }, [failed]);
}

function loadBalancer(object: JsonObject, assigned: boolean): JsonObject {
  const subject = { name: nameOf(object), seed: `${namespaceOf(object)}/${nameOf(object)}` };
  const address = { ip: placeholder('ip', subject), hostname: placeholder('hostname', subject) };
  return { loadBalancer: assigned ? { ingress: [address] } : {} };
}

const CONTROLLERS = new Map<string, Controller>([
  ['Deployment.apps', deployment],
  ['ReplicaSet.apps', replicated],
  [
    'StatefulSet.apps',
    (object, trouble) => {
      const revision = `${nameOf(object)}-${generationOf(object)}`;
      const currentReplicas = mapOf(object.spec).replicas ?? 1;
      return { ...replicated(object, trouble), currentReplicas, currentRevision: revision, updateRevision: revision };
    },
  ],
  [
    'DaemonSet.apps',
    (object, trouble) => ({
      observedGeneration: generationOf(object),
      desiredNumberScheduled: 1,
      currentNumberScheduled: 1,
      updatedNumberScheduled: 1,
      numberMisscheduled: 0,
      numberReady: trouble ? 0 : 1,
      numberAvailable: trouble ? 0 : 1,
    }),
  ],
  ['Job.batch', job],
  ['CronJob.batch', (_, trouble) => ({ lastScheduleTime: EPOCH, ...(!trouble && { lastSuccessfulTime: EPOCH }) })],
  [
    'HorizontalPodAutoscaler.autoscaling',
    (object, trouble) =>
      withConditions({ desiredReplicas: mapOf(object.spec).minReplicas ?? 1 }, [
        {
          type: 'AbleToScale',
          status: trouble ? 'False' : 'True',
          reason: trouble ? 'FailedGetScale' : 'ReadyForNewScale',
        },
      ]),
  ],
  ['Service.', (object, trouble) => loadBalancer(object, !trouble && mapOf(object.spec).type === 'LoadBalancer')],
  ['Ingress.networking.k8s.io', (object, trouble) => loadBalancer(object, !trouble)],
  ['Namespace.', () => ({ phase: 'Active' })],
  ['PersistentVolumeClaim.', (_, trouble) => ({ phase: trouble ? 'Pending' : 'Bound' })],
  [
    'Pod.',
    (_, trouble) =>
      withConditions({ phase: trouble ? 'Pending' : 'Running' }, [
        { type: 'Ready', status: trouble ? 'False' : 'True', reason: '' },
      ]),
  ],
]);
