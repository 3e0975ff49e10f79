import { z } from 'zod';

/** An example: it stands for a repository that holds what is in examples/modules. */
export const EXAMPLE_REPOSITORY = 'https://git.example.org/platform/modules.git';

export const STACK = {
  directory: 'cluster-stack',
  variables: z.object({
    name: z.string(),
    region: z.string(),
    nodes: z.int(),
    spare_nodes: z.int(),
    zones: z.int(),
    public_endpoint: z.boolean(),
    tags: z.record(z.string(), z.string()),
  }),
  outputs: z.object({ endpoint: z.string() }),
  sensitiveOutputs: ['kubeconfig'],
} as const;

export const BOOTSTRAP = {
  directory: 'cluster-bootstrap',
  variables: z.object({
    name: z.string(),
    endpoint: z.string(),
    argo_cd: z.boolean(),
    namespaces: z.array(z.string()),
  }),
  sensitiveVariables: ['kubeconfig'],
  outputs: z.object({}),
} as const;
