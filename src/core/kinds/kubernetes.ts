import type { KindFacts } from './facts.js';
import { hyphenated, parameter } from './managed.js';

/** Kubernetes' own groups. Of their kinds only Pods and Nodes have a Ready condition. */
export const BUILT_IN_GROUPS: ReadonlySet<string> = new Set([
  '',
  'apps',
  'batch',
  'autoscaling',
  'policy',
  ...[
    'admissionregistration',
    'apiextensions',
    'coordination',
    'discovery',
    'networking',
    'node',
    'rbac.authorization',
    'scheduling',
    'storage',
  ].map((name) => `${name}.k8s.io`),
]);

export const KUBERNETES: readonly KindFacts[] = [
  { group: '', kind: 'Pod', readiness: 'ready-condition' },
  { group: '', kind: 'Node', readiness: 'ready-condition' },
  { group: '', kind: 'Namespace', holdsData: true },
  { group: '', kind: 'Secret', immutable: ['type'] },
  { group: '', kind: 'Service', immutable: ['spec.clusterIP'] },
  {
    group: '',
    kind: 'PersistentVolumeClaim',
    holdsData: true,
    immutable: ['spec.accessModes', 'spec.storageClassName', 'spec.volumeMode'],
    growOnly: ['spec.resources.requests.storage'],
  },
  { group: 'apps', kind: 'Deployment', readiness: 'deployment-rollout', immutable: ['spec.selector'] },
  {
    group: 'apps',
    kind: 'StatefulSet',
    readiness: 'deployment-rollout',
    immutable: ['spec.selector', 'spec.serviceName', 'spec.volumeClaimTemplates', 'spec.podManagementPolicy'],
  },
  { group: 'apps', kind: 'DaemonSet', readiness: 'daemonset-rollout', immutable: ['spec.selector'] },
  { group: 'batch', kind: 'Job', readiness: 'job-completion', immutable: ['spec.selector', 'spec.template'] },
  { group: 'rbac.authorization.k8s.io', kind: 'RoleBinding', immutable: ['roleRef'] },
  { group: 'rbac.authorization.k8s.io', kind: 'ClusterRoleBinding', immutable: ['roleRef'] },

  { group: 'apiextensions.crossplane.io', kind: 'EnvironmentConfig', readiness: 'exists' },
  { group: 'kubernetes.m.crossplane.io', kind: 'Object', wraps: parameter('manifest') },
  // The external name selects the state, and the `kubernetes` backend stops at 63 characters.
  {
    group: 'opentofu.m.upbound.io',
    kind: 'Workspace',
    holdsData: true,
    programs: ['module', 'source', 'entrypoint'].map(parameter),
    name: hyphenated(63, { accepts: { pattern: '^[^/]+$' } }),
  },
];
