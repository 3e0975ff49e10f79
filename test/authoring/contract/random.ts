// Random contracts, most of them sound and some with a mistake, from a seed.
import fc from 'fast-check';
import { z } from 'zod';
import { classes, growOnly, immutable, rule } from '../../../src/authoring/contract/index.js';

export class Dice {
  #rolls: number[];
  #at = 0;

  constructor(seed: number) {
    this.#rolls = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 997 });
  }

  below(limit: number): number {
    return this.#rolls[this.#at++ % this.#rolls.length]! % limit;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<T>(options: readonly T[]): T {
    return options[this.below(options.length)]!;
  }
}

interface Field {
  schema: any;
  /** A value that the schema allows, before its rules. */
  value: unknown;
  rules: string[];
  grows?: boolean;
}

const NAMES = ['size', 'a', 'maxSize', 'max_size', 'x-region', 'namespace', 'in', 'a.b', 'self', 'type', 'name', 'on'];
const ODD_NAMES = ['größe', '1st', 'two words', 'crossplane', 'conditions', 'then', 'metadata', 'a__b'];
const TEXTS = ['Plain.', 'Two\nlines', `{{ "x" }} it's */ \\`, '😀 on', 'a\n\n- b: c'];
const STRING_RULES = ["self != 'x'", "self.matches('^[a-z0-9]*$')", "self.startsWith('a')", 'self.size() < 9'];

const SCALARS: (() => Field)[] = [
  () => ({ schema: z.string(), value: 'abc', rules: STRING_RULES }),
  () => ({ schema: z.string().min(1).max(20), value: 'abc', rules: STRING_RULES }),
  () => ({ schema: z.string().max(9).regex(/^a\/?/i).endsWith('c'), value: 'abc', rules: STRING_RULES }),
  () => ({ schema: z.email().max(99), value: 'a@example.org', rules: ["self.endsWith('.org')"] }),
  () => ({ schema: z.iso.datetime(), value: '2031-04-05T06:07:08Z', rules: ['self.getFullYear() > 2000'] }),
  () => ({ schema: z.base64(), value: 'YQ==', rules: ['size(self) < 99'] }),
  () => ({ schema: z.cidrv4(), value: '10.0.0.0/8', rules: ['cidr(self).prefixLength() >= 8'] }),
  () => ({ schema: z.url(), value: 'https://example.org/a', rules: ['isURL(self)'] }),
  () => ({ schema: z.hostname(), value: 'example.org', rules: [] }),
  () => ({ schema: z.int().min(0).max(100), value: 0, rules: ['self % 2 == 0', 'self < 50.5'], grows: true }),
  () => ({ schema: z.int32().positive().multipleOf(5), value: 10, rules: ['self >= oldSelf'], grows: true }),
  () => ({ schema: z.number().gt(0).lt(1), value: 0.5, rules: ['self != 0.25', 'self > 0'], grows: true }),
  () => ({ schema: z.boolean(), value: false, rules: ['self || !oldSelf'] }),
  () => ({ schema: z.enum(['on', '0123', 'a"b']), value: 'on', rules: ["self != '0123'"], grows: true }),
  () => ({ schema: z.literal([1, 3, 5]), value: 3, rules: [], grows: true }),
  () => ({ schema: classes({ small: 'A.', large: 'B.\nC.' }), value: 'small', rules: [], grows: true }),
  () => ({ schema: z.union([z.int(), z.string().max(4)]), value: '50%', rules: ['type(self) == string || self > 0'] }),
  () => ({ schema: z.unknown(), value: { any: ['thing'] }, rules: [] }),
  () => ({ schema: z.record(z.string(), z.unknown()), value: { a: 1 }, rules: [] }),
];

const MISTAKES: ((schema: any) => any)[] = [
  (schema) => schema.default('wrong'),
  (schema) => schema.prefault({}),
  (schema) => schema.meta({ 'x-kubernetes-list-type': 'set' }),
  (schema) => schema.meta({ 'x-kubernetes-map-type': 'atomic' }),
  (schema) => schema.meta({ 'x-kubernetes-embedded-resource': true }),
  (schema) => schema.meta({ oneOf: [{ required: ['a'] }, { properties: { size: { minimum: 1 } } }] }),
  (schema) => schema.meta({ anyOf: [{ type: 'integer' }, { type: 'string' }] }),
  (schema) => schema.meta({ not: { enum: ['x'] } }),
  (schema) => growOnly(schema),
  (schema) => rule(schema, 'self == 1'),
  (schema) => rule(schema, 'self.size() > 0', { fieldPath: '.a' }),
  (schema) => rule(schema, 'self == oldSelf', { optionalOldSelf: true }),
  (schema) => rule(schema, 'self.all(x, self.exists(y, x == y))'),
];

function container(dice: Dice, depth: number): Field {
  const kind = dice.below(5);
  if (kind < 2) return object(dice, depth);
  const bound = dice.chance(70) ? dice.pick([3, 50, 5000]) : undefined;
  const rules = ['size(self) < 9', 'self.all(x, x == x)'];
  if (kind === 2) {
    const { schema, value } = object(dice, depth);
    const list = z.array(schema.extend({ key: z.string().max(9) }));
    const keyed = { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['key'] };
    return { schema: (bound ? list.max(bound) : list).meta(keyed), value: [{ ...(value as object), key: 'k' }], rules };
  }
  const { schema, value } = field(dice, depth + 1);
  if (kind === 3) return { schema: bound ? z.array(schema).max(bound) : z.array(schema), value: [value], rules };
  const keys = dice.chance(50)
    ? z.string()
    : z
        .string()
        .max(9)
        .regex(/^[a-z]+$/);
  return { schema: z.record(keys, schema).meta({ maxProperties: bound }), value: { key: value }, rules };
}

function object(dice: Dice, depth: number): Field {
  const names = new Set(Array.from({ length: 1 + dice.below(3) }, () => dice.pick(dice.chance(4) ? ODD_NAMES : NAMES)));
  const fields = [...names].map((name) => [name, field(dice, depth + 1)] as const);
  const shape = Object.fromEntries(fields.map(([name, { schema }]) => [name, schema]));
  const value = Object.fromEntries(fields.map(([name, { value }]) => [name, value]));
  const rules = [...names].filter((name) => /^[a-z]\w*$/.test(name)).map((name) => `has(self.${name})`);
  return { schema: dice.chance(10) ? z.looseObject(shape) : z.object(shape), value, rules };
}

function field(dice: Dice, depth: number): Field {
  const made = depth < 3 && dice.chance(40) ? container(dice, depth) : dice.pick(SCALARS)();
  let { schema } = made;
  if (made.rules.length > 0 && dice.chance(20)) schema = rule(schema, dice.pick(made.rules), 'is refused');
  if (dice.chance(10)) schema = made.grows ? growOnly(schema) : immutable(schema);
  if (dice.chance(3)) schema = dice.pick(MISTAKES)(schema);
  if (dice.chance(8)) schema = schema.nullable();
  if (dice.chance(55)) schema = dice.chance(50) ? schema.optional() : schema.prefault(made.value);
  if (dice.chance(30)) schema = schema.describe(dice.pick(TEXTS));
  return { ...made, schema };
}

/** The props of a contract, and a spec that fills in every field. */
export function randomContract(seed: number): { props: any; spec: any } {
  const dice = new Dice(seed);
  const spec = object(dice, 0);
  const props = {
    group: 'random.example.org',
    kind: `Kind${seed}`,
    version: 'v1',
    scope: dice.pick(['Namespaced', 'Namespaced', 'Cluster', 'LegacyCluster']),
    spec: spec.schema,
    status: dice.chance(30) ? object(dice, 2).schema : undefined,
    connection: dice.chance(30) ? ['host', 'tls.crt'] : undefined,
    shortNames: dice.chance(20) ? [`k${seed}`] : undefined,
    description: dice.chance(20) ? dice.pick(TEXTS) : undefined,
    columns: dice.chance(10) ? [{ name: 'CREATED', jsonPath: '.metadata.creationTimestamp', type: 'date' }] : undefined,
    rules: dice.chance(10) ? [{ rule: "!self.metadata.name.startsWith('x')" }] : undefined,
    maxNameLength: dice.chance(10) ? 40 : undefined,
    versions: dice.chance(20) ? [{ name: 'v1alpha1', deprecated: dice.pick([true, 'Use v1 😀']) }, 'v1'] : undefined,
  };
  return { props, spec: spec.value };
}
