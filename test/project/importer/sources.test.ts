import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';
import { crd, filesOf, kindsOf, moduleOf, object, recordOf, text, version, yaml } from './support.js';

const [widget, gadget] = [crd('Widget'), crd('Gadget')];
const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'operator' } };

async function imported(files: Record<string, string | Uint8Array>, args: string[], stdin = '') {
  const cwd = scratch(files);
  const result = await airframe(['import', ...args], { cwd, stdin });
  expect(result.exitCode, result.stderr).toBe(0);
  const { 'imports.json': _record, ...generated } = filesOf(cwd, 'imports');
  return { cwd, generated, ...result };
}

test('files, folders, standard input, Lists and JSON give the same bytes, in any order', async () => {
  const { generated } = await imported({ 'a.yaml': yaml(widget, gadget) }, ['a.yaml']);
  expect(Object.keys(generated)).toEqual(
    expect.arrayContaining(['example.org.ts', 'schemas/gadgets.example.org.json', 'schemas/widgets.example.org.json']),
  );
  const fromCluster = (each: typeof widget) => ({
    ...each,
    metadata: { ...each.metadata, uid: '1', resourceVersion: '7', annotations: { 'meta.helm.sh/release-name': 'x' } },
    status: { storedVersions: ['v1'] },
  });
  const list = { apiVersion: 'v1', kind: 'List', items: [gadget, widget].map(fromCluster) };
  const windows = `\uFEFF# CRDs\n---\n---\n${yaml(gadget, widget)}`.replaceAll('\n', '\r\n');
  for (const other of [
    await imported({ 'd/e/a.yml': yaml(gadget), 'd/b.json': JSON.stringify(widget), 'd/README.md': '[' }, ['d']),
    await imported({}, ['-'], yaml(list)),
    await imported({ 'list.json': JSON.stringify(list) }, ['list.json', './list.json']),
    await imported({ 'a.yaml': windows }, ['a.yaml']),
    await imported({ 'a.yaml': Buffer.from(windows, 'utf16le') }, ['a.yaml']),
    await imported({ 'a.yaml': yaml(widget), 'b.yaml': yaml(widget, gadget) }, ['a.yaml', 'b.yaml']),
  ]) {
    expect(other.generated).toEqual(generated);
  }
});

test("an operator's other objects are passed over, and counted", async () => {
  const files = { 'all.yaml': yaml(deployment, widget), 'kustomization.yaml': 'kind: Kustomization\nresources: []' };
  const { cwd, stdout } = await imported(files, Object.keys(files));
  expect(stdout).toContain('Skipped 2 other documents (Deployment, Kustomization).');
  expect(Object.keys(recordOf(cwd).sources)).toEqual(['../all.yaml']);
});

test('an absolute path is recorded as a relative one, and a folder does not bring in the output', async () => {
  const cwd = scratch({ 'a.yaml': yaml(widget) });
  await airframe(['import', cwd], { cwd });
  expect(recordOf(cwd).kinds['widgets.example.org'].source).toBe('..');
  expect((await airframe(['import', '.'], { cwd })).stdout).toBe('Imported 1 kind into imports: no change.\n');
});

test('the stored schema is the CRD without its prose', async () => {
  const prose = { description: 'Prose.' };
  const data = { description: 'data, not prose' };
  const spec = (extra: object) =>
    object(
      {
        description: { ...text, ...extra },
        list: { type: 'array', items: object({ description: text }, { default: data, ...extra }), ...extra },
        map: { type: 'object', additionalProperties: { ...text, ...extra } },
      },
      { required: ['description'], 'x-kubernetes-validations': [{ rule: 'true', message: 'Kept.' }], ...extra },
    );
  const whole = (extra: object) => {
    const additionalPrinterColumns = [{ name: 'Id', type: 'string', jsonPath: '.status.id', ...extra }];
    const made = crd('Route', {
      group: 'gateway.k8s.io',
      versions: [version('v1', spec(extra), { additionalPrinterColumns })],
    });
    return { ...made, metadata: { ...made.metadata, annotations: { 'api-approved.kubernetes.io': 'unapproved' } } };
  };
  const { generated } = await imported({}, ['-'], yaml(whole(prose)));
  expect(JSON.parse(generated['schemas/routes.gateway.k8s.io.json']!)).toEqual(whole({}));
  expect(generated['gateway.k8s.io.ts']).toContain('  /** Prose. */\n  readonly description: string;');

  const bare = await imported({}, ['-', '--no-descriptions'], yaml(whole(prose)));
  expect(Object.values(bare.generated).join()).not.toContain('Prose.');
  const schemas = await imported({}, ['-', '--no-classes'], yaml(whole(prose)));
  expect(Object.keys(schemas.generated)).toEqual(['schemas/routes.gateway.k8s.io.json']);
});

test.each([
  ['Instance', ['instances.rds.aws.m.upbound.io', 'instances.rds.aws.upbound.io', 'instances.redis.gcp.m.upbound.io']],
  ['rds/instance', ['instances.rds.aws.m.upbound.io', 'instances.rds.aws.upbound.io']],
  ['Instance.rds.aws.m', ['instances.rds.aws.m.upbound.io']],
  ['instances.redis.gcp.m.upbound.io, Widget,', ['instances.redis.gcp.m.upbound.io', 'widgets.example.org']],
])('--kinds %s', async (kinds, expected) => {
  const groups = ['rds.aws.m', 'rds.aws', 'redis.gcp.m'];
  const stream = yaml(widget, ...groups.map((group) => crd('Instance', { group: `${group}.upbound.io` })));
  expect(kindsOf((await imported({}, ['-', '--kinds', kinds], stream)).cwd)).toEqual(expected);
});

test('a keyword without a value reads as absent', async () => {
  const spec = object({ size: { ...text, description: null, enum: null } }, { required: null });
  const { cwd } = await imported({}, ['-'], yaml(crd('Widget', { spec })));
  expect(moduleOf(cwd)).toContain('readonly size?: string;');
});

const changed = (spec: object) => yaml({ ...widget, spec: { ...widget.spec, ...spec } });
const withSpec = (spec: object) => yaml(crd('Widget', { spec }));

test.each([
  ['no source', '', [], /records no import to repeat/],
  ['a missing file', '', ['nope.yaml'], /nope\.yaml\n.*no such file/],
  ['a package without a version', '', ['registry.example.org/provider'], /REGISTRY\/REPOSITORY:TAG/],
  ['an empty file', '', ['a.yaml'], /no kind to import/],
  ['empty input beside a good file', yaml(widget), ['a.yaml', '-'], /standard input\n.*no kind to import/],
  ['no CRD', yaml(deployment), ['a.yaml'], /found: 1 document: Deployment/],
  ['broken YAML after a good CRD', `${yaml(widget)}---\na: [`, ['a.yaml'], /a\.yaml:\d+/],
  ['a misspelt kind', yaml(widget), ['a.yaml', '--kinds', 'Widgte'], /Did you mean "Widget"/],
  ['kinds without commas', yaml(widget), ['a.yaml', '--kinds', 'Widget', 'Gadget'], /with commas/],
  ['a partial package', yaml(widget), ['a.yaml', '--package', 'provider-aws'], /needs a whole reference/],
  ['v1beta1', yaml({ ...widget, apiVersion: 'apiextensions.k8s.io/v1beta1' }), ['a.yaml'], /removed v1beta1/],
  ['a path as a group', changed({ group: '../../x' }), ['a.yaml'], /a\.yaml:6:\d+ › spec\.group/],
  ['a path as a plural', changed({ names: { kind: 'A', plural: '../a' } }), ['a.yaml'], /spec\.names\.plural/],
  ['code as a kind', changed({ names: { kind: 'A {} //', plural: 'as' } }), ['a.yaml'], /spec\.names\.kind/],
  ['no version', changed({ versions: [] }), ['a.yaml'], /spec\.versions/],
  ['a version twice', changed({ versions: [version('v1'), version('v1')] }), ['a.yaml'], /each version once/],
  ['no schema', changed({ versions: [{ name: 'v1', served: true }] }), ['a.yaml'], /openAPIV3Schema/],
  ['an unknown type', withSpec(object({ a: { type: 'int' } })), ['a.yaml'], /properties\.a\.type.*found: "int"/s],
  ['a reference', withSpec({ $ref: '#/x' }), ['a.yaml'], /cannot hold references/],
  ['an endless path', withSpec(object({ ['a'.repeat(3000)]: text })), ['a.yaml'], /at most 2000 characters/],
  ['a tuple', withSpec({ type: 'array', items: [text] }), ['a.yaml'], /spec\.items/],
  ['two definitions', `${yaml(widget)}---\n${withSpec(text)}`, ['a.yaml'], /two different definitions of widgets/],
  ['a file as the output', yaml(widget), ['a.yaml', '--output', 'a.yaml'], /not a folder/],
])('%s is refused, and nothing is written', async (_, content, args, message) => {
  const cwd = scratch({ 'a.yaml': content });
  const { exitCode, stderr } = await airframe(['import', ...args], { cwd });
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(2);
  expect(existsSync(join(cwd, 'imports'))).toBe(false);
  expect(readdirSync(cwd)).toEqual(['a.yaml']);
});

test('an XRD is pointed to adopt', async () => {
  const stdin = yaml({ apiVersion: 'apiextensions.crossplane.io/v2', kind: 'CompositeResourceDefinition' });
  const { exitCode, stderr } = await airframe(['import', '-'], { cwd: scratch(), stdin });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('`airframe adopt`')]);
});

test('--format json prints one value, for an import, a removal and a failure', async () => {
  const { cwd, stdout, stderr } = await imported({ 'a.yaml': yaml(widget) }, ['a.yaml', '--format', 'json']);
  const files = expect.arrayContaining(['example.org.ts']);
  expect(JSON.parse(stdout)).toMatchObject({
    findings: expect.any(Array),
    kinds: ['widgets.example.org'],
    added: files,
  });
  expect(stderr).toBe('');
  const json = async (...args: string[]) =>
    JSON.parse((await airframe(['import', ...args, '--format', 'json'], { cwd })).stdout);
  expect(await json('--remove', 'Widget')).toMatchObject({ findings: [], removed: files });
  expect(await json('gone.yaml')).toMatchObject({ findings: [{ severity: 'error', file: 'gone.yaml' }] });
});

test.each([['import', 'a.yaml'], ['adopt', 'a.yaml'], ['catalog']])('%s refuses an empty --output', async (...args) => {
  const cwd = scratch({ 'a.yaml': yaml(widget) });
  const { exitCode, stderr } = await airframe([...args, '--output', ''], { cwd });
  expect([exitCode, stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining('Name a folder'), ['a.yaml']]);
});
