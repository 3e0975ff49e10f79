import { policy } from 'cdk8s-airframe/policy';
import type { ProviderConfigFields } from '../../imports/kubernetes.m.crossplane.io.js';
import type { WorkspaceFields } from '../../imports/opentofu.m.upbound.io.js';
import { everythingIsKept, isProduction } from '../shared/checks.js';
import type { contract } from './contract.js';

type Cluster = typeof contract;

const kind = 'Cluster';
const WORKSPACE = 'opentofu/Workspace';

export const pinned = policy<Cluster>({
  kind,
  name: 'Every module runs at the commit that the request names.',
  check({ spec: { moduleCommit }, every }) {
    every<WorkspaceFields>(
      WORKSPACE,
      ({ spec: { forProvider } }) =>
        forProvider.source === 'Remote' && forProvider.module.endsWith(`.git?ref=${moduleCommit}`),
    );
  },
});

export const isolated = policy<Cluster>({
  kind,
  name: 'No API server can be reached from the internet.',
  check({ some }) {
    some<WorkspaceFields>(WORKSPACE, ({ spec }) => spec.forProvider.varmap?.public_endpoint === false);
  },
});

export const confined = policy<Cluster>({
  kind,
  name: "A cluster is reached with a kubeconfig from the request's own namespace.",
  check({ request, every }) {
    // The provider reads a Secret of any namespace, and with InjectedIdentity it reaches the control plane itself.
    every<ProviderConfigFields>(
      'kubernetes/ProviderConfig',
      ({ spec: { credentials } }) =>
        credentials.source === 'Secret' && credentials.secretRef?.namespace === request.metadata.namespace,
    );
  },
});

export const retained = policy<Cluster>({
  kind,
  name: 'Production outlives its request.',
  when: isProduction,
  check: everythingIsKept,
});
