import { defineContract } from 'cdk8s-airframe';
import { z } from 'zod';
import { availabilities, CLASS_COLUMNS, sizes } from '../shared/classes.js';

/** An example, like the repository in modules.ts. */
const MODULE_COMMIT = '5f1c9d0e7b3a4c68a2d14e9f0b7c3d5e8a6f2b41';

/** The default is stored in a request when it is made, so a new one moves new Clusters only. */
export function moduleCommit(byDefault: string): z.ZodDefault<z.ZodString> {
  return z
    .string()
    .max(40)
    .regex(/^[0-9a-f]{40}$/)
    .default(byDefault)
    .describe("The full SHA of the platform's modules that build this cluster. Change it to upgrade.");
}

export const contract = defineContract({
  group: 'platform.example.org',
  kind: 'Cluster',
  version: 'v1alpha1',
  description: 'A private Kubernetes cluster, which Workloads in the same namespace can target.',
  spec: z.object({
    size: sizes({ small: '3 nodes.', medium: '6 nodes.', large: '12 nodes.' }),
    availability: availabilities({
      development: 'Nodes in one zone.',
      standard: 'Nodes in two zones.',
      production: 'Nodes in three zones.',
    }).default('standard'),
    spareNodes: z.int().min(0).max(10).default(1).describe('Idle nodes that take new pods at once.'),
    gitOps: z.boolean().default(true).describe('Installs Argo CD.'),
    namespaces: z
      .array(
        z
          .string()
          .max(63)
          .regex(/^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/),
      )
      .max(20)
      .default(['apps'])
      .describe('Namespaces to create in the cluster. A Workload needs none of them.'),
    moduleCommit: moduleCommit(MODULE_COMMIT),
  }),
  status: z.object({ endpoint: z.string().describe('The URL of the API server.') }),
  connection: ['endpoint', 'kubeconfig'],
  columns: CLASS_COLUMNS,
});
