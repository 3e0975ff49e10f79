import { policy, type PolicyCase } from 'cdk8s-airframe/policy';
import type { ObjectFields } from '../../imports/kubernetes.m.crossplane.io.js';
import { isProduction } from '../shared/checks.js';
import { isContained, isRedundant, type DeploymentFields } from './container-policy.js';
import type { contract } from './contract.js';

type Workload = typeof contract;

interface WrappedDeployment {
  readonly spec: { readonly forProvider: { readonly manifest: DeploymentFields & { readonly kind: string } } };
}

const kind = 'Workload';
const OBJECT = 'kubernetes/Object';

function everyDeployment(every: PolicyCase['every'], test: (deployment: DeploymentFields) => boolean): void {
  every<WrappedDeployment>(
    OBJECT,
    ({ spec: { forProvider } }) => forProvider.manifest.kind !== 'Deployment' || test(forProvider.manifest),
  );
}

export const confined = policy<Workload>({
  kind,
  name: 'A Workload reaches only a Cluster of its own namespace.',
  check({ spec: { cluster }, every }) {
    every<ObjectFields>(
      OBJECT,
      ({ spec: { providerConfigRef: config } }) =>
        config?.kind === 'ProviderConfig' && config.name === `${cluster}-cluster`,
    );
  },
});

export const observed = policy<Workload>({
  kind,
  name: 'Every remote resource is watched, and is ready only once its own status says so.',
  check({ every }) {
    every<ObjectFields>(OBJECT, ({ spec }) => spec.watch === true && spec.readiness?.policy === 'DeriveFromCelQuery');
  },
});

export const contained = policy<Workload>({
  kind,
  name: 'No container runs as root, or without a memory limit.',
  check: ({ every }) => everyDeployment(every, isContained),
});

export const redundant = policy<Workload>({
  kind,
  name: 'Production has three replicas, each with a readiness probe.',
  when: isProduction,
  check: ({ every }) => everyDeployment(every, isRedundant),
});
