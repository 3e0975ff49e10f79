import { describe, expect, it } from 'vitest';
import { compareContracts } from '../../../src/analysis/diff/contract/compare.js';
import { orderRule } from '../../../src/core/model/classes.js';
import { showsBreak } from './oracle.js';
import { xrd } from './support.js';

const TEXT = { type: 'string' };
const COUNT = { type: 'integer' };
const LIST = { type: 'array', items: TEXT };
const FREE = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const rules = (...texts: string[]) => ({ 'x-kubernetes-validations': texts.map((rule) => ({ rule })) });
const object = (properties: object, rest: object = {}) => ({ type: 'object', properties, ...rest });
const withField = (field: object | undefined) => xrd({ properties: field ? { x: field } : {} });
const compare = (base: any, head: any) => compareContracts([base], head ? [head] : []);
const edited = (edit: (definition: any) => unknown, definition = xrd()) => (edit(definition), definition);
const rootOf = (definition: any, version = 0) => definition.spec.versions[version].schema.openAPIV3Schema;

/** Breaking, with a witness; and safe the other way round. */
const TIGHTENINGS: [string, object, object | undefined][] = [
  ['field-removed', TEXT, undefined],
  ['field-removed', { ...LIST, items: object({ a: TEXT, b: COUNT }) }, { ...LIST, items: object({ a: TEXT }) }],
  ['field-required', object({ a: TEXT }), object({ a: TEXT }, { required: ['a'] })],
  ['enum-value-removed', { ...TEXT, enum: ['a', 'b', 'c'] }, { ...TEXT, enum: ['b', 'a'] }],
  ['enum-added', TEXT, { ...TEXT, enum: ['a'] }],
  ['bound-tightened', { ...COUNT, maximum: 100 }, { ...COUNT, maximum: 99 }],
  ['bound-tightened', COUNT, { ...COUNT, minimum: 0 }],
  ['bound-tightened', { type: 'number', minimum: 1 }, { type: 'number', minimum: 1, exclusiveMinimum: true }],
  ['bound-tightened', { ...COUNT, multipleOf: 2 }, { ...COUNT, multipleOf: 4 }],
  ['bound-tightened', { ...TEXT, pattern: '^x[0-9]+$' }, { ...TEXT, pattern: '^x[0-9]+$', maxLength: 40 }],
  ['bound-tightened', TEXT, { ...TEXT, minLength: 1 }],
  [
    'bound-tightened',
    { ...LIST, 'x-kubernetes-list-type': 'set' },
    { ...LIST, 'x-kubernetes-list-type': 'set', maxItems: 20 },
  ],
  [
    'bound-tightened',
    { type: 'object', additionalProperties: TEXT },
    { type: 'object', additionalProperties: TEXT, maxProperties: 3 },
  ],
  [
    'bound-tightened',
    { type: 'object', additionalProperties: TEXT },
    { type: 'object', additionalProperties: { ...TEXT, maxLength: 3 } },
  ],
  ['pattern-added', TEXT, { ...TEXT, pattern: '^[a-z]*$' }],
  ['format-added', TEXT, { ...TEXT, format: 'uuid' }],
  ['nullable-removed', { ...TEXT, nullable: true }, TEXT],
  ['list-type-changed', LIST, { ...LIST, 'x-kubernetes-list-type': 'set' }],
  ['other-keys-removed', FREE, { type: 'object' }],
  [
    'one-of-added',
    object({ a: TEXT, b: TEXT }),
    object({ a: TEXT, b: TEXT }, { oneOf: [{ required: ['a'] }, { required: ['b'] }] }),
  ],
  ['rule-added', COUNT, { ...COUNT, ...rules('self != 37') }],
  ['rule-added', TEXT, { ...TEXT, ...rules('self == oldSelf') }],
  ['rule-added', object({ a: TEXT }), object({ a: TEXT }, rules('has(self.a) == has(oldSelf.a)'))],
  [
    'rule-added',
    object({ a: TEXT, b: COUNT }),
    object({ a: TEXT, b: COUNT }, rules("!has(self.a) || !has(self.b) || self.a != 'big' || self.b < 7")),
  ],
];

describe('a field', () => {
  it.each(TIGHTENINGS)('breaks with %s from %j, and is safe in reverse', (code, from, to) => {
    const [base, head] = [withField(from), withField(to)];
    const changes = compare(base, head);
    expect(changes).toMatchObject([{ code, verdict: 'breaking', field: expect.stringMatching(/^spec\.x/) }]);
    expect(showsBreak(base, head, changes[0]!.witness!)).toBe(true);
    expect(compare(head, base).map(({ verdict }) => verdict)).toEqual(['safe']);
  });

  it.each<[string, object | undefined, object]>([
    ['type-changed', TEXT, COUNT],
    ['type-changed', { 'x-kubernetes-int-or-string': true }, COUNT],
    ['default-added', TEXT, { ...TEXT, default: '' }],
    ['default-added', undefined, { type: 'boolean', default: false }],
    ['default-changed', { ...COUNT, default: 7 }, { ...COUNT, default: 0 }],
    ['default-removed', { ...COUNT, default: 7 }, COUNT],
    ['nullable-added', { ...COUNT, default: 7 }, { ...COUNT, default: 7, nullable: true }],
    ['field-added', FREE, { ...FREE, properties: { a: COUNT } }],
    ['pattern-changed', { ...TEXT, pattern: '^[a-z0-9]+$' }, { ...TEXT, pattern: '^[a-z]+$' }],
    ['rule-changed', { ...COUNT, ...rules('self >= 1') }, { ...COUNT, ...rules('self >= 2') }],
  ])('breaks with %s from %j', (code, from, to) => {
    const [base, head] = [withField(from), withField(to)];
    const changes = compare(base, head);
    expect(changes).toMatchObject([{ code, verdict: 'breaking' }]);
    expect(showsBreak(base, head, changes[0]!.witness!)).toBe(true);
  });

  it.each([
    [
      { ...TEXT, pattern: '^[a-z]+$' },
      { ...TEXT, pattern: '^[a-z0-9]+$' },
    ],
    [
      { ...COUNT, ...rules('self >= 2') },
      { ...COUNT, ...rules('self >= 1') },
    ],
    [TEXT, { ...TEXT, $ref: '#/name' }],
    [TEXT, { ...TEXT, enum: 5 }],
  ])('is undecided from %j', (from, to) => {
    expect(compare(withField(from), withField(to))).toMatchObject([
      { verdict: 'undecided', message: expect.stringContaining('cannot decide') },
    ]);
  });

  it.each<[string, object | undefined, object]>([
    ['a description', TEXT, { ...TEXT, description: 'New.' }],
    [
      'defaults and required fields under a new optional object',
      undefined,
      object({ a: { ...COUNT, default: 1 }, b: TEXT }, { required: ['b'] }),
    ],
    ['a new immutable field', object({}), object({ a: TEXT }, rules('has(self.a) == has(oldSelf.a)'))],
    [
      'a guarded rule on a new field',
      object({ b: TEXT }),
      object({ a: TEXT, b: TEXT }, rules('!has(self.a) || self.a != self.b')),
    ],
    [
      'a class in a grow-only order',
      { ...TEXT, enum: ['s', 'l'], ...rules(orderRule(['s', 'l'])) },
      { ...TEXT, enum: ['s', 'm', 'l'], ...rules(orderRule(['s', 'm', 'l'])) },
    ],
  ])('is safe with %s', (_, from, to) => {
    expect(new Set(compare(withField(from), withField(to)).map(({ verdict }) => verdict))).toEqual(new Set(['safe']));
  });

  it.each([['has(self.a)'], ['has(self.a) || self.b == "x"'], ['has(self.a) || has(self.b)'], ['!has(self.p.a)']])(
    'is not safe with the rule %s beside a new field',
    (rule) => {
      const head = object({ a: TEXT, b: TEXT, p: object({ a: TEXT }) }, rules(rule));
      expect(compare(withField(object({ b: TEXT, p: object({}) })), withField(head))[0]).toMatchObject({
        code: 'rule-added',
        verdict: 'breaking',
      });
    },
  );

  it.each([
    [
      { ...TEXT, enum: ['a', 'b'] },
      { ...TEXT, enum: ['b', 'a'], minLength: 0, maxLength: null, nullable: false },
    ],
    [
      { ...COUNT, minimum: 0, exclusiveMinimum: true },
      { ...COUNT, minimum: 1 },
    ],
    [
      { ...TEXT, ...rules('self  !=\n "a b"') },
      { ...TEXT, ...rules('self != "a b"') },
    ],
    [{ 'x-kubernetes-int-or-string': true, anyOf: [COUNT, TEXT] }, { 'x-kubernetes-int-or-string': true }],
  ])('does not change when %j is spelt otherwise', (from, to) => {
    expect(compare(withField(from), withField(to))).toEqual([]);
  });

  it('may have any name', () => {
    const base = xrd({
      properties: JSON.parse(
        '{"__proto__": {"type": "string"}, "constructor": {"type": "string"}, "a[0]": {"type": "string"}}',
      ),
    });
    expect(
      compare(base, xrd({ properties: {} })).map(({ field, witness }) => [field, Object.keys(witness!.request.spec!)]),
    ).toEqual([
      ['spec.__proto__', ['__proto__']],
      ['spec.constructor', ['constructor']],
      ['spec["a[0]"]', ['a[0]']],
    ]);
  });

  it('gets a witness that keeps the rules around it', () => {
    const spec = (field: object) =>
      xrd(
        object(
          { mode: { ...TEXT, enum: ['a', 'b'], default: 'a' }, x: field },
          rules("!has(self.x) || self.mode == 'b'"),
        ),
      );
    expect(compare(spec(TEXT), spec(COUNT))[0]!.witness!.request.spec).toMatchObject({ mode: 'b' });
  });
});

describe('an XRD', () => {
  const keys = (list: string) =>
    edited((definition) => (definition.metadata.annotations = { 'airframe/connection-keys': list }));

  it.each<[string, any, any]>([
    ['product-removed', xrd(), undefined],
    ['group-changed', xrd(), xrd({}, { group: 'other.example.org' })],
    ['scope-changed', xrd(), xrd({}, { scope: 'Cluster' })],
    ['names-changed', xrd(), edited(({ spec }) => (spec.names.shortNames = ['st']))],
    ['names-changed', xrd(), edited(({ spec }) => (spec.names.kind = 'Shop'))],
    ['product-renamed', xrd(), edited(({ metadata }) => (metadata.name = 'shops.shop.example.org'))],
    ['connection-key-removed', keys('host,port'), keys('host')],
    ['connection-key-removed', xrd({}, { connectionSecretKeys: ['a', 'b'] }), xrd({}, { connectionSecretKeys: ['a'] })],
    ['field-removed', xrd(), edited((definition) => delete rootOf(definition).properties.status)],
    ['version-removed', xrd(), edited(({ spec }) => (spec.versions[0].name = 'v2'))],
    [
      'bound-tightened',
      xrd(),
      edited((definition) => (rootOf(definition).properties.metadata = object({ name: { ...TEXT, maxLength: 20 } }))),
    ],
  ])('breaks with %s', (code, base, head) => {
    expect(compare(base, head)[0]).toMatchObject({ code, verdict: 'breaking' });
  });

  it('is compared as the CRD that Crossplane derives', () => {
    const lost = edited((definition) => {
      Object.assign(rootOf(definition), { required: ['status'] });
      Object.assign(rootOf(definition).properties.spec, { anyOf: [{ required: ['size'] }], default: {} });
      Object.assign(definition.spec, { scope: 'Namespaced' });
      Object.assign(definition.spec.names, { singular: 'store', listKind: 'StoreList' });
    });
    expect(compare(xrd(), lost)).toEqual([]);
  });

  describe('with a new version', () => {
    const base = xrd({ properties: { storageGb: COUNT } });
    const withVersion = (spec: object, referenceable = true, rest = {}) =>
      edited((definition) => {
        definition.spec.versions[0].referenceable = !referenceable;
        definition.spec.versions.push({ ...xrd(spec).spec.versions[0], name: 'v2', referenceable });
        Object.assign(definition.spec, rest);
      }, structuredClone(base));
    const renamed = { properties: { storage: COUNT, owner: TEXT }, required: ['owner'] };
    const unsafe = (head: any) => compare(base, head).filter(({ verdict }) => verdict !== 'safe');

    const others = (head: any) => unsafe(head).filter(({ code }) => code !== 'referenceable-moved');

    it('blocks a move of the stored version, which stalls requests', () => {
      const same = { properties: { storageGb: COUNT } };
      expect(unsafe(withVersion(same, true))).toMatchObject([{ code: 'referenceable-moved', verdict: 'breaking' }]);
      expect(unsafe(withVersion(same, false))).toEqual([]);
    });

    it.each([true, false])('cannot hide a break behind it (referenceable: %s)', (referenceable) => {
      expect(others(withVersion(renamed, referenceable))).toMatchObject([
        { code: 'field-removed', field: 'spec.storageGb', versions: ['v1 → v2'], witness: {} },
        { code: 'field-required', field: 'spec.owner', witness: {} },
      ]);
    });

    it('may add an optional field', () => {
      expect(others(withVersion({ properties: { storageGb: COUNT, note: TEXT } }))).toEqual([]);
    });

    it('is undecided behind a webhook', () => {
      const changes = others(withVersion(renamed, true, { conversion: { strategy: 'Webhook' } }));
      expect(changes.map(({ code, verdict }) => `${code} ${verdict}`)).toEqual([
        'conversion-changed undecided',
        'conversion-unknown undecided',
      ]);
    });

    it('has exactly one that is referenceable', () => {
      const head = edited(
        ({ spec }) => (spec.versions[0].referenceable = true),
        withVersion({ properties: { storageGb: COUNT } }),
      );
      expect(unsafe(head)).toMatchObject([{ code: 'referenceable-invalid' }]);
    });
  });
});
