import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compareContracts } from '../../../src/analysis/diff/contract/compare.js';
import { showsBreak, storedSpec } from './oracle.js';
import { request, xrd } from './support.js';
import { SCALE, SEED } from '../../support/random.js';

// Schemas and values come from one small world, so that random values are often valid and often at a bound.
const small = fc.integer({ min: 0, max: 3 });
const word = fc.constantFrom('', 'a', 'b', 'ab', 'abc', 'A1');
const NAMES = ['p', 'q', 'r'];
const rules = (...texts: string[]) =>
  fc.subarray(texts, { maxLength: 1 }).map((some) => some.map((rule) => ({ rule })));

const KEYWORDS: Record<string, Record<string, fc.Arbitrary<unknown>>> = {
  string: {
    enum: fc.uniqueArray(word, { minLength: 1 }),
    minLength: small,
    maxLength: small,
    pattern: fc.constantFrom('^a', '^[a-z]*$', 'b'),
    default: word,
    'x-kubernetes-validations': rules("self != 'a'", 'size(self) < 3'),
  },
  integer: {
    minimum: small,
    maximum: small,
    exclusiveMinimum: fc.boolean(),
    exclusiveMaximum: fc.boolean(),
    multipleOf: fc.constantFrom(1, 2, 4),
    default: small,
  },
  number: { minimum: small, maximum: small, exclusiveMinimum: fc.boolean(), multipleOf: fc.constantFrom(0.5, 1, 2) },
  array: { minItems: small, maxItems: small, 'x-kubernetes-list-type': fc.constantFrom('atomic', 'set') },
  object: {
    required: fc.subarray(NAMES, { maxLength: 1 }),
    minProperties: small,
    maxProperties: small,
    default: fc.constant({}),
    oneOf: fc.subarray(NAMES, { minLength: 1 }).map((names) => names.map((name) => ({ required: [name] }))),
    anyOf: fc.subarray(NAMES, { minLength: 1 }).map((names) => names.map((name) => ({ required: [name] }))),
    'x-kubernetes-preserve-unknown-fields': fc.boolean(),
    'x-kubernetes-validations': rules('!has(self.p) || has(self.q)', 'has(self.r)'),
  },
};

type Generate = fc.GeneratorValue;
const pick = <T>(g: Generate, values: T[]): T => values[g(fc.nat, values.length - 1)]!;

function setKeyword(g: Generate, schema: any): void {
  const [keyword, arbitrary] = pick(g, [
    ...Object.entries(KEYWORDS[schema.type]!),
    ['nullable', fc.boolean()] as const,
  ]);
  schema[keyword] = g(() => arbitrary as fc.Arbitrary<unknown>);
}

function randomSchema(
  g: Generate,
  depth: number,
  type = pick(g, Object.keys(KEYWORDS).slice(0, depth > 0 ? 5 : 3)),
): any {
  const schema: any = { type };
  if (type === 'array') schema.items = randomSchema(g, depth - 1);
  if (type === 'object' && depth < 2 && pick(g, [true, false, false]))
    schema.additionalProperties = randomSchema(g, depth - 1);
  else if (type === 'object')
    schema.properties = Object.fromEntries(
      NAMES.slice(0, pick(g, [2, 3])).map((name) => [name, randomSchema(g, depth - 1)]),
    );
  for (let left = pick(g, [0, 1, 2]); left > 0; left--) setKeyword(g, schema);
  return schema;
}

function nodesOf(schema: any): any[] {
  const children = [...Object.values(schema.properties ?? {}), schema.items, schema.additionalProperties];
  return [schema, ...children.filter(Boolean).flatMap(nodesOf)];
}

function mutate(g: Generate, spec: any): void {
  const node = pick(g, nodesOf(spec));
  const action = pick(g, ['set', 'set', 'unset', 'field']);
  if (action === 'unset')
    delete node[pick(g, [...Object.keys(node).filter((key) => !['type', 'items'].includes(key)), 'none'])];
  else if (action === 'field' && node.properties) node.properties[pick(g, NAMES)] = randomSchema(g, 1);
  else setKeyword(g, node);
}

function valuesOf(schema: any): fc.Arbitrary<unknown> {
  const anything = fc.oneof(word, small, fc.constant({ p: 1 }));
  if (schema.type === 'array') return fc.array(valuesOf(schema.items), { maxLength: 4 });
  if (schema.type !== 'object') {
    const own =
      schema.type === 'string'
        ? word
        : fc.integer({ min: -2, max: 8 }).map((n) => (schema.type === 'number' ? n / 2 : n));
    return schema.nullable || schema.default !== undefined ? fc.option(own) : own;
  }
  const fields = NAMES.flatMap((name) => {
    const field = schema.properties?.[name] ?? schema.additionalProperties;
    if (field) return [[name, valuesOf(field)]];
    return schema['x-kubernetes-preserve-unknown-fields'] ? [[name, anything]] : [];
  });
  return fc.record(Object.fromEntries(fields), { requiredKeys: [], noNullPrototype: true });
}

/** One required field with many keywords, where edits meet each other far more often than in a large schema. */
function denseField(g: Generate): any {
  const field = randomSchema(g, 1);
  for (let left = 3; left > 0; left--) setKeyword(g, field);
  return { type: 'object', properties: { p: field }, required: ['p'] };
}

it.each([
  ['nested schemas', (g: Generate) => randomSchema(g, 2, 'object'), (spec: any) => spec, 400],
  ['one field', denseField, (spec: any) => spec.properties.p, 1200],
])(
  'keeps valid requests valid and equal whenever it says safe, and its witnesses hold: %s',
  (_, make, target, runs) => {
    const seen = { safe: 0, valid: 0, witnesses: 0 };
    const property = fc.property(fc.gen(), fc.nat(), (g, seed) => {
      const spec = make(g);
      const changed = structuredClone(spec);
      for (let left = pick(g, [1, 1, 2]); left > 0; left--) mutate(g, target(changed));
      const [base, head] = [spec, changed].map((schema) => xrd({ properties: {}, ...schema }));
      const changes = compareContracts([base], [head]);
      const witnesses = changes.flatMap(({ witness }) => witness ?? []);
      seen.witnesses += witnesses.length;
      for (const witness of witnesses) expect(showsBreak(base, head, witness)).toBe(true);
      if (changes.some(({ verdict }) => verdict !== 'safe')) return;
      if (changes.length > 0) seen.safe++;
      else if (JSON.stringify(spec) === JSON.stringify(changed)) return;
      const [before, after] = [storedSpec(base), storedSpec(head)];
      for (const value of fc.sample(valuesOf(spec), { numRuns: 40, seed })) {
        const candidate = request('a', value as object);
        const stored = before(candidate);
        if (stored === undefined) continue;
        seen.valid++;
        expect(after(candidate), JSON.stringify({ spec, changed, value })).toEqual(stored);
      }
    });
    fc.assert(property, { seed: 3 + SEED, numRuns: runs * SCALE, endOnFailure: true });
    expect(Math.min(seen.safe, seen.witnesses, seen.valid / 20)).toBeGreaterThan(40);
  },
);
