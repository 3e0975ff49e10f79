import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { scratch, writeFiles } from '../../support/files.js';
import {
  commit,
  composition,
  diffIn,
  filesOf,
  git,
  project,
  repository,
  request,
  server,
  withTemplate,
  xrd,
} from './support.js';

const DROPPED = ['deleted server ×1'];
const against = (cwd: string, base: string) => diffIn(cwd, [`--base=${base}`, '--requests', 'requests']);

describe('a Git base', () => {
  it('is read without touching the work tree or the index', async () => {
    const cwd = repository();
    writeFiles(cwd, { ...filesOf(withTemplate('')), 'notes.txt': 'unsaved' });
    const index = () => [readFileSync(join(cwd, '.git/index')), statSync(join(cwd, '.git/index')).mtimeMs];
    const before = index();
    expect(await against(cwd, 'main')).toMatchObject({
      lines: DROPPED,
      base: { commit: git(cwd, 'rev-parse', 'main') },
    });
    expect(index()).toEqual(before);
    expect(git(cwd, 'status', '--porcelain')).toBe('M dist/all.yaml\n?? notes.txt');
  });

  it('is found from a subfolder, with any characters in the names', async () => {
    const folder = 'a [b]*/é "c"/';
    const root = repository(filesOf({}, folder));
    writeFiles(root, filesOf(withTemplate(''), folder));
    expect((await against(join(root, folder), 'HEAD')).lines).toEqual(DROPPED);
  });

  it('follows links, and passes over what a folder listing does', async () => {
    const cwd = repository({
      ...filesOf(),
      'requests/.old/x.yaml': printYaml([request('hidden')]),
      'requests/README.md': '{',
    });
    mkdirSync(join(cwd, 'teams'));
    renameSync(join(cwd, 'requests/all.yaml'), join(cwd, 'teams/all.yaml'));
    symlinkSync('../teams', join(cwd, 'requests/teams'));
    commit(cwd);
    expect((await against(cwd, 'main')).lines).toEqual([]);
  });

  it('sees the removal of the whole requests folder', async () => {
    const cwd = repository();
    rmSync(join(cwd, 'requests'), { recursive: true });
    expect((await against(cwd, 'main')).lines).toEqual(DROPPED);
  });

  it('takes requests that the repository does not keep as live', async () => {
    const cwd = repository({ ...filesOf(), '.gitignore': 'requests/\n' });
    writeFiles(cwd, filesOf(withTemplate('')));
    expect(await against(cwd, 'main')).toMatchObject({
      lines: DROPPED,
      codes: expect.arrayContaining(['requests-not-in-base']),
    });
    const elsewhere = scratch({ 'a.yaml': printYaml([request('a')]) });
    expect((await diffIn(cwd, ['--base', 'main', '--requests', elsewhere])).lines).toEqual(DROPPED);
  });

  it('makes everything new where it has no dist/', async () => {
    const cwd = repository({ 'README.md': '' });
    writeFiles(cwd, filesOf());
    expect(await against(cwd, 'main')).toMatchObject({
      lines: ['created server ×1'],
      codes: ['empty-base'],
      contract: [{ code: 'product-added' }],
      exitCode: 0,
    });
  });

  it('is the revision itself, and the merge base with three dots', async () => {
    const cwd = repository();
    git(cwd, 'branch', 'topic');
    writeFiles(cwd, filesOf(withTemplate(server({ class: 't.medium' }))));
    commit(cwd);
    git(cwd, 'switch', 'topic');
    expect(await against(cwd, 'main')).toMatchObject({
      lines: ['updated server spec.forProvider.class ×1'],
      codes: ['base-moved-on'],
    });
    expect(await against(cwd, 'main...')).toMatchObject({ lines: [], codes: [] });
  });

  it('says what a shallow clone lacks', async () => {
    const origin = repository();
    commit(origin);
    const cwd = scratch();
    git(cwd, 'clone', '--depth=1', `file://${origin}`, '.');
    expect(await against(cwd, 'HEAD~1')).toMatchObject({
      codes: ['shallow-clone'],
      exitCode: 2,
      stderr: expect.stringContaining('fetch-depth: 0'),
    });
    expect((await against(cwd, 'HEAD')).exitCode).toBe(0);
  });

  it.each([
    ['mian', 'unknown-base', 'Did you mean "main"?'],
    ['--all', 'unknown-base', 'start with "-"'],
    ['', 'unknown-base', 'not empty'],
    ['main:dist', 'unknown-base', 'neither a folder nor a revision'],
    ['dist', 'ambiguous-base', './dist'],
  ])('refuses %j', async (base, code, text) => {
    const cwd = repository();
    git(cwd, 'branch', 'dist');
    expect(await against(cwd, base)).toMatchObject({
      codes: [code],
      exitCode: 2,
      stderr: expect.stringContaining(text),
    });
  });

  it('refuses a dist/ that Git does not keep, a missing one, and a project outside Git', async () => {
    expect((await against(repository({ ...filesOf(), '.gitignore': 'dist\n' }), 'main')).codes).toEqual([
      'dist-ignored',
    ]);
    expect((await against(scratch(filesOf()), 'main')).stderr).toContain('no Git repository');
    const cwd = repository();
    rmSync(join(cwd, 'dist'), { recursive: true });
    expect(await against(cwd, 'main')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('airframe synth'),
    });
  });
});

describe('a folder base', () => {
  it('is a checkout, or a dist folder whose requests are the same', async () => {
    const cwd = project({}, withTemplate(''));
    expect((await against(cwd, 'old')).lines).toEqual(DROPPED);
    expect((await against(cwd, 'old/dist')).lines).toEqual(DROPPED);
    rmSync(join(cwd, 'old/requests'), { recursive: true });
    expect((await against(cwd, join(cwd, 'old'))).lines).toEqual(DROPPED);
  });

  it('is not searched for XRDs where it is a checkout without dist/', async () => {
    const cwd = scratch({ ...filesOf(), 'old/package.json': '{}', 'old/test/fixture.yaml': printYaml([xrd()]) });
    expect((await against(cwd, 'old')).codes).toContain('empty-base');
  });

  it('has the digest that sha256sum gives, as a Git base does', async () => {
    const cwd = repository();
    const sum = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
    const digest = `sha256:${sum(`${sum(readFileSync(join(cwd, 'dist/all.yaml')))}  all.yaml\n`)}`;
    for (const base of ['main', './dist'])
      expect(await against(cwd, base)).toMatchObject({ base: { digest }, head: { digest } });
  });
});

describe('a rollout by channel', () => {
  const channelled = xrd({}, { defaultCompositionRevisionSelector: { matchLabels: { 'airframe/channel': 'stable' } } });
  const early = request('early', {
    crossplane: { compositionRevisionSelector: { matchLabels: { 'airframe/channel': 'canary' } } },
  });
  const side = (channel: string, storage: number) => ({
    dist: [channelled, composition(server({ storage }), { labels: { 'airframe/channel': channel } })],
    requests: [request('a'), request('b'), ...(channel === 'stable' && storage === 20 ? [request('early')] : [early])],
  });
  const reached = ({ effects }: any) => effects.map(({ from, to, requests }: any) => [from, to, requests]);

  it('reaches the canary first, and the others from their old revision on promotion', async () => {
    const cwd = repository(filesOf(side('stable', 20)));
    writeFiles(cwd, filesOf(side('canary', 30)));
    const first = await against(cwd, 'main');
    expect(reached(first)).toEqual([[20, 30, ['team/early']]]);
    expect(first.heldBack).toMatchObject([{ composition: 'store-one', requests: ['team/a', 'team/b'] }]);
    commit(cwd);
    writeFiles(cwd, filesOf(side('canary', 40)));
    expect(reached(await against(cwd, 'main'))).toEqual([[30, 40, ['team/early']]]);
    commit(cwd);
    writeFiles(cwd, filesOf(side('stable', 40)));
    expect(reached(await against(cwd, 'main'))).toEqual([[20, 40, ['team/a', 'team/b']]]);
  });

  it('is undecided on promotion where the base has no history', async () => {
    expect(await diffIn(project(side('canary', 30), side('stable', 30)))).toMatchObject({
      lines: ['undecided ×2'],
      exitCode: 1,
    });
  });

  it('derives requests on both channels', async () => {
    const { effects, heldBack } = await diffIn(project(side('stable', 20), side('canary', 10)), ['--base', 'old']);
    expect(effects).toMatchObject([{ grade: 'refused' }]);
    expect(effects[0].requests).toHaveLength(heldBack[0].requests.length);
  });
});
