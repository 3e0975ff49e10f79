import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch, writeFiles } from '../../support/files.js';
import { crd, filesOf, kindsOf, moduleOf, object, recordOf, text, version, yaml } from './support.js';

const described = (kind: string) => crd(kind, { spec: object({ size: { ...text, description: `${kind}'s size.` } }) });
const [widget, gadget] = [described('Widget'), described('Gadget')];
const PACKAGE = 'registry.example.org/acme/provider-example';

function project(files: Record<string, string>) {
  const cwd = scratch(files);
  const run = (...args: string[]) => airframe(['import', ...args], { cwd });
  const packages = () => Object.values<{ package?: string }>(recordOf(cwd).kinds).map((kind) => kind.package);
  return { cwd, run, packages };
}

describe('a second import', () => {
  test("keeps the first one's kinds and comments, as if both had come at once", async () => {
    const files = { 'a.yaml': yaml(widget), 'b.yaml': yaml(gadget) };
    const [twice, once] = [project(files), project(files)];
    await twice.run('a.yaml');
    rmSync(join(twice.cwd, 'a.yaml'));
    await twice.run('b.yaml');
    await once.run('b.yaml', 'a.yaml');
    expect(moduleOf(twice.cwd)).toContain("Widget's size.");
    expect(filesOf(twice.cwd, 'imports')).toEqual(filesOf(once.cwd, 'imports'));
  });

  test('keeps them when a file is used again for other CRDs, or they came through a pipe', async () => {
    const { cwd, run } = project({ 'a.yaml': yaml(widget) });
    await run('a.yaml');
    writeFiles(cwd, { 'a.yaml': yaml(gadget) });
    expect((await run('a.yaml')).stderr).toMatch(/widgets\.example\.org\n.*It was kept/);
    await airframe(['import', '-'], { cwd, stdin: yaml(crd('One')) });
    await airframe(['import', '-'], { cwd, stdin: yaml(crd('Two')) });
    expect(kindsOf(cwd)).toHaveLength(4);
  });

  test("adds to --kinds, and leaves the earlier kinds' options and packages", async () => {
    const { cwd, run, packages } = project({ 'a.yaml': yaml(widget, gadget, crd('Other')) });
    await run('a.yaml', '--kinds', 'Widget', '--package', `${PACKAGE}:v1`);
    await run('a.yaml', '--kinds', 'Gadget', '--package', `${PACKAGE}-two:v1`, '--no-descriptions');
    expect(packages()).toEqual([`${PACKAGE}-two:v1`, `${PACKAGE}:v1`]);
    expect(moduleOf(cwd)).toContain("Widget's size.");
    expect(moduleOf(cwd)).not.toContain("Gadget's size.");
    expect((await run()).stdout).toBe('Imported 2 kinds into imports: no change.\n');
  });
});

describe('with no source', () => {
  test('it follows what the sources have gained, changed and lost', async () => {
    const lost = crd('Lost', { group: 'lost.example.org' });
    const { cwd, run } = project({ 'crds/a.yaml': yaml(widget, lost), 'imports/notes.ts': '// Mine.' });
    await run('crds', '--no-descriptions');
    writeFiles(cwd, { 'crds/a.yaml': yaml(crd('Widget', { spec: object({ colour: text }) }), gadget) });
    const { stdout, stderr } = await run();
    expect(stdout).toContain('removed imports/lost.example.org.ts');
    expect(stderr).toMatch(/losts\.lost\.example\.org\n.*was removed/);
    expect(moduleOf(cwd)).toMatch(/class Gadget.*colour/s);
    expect(Object.keys(filesOf(cwd, 'imports'))).toEqual([
      'example.org.ts',
      'imports.json',
      'notes.ts',
      'schemas/gadgets.example.org.json',
      'schemas/widgets.example.org.json',
    ]);
  });

  test('it works in a moved checkout, from any folder, and writes lost files again', async () => {
    const { cwd } = project({ 'one/a.yaml': yaml(widget) });
    await airframe(['import', 'a.yaml'], { cwd: join(cwd, 'one') });
    const before = filesOf(cwd, 'one/imports');
    renameSync(join(cwd, 'one'), join(cwd, 'two'));
    rmSync(join(cwd, 'two/imports/schemas'), { recursive: true });
    await airframe(['import', '--output', 'two/imports'], { cwd });
    expect(filesOf(cwd, 'two/imports')).toEqual(before);
  });

  test.each([
    ['gone', (cwd: string) => rmSync(join(cwd, 'b.yaml')), /b\.yaml\n.*not there now/],
    ['emptied', (cwd: string) => writeFiles(cwd, { 'b.yaml': 'kind: Other' }), /b\.yaml\n.*no kind to import/],
  ])('a source that is %s changes nothing', async (_, damage, message) => {
    const { cwd, run } = project({ 'a.yaml': yaml(widget), 'b.yaml': yaml(gadget) });
    await run('a.yaml', 'b.yaml');
    const before = filesOf(cwd, 'imports');
    writeFiles(cwd, { 'a.yaml': yaml(crd('Other')) });
    damage(cwd);
    expect(await run()).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
    expect(filesOf(cwd, 'imports')).toEqual(before);
  });

  test('it keeps what came through a pipe, and says so', async () => {
    const { cwd, run } = project({});
    await airframe(['import', '-'], { cwd, stdin: yaml(widget) });
    expect(await run()).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('standard input') });
    expect(kindsOf(cwd)).toEqual(['widgets.example.org']);
  });
});

test('--remove takes a kind out for good', async () => {
  const { cwd, run } = project({ 'a.yaml': yaml(widget, gadget) });
  await run('a.yaml');
  expect((await run('--remove', 'Gadget')).exitCode).toBe(0);
  await run();
  expect(JSON.stringify(filesOf(cwd, 'imports'))).not.toMatch(/gadget/i);
  expect((await run('--remove', 'Gadget')).stderr).toContain('no kind "Gadget" in imports.json');
  expect((await run('--remove', 'Widget', 'a.yaml')).exitCode).toBe(2);
});

describe('packages', () => {
  const AT = 'registry.example.org/acme/provider';
  const groups = ['aws.m.upbound.io', 'ec2.aws.upbound.io', 'rds.aws.m.upbound.io', 'sql.gcp.m.upbound.io'];
  const clouds = yaml(...groups.map((group) => crd('A', { group })));

  test('a family covers its own groups, and an upgrade moves them all', async () => {
    const { cwd, run, packages } = project({ 'a.yaml': clouds });
    const { stderr } = await run('a.yaml', '--package', `${AT}-family-aws:v1`);
    expect(packages()).toEqual([`${AT}-family-aws:v1`, `${AT}-aws-ec2:v1`, `${AT}-aws-rds:v1`, undefined]);
    expect(stderr).toContain('No package is recorded for 1 kind of sql.gcp.m.upbound.io');
    expect(moduleOf(cwd, groups[2])).toContain(`package: '${AT}-aws-rds:v1',`);
    await run('--package', `${AT}-family-aws:v2`);
    expect(packages()).toEqual([`${AT}-family-aws:v2`, `${AT}-aws-ec2:v2`, `${AT}-aws-rds:v2`, undefined]);
  });

  test("a service's package is not given to another service", async () => {
    const { run, packages } = project({ 'a.yaml': clouds });
    await run('a.yaml', '--package', `${AT}-aws-rds:v1`, '--package', `${AT}-gcp-sql:v3`);
    expect(packages()).toEqual([undefined, undefined, `${AT}-aws-rds:v1`, `${AT}-gcp-sql:v3`]);
  });

  test('Provider objects beside the CRDs name the packages of their own groups', async () => {
    const providers = ['aws-rds:v3', 'family-aws:v2', 'helm:v1', 'other:v1'].map((name) => ({
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Provider',
      spec: { package: `${AT}-${name}` },
    }));
    const { run, packages } = project({
      'd/a.yaml': clouds,
      'd/b.yaml': yaml(crd('B', { group: 'helm.m.crossplane.io' }), ...providers),
    });
    await run('d');
    expect(packages()).toEqual([
      `${AT}-family-aws:v2`,
      `${AT}-aws-ec2:v2`,
      `${AT}-aws-rds:v3`,
      undefined,
      `${AT}-helm:v1`,
    ]);
    expect((await run()).stderr).toBe('');
  });

  test('two that could both be meant are refused, and one that serves nothing is reported', async () => {
    const { run } = project({ 'a.yaml': yaml(widget) });
    expect((await run('a.yaml', '--package', `${AT}-a:v1`, '--package', `${AT}-b:v1`)).exitCode).toBe(2);
    expect((await run('a.yaml', '--package', `${AT}-family-aws:v1`)).stderr).toContain('serves none');
  });

  test('the record supplies the package, and doubts it when the schema has changed', async () => {
    const { cwd, run, packages } = project({ 'a.yaml': yaml(widget), 'b.yaml': yaml(gadget) });
    expect((await run('a.yaml', '--package', `${PACKAGE}:v1`)).stderr).toBe('');
    expect((await run('b.yaml')).stderr).toBe('');
    expect(packages()).toEqual([`${PACKAGE}:v1`, `${PACKAGE}:v1`]);
    writeFiles(cwd, { 'a.yaml': yaml(crd('Widget', { spec: text })) });
    expect((await run('a.yaml')).stderr).toContain('The schema of widgets.example.org changed');
    expect((await run('a.yaml', '--package', `${PACKAGE}:v2`)).stderr).toContain('2 versions of one package');
  });

  test('a kind that a new version lacks is removed', async () => {
    const { cwd, run } = project({ 'a.yaml': yaml(widget, gadget) });
    await run('a.yaml', '--package', `${PACKAGE}:v1`);
    writeFiles(cwd, { 'a.yaml': yaml(widget) });
    await run('a.yaml', '--package', `${PACKAGE}:v2`);
    expect(kindsOf(cwd)).toEqual(['widgets.example.org']);
  });
});

describe('the class without a suffix', () => {
  const v = (name: string, rest: object = {}) => version(name, undefined, { storage: false, ...rest });
  const plain = (cwd: string) => /class Widget extends[^]*?apiVersion: 'example.org\/(\w+)'/.exec(moduleOf(cwd))?.[1];
  const load = (cwd: string, ...versions: object[]) =>
    airframe(['import', '-'], { cwd, stdin: yaml(crd('Widget', { versions })) });

  test.each([
    ['v1beta1', [v('v1'), v('v1beta1', { storage: true })]],
    ['v1beta10', [v('v1beta1', { storage: true, deprecated: true }), v('v1beta2'), v('v1beta10'), v('v2alpha1')]],
    ['v1', [v('v2', { storage: true, served: false }), v('v1', { deprecated: true })]],
  ])('is %s', async (expected, versions) => {
    const cwd = scratch();
    await load(cwd, ...versions);
    expect(plain(cwd)).toBe(expected);
  });

  test('keeps its version until that is deprecated, and each version keeps its own name', async () => {
    const cwd = scratch();
    await load(cwd, v('v1beta1', { storage: true }));
    await load(cwd, v('v1beta1'), v('v1', { storage: true }));
    expect(plain(cwd)).toBe('v1beta1');
    expect(moduleOf(cwd)).toMatch(/Widget as WidgetV1Beta1 .*class WidgetV1 /s);

    const { stderr } = await load(cwd, v('v1beta1', { deprecated: true }), v('v1', { storage: true }));
    expect(stderr).toContain('The class Widget now writes v1');
    expect(moduleOf(cwd)).toMatch(/@deprecated .*class WidgetV1Beta1 .*Widget as WidgetV1 /s);
  });
});

describe("other people's files", () => {
  test.each(['example.org.ts', 'schemas/widgets.example.org.json', 'imports.json'])(
    '%s is not replaced',
    async (name) => {
      const { cwd, run } = project({ 'a.yaml': yaml(widget), [`imports/${name}`]: '{ "mine": true }' });
      expect(await run('a.yaml')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`imports/${name}`) });
      expect(filesOf(cwd, 'imports')).toEqual({ [name]: '{ "mine": true }' });
    },
  );

  test('a module that someone took over is not removed', async () => {
    const { cwd, run } = project({ 'a.yaml': yaml(widget) });
    await run('a.yaml');
    writeFiles(cwd, { 'imports/example.org.ts': '// Mine now.' });
    await run('--remove', 'Widget');
    expect(Object.keys(filesOf(cwd, 'imports'))).toEqual(['example.org.ts', 'imports.json']);
  });

  test('a record cannot point at them', async () => {
    const { cwd, run } = project({ 'a.yaml': yaml(widget) });
    await run('a.yaml');
    const record = readFileSync(join(cwd, 'imports/imports.json'), 'utf8');
    writeFiles(cwd, { 'imports/imports.json': record.replace('widgets.example.org', '../../package') });
    expect((await run()).stderr).toContain('a malformed entry for ../../package');
  });
});

test("this repository's imports/ is what the importer writes", async () => {
  const committed = filesOf(ROOT, 'imports');
  const cwd = scratch();
  const kept = Object.entries(committed).filter(([name]) => !name.endsWith('.ts'));
  writeFiles(join(cwd, 'imports'), Object.fromEntries(kept));
  await airframe(['import', '-'], { cwd, stdin: yaml(widget) });
  await airframe(['import', '--remove', 'Widget'], { cwd });
  expect(filesOf(cwd, 'imports')).toEqual(committed);
  expect(Object.keys(committed).filter((name) => name.startsWith('descriptions/'))).toEqual([]);
});
