// What the API server says to values of one field. Unit tests hold us to this table, and the cluster tests hold the
// table to the real server.
import type { Json } from '../../../src/core/model/json.js';
import type { Crd } from '../../../src/core/model/objects.js';
import type { OpenApiSchema } from '../../../src/core/model/openapi.js';
import { FORMAT_CASES } from './format-cases.js';

export interface Trial {
  value: Json | undefined;
  /** The codes of the problems; none when it is accepted. */
  codes: string[];
  /** The accepted value, where it differs, or `absent`. */
  becomes?: Json;
  old?: Json;
  apply?: boolean;
}

export interface Case {
  name: string;
  schema: OpenApiSchema;
  trials: Trial[];
}

const TEXT: OpenApiSchema = { type: 'string' };
const INT: OpenApiSchema = { type: 'integer' };
const FREE: OpenApiSchema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const SHORT: OpenApiSchema = { type: 'string', maxLength: 2 };
const object = (properties: Record<string, OpenApiSchema>, rest: OpenApiSchema = {}): OpenApiSchema => ({
  type: 'object',
  properties,
  ...rest,
});
const list = (items: OpenApiSchema, rest: OpenApiSchema = {}): OpenApiSchema => ({
  type: 'array',
  items,
  maxItems: 10,
  ...rest,
});
const map = (values: OpenApiSchema, rest: OpenApiSchema = {}): OpenApiSchema => ({
  type: 'object',
  additionalProperties: values,
  ...rest,
});
const set = (items: OpenApiSchema, rest: OpenApiSchema = {}) =>
  list(items, { 'x-kubernetes-list-type': 'set', ...rest });
const keyed = (fields: Record<string, OpenApiSchema>, rest: OpenApiSchema = {}) =>
  list(object({ k: SHORT, ...fields }, { required: ['k'] }), {
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['k'],
    ...rest,
  });
const rule = (text: string, rest = {}): OpenApiSchema => ({ 'x-kubernetes-validations': [{ rule: text, ...rest }] });
const ok = (value: Json | undefined, rest: Partial<Trial> = {}): Trial => ({ value, codes: [], ...rest });
const bad = (value: Json | undefined, code: string, rest: Partial<Trial> = {}): Trial => ({
  value,
  codes: [code],
  ...rest,
});
const of = (name: string, schema: OpenApiSchema, ...trials: Trial[]): Case => ({ name, schema, trials });
const apply = true;
const POD = { apiVersion: 'v1', kind: 'Pod' };

const VALUES = [
  of('integers', INT, ok(0), ok(2 ** 53), bad(1.5, 'wrong-type'), bad('1', 'wrong-type'), bad(1e19, 'wrong-type')),
  of('int32, which is not enforced', { ...INT, format: 'int32' }, ok(2 ** 40)),
  of(
    'int-or-string',
    { 'x-kubernetes-int-or-string': true },
    ok(1),
    ok('1%'),
    bad(1.5, 'wrong-type'),
    bad(true, 'wrong-type'),
    bad({ a: 1 }, 'wrong-type'),
  ),
  of(
    'bounds',
    { type: 'number', minimum: 1, maximum: 2, exclusiveMaximum: true },
    ok(1),
    bad(2, 'out-of-range'),
    bad(0.5, 'out-of-range'),
  ),
  of('multiples', { ...INT, multipleOf: 5 }, ok(-10), ok(0), bad(10_000_000_001, 'out-of-range')),
  of(
    'multiples of a fraction',
    { type: 'number', multipleOf: 0.1 },
    ok(0.3),
    ok(0.7),
    ok(2.3),
    ok(-0.3),
    bad(0.35, 'out-of-range'),
  ),
  of(
    'lengths in code points',
    { ...SHORT, minLength: 2 },
    ok('😀😀'),
    bad('😀', 'wrong-length'),
    bad('abc', 'wrong-length'),
  ),
  of('an unanchored pattern', { ...TEXT, pattern: 'b+' }, ok('abc'), bad('', 'pattern-mismatch')),
  of(
    'RE2 syntax',
    { ...TEXT, pattern: String.raw`(?i)^[[:alpha:]]\pL.\z` },
    ok('Aé😀'),
    ok('aé\r'),
    bad('aéx\n', 'pattern-mismatch'),
  ),
  of('a pattern that backtracks', { ...TEXT, pattern: '^(a+)+$' }, bad(`${'a'.repeat(5000)}!`, 'pattern-mismatch')),
  of(
    'an enum',
    { ...TEXT, enum: ['a'], nullable: true },
    ok('a'),
    bad('A', 'not-allowed-value'),
    bad(null, 'not-allowed-value'),
  ),
  of(
    'sizes',
    map(list(INT, { minItems: 1 }), { maxProperties: 1 }),
    bad({ a: [] }, 'wrong-length'),
    bad({ a: [1], b: [1] }, 'wrong-length'),
  ),
  of(
    'a set',
    set(TEXT),
    ok(['a', 'b']),
    bad(['a', 'b', 'a'], 'duplicate-item'),
    bad(['a', 'a'], 'duplicate-item', { apply }),
  ),
  of(
    'a set of objects',
    set(object({ a: INT, b: INT }, { 'x-kubernetes-map-type': 'atomic' })),
    bad(
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
      'duplicate-item',
    ),
  ),
  of(
    'a keyed list',
    keyed({ v: INT }),
    ok([{ k: 'a' }, { k: 'b' }]),
    bad([{ k: 'a' }, { k: 'a', v: 1 }], 'duplicate-item'),
    bad([{ v: 1 }], 'missing-field'),
  ),
  of(
    'oneOf',
    object({ a: INT, b: INT }, { oneOf: [{ required: ['a'] }, { required: ['b'] }] }),
    ok({ a: 1 }),
    bad({}, 'no-matching-alternative'),
    bad({ a: 1, b: 1 }, 'no-matching-alternative'),
  ),
  of(
    'anyOf and not',
    { ...INT, anyOf: [{ maximum: 1 }, { minimum: 5 }], not: { enum: [7] } },
    ok(0),
    bad(3, 'no-matching-alternative'),
    bad(7, 'no-matching-alternative'),
  ),
  of(
    'allOf',
    object({ a: TEXT }, { allOf: [{ properties: { a: { pattern: '^a' } } }] }),
    ok({ a: 'a' }),
    bad({ a: 'b' }, 'pattern-mismatch'),
  ),
];

const PRUNING = [
  of(
    'unknown fields',
    object({ a: list(object({})) }),
    bad({ b: 1 }, 'unknown-field'),
    bad({ a: [{ b: null }] }, 'unknown-field'),
    bad({ constructor: 1 }, 'unknown-field'),
  ),
  of(
    'odd keys',
    map(INT),
    ok(JSON.parse('{"__proto__":1,"constructor":2,"":3}')),
    bad(JSON.parse('{"__proto__":"x"}'), 'wrong-type'),
  ),
  of(
    'a required field named like a member of Object',
    object({ toString: INT }, { required: ['toString'] }),
    bad({}, 'missing-field'),
  ),
  of(
    'free-form data',
    { ...FREE, properties: { a: object({}) } },
    ok({ b: { c: null } }),
    ok({ b: { c: null } }, { apply }),
    bad({ a: { c: 1 } }, 'unknown-field'),
  ),
  of(
    'a value of any type',
    { 'x-kubernetes-preserve-unknown-fields': true },
    ok([{ a: 1 }]),
    ok('a'),
    ok(null, { becomes: 'absent' }),
    ok(null, { apply, becomes: 'absent' }),
  ),
  of(
    'additionalProperties: true',
    { type: 'object', additionalProperties: true },
    ok({ a: 1, b: null }),
    bad({ a: { b: 1 } }, 'unknown-field'),
  ),
  of(
    'an embedded resource',
    { ...FREE, 'x-kubernetes-embedded-resource': true },
    ok({ ...POD, metadata: { name: 'A:b' }, spec: 1 }),
    ok({ ...POD, metadata: { labels: {}, namespace: '' } }, { becomes: { ...POD, metadata: {} } }),
    bad({ apiVersion: 'v1' }, 'missing-field'),
    bad({ ...POD, apiVersion: 'a/b/c' }, 'invalid-metadata'),
    bad({ ...POD, metadata: { name: 'a/b' } }, 'invalid-metadata'),
    bad({ ...POD, metadata: { nome: 'a' } }, 'unknown-field'),
    bad({ ...POD, metadata: { labels: { a: 1 } } }, 'wrong-type'),
  ),
];

const DAYS = object({ days: { ...INT, default: 7 } });
const DEFAULTS = [
  of(
    'false, 0 and the empty string',
    object({ a: { type: 'boolean', default: true }, b: { ...INT, default: 7 }, c: { ...TEXT, default: 'app' } }),
    ok({ a: false, b: 0, c: '' }),
    ok({ a: null }, { becomes: { a: true, b: 7, c: 'app' } }),
    ok({ a: null }, { apply, becomes: { a: true, b: 7, c: 'app' } }),
  ),
  of(
    'nested defaults',
    object({
      filled: object({ backup: { ...DAYS, default: {} } }, { default: {} }),
      optional: DAYS,
      items: list(DAYS),
    }),
    ok({ items: [{}] }, { becomes: { filled: { backup: { days: 7 } }, items: [{ days: 7 }] } }),
  ),
  of('null', TEXT, ok(null, { becomes: 'absent' }), bad(null, 'null-value', { apply })),
  of('null in a list', list(TEXT), bad([null], 'null-value')),
  of('null in a list with a default', list({ ...TEXT, default: 'a' }), ok([null], { becomes: ['a'] })),
  of('null in a map', map(TEXT), ok({ a: null }, { becomes: {} }), bad({ a: null }, 'null-value', { apply })),
  of('a nullable field', { ...TEXT, nullable: true, default: 'a' }, ok(null), ok(null, { apply })),
];

const EMPTIED = [
  of(
    'what the writer never owned',
    object({ a: object({ b: INT, c: INT }, { default: { b: 1 } }), d: set(TEXT), e: INT }),
    ok({ a: { c: 2 } }, { apply, old: { d: [], e: 1 }, becomes: { a: { b: 1, c: 2 }, d: [] } }),
  ),
  of(
    'an emptied map',
    map(TEXT),
    ok({}, { apply }),
    ok({}, { old: { a: 'a' } }),
    ok({}, { apply, old: {} }),
    bad({}, 'emptied-map', { apply, old: { a: 'a' } }),
    ok(undefined, { apply, old: { a: 'a' } }),
    ok({ b: 'b' }, { apply, old: { a: 'a' } }),
  ),
  of('an emptied atomic map', map(TEXT, { 'x-kubernetes-map-type': 'atomic' }), ok({}, { apply, old: { a: 'a' } })),
  of(
    'an emptied object',
    object({ a: object({ b: INT }) }),
    bad({ a: {} }, 'emptied-map', { apply, old: { a: { b: 1 } } }),
    bad({}, 'emptied-map', { apply, old: { a: {} } }),
  ),
  of(
    'an emptied object with a default inside',
    object({ a: INT, b: { ...INT, default: 1 } }),
    ok({}, { apply, old: { a: 1 }, becomes: { b: 1 } }),
    ok(null, { apply, old: { a: 1 }, becomes: { b: 1 } }),
    bad({}, 'emptied-map', { apply, old: { b: 1 } }),
  ),
  of(
    'an emptied object with a default',
    object({ a: INT }, { default: { a: 1 } }),
    ok({}, { apply, old: { a: 2 }, becomes: { a: 1 } }),
  ),
  of('an emptied nullable map', map(TEXT, { nullable: true }), ok({}, { apply, old: { a: 'a' }, becomes: null })),
  of(
    'a parent with only an empty set',
    object({ a: set(TEXT), b: INT }),
    ok({ a: [] }, { apply }),
    ok({ a: [] }, { apply, old: { b: 1 }, becomes: 'absent' }),
    ok({}, { apply, old: { a: [], b: 1 }, becomes: 'absent' }),
  ),
  of(
    'an emptied map in a list',
    list(map(TEXT)),
    ok([{}], { apply, old: [{ a: 'a' }] }),
    ok([], { apply, old: [{ a: 'a' }] }),
  ),
  of(
    'an emptied map in a keyed list',
    keyed({ m: map(TEXT) }),
    bad([{ k: 'a', m: {} }], 'emptied-map', { apply, old: [{ k: 'a', m: { a: 'a' } }] }),
    ok([], { apply, old: [{ k: 'a' }], becomes: 'absent' }),
  ),
  of(
    'an emptied set',
    object({ a: set(TEXT), b: INT }, { required: ['a'] }),
    ok({ a: [] }, { apply, old: { a: ['a'] }, becomes: 'absent' }),
    bad({ a: [], b: 1 }, 'missing-field', { apply, old: { a: ['a'] } }),
  ),
  of('an emptied set with a default', set(TEXT, { default: ['d'] }), ok([], { apply, old: ['a'], becomes: ['d'] })),
  of('an emptied list with a default', list(TEXT, { default: ['d'] }), ok([], { apply, old: ['a'] })),
  of(
    'the default items of a set',
    object({ a: set(TEXT, { default: ['d', 'e', 'f'] }), b: INT }),
    ok({ a: [], b: 1 }, { apply, old: { b: 1 }, becomes: { a: ['d', 'e', 'f'], b: 1 } }),
    ok({ a: ['x'], b: 1 }, { apply, old: { b: 1 }, becomes: { a: ['d', 'e', 'f', 'x'], b: 1 } }),
    ok({ a: ['x', 'e', 'y'] }, { apply, old: { b: 1 }, becomes: { a: ['d', 'x', 'e', 'f', 'y'] } }),
    ok({ a: ['f', 'd'] }, { apply, old: { b: 1 }, becomes: { a: ['e', 'f', 'd'] } }),
    ok({ a: ['x'] }, { apply, old: { a: ['d', 'y'] } }),
  ),
  of(
    'the default items of a keyed list',
    object({ a: { ...keyed({ n: INT }), default: [{ k: 'd', n: 1 }] }, b: INT }),
    ok({ a: [{ k: 'x' }] }, { apply, old: { b: 1 }, becomes: { a: [{ k: 'd', n: 1 }, { k: 'x' }] } }),
    ok({ a: [{ k: 'd' }] }, { apply, old: { b: 1 }, becomes: { a: [{ k: 'd', n: 1 }] } }),
  ),
  of(
    'the default keys of a map',
    object({ a: map(TEXT, { default: { d: 'd' } }), b: INT }),
    ok({ a: { x: 'x' } }, { apply, old: { b: 1 }, becomes: { a: { d: 'd', x: 'x' } } }),
    ok({ a: {} }, { apply, old: { a: { x: 'x' } }, becomes: { a: { d: 'd' } } }),
  ),
  of(
    'the default keys of an atomic map',
    object({ a: map(TEXT, { default: { d: 'd' }, 'x-kubernetes-map-type': 'atomic' }), b: INT }),
    ok({ a: { x: 'x' } }, { apply, old: { b: 1 } }),
    ok({ a: {} }, { apply, old: { a: { x: 'x' } } }),
  ),
];

const RULES = [
  of(
    'a rule that reads an absent field',
    object({ a: INT }, rule('self.a > 1')),
    ok({ a: 2 }),
    bad({ a: 1 }, 'rule-failed'),
    bad({}, 'rule-error'),
    bad({ a: 'x' }, 'wrong-type'),
  ),
  of('a rule on a default', object({ a: { ...INT, default: 1 } }, rule('self.a == 1')), ok({}, { becomes: { a: 1 } })),
  of('a rule on null', object({ a: { ...INT, nullable: true } }, rule('!has(self.a)')), ok({ a: null })),
  of(
    'an immutable field',
    { ...INT, ...rule('self == oldSelf') },
    ok(1),
    ok(1, { old: 1 }),
    bad(2, 'rule-failed', { old: 1 }),
    ok(undefined, { old: 1 }),
  ),
  of(
    'an immutable set',
    set(SHORT, rule('self == oldSelf')),
    ok(['b', 'a'], { old: ['a', 'b'] }),
    bad(['a'], 'rule-failed', { old: ['a', 'b'] }),
  ),
  of('an immutable list', list(SHORT, rule('self == oldSelf')), bad(['b', 'a'], 'rule-failed', { old: ['a', 'b'] })),
  of(
    'an immutable object',
    object({ a: INT, b: SHORT }, rule('self == oldSelf')),
    ok({ b: 'b', a: 1 }, { old: { a: 1, b: 'b' } }),
    bad({ b: 'b' }, 'rule-failed', { old: { a: 1 } }),
  ),
  of(
    'a transition in a keyed list',
    keyed({ v: { ...INT, ...rule('self >= oldSelf') } }),
    ok(
      [
        { k: 'b', v: 0 },
        { k: 'a', v: 1 },
      ],
      { old: [{ k: 'a', v: 1 }] },
    ),
    bad([{ k: 'b' }, { k: 'a', v: 0 }], 'rule-failed', { old: [{ k: 'a', v: 1 }] }),
  ),
  of(
    'optionalOldSelf',
    { ...INT, ...rule('self > oldSelf.orValue(5)', { optionalOldSelf: true }) },
    bad(5, 'rule-failed'),
    ok(5, { old: 4 }),
    bad(6, 'rule-failed', { old: 6 }),
  ),
];

const RATCHETING = [
  of(
    'an unchanged bad value',
    object({ a: SHORT, b: INT }),
    ok({ a: 'long', b: 2 }, { old: { a: 'long', b: 1 } }),
    bad({ a: 'longer' }, 'wrong-length', { old: { a: 'long' } }),
  ),
  of(
    'an unchanged missing field',
    object({ a: INT, b: INT }, { required: ['a'] }),
    ok({ b: 1 }, { old: { b: 1 } }),
    bad({ b: 2 }, 'missing-field', { old: { b: 1 } }),
  ),
  of('a bad item', list(SHORT), ok(['long'], { old: ['long'] }), bad(['long', 'a'], 'wrong-length', { old: ['long'] })),
  of(
    'a bad keyed item',
    keyed({ v: SHORT }),
    ok([{ k: 'b' }, { k: 'a', v: 'long' }], { old: [{ k: 'a', v: 'long' }] }),
  ),
  of(
    'old duplicates',
    set(SHORT),
    ok(['b', 'b'], { old: ['a', 'a'] }),
    bad(['a', 'a'], 'duplicate-item', { old: ['a'] }),
  ),
  of(
    'an unchanged value that breaks a rule',
    list({ ...INT, ...rule('self > 1') }),
    ok([1], { old: [1] }),
    bad([1, 2], 'rule-failed', { old: [1] }),
  ),
  of(
    'an unchanged value on which a rule errs',
    object({ a: INT }, rule('self.a > 1')),
    bad({}, 'rule-error', { old: {} }),
  ),
];

const FORMATS = FORMAT_CASES.map(([format, valid, invalid]) =>
  of(
    `the format ${format}`,
    { type: 'string', format },
    ...valid.map((text) => ok(text)),
    ...invalid.map((text) => bad(text, 'wrong-format')),
  ),
);

export const CASES: Case[] = [...VALUES, ...PRUNING, ...DEFAULTS, ...EMPTIED, ...RULES, ...RATCHETING, ...FORMATS];

/** A kind whose `spec` has this schema in v1. Its stored version takes anything, which is how a bad value gets old. */
export function crdWith(kind: string, spec: OpenApiSchema): Crd {
  const plural = `${kind.toLowerCase()}s`;
  const version = (name: string, openAPIV3Schema: OpenApiSchema) => ({
    name,
    served: true,
    storage: name !== 'v1',
    schema: { openAPIV3Schema },
  });
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.test.example.org` },
    spec: {
      group: 'test.example.org',
      names: { kind, plural },
      scope: 'Namespaced',
      versions: [version('v1', object({ spec })), version('loose', FREE)],
    },
  };
}

/** Each case is a field `x` under its own parent, so that its default reaches no other case. */
export const CASES_CRD = crdWith(
  'Case',
  object(Object.fromEntries(CASES.map(({ schema }, at) => [`c${at}`, object({ x: schema, other: INT })]))),
);

export function caseObject(subject: Case, value: Json | undefined, name = 'a') {
  const spec = { [`c${CASES.indexOf(subject)}`]: { other: 1, ...(value !== undefined && { x: value }) } };
  return { apiVersion: 'test.example.org/v1', kind: 'Case', metadata: { name }, spec };
}
