import { policy } from 'cdk8s-airframe/policy';
import { isProduction } from '../shared/checks.js';
import { containersOf, isContained, isRedundant, type DeploymentFields } from '../workload/container-policy.js';
import type { contract } from './contract.js';

type WebService = typeof contract;

const kind = 'WebService';

export const contained = policy<WebService>({
  kind,
  name: 'No container runs as root, or without a memory limit.',
  check: ({ every }) => every<DeploymentFields>('Deployment', isContained),
});

export const passwordByReference = policy<WebService>({
  kind,
  name: 'The database password reaches the pods only by reference to a Secret.',
  check({ every }) {
    every<DeploymentFields>('Deployment', (deployment) =>
      containersOf(deployment).every(({ env = [] }) =>
        env.some(({ name, valueFrom }) => name === 'PGPASSWORD' && valueFrom !== undefined),
      ),
    );
  },
});

export const redundant = policy<WebService>({
  kind,
  name: 'Production has three probed replicas and a production Database.',
  when: isProduction,
  check({ every, some }) {
    every<DeploymentFields>('Deployment', isRedundant);
    some<{ spec: { availability: string } }>('Database', ({ spec }) => spec.availability === 'production');
  },
});
