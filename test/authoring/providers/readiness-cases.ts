import { ApiObject } from 'cdk8s';
import { z } from 'zod';
import { Remote } from 'cdk8s-airframe';
import * as kubernetes from '../../../imports/kubernetes.m.crossplane.io.js';
import { converged, desired, simulate, thing } from '../compile/support.js';

type State = [description: string, ready: boolean, fields: object];

const conditions = (...pairs: string[]) => ({
  status: { conditions: pairs.map((pair) => ({ type: pair.split('=')[0], status: pair.split('=')[1] })) },
});
const counted = (replicas: number, status: object) => ({
  spec: { replicas },
  status: { observedGeneration: 2, ...status },
});
const ALL = { replicas: 2, updatedReplicas: 2, availableReplicas: 2 };
const rollout: State[] = [
  ['rolled out', true, counted(2, ALL)],
  ['with the status of the last spec', false, counted(2, { ...ALL, observedGeneration: 1 })],
  ['with no pod available', false, counted(2, { replicas: 2, updatedReplicas: 2 })],
  ['with an old pod left', false, counted(2, { ...ALL, replicas: 3 })],
  ['scaled to zero', true, counted(0, {})],
  ['scaled to zero, with the zeros written', true, counted(0, { replicas: 0, availableReplicas: 0 })],
  ['on its way to zero', false, counted(0, { replicas: 1 })],
];
const updating: State = ['with only old pods', false, counted(2, { ...ALL, updatedReplicas: 0 })];
const daemons = (status: object) => ({ status: { observedGeneration: 2, desiredNumberScheduled: 3, ...status } });
const balancer = (loadBalancer: object) => ({ spec: { type: 'LoadBalancer' }, status: { loadBalancer } });
const addresses: State[] = [
  ['with an address', true, balancer({ ingress: [{ ip: '192.0.2.1' }] })],
  ['without an address', false, balancer({})],
  ['with an empty list of addresses', false, balancer({ ingress: [] })],
];
const phases = (ready: string, unready: string): State[] => [
  [ready, true, { status: { phase: ready } }],
  [unready, false, { status: { phase: unready } }],
];
const byCondition = (type: string): State[] => [
  [type, true, conditions('Other=False', `${type}=True`)],
  [`not ${type}`, false, conditions('Other=True', `${type}=False`)],
];

const KINDS: Record<string, State[]> = {
  'apps/v1 Deployment': [...rollout, updating],
  'apps/v1 StatefulSet': [...rollout, updating],
  'apps/v1 ReplicaSet': rollout,
  'apps/v1 DaemonSet': [
    ['on every node', true, daemons({ updatedNumberScheduled: 3, numberAvailable: 3 })],
    ['half updated', false, daemons({ updatedNumberScheduled: 1, numberAvailable: 3 })],
    ['nowhere available', false, daemons({ updatedNumberScheduled: 3 })],
    ['with no node to run on', true, daemons({ desiredNumberScheduled: 0 })],
  ],
  'batch/v1 Job': [...byCondition('Complete'), ['failed', false, conditions('FailureTarget=True', 'Failed=True')]],
  'v1 Service': [
    ...addresses,
    ['inside the cluster', true, { spec: { type: 'ClusterIP' }, status: { loadBalancer: {} } }],
  ],
  'networking.k8s.io/v1 Ingress': addresses,
  'v1 Namespace': phases('Active', 'Terminating'),
  'v1 PersistentVolumeClaim': phases('Bound', 'Pending'),
  'v1 Pod': [...phases('Succeeded', 'Failed'), ...byCondition('Ready')],
  'autoscaling/v2 HorizontalPodAutoscaler': byCondition('AbleToScale'),
  'apiextensions.k8s.io/v1 CustomResourceDefinition': byCondition('Established'),
  'apiregistration.k8s.io/v1 APIService': byCondition('Available'),
  'cert-manager.io/v1 Certificate': [
    ...byCondition('Ready'),
    [
      'Ready for the last spec',
      false,
      { status: { conditions: [{ type: 'Ready', status: 'True', observedGeneration: 1 }] } },
    ],
    [
      'with the status of the last spec',
      false,
      { status: { ...conditions('Ready=True').status, observedGeneration: 1 } },
    ],
  ],
};

const spec = { replicas: 2, type: 'LoadBalancer' };
const NEW: State[] = [
  ['with an empty status', false, { spec, status: {} }],
  ['without a status', false, { spec }],
];

/** The query that a `Remote` emits for each kind, with objects that it must find ready and unready. */
export function readinessCases(): { name: string; query: string; object: any; ready: boolean }[] {
  const types = Object.keys(KINDS).map((type) => ({
    type,
    apiVersion: type.split(' ')[0]!,
    kind: type.split(' ')[1]!,
  }));
  const objects = desired(
    converged(
      simulate(thing(z.object({})), (variant) => {
        const providerConfig = { kind: 'ProviderConfig', name: 'edge' } as const;
        const remote = new Remote(variant, 'remote', { kind: kubernetes.Object, providerConfig, namespace: 'apps' });
        for (const { apiVersion, kind } of types) new ApiObject(remote, kind, { apiVersion, kind });
      }),
    ),
  );
  return types.flatMap(({ type, kind }) =>
    [...KINDS[type]!, ...NEW].map(([description, ready, fields]) => ({
      name: `${kind} ${description}`,
      query: objects[`remote/${kind}`].spec.readiness.celQuery,
      object: { metadata: { generation: 2 }, ...fields },
      ready,
    })),
  );
}
