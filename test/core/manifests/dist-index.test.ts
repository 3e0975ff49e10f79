import { expect, test } from 'vitest';
import { DistIndex, printYaml } from '../../../src/core/manifests/index.js';
import { ROOT, scratch } from '../../support/files.js';

const apiVersion = 'apiextensions.crossplane.io/v1';
const xrd = (kind: string, more = {}, name = `${kind.toLowerCase()}s.example.org`) => ({
  apiVersion,
  kind: 'CompositeResourceDefinition',
  metadata: { name },
  spec: { group: 'example.org', names: { kind, plural: 'all' }, versions: [], ...more },
});
const composition = (kind: string, name: string, annotations = {}) => ({
  apiVersion,
  kind: 'Composition',
  metadata: { name, annotations },
  spec: { compositeTypeRef: { apiVersion: 'example.org/v1', kind } },
});
const STORE = printYaml([xrd('Store'), composition('Store', 'first')]);
const indexWith = (other: string) => new DistIndex('.', scratch({ 'a.yaml': STORE, 'b.yaml': other }));
const namesIn = (other: string, kind = 'Store') => {
  const { xrds, compositions } = indexWith(other).excerpt([kind]);
  return [...xrds, ...compositions].map(({ value }) => value.metadata.name);
};

test('an excerpt of the catalogue holds one product and the EnvironmentConfigs', () => {
  const index = new DistIndex('dist', ROOT);
  const { xrds, compositions, others } = index.excerpt(['Queue']);
  expect(xrds.map(({ value }) => value.spec.names.kind)).toEqual(['Queue']);
  expect(compositions.map(({ value }) => value.spec.compositeTypeRef.kind)).toEqual(['Queue', 'Queue', 'Queue']);
  const configs = (documents: typeof others) =>
    documents.filter(({ value }: any) => value.kind === 'EnvironmentConfig');
  expect(configs(others)).toEqual(configs(index.whole().others));
  expect([index.defines('platform.example.org', 'Network'), index.defines('other.org', 'Network')]).toEqual([
    true,
    false,
  ]);
});

test("another product's document is not parsed", () => {
  const broken = `${printYaml([composition('Other', 'other')])}  broken: [`;
  expect(namesIn(broken)).toEqual(['stores.example.org', 'first']);
  expect(() => indexWith(broken).whole()).toThrow('not valid YAML');
  expect(() => namesIn(broken.replace('Other', 'Store'))).toThrow('not valid YAML');
});

const SECOND = printYaml([composition('Store', 'second')]);
test.each(
  Object.entries({
    plainly: SECOND,
    'as JSON': JSON.stringify(composition('Store', 'second')),
    'in a List': printYaml([{ apiVersion: 'v1', kind: 'List', items: [composition('Store', 'second')] }]),
    'with an escape': SECOND.replace('Store', '"\\x53tore"'),
    'over two lines': SECOND.replace('Store', '"St\\\n      ore"'),
    'as binary': SECOND.replace('Store', `!!binary ${btoa('Store')}`),
    'with a quoted key': SECOND.replace('kind: Composition', '"kind": Composition'),
    'with its kind on the next line': SECOND.replace('kind: Composition', 'kind:\n  Composition'),
    'with a merge over another kind': `${SECOND.replace('Composition', 'Other')}<<: { kind: Composition }\n`,
    'with a comment': SECOND.replace('Store', 'Store # ours'),
    indented: SECOND.replace(/^/gm, '  '),
    'with CRLF and a byte order mark': `\uFEFF${SECOND.replaceAll('\n', '\r\n')}`,
  }),
)('a Composition in another file is found when it is written %s', (_, text) => {
  expect(namesIn(text)).toEqual(['stores.example.org', 'first', 'second']);
});

test('what would change the answer is found in another file', () => {
  expect(namesIn(printYaml([xrd('Store', {}, 'second')]))).toContain('second');
  expect(namesIn(printYaml([composition('Other', 'facts', { 'airframe/kinds': '[]' })]))).toContain('facts');
  for (const namesake of [composition('Other', 'first'), xrd('Other', {}, 'stores.example.org')])
    expect(() => namesIn(printYaml([namesake]))).toThrow('is also defined at a.yaml');
  expect(() => namesIn(printYaml([xrd('Other')]) + SECOND)).toThrow('is given twice');
});

test('a claim has the Compositions of its composite resource', () => {
  const legacy = [xrd('XDisk', { claimNames: { kind: 'Disk', plural: 'disks' } }), composition('XDisk', 'disk')];
  expect(namesIn(printYaml(legacy), 'Disk')).toEqual(['xdisks.example.org', 'disk']);
});

test('a product of the library counts although it is not in the excerpt', () => {
  const other = { ...xrd('Other'), metadata: { name: 'other', annotations: { 'airframe/catalog': 'queue' } } };
  expect([printYaml([other]), ''].map((text) => indexWith(text).hasCatalogProduct())).toEqual([true, false]);
});
