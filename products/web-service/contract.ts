import { defineContract, growOnly, rule } from 'cdk8s-airframe';
import { z } from 'zod';
import { contract as database } from '../database/contract.js';
import { availabilities } from '../shared/classes.js';
import { containerFields, environmentVariables } from '../workload/fields.js';

/** The variables that PostgreSQL clients read, and the keys of the Database's Secret that fill them. */
export const DATABASE_VARIABLES: Readonly<Record<string, (typeof database.connectionKeys)[number]>> = {
  PGHOST: 'host',
  PGPORT: 'port',
  PGDATABASE: 'database',
  PGUSER: 'username',
  PGPASSWORD: 'password',
  PGSSLMODE: 'sslmode',
};

const reserved = Object.keys(DATABASE_VARIABLES);

export const contract = defineContract({
  group: 'platform.example.org',
  kind: 'WebService',
  version: 'v1alpha1',
  description: `A container behind a Service in this namespace, with a Database of its own in ${reserved.join(', ')}.`,
  spec: z.object({
    ...containerFields,
    size: growOnly(containerFields.size).describe('Also the size of the Database, which cannot shrink.'),
    availability: availabilities({
      development: 'One replica and a development Database.',
      standard: 'Two replicas and a standard Database.',
      production: 'Three replicas and a production Database.',
    })
      .default('standard')
      .describe('Only the Database can be kept: the pods always go with the request.'),
    env: rule(
      environmentVariables,
      `!['${reserved.join("', '")}'].exists(name, name in self)`,
      `${reserved.join(', ')} come from the Database`,
    ).optional(),
  }),
  status: z.object({
    host: z.string().describe('The name of the Service.'),
    databaseHost: z.string(),
    availableReplicas: z.int(),
  }),
  columns: [
    { name: 'AVAILABILITY', jsonPath: '.spec.availability' },
    { name: 'AVAILABLE', jsonPath: '.status.availableReplicas' },
  ],
});
