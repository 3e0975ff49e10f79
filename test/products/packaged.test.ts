// The built cdk8s-airframe/products, in projects that have no imports/. The examples are those of its page.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { printYaml } from '../../src/core/manifests/index.js';
import { commit, diffIn, git } from '../analysis/diff/support.js';
import { linkPackages, tree } from '../project/init/support.js';
import { airframe } from '../support/cli.js';
import { docExample } from '../support/docs.js';
import { ROOT, scratch, writeFiles } from '../support/files.js';
import { CLOUDS, on, parse, read, request } from './support.js';

const RELEASED = join(ROOT, 'test/fixtures/released');
const example = (name: string) => docExample('products/library.md', name);
const app = (lines: string) => example('start').replace(/^new Database.*/m, () => lines);

function project(main: string, files: Record<string, string> = {}): string {
  const cwd = scratch({
    '.gitignore': 'node_modules\n',
    'package.json': '{ "type": "module" }',
    'tsconfig.json': read('templates/tsconfig.project.json'),
    'cdk8s.yaml': read('templates/cdk8s.yaml'),
    'examples/environment.yaml': read('examples/environment.yaml'),
    'products/main.ts': main,
    ...files,
  });
  linkPackages(cwd);
  return cwd;
}

async function succeeds(cwd: string, ...args: string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await airframe(args, { cwd });
  expect(exitCode, stdout + stderr).toBe(0);
  return stdout;
}

const typeErrors = (cwd: string) => spawnSync('node_modules/.bin/tsc', [], { cwd, encoding: 'utf8' }).stdout;

async function rendered(cwd: string, spec: object): Promise<Record<string, any>> {
  writeFiles(cwd, {
    'a.yaml': printYaml([{ ...request('Database', spec), apiVersion: 'infra.acme.example/v1alpha1' }]),
  });
  return Object.fromEntries(parse(await succeeds(cwd, 'render', 'a.yaml')).map((object) => [object.kind, object]));
}

it("a product loads its own providers' classes, and no others", () => {
  const script = `
    import { createRequire } from 'node:module';
    ${app('const before = loaded(); new Database(platform, { group: "a.example", clouds: ["gcp"] });').replace('app.synth();', '')}
    function loaded() {
      return Object.keys(createRequire(import.meta.url).cache).flatMap((file) => /(?<=imports.)[a-z]+\\.[a-z]+|cdk8s-plus/.exec(file) ?? []);
    }
    console.log(JSON.stringify([before, loaded()]));`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd: project('') });
  expect(JSON.parse(String(printed))).toEqual([[], ['sql.gcp', 'monitoring.gcp']]);
  expect(read('lib/products/index.js')).not.toContain('.m.upbound.io/v1');
});

it('props replace values of the tables, the meanings and the default cloud', async () => {
  const cwd = project(app(example('tables')));
  await succeeds(cwd, 'synth');
  const { DatabaseInstance: server } = await rendered(cwd, { size: 'small', availability: 'production' });
  expect(server.spec.forProvider.settings).toMatchObject({
    tier: 'db-custom-2-7680',
    diskSize: 32,
    backupConfiguration: { backupRetentionSettings: { retainedBackups: 60 } },
  });
  expect(tree(join(cwd, 'dist'))['database.k8s.yaml']).toMatch(
    /cannot shrink[^]{0,80}- small: 2 CPUs, about 8 GiB.*\n +- medium: 2 CPUs/,
  );
});

it('a field, an override and a resource are typed, and reach the Composition', async () => {
  const mistakes = `
// @ts-expect-error
database.variants.aws;
// @ts-expect-error
gcp.spec.queryInsight;
// @ts-expect-error
server.override({ spec: { forProvider: { settings: { teir: 'x' } } } });
// @ts-expect-error
server.override({ spec: { forProvider: { settings: { diskSize: gcp.spec.databaseName } } } });
// @ts-expect-error
new Database(platform, { group: '', clouds: ['gcp'], defaultCloud: 'aws' });
// @ts-expect-error
new Database(platform, { group: '', clouds: ['gcp'], sizes: { gcp: { small: { diskGb: '1' } } } });
// @ts-expect-error
new Database(platform, { group: '' });`;
  const main = app(example('extend'));
  const cwd = project(main, { 'products/mistakes.ts': main + mistakes, 'products/tables.ts': app(example('tables')) });
  expect(typeErrors(cwd)).toBe('');
  await succeeds(cwd, 'synth');
  const { DatabaseInstance: server, ConfigMap: proxy } = await rendered(cwd, { size: 'small', queryInsights: true });
  expect(server.spec.forProvider.settings).toMatchObject({
    edition: 'ENTERPRISE',
    insightsConfig: { queryInsightsEnabled: true },
  });
  expect(Object.keys(proxy.data)).toEqual(['instance', 'project']);
  await succeeds(cwd, 'verify', '--max-cases', '4');
});

it("a product's policies come with it, and can be waived", async () => {
  const lines = `const { gcp } = new Database(platform, {
    group: 'a.example', clouds: ['gcp'], availability: { gcp: { production: { backups: 3 } } } }).variants;`;
  const cwd = project(app(lines));
  await succeeds(cwd, 'synth');
  const { findings } = JSON.parse((await airframe(['verify', '--format', 'json'], { cwd })).stdout);
  expect(findings.map(({ message }) => message)).toEqual(['Policy: Production keeps backups for at least 14 days.']);

  const waiver = {
    code: 'policy-violated',
    resource: 'server',
    field: findings[0].field,
    message: '14 days',
    reason: 'Agreed.',
  };
  writeFiles(cwd, { 'products/main.ts': app(`${lines}\ngcp.waive(${JSON.stringify(waiver)});`) });
  await succeeds(cwd, 'synth');
  await succeeds(cwd, 'verify');
});

it('after an update, check shows what the new catalogue does to live requests of the released one', async () => {
  const kinds = ['Database', 'Bucket', 'Cache'];
  const live = kinds.flatMap((kind) =>
    CLOUDS.map((cloud) => on(cloud, request(kind, { size: 'small', availability: 'production' }, { name: cloud }))),
  );
  const lines = kinds.map(
    (kind) => `new ${kind}(platform, { group: 'platform.example.org', clouds: ['aws', 'azure', 'gcp'] });`,
  );
  const controlPlane = `import { ControlPlane } from 'cdk8s-airframe';
    new ControlPlane(platform, { repoUrl: 'https://git.example.org/a.git', environments: { staging: { targetRevision: 'main' } } });`;
  const cwd = project(
    app(["import { Bucket, Cache } from 'cdk8s-airframe/products';", ...lines, controlPlane].join('\n')),
    {
      'requests/all.yaml': printYaml(live),
    },
  );
  for (const file of kinds.map((kind) => `dist/${kind.toLowerCase()}.k8s.yaml`))
    cpSync(join(RELEASED, file), join(cwd, file));
  git(cwd, 'init', '-b', 'main');
  commit(cwd);

  const [, ...args] = example('upgrade').trim().split(' ');
  const { stdout, exitCode } = await airframe([...args, '--requests', 'requests'], { cwd });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/synth +failed +\d+ files in dist out of date/);
  expect(stdout).toMatch(/updated in place +Bucket\/aws › encryption .*on 1 request\n +maps\/aws/);
  expect(stdout).toMatch(/updated in place +Database\/aws › server .*optionGroupName.*on 1 request\n +maps\/aws/);
  expect(stdout).toMatch(/weakened +Bucket\/gcp › granted\/access/);
  expect(stdout).not.toMatch(/^ +(deleted|replaced|orphaned|renamed|refused) |created .*holds data/m);
  expect(git(cwd, 'status', '--porcelain')).toBe('');
});

describe('a project that holds a released copy of the Database, cut to GCP', () => {
  async function released(): Promise<string> {
    const cwd = scratch();
    // For its imports/ and settings, which would make the fixture ten times as large.
    await succeeds(cwd, 'init', '.', '--copy', '--clouds', 'gcp', '--group', 'acme.example');
    for (const path of ['products', 'test', 'examples/requests/app-config.yaml'])
      rmSync(join(cwd, path), { recursive: true });
    cpSync(join(RELEASED, 'gcp-copy'), join(cwd, 'products'), { recursive: true });
    linkPackages(cwd);
    await succeeds(cwd, 'synth');
    return cwd;
  }

  it('gets a copy from --add, which works beside the old shared files', async () => {
    const cwd = await released();
    const before = tree(join(cwd, 'products'));
    const printed = await succeeds(cwd, 'init', '.', '--add', '--products', 'cache,web-service');
    expect(printed).toContain("new Cache(platform, { group: 'acme.example', clouds: ['gcp'] });");
    expect(tree(join(cwd, 'products'))).toMatchObject({ ...before, 'cache/gcp.ts': expect.any(String) });
    const lines = printed.match(/(?<=^ {2})(import|new) .*/gm)!.join('\n');
    writeFiles(cwd, { 'products/main.ts': before['main.ts']!.replace('addControlPlane(platform)', `${lines}\n$&`) });
    rmSync(join(cwd, 'test'), { recursive: true });
    expect(typeErrors(cwd)).toBe('');
    expect(await succeeds(cwd, 'synth')).toMatch(
      /added +dist\/cache[^]*unchanged +dist\/database[^]*added +dist\/web-service/,
    );
  });

  it('moves to the library with no effect on its requests', async () => {
    const cwd = await released();
    git(cwd, 'init', '-b', 'main');
    commit(cwd);
    const main = readFileSync(join(cwd, 'products/main.ts'), 'utf8')
      .replace('./database/index.js', 'cdk8s-airframe/products')
      .replace('new Database(platform)', "new Database(platform, { group: 'acme.example', clouds: ['gcp'] })");
    writeFiles(cwd, { 'products/main.ts': main });
    for (const path of ['products/database', 'products/shared', 'imports'])
      rmSync(join(cwd, path), { recursive: true });
    await succeeds(cwd, 'synth');
    const report = await diffIn(cwd, ['--base', 'main', '--requests', 'examples/requests']);
    expect(report).toMatchObject({ exitCode: 0, effects: [] });
    expect(report.findings.filter(({ code }) => code !== 'no-kind-facts')).toEqual([]);
  });
});
