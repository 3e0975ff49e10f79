import { rule } from 'cdk8s-airframe';
import { z } from 'zod';
import { sizes } from '../shared/classes.js';

/** What Workload and WebService both ask about their container. */
export const containerFields = {
  image: z
    .string()
    .max(512)
    .regex(/^[a-zA-Z0-9][a-zA-Z0-9._:/@-]*$/)
    .describe('It must run as a numeric user other than root, and can write only to /tmp.'),
  port: z.int().min(1).max(65535).default(8080).describe('The TCP port of the container and of its Service.'),
  size: sizes({
    small: '0.25 CPU and 256 MiB of memory for each replica.',
    medium: '1 CPU and 1 GiB of memory for each replica.',
    large: '2 CPUs and 4 GiB of memory for each replica.',
  }),
};

export const environmentVariables = rule(
  z.record(z.string(), z.string().max(4096)).meta({ maxProperties: 64 }),
  "self.all(name, name.matches('^[A-Za-z_][A-Za-z0-9_]*$'))",
  'names hold letters, digits and underscores, and start with no digit',
).describe('Environment variables. Not for secrets. Kubernetes expands $(NAME), and reads $$ as $.');
