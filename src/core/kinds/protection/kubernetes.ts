import type { Protection } from '../facts.js';
import { OFF, ON, rowsBelow, type ProtectionTable } from './table.js';

const { deletion, encryption, access } = rowsBelow('');

function pod(prefix: string): Protection[][] {
  const { access: isolation } = rowsBelow(prefix);
  const containers = ['containers', 'initContainers'].flatMap((list) => {
    const { access: context } = rowsBelow(`${prefix}${list}.securityContext.`);
    return [
      context('privileged', OFF, { unset: false }),
      context('allowPrivilegeEscalation', OFF, { unset: true }),
      context('runAsNonRoot readOnlyRootFilesystem', ON, { unset: false }),
      context('capabilities.add', 'fewer'),
      context('capabilities.drop', 'more'),
    ];
  });
  return [
    isolation('hostNetwork hostPID hostIPC', OFF, { unset: false }),
    isolation('automountServiceAccountToken', OFF, { unset: true }),
    isolation('securityContext.runAsNonRoot', ON, { unset: false }),
    isolation('volumes.hostPath.path', 'fewer'),
    ...containers,
  ];
}

const WORKLOAD = pod('spec.template.spec.');
const ROLE = [access('rules.verbs rules.resources rules.apiGroups', 'fewer'), access('rules.resourceNames', 'set')];
const BINDING = [access('subjects roleRef.name', 'fewer')];
/** A Usage with a reason protects what it names for as long as it exists. */
const USAGE = [deletion('spec.of.kind spec.of.resourceRef.name spec.by', 'same', { when: { field: 'spec.reason' } })];
const ON_CLAIMS = 'spec.persistentVolumeClaimRetentionPolicy';

/** By `group/Kind`. */
export const KUBERNETES_PROTECTIONS: ProtectionTable = {
  '/Pod': pod('spec.'),
  '/Service': [
    access('spec.type', ['ClusterIP', 'NodePort', 'LoadBalancer'], { unset: 'ClusterIP' }),
    access('spec.loadBalancerSourceRanges', 'fewer', { unset: '*' }),
    access('spec.externalIPs', 'fewer'),
  ],
  '/PersistentVolume': [deletion('spec.persistentVolumeReclaimPolicy', ['Retain', 'Delete'], { unset: 'Retain' })],
  'apps/Deployment': WORKLOAD,
  'apps/DaemonSet': WORKLOAD,
  'apps/StatefulSet': [
    ...WORKLOAD,
    deletion(`${ON_CLAIMS}.whenDeleted ${ON_CLAIMS}.whenScaled`, ['Retain', 'Delete'], { unset: 'Retain' }),
  ],
  'batch/Job': WORKLOAD,
  'batch/CronJob': pod('spec.jobTemplate.spec.template.spec.'),
  'networking.k8s.io/Ingress': [encryption('spec.tls', 'set')],
  'networking.k8s.io/NetworkPolicy': [
    access('spec.ingress.from spec.egress.to', 'fewer', { unset: '*' }),
    access('spec.ingress.ports', 'set', { when: { field: 'spec.ingress' } }),
    access('spec.egress.ports', 'set', { when: { field: 'spec.egress' } }),
    access('spec.policyTypes', 'more'),
    access('spec.podSelector', 'same'),
  ],
  'protection.crossplane.io/Usage': USAGE,
  'protection.crossplane.io/ClusterUsage': USAGE,
  'rbac.authorization.k8s.io/Role': ROLE,
  'rbac.authorization.k8s.io/ClusterRole': ROLE,
  'rbac.authorization.k8s.io/RoleBinding': BINDING,
  'rbac.authorization.k8s.io/ClusterRoleBinding': BINDING,
};
