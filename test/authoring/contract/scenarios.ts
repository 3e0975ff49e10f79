// What a contract must do to requests. The unit tests ask the simulator, and the cluster tests a real API server.
import { z } from 'zod';
import { classes, defineContract, growOnly, immutable, rule } from '../../../src/authoring/contract/index.js';

const days = z.object({ days: z.int().default(7) });
const either = z.object({ size: z.string().optional(), instanceType: z.string().optional() });
const exactlyOne = <Schema extends z.ZodType>(schema: Schema) =>
  rule(schema, 'has(self.size) != has(self.instanceType)', 'set exactly one of size and instanceType');

const define = (kind: string, spec: z.ZodObject) =>
  defineContract({ group: 'scenario.example.org', kind, version: 'v1', spec });

export const defaulting = define(
  'Defaulting',
  z.object({
    backup: days.prefault({}),
    deep: z.object({ backup: days.prefault({}) }).prefault({}),
    list: z.array(z.object({ backup: days.prefault({}) })).optional(),
    map: z.record(z.string(), days).optional(),
    optional: days.optional(),
    range: rule(z.object({ min: z.int().default(1), max: z.int().default(3) }), 'self.min <= self.max').prefault({}),
    multiZone: z.boolean().default(true),
    prefix: z.string().default('app'),
    note: z.string().nullable().default('a'),
  }),
);

export const DEFAULTED_SPECS = [
  {},
  { list: [{}, { backup: {} }], map: { a: {} }, optional: {}, deep: {}, range: { max: 9 } },
  { backup: { days: 0 }, multiZone: false, prefix: '', note: null },
];

/** Objects that zod alone would demand, or leave empty. */
export const implied = define(
  'Implied',
  z.object({
    plain: z.object({ inner: days }),
    emptied: days.default({} as any),
    stated: days.nonoptional(),
    ruled: exactlyOne(either.extend(days.shape)),
  }),
);

export const IMPLIED = {
  written: { stated: {}, ruled: { size: 's' } },
  stored: { plain: { inner: { days: 7 } }, emptied: { days: 7 }, stated: { days: 7 }, ruled: { size: 's', days: 7 } },
};

export const choosing = define('Choosing', exactlyOne(either.extend({ replica: exactlyOne(either).optional() })));

export const CHOICES: [spec: object, isAllowed: boolean][] = [
  [{ size: 's' }, true],
  [{ instanceType: 't', replica: { size: 's' }, crossplane: { compositionRef: { name: 'a' } } }, true],
  [{}, false],
  [{ size: 's', instanceType: 't' }, false],
  [{ size: 's', replica: {} }, false],
  [{ size: 's', replica: { size: 's', instanceType: 't' } }, false],
];

const keyed = { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] };

export const changing = define(
  'Changing',
  z.object({
    name: immutable(z.string().default('app')),
    key: immutable(z.string()).optional(),
    namespace: immutable(z.string().nullish()),
    network: z.object({ 'vpc-id': immutable(z.string()), note: z.string().optional() }).optional(),
    disk: z.object({ type: immutable(z.string().optional()) }).prefault({}),
    users: z
      .array(z.object({ name: z.string(), role: immutable(z.string().max(9).optional()) }))
      .max(9)
      .meta(keyed)
      .optional(),
    size: growOnly(classes({ small: 'S.', medium: 'M.', large: 'L.' }).default('medium').describe('Size.')),
    version: growOnly(z.enum(['9.6', '15', '16'])).optional(),
    storage: growOnly(z.int().optional()),
    availability: rule(
      z.enum(['development', 'standard', 'production']).default('standard'),
      "(self == 'development') == (oldSelf == 'development')",
      'cannot move to or from development',
    ),
  }),
);

export const CHANGES: [from: object, to: object, refusal: string][] = [
  [{}, { name: 'app' }, ''],
  [{}, { name: 'b' }, 'name is immutable'],
  [{ name: 'b' }, {}, 'name is immutable'],
  [{ key: 'a' }, { key: 'a', storage: 1 }, ''],
  [{ key: 'a' }, { key: 'b' }, 'key is immutable'],
  [{ key: 'a' }, {}, 'spec.key is immutable'],
  [{}, { key: 'a' }, 'spec.key is immutable'],
  [{ namespace: 'a' }, { namespace: null }, 'spec.namespace is immutable'],
  [{ network: { 'vpc-id': 'a' } }, { network: { 'vpc-id': 'a', note: 'n' } }, ''],
  [{ network: { 'vpc-id': 'a' } }, {}, 'spec.network.vpc-id is immutable'],
  [{ disk: { type: 'a' } }, {}, 'spec.disk.type is immutable'],
  [{ users: [{ name: 'a', role: 'r' }] }, { users: [{ name: 'b' }, { name: 'a', role: 'r' }] }, ''],
  [{ users: [{ name: 'a', role: 'r' }] }, { users: [{ name: 'a' }] }, 'spec.users[*].role is immutable'],
  [{}, { size: 'large' }, ''],
  [{}, { size: 'small' }, 'size can only grow'],
  [{ size: 'large' }, {}, 'size can only grow'],
  [{ version: '9.6' }, { version: '15' }, ''],
  [{ version: '16' }, { version: '15' }, 'version can only grow'],
  [{ version: '16' }, {}, 'spec.version can only grow'],
  [{ storage: 9 }, { storage: 10 }, ''],
  [{ storage: 10 }, { storage: 9 }, 'storage can only grow'],
  [{ storage: 10 }, {}, 'spec.storage can only grow'],
  [{}, { availability: 'production' }, ''],
  [{}, { availability: 'development' }, 'cannot move to or from development'],
  [{ availability: 'development' }, {}, 'cannot move to or from development'],
];

export function requestFor({ apiVersion, kind }: { apiVersion: string; kind: string }, spec: any, name = 'a') {
  return { apiVersion, kind, metadata: { name, namespace: 'default' }, spec };
}
