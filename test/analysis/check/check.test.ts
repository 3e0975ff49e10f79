import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { formatAnnotations } from '../../../src/core/findings/github.js';
import { printYaml } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { writeFiles } from '../../support/files.js';
import { clusterFiles, merge, requests, twoClusters } from '../clusters/support.js';
import { API, composition, diffIn, emit, filesOf, project, request, server, xrd } from '../diff/support.js';

const POLICIES = `import { size } from './limits.mjs';
export const any = { [Symbol.for('cdk8s-airframe.Policy')]: true, name: size };`;

function dist({ one = server(), two = server(), spec = {}, step = {} } = {}): Record<string, string> {
  const outer = emit('store', { apiVersion: API, kind: 'Store', spec: {} });
  const documents = [
    xrd(spec),
    composition(one, { step }),
    composition(two, { variant: 'two' }),
    xrd({}, { kind: 'Shop' }),
    composition(outer, { kind: 'Shop' }),
    xrd({}, { kind: 'Stall' }),
    composition(server(), { kind: 'Stall' }),
  ];
  // Nothing fills the status, which is not what these tests are about.
  for (const { spec } of documents) delete spec.versions?.[0].schema.openAPIV3Schema.properties.status;
  for (const { inline } of documents.flatMap(({ spec }) => spec.pipeline?.[0].input ?? [])) {
    const seen = 'get $seen "server" | default (get $seen "store") | default dict';
    const ready = `{{ ternary "True" "False" (eq (getResourceCondition "Ready" (${seen})).Status "True") }}`;
    inline.template = inline.template.replace('"True"', () => `"${ready}"`);
  }
  return { 'dist/all.yaml': printYaml(documents).replaceAll('$xr.metadata.name', '$xr.metadata.uid') };
}

async function check(cwd: string, ...args: string[]) {
  const result = await airframe(['check', '--base', 'main', '--format', 'json', ...args], { cwd });
  const report = JSON.parse(result.stdout);
  return {
    ...result,
    ...report,
    status: Object.fromEntries((report.steps ?? []).map(({ name, status }: any) => [name, status])),
    ran: report.verified?.map(({ product, variant }: any) => `${product}/${variant}`),
    errors: report.findings
      .filter(({ severity }: any) => severity === 'error')
      .map(({ step, code }: any) => `${step} ${code}`),
  };
}

it('names the request files that no cluster syncs', async () => {
  const cwd = twoClusters();
  writeFiles(cwd, requests('prod', request('c')));
  const { summary } = (await check(cwd)).steps.find(({ name }: any) => name === 'validate');
  expect(summary).toMatch(/all valid\. Not checked, because no cluster syncs them: requests\/maps\/prod\/all\.yaml\.$/);
});

const ALL = ['store/one', 'store/two', 'shop/one', 'stall/one'];

describe('airframe check', () => {
  it('runs every step although one fails, and gives one report', async () => {
    const cwd = twoClusters(dist());
    writeFiles(cwd, {
      ...dist({ one: server({ storage: 10 }), two: server({ colour: 'red' }) }),
      ...requests('production', request('a'), request('b'), request('c', { size: 'huge' })),
      'cdk8s.yaml': `app: 'mkdir -p "$CDK8S_OUTDIR" && echo "{}" > "$CDK8S_OUTDIR/new.yaml"'`,
    });
    const report = await check(cwd, '--output', 'evidence');
    expect(report.exitCode).toBe(1);
    expect(report.status).toEqual({ synth: 'failed', validate: 'failed', verify: 'failed', diff: 'failed' });
    expect(report.errors).toEqual(expect.arrayContaining(['synth stale', 'verify unknown-field', 'diff refused']));
    expect(report.diff.clusters).toHaveLength(2);
    const read = (name: string) => readFileSync(join(cwd, 'evidence', name), 'utf8');
    expect(read('report.json')).toBe(report.stdout);
    expect(read('comment.md')).toMatch(
      /^## airframe check: blocked\n[^]*### Errors of verify[^]*Cluster staging follows/,
    );
  });

  it('names the steps and the variants that it skips', async () => {
    const cwd = twoClusters(dist());
    writeFiles(cwd, dist({ two: server({ note: 'new' }) }));
    const { stdout, exitCode } = await airframe(docExample('check/ci.md', 'check').trim().split(' ').slice(1), { cwd });
    expect(stdout).toMatch(/synth +skipped +There is no cdk8s.yaml/);
    expect(stdout).toMatch(/validate +passed +3 requests \(2 for production, 1 for staging\): all valid/);
    expect(stdout).toContain('Skipped, because their inputs are the same in main: store/one, stall/one.');
    expect(stdout).toContain('2 unchanged variants were skipped.');
    expect(exitCode).toBe(0);
    expect(await check(cwd, '--all')).toMatchObject({ ran: ALL, skipped: [] });
  });

  it('validates the requests of a cluster against the XRDs that it runs', async () => {
    const cwd = twoClusters(dist());
    merge(
      cwd,
      dist({
        spec: {
          properties: {
            ...xrd().spec.versions[0].schema.openAPIV3Schema.properties.spec.properties,
            zone: { type: 'string' },
          },
        },
      }),
    );
    const zoned = request('c', { zone: 'a' });
    writeFiles(cwd, {
      'requests/maps/staging/c.yaml': printYaml([zoned]),
      'requests/maps/production/c.yaml': printYaml([zoned]),
    });
    expect(await check(cwd, '--cluster', 'staging')).toMatchObject({ exitCode: 0 });
    expect((await check(cwd, '--cluster', 'production')).errors).toContain('validate unknown-field');
  });

  it('finds a collision with a request of a variant that is skipped', async () => {
    const named = (identifier: string) => server({ identifier });
    const onTwo = request('b', { crossplane: { compositionRef: { name: 'store-two' } } });
    const cwd = twoClusters({
      ...dist({ one: named('one'), two: named('two') }),
      ...requests('staging', request('a'), onTwo),
    });
    writeFiles(cwd, dist({ one: named('one'), two: named('one') }));
    const { skipped, diff } = await check(cwd, '--cluster', 'staging');
    const full = await diffIn(cwd, ['--base', 'main', '--cluster', 'staging']);
    expect(skipped).toContain('store/one');
    expect(diff.effects).toEqual(full.effects);
    expect(JSON.stringify(diff.effects)).toContain('team/a');
  });

  it('exits with 2 on a request that cannot be read, and still verifies', async () => {
    const cwd = twoClusters(dist());
    writeFiles(cwd, { 'requests/maps/staging/all.yaml': 'a: [' });
    expect(await check(cwd)).toMatchObject({ exitCode: 2, status: { diff: 'unreadable', verify: 'passed' }, ran: ALL });
  });
});

describe('the variants that check verifies', () => {
  const schema = 'imports/schemas/servers.cloud.example.org.json';
  it.each<[string, Record<string, string>, string[]]>([
    ['nothing of theirs', { 'README.md': 'Text', 'products/store/one.ts': '// source' }, []],
    ['a contract', dist({ spec: { description: 'New.' } }), ['store/one', 'store/two', 'shop/one']],
    ['a schema', { [schema]: `${String(filesOf()[schema])} ` }, ALL],
    ['the lock file', { 'package-lock.json': '{}' }, ALL],
    ['the environment', { 'examples/environment.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }' }, ALL],
  ])('follow from a change to %s', async (_, files, ran) => {
    const cwd = twoClusters(dist());
    writeFiles(cwd, files);
    expect((await check(cwd)).ran).toEqual(ran);
  });

  it('are all of them when a link among the modules of a policy gets another target', async () => {
    const limits = { 'products/a.mjs': 'export const size = "a";', 'products/b.mjs': 'export const size = "b";' };
    const cwd = twoClusters({ ...dist(), ...limits, 'products/policies.mjs': POLICIES });
    const link = join(cwd, 'products/limits.mjs');
    symlinkSync('a.mjs', link);
    merge(cwd, {});
    expect((await check(cwd)).skipped).toEqual(ALL);
    rmSync(link);
    symlinkSync('b.mjs', link);
    expect((await check(cwd)).ran).toEqual(ALL);
  });

  it('are all of them when a policy, or a module that it imports, changes or goes', async () => {
    const files = { 'products/policies.mjs': POLICIES, 'products/limits.mjs': 'export const size = "a";' };
    const cwd = twoClusters({ ...dist(), ...files });
    expect((await check(cwd)).skipped).toEqual(ALL);
    writeFiles(cwd, { 'products/limits.mjs': 'export const size = "b";' });
    expect((await check(cwd)).skipped).toEqual([]);
    merge(cwd, { 'products/limits.mjs': 'import "node:fs"; export const size = "b";' });
    expect((await check(cwd)).skipped).toEqual([]);
    rmSync(join(cwd, 'products'), { recursive: true });
    expect((await check(cwd)).ran).toEqual(ALL);
  });

  it('are found against a folder too', async () => {
    const cwd = project({ files: dist() }, { files: dist({ two: server({ note: 'new' }) }) });
    expect((await check(cwd, '--base', 'old')).ran).toEqual(['store/two', 'shop/one']);
    writeFiles(cwd, { [schema]: `${String(filesOf()[schema])} ` });
    expect((await check(cwd, '--base', 'old')).ran).toEqual(ALL);
  });
});

describe('a reference to the control plane', () => {
  const verify = async (cwd: string) => {
    const { stdout } = await airframe(['verify', '--product', 'store', '--variant', 'one', '--format', 'json'], {
      cwd,
    });
    return JSON.parse(stdout).findings.filter(({ code }: any) => code.endsWith('not-installed'));
  };

  it('needs its function, even in a variant that is skipped', async () => {
    const cwd = twoClusters(dist());
    expect(await verify(cwd)).toEqual([]);
    writeFiles(cwd, dist({ step: { functionRef: { name: 'function-go-templatin' } } }));
    expect(await verify(cwd)).toMatchObject([{ code: 'function-not-installed', severity: 'error' }]);
    writeFiles(cwd, { ...dist(), 'dist/packages.k8s.yaml': '' });
    expect(await check(cwd)).toMatchObject({
      ran: [],
      errors: expect.arrayContaining(['verify function-not-installed']),
    });
  });

  it('needs its provider config in every cluster, unless the request names it', async () => {
    const configs = (...names: string[]) =>
      names.map((name) => ({ apiVersion: 'cloud.example.org/v1', kind: 'ProviderConfig', metadata: { name } }));
    const crd = JSON.parse(String(filesOf()['imports/schemas/servers.cloud.example.org.json']));
    crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.providerConfigRef = {
      type: 'object',
      properties: { name: { type: 'string' } },
    };
    const cwd = twoClusters({
      'imports/schemas/servers.cloud.example.org.json': JSON.stringify(crd),
      ...clusterFiles('staging', { revision: 'main', extra: configs('default', 'audit') }),
      ...clusterFiles('production', { revision: 'v1', extra: configs('default') }),
    });
    const using = (name: string) => {
      writeFiles(cwd, dist({ one: server({}, { providerConfigRef: { name } }) }));
      return verify(cwd);
    };
    expect(await using('default')).toEqual([]);
    expect(await using('<<$xr.metadata.namespace | sha1sum>>')).toEqual([]);
    expect(await using('audit')).toMatchObject([
      { severity: 'error', message: expect.stringContaining('of production installs no ProviderConfig "audit"') },
    ]);
  });
});

it('keeps to the ten errors and ten warnings that GitHub shows of a step', () => {
  const findings = Array.from({ length: 22 }, (_, at) => ({
    code: 'a',
    severity: at < 12 ? ('error' as const) : ('warning' as const),
    message: `::stop-commands::${at}`,
  }));
  const lines = formatAnnotations(findings);
  const starting = (text: string) => lines.filter((line) => line.startsWith(text));
  expect([starting('::error').length, starting('::warning').length, starting('::').length]).toEqual([10, 10, 20]);
  expect(starting('::error').at(-1)).toContain('3 more errors are in the log');
  expect(lines.at(-1)).toBe(': :stop-commands::11');
});
