// A folder of hand-written Compositions, without an app.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { clusterFiles, merge, requests, twoClusters } from '../../analysis/clusters/support.js';
import { composition, request, server, xrd } from '../../analysis/diff/support.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { ROOT, scratch, writeFiles } from '../../support/files.js';
import { plainCheck, startWatch } from './support.js';

const dist = (one = server(), two = server()) => ({
  'dist/all.yaml': printYaml([xrd(), composition(one), composition(two, { variant: 'two' })]),
});
const policy = (check: string) => ({
  'products/policies.mjs': `import { name } from './name.mjs';
    export const rule = { [Symbol.for('cdk8s-airframe.Policy')]: true, name, check: () => { ${check} } };`,
});

test('after each kind of change, the verdict is that of a plain check', async () => {
  const cwd = twoClusters(dist());
  const watch = startWatch(cwd);
  let last: unknown;
  const expectSame = async (): Promise<any> => {
    // In a process of its own, because it loads the policies.
    const plain = JSON.parse(plainCheck(cwd));
    expect(plain, 'The change must show in the report.').not.toEqual(last);
    last = plain;
    for (;;) {
      const { changed: _, ...verdict } = await watch.next();
      if (isDeepStrictEqual(verdict, plain)) return plain;
    }
  };
  await expectSame();

  const faulty = server({ colour: 'red' });
  writeFiles(cwd, dist(server(), faulty));
  await expectSame();
  // The second variant is not run again, and its findings move down in the file.
  writeFiles(cwd, { 'dist/.all.yaml.new': dist(server({ region: 'south', note: 'longer' }), faulty)['dist/all.yaml'] });
  renameSync(join(cwd, 'dist/.all.yaml.new'), join(cwd, 'dist/all.yaml'));
  const { diff } = await expectSame();

  const { id } = diff.effects.find(({ field }: any) => field?.endsWith('region'));
  writeFiles(cwd, { 'acknowledgements.yaml': printYaml([[{ id, reason: 'It is planned.' }]]) });
  await expectSame();
  writeFiles(cwd, requests('staging', request('a', { size: 'large' }), request('b', { size: 'huge' })));
  await expectSame();
  rmSync(join(cwd, 'requests/maps/staging'), { recursive: true });
  await expectSame();
  const schema = 'imports/schemas/servers.cloud.example.org.json';
  writeFiles(cwd, { [schema]: readFileSync(join(cwd, schema), 'utf8').replace('"note"', '"colour"') });
  await expectSame();
  writeFiles(cwd, { 'dist/all.yaml': 'a: [' });
  await expectSame();
  writeFiles(cwd, dist(server({ storage: 30 })));
  await expectSame();
  merge(cwd, {});
  await expectSame();
});

test('only the variant that changed runs again, unless a policy has', async () => {
  const log = join(scratch(), 'ran');
  const logging = `process.getBuiltinModule('fs').appendFileSync(${JSON.stringify(log)}, name + ' ');`;
  const cwd = twoClusters({ ...dist(), ...policy(logging), 'products/name.mjs': 'export const name = "old";' });
  const ran = (): string[] => {
    const names = readFileSync(log, 'utf8').trim().split(' ');
    rmSync(log);
    return names;
  };
  const watch = startWatch(cwd, '--all');
  await watch.next();
  const both = ran().length;

  writeFiles(cwd, dist(server({ storage: 30 })));
  expect((await watch.until('30')).verified).toHaveLength(2);
  expect(ran()).toEqual(Array(both / 2).fill('old'));

  writeFiles(cwd, { 'products/name.mjs': 'export const name = "new";' });
  await watch.until('name.mjs');
  expect(ran()).toEqual(Array(both).fill('new'));
});

test('the example of the page prints text, and says when that no longer holds', async () => {
  const cwd = twoClusters(dist());
  const [, ...args] = docExample('check/watch.md', 'watch').trim().split(' ');
  const child = spawn(process.execPath, [join(ROOT, 'lib/cli/main.js'), ...args], { cwd });
  onTestFinished(() => void child.kill());
  let shown = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (shown += text));
  await expect.poll(() => shown, { timeout: 100_000 }).toContain('Nothing blocks.');
  writeFiles(cwd, dist(server({ region: 'south' })));
  await expect.poll(() => shown, { timeout: 100_000 }).toMatch(/after a change to dist\/all\.yaml\./);
  expect(shown).toContain('dist/all.yaml has changed. Checking…');
  expect(shown).toMatch(/region.*Blocked\./s);
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([1, null]);
});

test('a project without a commit is compared with nothing', async () => {
  const { verified, findings } = await startWatch(scratch(dist())).next();
  expect(verified).toHaveLength(2);
  expect(findings.map(({ code }: any) => code)).toContain('empty-base');
});

test.each([
  [['--base', 'nowhere'], 'no folder'],
  [['--format', 'github'], '--watch prints text or JSON'],
  [['--output', 'evidence'], 'cannot be used with'],
])('%j is refused', async (args, message) => {
  const { exitCode, stderr } = await airframe(['check', '--watch', ...args], { cwd: scratch(dist()) });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('a module of a policy in a hidden folder is watched, and so is a repository that is made later', async () => {
  const cwd = twoClusters({
    ...dist(),
    ...policy('return false;'),
    'products/name.mjs': 'export * from "../.rules/name.mjs";',
  });
  writeFiles(cwd, { '.rules/name.mjs': 'export const name = "The old rule.";' });
  const away = join(scratch(), 'git');
  renameSync(join(cwd, '.git'), away);
  const watch = startWatch(cwd, '--all');
  await watch.until('The old rule.');
  renameSync(away, join(cwd, '.git'));
  writeFiles(cwd, { '.rules/name.mjs': 'export const name = "The new rule.";' });
  await watch.until('The new rule.');
  merge(cwd, {});
  await watch.until('.git/');
});

test('the folders that the clusters sync are watched, also beside the project', async () => {
  const beside = (name: string, revision: string) =>
    clusterFiles(name, { revision, team: { path: `../requests/${name}` } });
  const cwd = join(scratch({ 'requests/staging/all.yaml': printYaml([request('a')]) }), 'platform');
  renameSync(twoClusters({ ...beside('staging', 'main'), ...beside('production', 'main') }), cwd);
  const watch = startWatch(cwd);
  expect(JSON.stringify(await watch.next())).not.toContain('huge');
  writeFiles(cwd, { '../requests/staging/all.yaml': printYaml([request('a', { size: 'huge' })]) });
  await watch.until('huge');
  writeFiles(cwd, { '../requests/production/all.yaml': printYaml([request('a', { size: 'vast' })]) });
  await watch.until('vast');
});
