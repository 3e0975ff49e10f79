import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { classes, defineContract, growOnly, immutable, rule, toXrd } from '../../../src/authoring/contract/index.js';
import { requiredStatusKeys } from '../../../src/authoring/contract/structural.js';
import { BASE, contractOf, fieldFindings, findingsOf, schemaOf } from './support.js';

const summary = (findings: readonly any[]) => findings.map(({ code, field }) => `${code} ${field}`);
const empty = z.object({});

test('a contract gives its XRD', () => {
  const contract = defineContract({
    group: 'platform.example.org',
    kind: 'Database',
    version: 'v1alpha1',
    shortNames: ['db'],
    spec: z.object({ size: classes({ small: 'S.', large: 'L.' }), name: immutable(z.string().max(63).default('app')) }),
    status: z.object({ port: z.int(), note: z.string().optional() }),
    connection: ['host', 'password'],
    columns: [{ name: 'PORT', jsonPath: '.status.port' }],
  });
  const rules = [{ rule: 'self == oldSelf', message: 'name is immutable' }];
  const spec = {
    type: 'object',
    required: ['size'],
    properties: {
      size: { type: 'string', enum: ['small', 'large'], description: '- small: S.\n- large: L.' },
      name: { type: 'string', maxLength: 63, default: 'app', 'x-kubernetes-validations': rules },
    },
  };
  const status = { type: 'object', properties: { port: { type: 'integer' }, note: { type: 'string' } } };
  expect(toXrd(contract)).toStrictEqual({
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: 'databases.platform.example.org', annotations: { 'airframe/connection-keys': 'host,password' } },
    spec: {
      group: 'platform.example.org',
      names: { kind: 'Database', plural: 'databases', shortNames: ['db'] },
      scope: 'Namespaced',
      versions: [
        {
          name: 'v1alpha1',
          served: true,
          referenceable: true,
          additionalPrinterColumns: [{ name: 'PORT', type: 'integer', jsonPath: '.status.port' }],
          schema: { openAPIV3Schema: { type: 'object', properties: { spec, status } } },
        },
      ],
    },
  });
  expect(requiredStatusKeys(contract)).toEqual(['port']);
});

test('a contract is frozen, and its XRD is a copy', () => {
  const contract = contractOf(z.object({ a: z.int() }));
  expect(() => contract.specSchema.required?.push('b')).toThrow(TypeError);
  toXrd(contract).spec.versions.length = 0;
  expect(toXrd(contract).spec.versions).toHaveLength(1);
  expect(() => toXrd({} as any)).toThrow('takes a contract');
});

test.each([
  ['Policy', 'policies'],
  ['Gateway', 'gateways'],
  ['Ingress', 'ingresses'],
  ['Cache', 'caches'],
])('the plural of %s is %s', (kind, plural) => {
  expect(contractOf(empty, { kind }).plural).toBe(plural);
});

test('nothing in a status is required, but for the keys of a keyed list', () => {
  const keyed = { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['id'] };
  const status = z.object({
    a: z.object({ b: z.int() }),
    list: z.array(z.object({ id: z.int(), c: z.int() })).meta(keyed),
  });
  expect(
    JSON.stringify(contractOf(empty, { status: status.required() }).statusSchema).match(/"required":[^\]]*\]/g),
  ).toEqual(['"required":["id"]']);
});

test('mistakes are thrown together', () => {
  const spec = z.object({ a: z.date(), b: z.int().max(1).default(2), crossplane: z.int(), c: rule(z.int(), 'self.') });
  expect(summary(findingsOf(spec, { kind: 'a b' })).sort()).toEqual([
    'invalid-default spec.b',
    'invalid-name kind',
    'invalid-rule spec.c',
    'reserved-name spec.crossplane',
    'unenforceable spec.a',
  ]);
});

test.each<[object, string]>([
  [{ group: 'platform' }, 'invalid-name group'],
  [{ group: 'db.k8s.io' }, 'reserved-name group'],
  [{ kind: `K${'k'.repeat(59)}` }, 'invalid-name listKind'],
  [{ version: '1.0' }, 'invalid-name version'],
  [{ plural: 'Widgets' }, 'invalid-name plural'],
  [{ shortNames: ['W'] }, 'invalid-name shortNames'],
  [{ categories: ['composite'] }, 'reserved-name categories'],
  [{ connection: ['a', 'a'] }, 'invalid-name connection'],
  [{ connection: ['a b'] }, 'invalid-name connection'],
  [{ connection: ['a,b'] }, 'invalid-setting connection[0]'],
  [{ scope: 'Global' }, 'invalid-setting scope'],
  [{ root: { properties: { spec: {} } } }, 'invalid-setting root.properties.spec'],
  [{ conection: [] }, 'invalid-setting '],
  [{ spec: undefined }, 'not-a-schema spec'],
  [{ spec: { size: z.int() } }, 'not-a-schema spec'],
  [{ spec: z.string() }, 'not-an-object spec'],
  [{ spec: z.object({ a: z.string }) }, 'not-a-schema spec.a'],
  [{ spec: immutable(empty) }, 'invalid-rule spec'],
  [{ spec: z.record(z.string(), z.int()) }, 'dropped-by-crossplane spec'],
  [{ spec: empty.meta({ anyOf: [{ required: [] }] }) }, 'dropped-by-crossplane spec'],
  [{ status: z.looseObject({}) }, 'dropped-by-crossplane status'],
  [{ status: z.object({ conditions: z.int() }) }, 'reserved-name status.conditions'],
  [{ status: z.object({ a: immutable(z.int()) }) }, 'misplaced-mark status.a'],
  [{ scope: 'LegacyCluster', spec: z.object({ claimRef: z.int() }) }, 'reserved-name spec.claimRef'],
  [{ columns: [{ name: 'Ready', jsonPath: '.metadata.name' }] }, 'reserved-name columns'],
  [{ columns: [{ name: 'A', jsonPath: '.spec.nope' }] }, 'invalid-column columns'],
  [{ maxNameLength: 64 }, 'dropped-by-crossplane metadata.name'],
  [{ rules: [{ rule: 'self.metadata.namespace == ""' }] }, 'invalid-rule '],
  [{ xrd: { claimNames: { kind: 'A', plural: 'as' } } }, 'invalid-setting xrd.claimNames'],
  [{ xrd: { conversion: { strategy: 'None' } } }, 'invalid-setting xrd.conversion'],
  [{ xrd: { labels: { a: 'b c' } } }, 'invalid-name xrd.labels'],
  [{ description: 'x'.repeat(2 ** 20) }, 'too-large '],
])('props %# are refused', (props, expected) => {
  expect(summary(findingsOf(empty, props))).toEqual([expected]);
});

test.each(['then', 'constructor', '__proto__', ''])('no field can be named %j', (name) => {
  expect(fieldFindings(z.object({ [name]: z.int() })).map(({ code }) => code)).toEqual(['unusable-name']);
});

test.each<[any, string, string]>([
  [z.string().max(2).default('abc'), 'invalid-default', 'too long'],
  [z.enum(['a']).nullable(), 'invalid-enum', 'null'],
  [rule(z.int(), 'self > 0', 'must be positive').default(0), 'invalid-default', 'must be positive'],
  [z.object({ a: z.int() }).prefault({} as any), 'invalid-default', 'at a'],
  [z.object({}).default({ a: 1 } as any), 'invalid-default', '"a"'],
  [z.int().min(2).max(1), 'invalid-bounds', 'No value fits'],
  [z.string().max(NaN), 'invalid-bounds', 'NaN'],
  [z.number().min(Infinity), 'invalid-bounds', 'Infinity'],
  [z.int().min(0.5), 'invalid-bounds', 'integer'],
  [z.string().regex(/a{1001}/), 'invalid-pattern', 'RE2'],
  [z.string().meta({ fromat: 'uri' }), 'unknown-keyword', 'Did you mean "format"'],
  [z.string().meta({ format: 'color' }), 'unknown-format', 'color'],
  [z.string().meta({ maxItems: 1 }), 'misplaced-keyword', 'array'],
  [z.string().max(1).meta({ maxLength: 2 }), 'invalid-keyword', 'already sets'],
  [z.object({}).meta({ required: true }), 'invalid-keyword', 'required'],
  [z.array(z.int()).meta({ uniqueItems: true }), 'not-structural', 'set'],
  [z.array(z.object({})).meta({ 'x-kubernetes-list-type': 'set' }), 'invalid-list-type', 'atomic'],
  [classes({ small: '' }), 'invalid-class', 'meaning'],
  [growOnly(z.string()), 'misplaced-mark', 'needs a number'],
  [growOnly(z.enum(['none', '1'])), 'misplaced-mark', 'order'],
  [z.object({ 'a b': immutable(z.int()).optional() }), 'misplaced-mark', 'cannot name'],
  [z.array(z.object({ a: immutable(z.int()) })), 'invalid-rule', 'which old item'],
  [immutable(z.unknown()), 'invalid-rule', 'free-form'],
  [rule(z.object({ size: z.int() }), 'self.szie > 0'), 'invalid-rule', 'Did you mean "size"'],
  [rule(z.int(), 'self > 0', 'two\nlines'), 'invalid-rule', 'one line'],
  [rule(z.int(), 'self > 0', { fieldPath: '.a' }), 'invalid-rule', 'fieldPath'],
  [rule(z.int(), 'self > 0', { messageExpression: 'self' }), 'invalid-rule', 'string'],
  [rule(z.int(), ((value: number) => value > 0) as any), 'invalid-keyword', 'x-kubernetes-validations'],
  [z.array(rule(z.string(), "self.matches('a')")), 'rule-too-costly', 'times the cost'],
])('field %# is refused', (field, code, words) => {
  expect(fieldFindings(field)).toMatchObject([{ code, message: expect.stringContaining(words) }]);
});

test('rules that are each within the budget can exceed it together', () => {
  const costly = z.array(rule(z.string(), "self.matches('a')")).max(30);
  const spec = (count: number) =>
    z.object(Object.fromEntries(Array.from({ length: count }, (_, at) => [`f${at}`, costly])));
  expect(findingsOf(spec(10))).toEqual([]);
  expect(findingsOf(spec(11))).toMatchObject([{ code: 'rule-too-costly', fix: expect.stringContaining('.max()') }]);
});

test('growOnly orders version numbers that JavaScript has reordered', () => {
  expect(schemaOf(growOnly(z.enum(['9.6', '10', '11']))).enum).toEqual(['9.6', '10', '11']);
});

test('a known fault is a warning, and only at its field', () => {
  const wrong = z.int().min(1).default(0);
  const knownFaults = [{ code: 'invalid-default', field: 'spec.a' }];
  expect(contractOf(z.object({ a: wrong }), { knownFaults }).warnings).toMatchObject([{ severity: 'warning' }]);
  expect(summary(findingsOf(z.object({ a: wrong, b: wrong }), { knownFaults }))).toEqual(['invalid-default spec.b']);
});

describe('versions', () => {
  const old = z.object({ size: z.enum(['small']), storageGb: z.int().default(10) });

  test('exactly one is referenceable, and others can be deprecated', () => {
    const versions = [{ name: 'v1alpha1', served: false }, { name: 'v1beta1', deprecated: 'Use v1.' }, 'v1'];
    expect(toXrd(defineContract({ ...BASE, spec: old, versions })).spec.versions).toMatchObject([
      { name: 'v1alpha1', served: false, referenceable: false },
      { name: 'v1beta1', served: true, referenceable: false, deprecated: true, deprecationWarning: 'Use v1.' },
      { name: 'v1', served: true, referenceable: true },
    ]);
  });

  test('the stored version can add optional fields and enum values', () => {
    const spec = old.extend({ size: z.enum(['small', 'large']).describe('New words.'), note: z.string().optional() });
    expect(findingsOf(spec, { versions: [{ name: 'v1beta1', spec: old }] })).toEqual([]);
  });

  test.each([
    [old.omit({ storageGb: true }).extend({ storage: z.int().default(10) }), 'spec.storageGb does not exist there'],
    [old.extend({ zone: z.string() }), 'spec.zone is required there'],
    [old.extend({ storageGb: z.string().default('10') }), 'spec.storageGb has the type integer here'],
    [old.extend({ storageGb: z.int().default(20) }), 'spec.storageGb differs in default'],
    [old.extend({ storageGb: z.int().max(99).default(10) }), 'spec.storageGb differs in maximum'],
    [old.extend({ key: immutable(z.string().default('a')) }), 'spec.key is missing here'],
  ])('change %# needs a conversion webhook', (spec, words) => {
    expect(findingsOf(spec, { versions: [{ name: 'v1beta1', spec: old }] })).toMatchObject([
      { code: 'versions-differ', where: ['Widget', 'v1beta1'], message: expect.stringContaining(words) },
    ]);
  });

  test.each([
    [['v2', 'v2']],
    [[{ name: 'v1', served: false }]],
    [[{ name: 'v1', spec: old }]],
    [[{ name: 'v2', deprecated: 'a\nb' }]],
  ])('the list %# is refused', (versions) => {
    expect(findingsOf(old, { versions })).toMatchObject([{ code: 'invalid-version' }]);
  });

  test("a shared schema's mistake is reported once", () => {
    expect(findingsOf(z.object({ a: z.date(), crossplane: z.int() }), { versions: ['v2', 'v3'] })).toHaveLength(2);
  });
});
