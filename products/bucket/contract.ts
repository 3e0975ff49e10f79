import { defineContract } from 'cdk8s-airframe';
import { z } from 'zod';
import { availabilities, CLASS_COLUMNS, sizes } from '../shared/classes.js';

export const contract = defineContract({
  group: 'platform.example.org',
  kind: 'Bucket',
  version: 'v1alpha1',
  description: "Private, encrypted object storage for the workloads of the request's namespace.",
  spec: z.object({
    size: sizes({ small: 'Up to 100 GiB.', medium: 'Up to 1 TiB.', large: 'Up to 10 TiB.' })
      .default('small')
      .describe('How much you expect to store. More raises an alarm, and is not refused.'),
    availability: availabilities({
      development: 'No versioning.',
      standard: 'Versioning: what is overwritten or deleted can be restored for 30 days.',
      production: 'Versioning: what is overwritten or deleted can be restored for 90 days.',
    }).default('standard'),
    expireAfterDays: z
      .int()
      .min(1)
      .max(36_500)
      .optional()
      .describe('Deletes each object this long after it was written, also those already there. Without it they stay.'),
  }),
  status: z.object({
    url: z.string().describe('Where the objects are.'),
    identity: z
      .string()
      .optional()
      .describe('Who may read and write. Absent until the platform team has given the namespace an identity.'),
  }),
  connection: ['bucket', 'endpoint', 'region', 'url'],
  columns: [...CLASS_COLUMNS, { name: 'IDENTITY', jsonPath: '.status.identity' }],
});
