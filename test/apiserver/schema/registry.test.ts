import { expect, test } from 'vitest';
import { admit, SchemaRegistry } from '../../../src/apiserver/schema/index.js';
import { scratch } from '../../support/files.js';
import { BUILT_IN_CASES } from './built-in-cases.js';
import { crdWith } from './cases.js';

const API = 'test.example.org/v1';
const file = (plural: string) => `schemas/${plural}.test.example.org.json`;

test('opens only the file of the kind that is asked for', () => {
  const imports = scratch({
    [file('policies')]: JSON.stringify(crdWith('Policy', {})),
    [file('policyrules')]: '{',
    [file('a')]: '{',
  });
  const registry = new SchemaRegistry({ imports });
  expect(registry.find(API, 'Policy')).toMatchObject({ kind: 'Policy', namespaced: true, statusSubresource: false });
  expect(registry.find('test.example.org/v2', 'Policy')).toBeUndefined();
  expect(registry.find('example.org/v1', 'Policy')).toBeUndefined();
});

test('finds a kind whose plural is irregular', () => {
  const imports = scratch({ [file('mice')]: JSON.stringify(crdWith('Mouse', {})) });
  expect(new SchemaRegistry({ imports }).find(API, 'Mouse')?.kind).toBe('Mouse');
});

test('a plain CRD goes before an import', () => {
  const imports = scratch({ [file('things')]: JSON.stringify(crdWith('Thing', {})) });
  const crd = crdWith('Thing', { type: 'object' });
  expect(new SchemaRegistry({ imports, crds: [crd] }).find(API, 'Thing')?.crd).toBe(crd);
});

test.each(['{', '{"spec":{}}'])('names a damaged file: %s', (text) => {
  const registry = new SchemaRegistry({ imports: scratch({ [file('things')]: text }) });
  expect(() => registry.find(API, 'Thing')).toThrow(/things\.test\.example\.org\.json[^]*airframe import/);
});

test.each(BUILT_IN_CASES)('a built-in kind %#', (object, code) => {
  const kind = new SchemaRegistry({ imports: '/no/such/folder' }).find(object.apiVersion, object.kind);
  expect(admit(kind!, object, { apply: true }).problems.map((problem) => problem.code)).toEqual(code ? [code] : []);
});
