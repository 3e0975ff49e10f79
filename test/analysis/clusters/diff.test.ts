import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { matchesGlob } from '../../../src/analysis/clusters/glob.js';
import { printYaml } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { scratch, writeFiles } from '../../support/files.js';
import { composition, diffIn, filesOf, git, request, server, xrd } from '../diff/support.js';
import { clusterFiles, merge, products, requests, twoClusters } from './support.js';

const SHRUNK = products(server({ storage: 10 }));
const example = (name: string) => docExample('check/clusters.md', name).trim().split(' ').slice(1);
const production = (revision: string) => clusterFiles('production', { revision });

async function run(cwd: string, ...args: string[]) {
  const report = await diffIn(cwd, args.includes('--base') ? args : ['--base', 'main', ...args]);
  const line = ({ cluster = '-', grade, requests, derived }: any) =>
    `${cluster} ${grade} ${cluster === '-' || derived ? '(derived)' : requests}`;
  const states = Object.fromEntries((report.clusters ?? []).map(({ name, state }: any) => [name, state]));
  const blocks = (report.objects ?? []).filter(({ blocking }: any) => blocking).map(({ grade }: any) => grade);
  return { ...report, states, blocks, lines: (report.effects ?? []).map(line) };
}

function acknowledge(cwd: string, changes: { id: string }[]): void {
  const entries = [...new Set(changes.map(({ id }) => id))].map((id) => ({ id, reason: 'Reviewed.' }));
  writeFiles(cwd, { 'acknowledgements.yaml': JSON.stringify(entries) });
}

/** v2 shrinks the disk, and main has since gone on to drop the server. */
function released(): string {
  const cwd = twoClusters();
  merge(cwd, SHRUNK, 'v2');
  merge(cwd, products(''));
  return cwd;
}

describe('a change to a product', () => {
  it('reaches the cluster that follows the branch, and not the one on a tag', async () => {
    const cwd = twoClusters();
    writeFiles(cwd, SHRUNK);
    const report = await run(cwd);
    expect(report).toMatchObject({
      exitCode: 1,
      states: { staging: 'follows', production: 'stays' },
      lines: ['- refused (derived)', 'staging refused team/a'],
    });
    expect(await run(cwd, '--cluster', 'production')).toMatchObject({ exitCode: 0, lines: [], objects: [] });

    // The entry for the derived requests is the one that a run without clusters asks for.
    acknowledge(cwd, report.effects.slice(0, 1));
    expect(await run(cwd)).toMatchObject({ exitCode: 0, codes: [] });
    expect(await run(cwd, '--cluster', 'staging')).toMatchObject({ exitCode: 0, lines: ['staging refused team/a'] });
  });

  it('keeps the entry that was written for all of --requests at once', async () => {
    const files = { ...requests('staging', request('c')) };
    const plain = scratch({ ...filesOf({ requests: ['a', 'b', 'c'].map((name) => request(name)) }, 'old/') });
    writeFiles(plain, { ...filesOf({ requests: ['a', 'b', 'c'].map((name) => request(name)) }), ...SHRUNK });
    const cwd = twoClusters(files);
    writeFiles(cwd, SHRUNK);
    expect(await run(cwd, '--requests', 'requests')).toMatchObject({ exitCode: 1, lines: ['staging refused team/c'] });
    acknowledge(cwd, (await diffIn(plain)).effects);
    expect(await run(cwd, '--requests', 'requests')).toMatchObject({ exitCode: 0, codes: [] });
  });

  it('is not judged when no request runs the Composition', async () => {
    const dist = (storage: number) => [xrd(), composition(), composition(server({ storage }), { variant: 'two' })];
    const cwd = twoClusters({ 'dist/all.yaml': printYaml(dist(20)) });
    writeFiles(cwd, { 'dist/all.yaml': printYaml(dist(10)) });
    const { stdout } = await airframe(['diff', '--base', 'main', '--requests', 'requests'], { cwd });
    expect(stdout).toContain('not judged  all.yaml › Composition store-two');
    expect(stdout).not.toContain('No effect');
  });
});

describe('a promotion', () => {
  it("runs the cluster's requests from the old tag to the new one", async () => {
    const cwd = released();
    writeFiles(cwd, production('v2'));
    const report = await run(cwd);
    expect(report).toMatchObject({ exitCode: 1, lines: ['production refused team/a,team/b'], blocks: [] });
    expect(report.clusters.find(({ name }: any) => name === 'production')).toMatchObject({
      state: 'moves',
      before: { revision: 'v1', commit: git(cwd, 'rev-parse', 'v1') },
      after: { revision: 'v2', commit: git(cwd, 'rev-parse', 'v2') },
      checked: { requests: 2, derived: 0, affected: 2 },
    });
    const { stdout } = await airframe(example('promotion'), { cwd });
    expect(stdout).toContain(docExample('check/clusters.md', 'report'));
    expect(stdout).toMatch(/Cluster production moves from v1 \(\w+\) to v2 [^]*refused {2}production › Store\/one/);
    acknowledge(cwd, report.effects);
    expect(await run(cwd)).toMatchObject({ exitCode: 0, codes: [] });
  });

  it("takes the cluster's tag as --base, and the next as --head", async () => {
    const cwd = released();
    const lines = ['production refused team/a,team/b,team/c'];
    merge(cwd, requests('production', request('a'), request('b'), request('c')));
    expect(await run(cwd, ...example('preview').slice(1))).toMatchObject({ lines });
    writeFiles(cwd, production('v2'));
    expect(await run(cwd, '--base', 'v1', '--cluster', 'production')).toMatchObject({ lines });
    // The bootstrap file of v2 still names v1.
    merge(cwd, {}, 'v3');
    writeFiles(cwd, production('v3'));
    const next = await run(cwd, '--base', 'v2', '--cluster', 'production');
    expect(next.clusters[0]).toMatchObject({ before: { revision: 'v2' }, after: { revision: 'v3' } });
  });

  it('judges the other objects between the two tags', async () => {
    const config = (projectID: string) => ({
      apiVersion: 'gcp.m.upbound.io/v1beta1',
      kind: 'ClusterProviderConfig',
      metadata: { name: 'default' },
      spec: { projectID },
    });
    const cwd = twoClusters(clusterFiles('production', { revision: 'v1', extra: [config('one')] }));
    merge(cwd, clusterFiles('production', { revision: 'v1', extra: [config('other')] }), 'v2');
    writeFiles(cwd, clusterFiles('production', { revision: 'v2', extra: [config('other')] }));
    expect(await run(cwd)).toMatchObject({ exitCode: 1, blocks: ['other-account'] });
  });

  it('blocks a rollback, and a tag that the clone lacks', async () => {
    const cwd = twoClusters();
    merge(cwd, products(server({ note: 'new' })), 'v2');
    merge(cwd, production('v2'));
    writeFiles(cwd, production('v1'));
    expect(await run(cwd)).toMatchObject({ exitCode: 1, blocks: ['rollback'] });
    writeFiles(cwd, production('v9'));
    expect(await run(cwd)).toMatchObject({ exitCode: 1, blocks: ['undecided'] });
  });
});

describe("a cluster's requests", () => {
  it('may share a name with those of another cluster, and not with each other', async () => {
    const cwd = twoClusters();
    expect(await run(cwd, '--requests', 'requests')).toMatchObject({ exitCode: 0, checked: { count: 3 } });
    expect(await airframe(['validate', 'requests'], { cwd })).toMatchObject({ exitCode: 0 });
    // Argo CD puts this one into the Application's namespace.
    writeFiles(cwd, { 'requests/maps/staging/b.yaml': printYaml([{ ...request('a'), metadata: { name: 'a' } }]) });
    expect((await run(cwd)).codes).toEqual(['duplicate-request']);
    expect((await airframe(['validate', 'requests'], { cwd })).stdout).toContain('is also requested at');
  });

  it('are deleted with their file, also on a tag, and when the file gets a name that is not synced', async () => {
    const cwd = twoClusters();
    rmSync(join(cwd, 'requests/maps'), { recursive: true });
    writeFiles(cwd, { 'requests/maps/staging/all.json': JSON.stringify(request('a')) });
    expect((await run(cwd)).lines).toEqual(['production deleted team/a,team/b', 'staging deleted team/a']);
  });

  it("are deleted when the team's path moves", async () => {
    const cwd = twoClusters();
    writeFiles(cwd, clusterFiles('staging', { revision: 'main', team: { path: 'elsewhere' } }));
    expect(await run(cwd)).toMatchObject({ blocks: ['moved'], lines: ['staging deleted team/a'] });
  });

  it('are named as not checked in another repository, until --checkout gives it', async () => {
    const team = { repoURL: 'git@git.example.org:maps/requests.git', path: 'live/production' };
    const cwd = twoClusters(clusterFiles('production', { revision: 'v1', team }));
    merge(cwd, SHRUNK, 'v2');
    writeFiles(cwd, clusterFiles('production', { revision: 'v2', team }));
    expect((await run(cwd)).lines).toEqual(['production refused (derived)']);
    const { stdout } = await airframe(['diff', '--base', 'main', '--format', 'markdown'], { cwd });
    expect(stdout).toContain('Not checked: the requests of maps.production');
    const other = scratch({ 'live/production/x.yaml': printYaml([request('x')]) });
    for (const args of [
      example('checkout')
        .slice(1)
        .map((word) => word.replace('../maps-requests', other)),
      ['--cluster', 'production', '--requests', other],
    ]) {
      expect((await run(cwd, ...args)).lines).toEqual(['production refused team/x']);
    }
    expect(await run(cwd, '--checkout', 'map=.')).toMatchObject({ exitCode: 2, codes: ['invalid-checkout'] });
    expect(await run(cwd, '--cluster', 'prod')).toMatchObject({ exitCode: 2, codes: ['unknown-cluster'] });
  });
});

it("simulates with each cluster's own EnvironmentConfigs", async () => {
  const type = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };
  const step = { requirements: { requiredResources: [{ requirementName: 'place', ...type, name: 'place' }] } };
  const template = server({ region: '<<(index .extraResources.place.items 0).resource.data.region>>' });
  const place = (name: string, revision: string, region: string) =>
    clusterFiles(name, { revision, extra: [{ ...type, metadata: { name: 'place' }, data: { region } }] });
  const cwd = twoClusters({
    'dist/all.yaml': printYaml([xrd(), composition(template, { step })]),
    ...place('staging', 'main', 'north'),
    ...place('production', 'v1', 'south'),
  });
  writeFiles(cwd, { ...place('staging', 'main', 'east'), ...place('production', 'v1', 'west') });
  const { effects } = await run(cwd, '--requests', 'requests');
  expect(effects).toMatchObject([
    { cluster: 'production', from: 'south', to: 'west', message: expect.stringContaining('once the cluster is moved') },
    { cluster: 'staging', grade: 'refused', from: 'north', to: 'east' },
  ]);
  expect((await airframe(['render', 'requests/maps/staging'], { cwd })).stdout).toContain('region: west');
});

it('reads the head from a revision or a folder', async () => {
  const cwd = twoClusters();
  git(cwd, 'checkout', '-b', 'change');
  merge(cwd, { ...SHRUNK, ...requests('production', request('a')) });
  const copy = join(scratch(), 'copy');
  git(cwd, 'worktree', 'add', '--detach', copy);
  git(cwd, 'checkout', 'main');
  const lines = ['- refused (derived)', 'production deleted team/b', 'staging refused team/a'];
  expect(await run(cwd, '--head', 'change')).toMatchObject({
    lines,
    head: { commit: git(cwd, 'rev-parse', 'change') },
  });
  expect(await run(cwd, '--head', copy)).toMatchObject({ lines });
  expect((await run(cwd, '--head', 'chnage')).stdout).toContain('--head \\"chnage\\" is neither');
});

it.each([
  ['*.yaml', 'a/b.yaml', true],
  ['{*.yaml,*.yml}', 'b.yml', true],
  ['{*.yaml,*.yml}', 'b.json', false],
  ['a.yaml', 'axyaml', false],
  ['[!a]?.yaml', 'bc.yaml', true],
  ['{a', 'a', false],
])('matches %s with %s: %s', (pattern, name, expected) => {
  expect(matchesGlob(pattern, name)).toBe(expected);
});
