import { classes, defineContract, immutable } from 'cdk8s-airframe';
import { z } from 'zod';
import { containerFields, environmentVariables } from './fields.js';

export const contract = defineContract({
  group: 'platform.example.org',
  kind: 'Workload',
  version: 'v1alpha1',
  description: 'A container behind a Service, in a namespace of its own on a Cluster.',
  spec: z.object({
    cluster: immutable(
      z
        .string()
        .max(63)
        .regex(/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/),
    ).describe('A Cluster in this namespace.'),
    ...containerFields,
    availability: classes({
      development: 'One replica.',
      standard: 'Two replicas, in different zones where the cluster has them.',
      production: 'Three replicas, in different zones where the cluster has them.',
    }).default('standard'),
    env: environmentVariables.optional(),
  }),
  status: z.object({
    host: z.string().describe('The name of the Service, inside the target cluster.'),
    namespace: z.string().describe('On the target cluster.'),
    availableReplicas: z.int(),
  }),
  columns: [
    { name: 'CLUSTER', jsonPath: '.spec.cluster' },
    { name: 'AVAILABLE', jsonPath: '.status.availableReplicas' },
  ],
});
