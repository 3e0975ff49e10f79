import { defineContract, growOnly, immutable, rule } from 'cdk8s-airframe';
import { z } from 'zod';
import { availabilities, CLASS_COLUMNS, sizes } from '../shared/classes.js';

const SYSTEM_DATABASES = [
  'postgres',
  'template0',
  'template1',
  'rdsadmin',
  'azure_maintenance',
  'azure_sys',
  'cloudsqladmin',
];

// PostgreSQL's reserved key words, and after them others that RDS is reported to refuse. AWS publishes no list.
const RESERVED_WORDS = `
  all analyse analyze and any array as asc asymmetric both case cast check collate column constraint create
  current_catalog current_date current_role current_time current_timestamp current_user default deferrable desc
  distinct do else end except false fetch for foreign from grant group having in initially intersect into lateral
  leading limit localtime localtimestamp not null offset on only or order placing primary references returning select
  session_user some symmetric system_user table then to trailing true union unique user using variadic when where
  window with
  catalog control database db flag`
  .trim()
  .split(/\s+/);

/** Only RDS refuses reserved words, and a live database on another cloud may be named with one. */
export function databaseName({ onAws }: { readonly onAws: boolean }): z.ZodDefault<z.ZodString> {
  const name = z
    .string()
    .max(63)
    .regex(/^[a-z][a-z0-9_]*$/);
  const system = {
    rule: `!(self in ['${SYSTEM_DATABASES.join("', '")}'])`,
    message: 'is the name of a system database',
  };
  const reserved = { rule: `!(self in ['${RESERVED_WORDS.join("', '")}'])`, message: 'is a reserved word' };
  return immutable(rule(name, onAws ? [system, reserved] : [system]))
    .default('app')
    .describe('The database inside the server.');
}

export const contract = defineContract({
  group: 'platform.example.org',
  kind: 'Database',
  version: 'v1alpha1',
  description: 'A private, encrypted PostgreSQL database with backups.',
  spec: z.object({
    size: growOnly(
      sizes({
        small: 'About 4 GiB of memory and 32 GiB of storage.',
        medium: '2 CPUs, 8 GiB of memory and 128 GiB of storage.',
        large: '4 CPUs, 16 GiB of memory and 256 GiB of storage.',
      }),
    ).describe('Storage grows with use, and cannot shrink. A change restarts the server.'),
    availability: availabilities({
      development: 'One zone, and backups for at least a day.',
      standard: 'One zone, and backups for at least 7 days.',
      production: 'A standby in a second zone, and backups for 30 days.',
    }).default('standard'),
    databaseName: databaseName({ onAws: true }),
    postgresVersion: growOnly(z.enum(['16', '17']))
      .default('17')
      .describe('The major version. Raising it upgrades in place, with downtime.'),
    passwordVersion: growOnly(z.int().min(1).max(9999)).default(1).describe('Raise it to get a new password.'),
    restoreFrom: immutable(
      z.object({
        database: z
          .string()
          .max(63)
          .regex(/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/)
          .describe('A Database in this namespace.'),
        time: z
          .string()
          .max(20)
          .regex(/^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\dZ$/)
          .describe('In UTC, such as 2030-01-31T09:30:00Z.'),
      }),
    )
      .optional()
      .describe('Start as a copy of another database as it was then. Give the same databaseName and postgresVersion.'),
  }),
  status: z.object({ host: z.string().describe('Reachable from the private network only.'), port: z.int() }),
  connection: ['host', 'port', 'database', 'username', 'password', 'sslmode'],
  columns: CLASS_COLUMNS,
});
