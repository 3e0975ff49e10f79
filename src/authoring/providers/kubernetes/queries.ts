// provider-kubernetes evaluates these in plain CEL, with the remote resource as `object` and numbers as doubles.
import { Environment } from '@marcbachmann/cel-js';
import type { ResourceModel } from '../../compile/model.js';
import { groupOf } from '../../../core/model/objects.js';

const all = (...tests: readonly string[]): string => ['has(object.status)', ...tests].join(' && ');

/** Until the controller has seen the spec, the status is that of the last one. */
const SEEN = 'has(object.status.observedGeneration) && object.status.observedGeneration >= object.metadata.generation';

/** Kubernetes leaves out a count of zero. */
const countsAre = (wanted: string, ...counts: readonly string[]): string =>
  `['${counts.join("', '")}'].all(count, (count in object.status ? object.status[count] : 0) == ${wanted})`;

const holds = (type: string, more = ''): string =>
  `has(object.status.conditions) && object.status.conditions.exists(it, it.type == '${type}' && it.status == 'True'${more})`;

const phaseIs = (phase: string): string => `has(object.status.phase) && object.status.phase == '${phase}'`;

const HAS_ADDRESS = all(
  'has(object.status.loadBalancer) && has(object.status.loadBalancer.ingress)',
  'size(object.status.loadBalancer.ingress) > 0',
);

const READY = all(
  '(!has(object.status.observedGeneration) || object.status.observedGeneration >= object.metadata.generation)',
  holds('Ready', ' && (!has(it.observedGeneration) || it.observedGeneration >= object.metadata.generation)'),
);

const BY_RULE: Readonly<Record<ResourceModel['readiness'], string | undefined>> = {
  exists: undefined,
  'ready-condition': READY,
  request: READY,
  remote: READY,
  'job-completion': all(holds('Complete')),
  'deployment-rollout': all(
    SEEN,
    countsAre('object.spec.replicas', 'replicas', 'updatedReplicas', 'availableReplicas'),
  ),
  'daemonset-rollout': all(
    SEEN,
    countsAre('object.status.desiredNumberScheduled', 'updatedNumberScheduled', 'numberAvailable'),
  ),
};

const BY_KIND = new Map([
  ['Namespace.', all(phaseIs('Active'))],
  ['PersistentVolumeClaim.', all(phaseIs('Bound'))],
  ['Pod.', all(`(${phaseIs('Succeeded')} || ${holds('Ready')})`)],
  ['Service.', `object.spec.type != 'LoadBalancer' || (${HAS_ADDRESS})`],
  ['Ingress.networking.k8s.io', HAS_ADDRESS],
  ['ReplicaSet.apps', all(SEEN, countsAre('object.spec.replicas', 'replicas', 'availableReplicas'))],
  ['HorizontalPodAutoscaler.autoscaling', all(holds('AbleToScale'))],
  ['CustomResourceDefinition.apiextensions.k8s.io', all(holds('Established'))],
  ['APIService.apiregistration.k8s.io', all(holds('Available'))],
]);

/** The CEL query that tells when a remote resource is ready. Undefined for a kind that is ready once it exists. */
export function queryOf({ type, readiness }: Pick<ResourceModel, 'type' | 'readiness'>): string | undefined {
  return BY_KIND.get(`${type.kind}.${groupOf(type.apiVersion)}`) ?? BY_RULE[readiness];
}

/** Why the provider could never find the query true. It gives no message for one that is not statically boolean. */
export function queryError(query: string): string | undefined {
  const { valid, type, error } = new Environment().registerVariable('object', 'dyn').check(query);
  if (!valid) return error?.message.split('\n')[0] ?? 'It is not valid.';
  return type === 'bool' ? undefined : 'Its result is not statically boolean.';
}
