import { defineContract, growOnly, rule } from 'cdk8s-airframe';
import { z } from 'zod';
import { availabilities, CLASS_COLUMNS, sizes } from '../shared/classes.js';

export const contract = defineContract({
  group: 'platform.example.org',
  kind: 'Cache',
  version: 'v1alpha1',
  description: 'A private, Redis-compatible cache behind TLS and a password. Clients need no cluster mode.',
  spec: z.object({
    size: growOnly(
      sizes({ small: 'About 1 GB of memory.', medium: 'About 6 GB of memory.', large: 'About 12 GB of memory.' }),
    ).describe('It cannot shrink. When it is full, keys that have an expiry are evicted.'),
    // Azure and GCP cannot add or remove the replica of an existing cache.
    availability: rule(
      availabilities({
        development: 'One node, whose contents are lost when it fails.',
        standard: 'A replica takes over when a node fails.',
        production: 'A replica takes over when a node fails, and a snapshot is taken at least daily.',
      }),
      "(self == 'development') == (oldSelf == 'development')",
      'cannot change to or from development: request a new Cache',
    )
      .default('standard')
      .describe('It cannot change to or from development.'),
  }),
  status: z.object({ host: z.string().describe('Reachable from the private network only.'), port: z.int() }),
  connection: ['host', 'port', 'password', 'tls', 'ca'],
  columns: CLASS_COLUMNS,
});
