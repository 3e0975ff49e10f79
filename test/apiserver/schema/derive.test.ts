import { expect, test } from 'vitest';
import type { Xrd } from '../../../src/core/model/objects.js';
import type { OpenApiSchema } from '../../../src/core/model/openapi.js';
import { admit, claimCrdFromXrd, crdFromXrd, kindSchemasOf } from '../../../src/apiserver/schema/index.js';

const TEXT: OpenApiSchema = { type: 'string' };

function xrdWith(openAPIV3Schema: OpenApiSchema, spec: Partial<Xrd['spec']> = {}, version = 'v2'): Xrd {
  const versions = [{ name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema } }];
  return {
    apiVersion: `apiextensions.crossplane.io/${version}`,
    kind: 'CompositeResourceDefinition',
    metadata: { name: 'things.example.org' },
    spec: { group: 'example.org', names: { kind: 'Thing', plural: 'things' }, versions, ...spec },
  };
}

const kindOf = (xrd: Xrd) => kindSchemasOf(crdFromXrd(xrd))[0]!;
const submit = (xrd: Xrd, spec: any) =>
  admit(kindOf(xrd), { apiVersion: 'example.org/v1', kind: 'Thing', metadata: { name: 'a' }, spec });

test('keeps only the keywords that Crossplane keeps', () => {
  const both: OpenApiSchema = {
    default: {},
    anyOf: [{}],
    required: ['a'],
    properties: { a: TEXT },
    'x-kubernetes-preserve-unknown-fields': true,
  };
  const metadata = { properties: { name: { maxLength: 20, pattern: '^a' } } };
  const { schema } = kindOf(
    xrdWith({ required: ['extra'], properties: { extra: TEXT, metadata, spec: both, status: both } }),
  );
  const { spec, status, ...rest } = schema.properties!;
  expect(schema.required).toEqual(['spec']);
  expect(rest).toEqual({
    apiVersion: TEXT,
    kind: TEXT,
    metadata: { type: 'object', properties: { name: { ...TEXT, maxLength: 20 } } },
  });
  expect(Object.keys(spec!)).toEqual(['type', 'required', 'x-kubernetes-preserve-unknown-fields', 'properties']);
  expect(Object.keys(status!)).toEqual(['type', 'required', 'properties']);
  expect(Object.keys(status!.properties!)).toEqual(['a', 'conditions']);
});

test('"exactly one of" survives on spec and below it', () => {
  const either: OpenApiSchema = {
    type: 'object',
    properties: { a: TEXT, b: TEXT },
    oneOf: [{ required: ['a'] }, { required: ['b'] }],
  };
  const xrd = xrdWith({ properties: { spec: { ...either, properties: { ...either.properties, nested: either } } } });
  const paths = (spec: object) => submit(xrd, spec).problems.map(({ path }) => path.join('.'));
  expect(paths({ a: '', nested: { b: '' }, crossplane: {} })).toEqual([]);
  expect(paths({ nested: {} })).toEqual(['spec.nested', 'spec']);
  expect(paths({ a: '', b: '', nested: { a: '', b: '' } })).toEqual(['spec.nested', 'spec']);
});

test("Crossplane's own fields stand under spec.crossplane, and for a legacy XRD in spec", () => {
  expect(submit(xrdWith({}), { crossplane: {} }).object.spec).toEqual({
    crossplane: { compositionUpdatePolicy: 'Automatic' },
  });
  expect(submit(xrdWith({}, { defaultCompositionUpdatePolicy: 'Manual' }, 'v1'), {}).object.spec).toEqual({
    compositionUpdatePolicy: 'Manual',
  });
  expect(submit(xrdWith({}), { compositionRef: { name: 'a' } }).problems).toMatchObject([
    { fix: 'Move it under spec.crossplane.' },
  ]);
});

test('scope, categories and columns', () => {
  expect(
    [xrdWith({}), xrdWith({}, { scope: 'Cluster' }), xrdWith({}, {}, 'v1')].map((xrd) => kindOf(xrd).namespaced),
  ).toEqual([true, false, false]);
  const { names, versions } = crdFromXrd(xrdWith({})).spec;
  expect(names.categories).toEqual(['composite']);
  expect(versions[0]?.additionalPrinterColumns?.map(({ name }) => name).join()).toBe(
    'SYNCED,READY,COMPOSITION,COMPOSITIONREVISION,AGE',
  );
});

test('a claim', () => {
  const claim = claimCrdFromXrd(xrdWith({}, { claimNames: { kind: 'Wish', plural: 'wishes' } }, 'v1'));
  expect(claim).toMatchObject({
    metadata: { name: 'wishes.example.org' },
    spec: { scope: 'Namespaced', names: { categories: ['claim'] } },
  });
  const { object } = admit(kindSchemasOf(claim!)[0]!, { metadata: { name: 'a' }, spec: {} });
  expect(object.spec).toEqual({ compositeDeletePolicy: 'Background' });
  expect(claimCrdFromXrd(xrdWith({}))).toBeUndefined();
});

test('a write changes either the status or the rest', () => {
  const fields = { type: 'object', properties: { a: { type: 'integer', maximum: 5 } } } as const;
  const kind = kindOf(xrdWith({ properties: { spec: fields, status: fields } }));
  const thing = (spec: number, status: any) => ({ metadata: { name: 'a' }, spec: { a: spec }, status: { a: status } });
  expect(admit(kind, thing(1, 9))).toEqual({ object: { metadata: { name: 'a' }, spec: { a: 1 } }, problems: [] });
  expect(admit(kind, thing(2, 2), { old: thing(1, 1) }).object).toEqual(thing(2, 1));
  expect(admit(kind, thing(9, 2), { old: thing(1, 1), subresource: 'status' })).toEqual({
    object: thing(1, 2),
    problems: [],
  });
  expect(admit(kind, thing(1, 9), { old: thing(1, 1), subresource: 'status' }).problems).toMatchObject([
    { path: ['status', 'a'] },
  ]);
  expect(admit(kind, thing(1, 'x'), { apply: true }).problems).toMatchObject([{ code: 'wrong-type' }]);
  const conditions = [{ type: 'Ready' }, { type: 'Ready' }, null];
  const unmergeable = { metadata: { name: 'a', finalizers: ['a', 'a'] }, spec: {}, status: { conditions } };
  expect(admit(kind, unmergeable).problems).toEqual([]);
  expect(admit(kind, unmergeable, { apply: true }).problems.map(({ path }) => path.join('.'))).toEqual([
    'status.conditions.1',
    'status.conditions.2',
    'metadata.finalizers.1',
  ]);
});
