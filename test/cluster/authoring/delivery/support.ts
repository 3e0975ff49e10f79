import { expect } from 'vitest';
import { eventually, type Answer, type ApiServer } from '../../support/index.js';

const account = (namespace: string, name: string) => ({
  user: `system:serviceaccount:${namespace}:${name}`,
  groups: ['installed'],
});

export const ARGO = account('argocd', 'argocd-application-controller');
export const ARGO_UI = account('argocd', 'argocd-server');
export const CROSSPLANE = account('crossplane-system', 'crossplane');
export const COLLECTOR = account('kube-system', 'generic-garbage-collector');
export const member = (group: string) => ({ user: 'someone', groups: [group] });

/** Argo CD and Crossplane bring their own wide roles, so only admission stands between them and a request. */
export async function grantInstalledSoftware(server: ApiServer): Promise<void> {
  const apiGroup = 'rbac.authorization.k8s.io';
  const binding = {
    apiVersion: `${apiGroup}/v1`,
    kind: 'ClusterRoleBinding',
    metadata: { name: 'installed' },
    roleRef: { apiGroup, kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ apiGroup, kind: 'Group', name: 'installed' }],
  };
  allowed(await server.apply(binding));
}

/** Policies take effect after a delay, and in order: once a last one refuses, all before it are in force. */
export async function policiesInForce(server: ApiServer): Promise<void> {
  const name = `probe-${Date.now()}`;
  const object = (kind: string, spec: object) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind,
    metadata: { name },
    spec,
  });
  const rule = { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] };
  const validations = [{ expression: `object.metadata.name != "${name}"` }];
  allowed(
    await server.apply(
      object('ValidatingAdmissionPolicy', { matchConstraints: { resourceRules: [rule] }, validations }),
    ),
  );
  allowed(
    await server.apply(object('ValidatingAdmissionPolicyBinding', { policyName: name, validationActions: ['Deny'] })),
  );
  const probe = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } };
  await eventually(async () => !(await server.create(probe, { dryRun: true })).ok, 'the admission policies');
}

export function allowed(answer: Answer): Answer {
  expect(answer.message).toBe('');
  return answer;
}

/** Refused by a policy's own message, not by an error in its expression. */
export function refused(answer: Answer, message: string | RegExp): void {
  expect(answer.message).toMatch(message);
  expect(answer.status).toBe(422);
}
