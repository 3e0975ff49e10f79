import { defineContract } from 'cdk8s-airframe';
import { z } from 'zod';
import { availabilities } from '../shared/classes.js';

export const contract = defineContract({
  group: 'platform.example.org',
  kind: 'Queue',
  version: 'v1alpha1',
  description:
    "An encrypted message queue for the workloads of the request's namespace. A message that fails five times moves to a dead-letter queue, and raises an alarm.",
  spec: z.object({
    availability: availabilities({
      development: 'A message waits for up to a day.',
      standard: 'A message waits for up to 4 days.',
      production: 'A message waits for up to 14 days.',
    }).default('standard'),
  }),
  status: z.object({
    id: z.string().describe('What the cloud calls the queue.'),
    identity: z
      .string()
      .optional()
      .describe('Who may send and receive. Absent until the platform team has given the namespace an identity.'),
  }),
  connection: ['endpoint', 'sendTo', 'receiveFrom', 'deadLetters'],
  columns: [
    { name: 'AVAILABILITY', jsonPath: '.spec.availability' },
    { name: 'IDENTITY', jsonPath: '.status.identity' },
  ],
});
