import { describe, expect, it } from 'vitest';
import { casesOf, sampleRequest, sampleValue } from '../../../src/apiserver/cases/index.js';
import type { Xrd } from '../../../src/core/model/objects.js';
import type { OpenApiSchema } from '../../../src/core/model/openapi.js';
import { admit, checkValue } from '../../../src/apiserver/schema/index.js';
import { xrd } from '../../analysis/verify/store.js';

const text = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;
const rules = (...all: string[]) => ({ 'x-kubernetes-validations': all.map((rule) => ({ rule })) });

function specsOf(spec: object, limit?: number) {
  const set = casesOf(xrd('Thing', spec) as Xrd, { limit });
  for (const { request } of set.cases) expect(admit(set.space!.kind, request).problems).toEqual([]);
  return { ...set, specs: set.cases.map(({ admitted }) => admitted.spec as any) };
}

describe('cases', () => {
  it('hold every combination, the smallest first', () => {
    const properties = { size: { ...text, enum: ['s', 'm', 'l'] }, ha: { ...flag, default: true }, note: text };
    const { specs, cases, coverage } = specsOf({ required: ['size'], properties });
    expect(new Set(specs.map(({ size, ha, note }) => `${size} ${ha} ${note}`)).size).toBe(12);
    expect(coverage).toBe('exhaustive');
    expect(cases[0]).toMatchObject({ label: 'size=s', request: { spec: { size: 's' } } });
  });

  it('hold every pair past the limit, also inside an optional object', () => {
    const names = Array.from({ length: 12 }, (_, at) => `f${at}`);
    const flags = Object.fromEntries(names.map((name) => [name, { ...flag, default: false }]));
    const { specs, coverage } = specsOf({
      properties: { ...flags, inner: { type: 'object', required: ['on'], properties: { on: flag } } },
    });
    expect(coverage).toBe('pairwise');
    expect(specs.length).toBeLessThan(30);
    const read = (spec, name) => (name === 'on' ? spec.inner?.on : spec[name]);
    for (const left of [...names, 'on']) {
      for (const right of names.filter((name) => name !== left)) {
        const pairs = specs.map((spec) => `${read(spec, left)} ${read(spec, right)}`);
        expect(pairs).toEqual(expect.arrayContaining(['true true', 'true false', 'false true', 'false false']));
      }
    }
  });

  it('hold each bound with each class, and the longest names', () => {
    const { specs, cases } = specsOf({
      required: ['size'],
      properties: {
        size: { ...text, enum: ['s', 'l'] },
        days: { type: 'integer', minimum: 0, maximum: 36, exclusiveMaximum: true, default: 7 },
        id: { ...text, maxLength: 20, pattern: '^vpc-[0-9a-f]+$' },
        zones: { type: 'array', maxItems: 5, 'x-kubernetes-list-type': 'set', items: { ...text, format: 'cidr' } },
      },
    });
    for (const size of ['s', 'l']) {
      const own = specs.filter((spec) => spec.size === size);
      expect(own.map(({ days }) => days)).toEqual(expect.arrayContaining([0, 7, 35]));
      expect(own.map(({ id }) => id?.length)).toContain(20);
      expect(own.map(({ zones }) => zones?.length)).toEqual(expect.arrayContaining([undefined, 0, 1, 5]));
    }
    const metadata = cases.map(({ request }) => request.metadata as any);
    expect(metadata.map(({ name, namespace }) => [name.length, namespace.length])).toContainEqual([63, 63]);
  });

  it('find the longest name that a rule allows', () => {
    const definition: any = xrd('Thing', {});
    Object.assign(
      definition.spec.versions[0].schema.openAPIV3Schema,
      rules("size(self.metadata.name) <= 30 && self.metadata.name != ''"),
    );
    const lengths = casesOf(definition).cases.map(({ request }) => (request.metadata as any).name.length);
    expect(Math.max(...lengths)).toBe(30);
  });

  it('meet rules across fields, and say what no request can hold', () => {
    const { specs, untried } = specsOf({
      required: ['mode', 'min', 'max'],
      properties: {
        mode: { ...text, enum: ['plain', 'tls', 'never'] },
        cert: text,
        min: { type: 'integer' },
        max: { type: 'integer' },
      },
      ...rules("(self.mode == 'tls') == has(self.cert)", "self.mode != 'never'", 'self.min < self.max'),
    });
    expect(new Set(specs.map(({ mode }) => mode))).toEqual(new Set(['plain', 'tls']));
    expect(untried).toEqual(['mode=never']);
  });

  it('take fields named like members of Object', () => {
    const { specs } = specsOf(
      JSON.parse(
        '{"required":["__proto__"],"properties":{"__proto__":{"type":"boolean"},"constructor":{"type":"string"}}}',
      ),
    );
    expect(specs.map((spec) => JSON.stringify(spec))).toContain('{"__proto__":true,"constructor":"example"}');
  });
});

describe('a sample', () => {
  it.each<OpenApiSchema>([
    { ...text, pattern: '^arn:aws:iam::\\d{12}:role/.+$' },
    { ...text, pattern: '(?i)^[[:alpha:]]{3}-\\p{Lu}$' },
    { ...text, pattern: '^[a-f0-9]+$', minLength: 40 },
    { ...text, format: 'date-time' },
    { ...text, ...rules("self.startsWith('team-')") },
    { ...text, ...rules("self.matches('^v[0-9]{2}$')") },
    { ...text, ...rules('isCIDR(self)') },
    { type: 'integer', minimum: 1000, multipleOf: 256 },
    { type: 'integer', maximum: -5 },
    { type: 'integer', ...rules('self > 5000') },
    { type: 'number', minimum: 0, maximum: 0.5, exclusiveMinimum: true },
    { 'x-kubernetes-int-or-string': true },
    { type: 'array', minItems: 3, 'x-kubernetes-list-type': 'set', items: { ...text, enum: ['a', 'b', 'c'] } },
    { type: 'object', minProperties: 2, additionalProperties: text, ...rules("self.all(k, k.matches('^[A-Z]+$'))") },
    { type: 'object', properties: { a: text, b: text }, oneOf: [{ required: ['a'] }, { required: ['b'] }] },
  ])('is valid for %j', (schema) => {
    const value = sampleValue(schema);
    expect(value).toBeDefined();
    expect(checkValue(schema, value!)).toEqual([]);
  });

  it('is nothing where nothing is valid', () => {
    expect(sampleValue({ ...text, minLength: 3, maxLength: 2 })).toBeUndefined();
    expect(sampleValue({ ...text, pattern: '^(((a{900}){900}){900})$' })).toBeUndefined();
  });

  it('of a request has only what is required', () => {
    const definition = xrd('Thing', { required: ['a'], properties: { a: flag, b: { ...flag, default: true } } }) as Xrd;
    expect(sampleRequest(definition, { name: 'places', namespace: 'maps' })).toEqual({
      apiVersion: 'example.org/v1',
      kind: 'Thing',
      metadata: { name: 'places', namespace: 'maps' },
      spec: { a: false },
    });
  });
});
