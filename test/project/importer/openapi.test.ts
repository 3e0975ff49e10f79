import { expect, test } from 'vitest';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';
import { filesOf, object, text } from './support.js';

const ref = (name: string, rest: object = {}) => ({ allOf: [{ $ref: `#/components/schemas/${name}` }], ...rest });
const QUANTITY = 'io.k8s.apimachinery.pkg.api.resource.Quantity';
const PORT = 'io.k8s.apimachinery.pkg.util.intstr.IntOrString';

async function imported(spec: object, schemas: object = {}, component = 'io.k8s.api.core.v1.Thing') {
  const gvk = { group: '', version: 'v1', kind: 'Thing' };
  const path = '/api/v1/namespaces/{namespace}/things';
  const post = { 'x-kubernetes-group-version-kind': gvk };
  const root = object({ metadata: ref('Meta'), spec }, { 'x-kubernetes-group-version-kind': [gvk] });
  const document = {
    openapi: '3.0.0',
    paths: { [path]: { post }, [`${path}/{name}`]: {}, [`${path}/{name}/status`]: {} },
    components: {
      schemas: { [component]: root, Meta: object({ name: text }), [QUANTITY]: {}, [PORT]: {}, ...schemas },
    },
  };
  const cwd = scratch();
  const { exitCode, stderr } = await airframe(['import', '-'], { cwd, stdin: JSON.stringify(document) });
  const files = exitCode === 0 ? filesOf(cwd, 'imports') : {};
  const crd = JSON.parse(files['schemas/things.json'] ?? 'null');
  return { stderr, files, crd, spec: crd?.spec.versions[0].schema.openAPIV3Schema.properties.spec };
}

test('a kind of the core group', async () => {
  const spec = ref('Spec', { description: 'Of the field.', 'x-kubernetes-patch-strategy': 'merge' });
  const { crd, files, stderr, ...got } = await imported(spec, {
    Spec: object({ a: text }, { description: 'Of the type.' }),
  });
  expect(stderr).toBe('');
  expect(crd.spec).toMatchObject({ group: '', scope: 'Namespaced', versions: [{ subresources: { status: {} } }] });
  expect(got.spec).toEqual(object({ a: text }));
  expect(files['core.ts']).toMatch(/apiVersion: 'v1'.*Of the field\./s);
});

test('quantities and ports are integers or strings', async () => {
  const { spec, files } = await imported(object({ cpu: ref(QUANTITY), port: ref(PORT) }));
  expect(files['core.ts']).toContain('readonly cpu?: number | string;\n  readonly port?: number | string;');
  const valid = (quantity: string) => new RegExp(spec.properties.cpu.pattern).test(quantity);
  expect(['500m', '1.5Gi', '.5', '1e3', '12E', '2k', '1GB', '1K', 'Mi', ''].filter(valid)).toHaveLength(6);
});

test("Go's zero values are no defaults, except for the key of a list, or in a custom resource", async () => {
  const name = { ...text, default: '' };
  const list = { type: 'array', items: object({ name }), 'x-kubernetes-list-map-keys': ['name'] };
  const protocol = { ...text, default: 'TCP' };
  const given = object({ name, port: { type: 'integer', default: 0 }, protocol, list }, { default: {} });
  expect((await imported(given)).spec).toEqual(object({ name: text, port: { type: 'integer' }, protocol, list }));
  expect((await imported(given, {}, 'org.example.v1.Thing')).spec).toEqual(given);
});

test('a type that holds itself, or states no fields, is free-form', async () => {
  const free = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const schemas = { Tree: object({ child: ref('Tree'), raw: ref('Raw') }), Raw: { type: 'object' } };
  expect((await imported(ref('Tree'), schemas)).spec).toEqual(object({ child: free, raw: free }));
});

test('references that lead nowhere, or multiply without measure, are refused', async () => {
  expect((await imported(ref('Gone'))).stderr).toContain('does not define #/components/schemas/Gone');
  const level = (at: number) => [`L${at}`, at === 25 ? text : object({ a: ref(`L${at + 1}`), b: ref(`L${at + 1}`) })];
  const doubling = Object.fromEntries(Array.from({ length: 26 }, (_, at) => level(at)));
  expect((await imported(ref('L0'), doubling)).stderr).toContain('more than 100000 fields');
});
