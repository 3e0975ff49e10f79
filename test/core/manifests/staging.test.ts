import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { listFiles, undoInterrupted, writeFolder } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch, writeFiles } from '../../support/files.js';

const BEFORE = { 'a.yaml': 'old', 'b.yaml': 'old', 'gone/c.yaml': 'old' };
const AFTER = { 'a.yaml': 'new', 'b.yaml': 'new', 'new/d.yaml': 'new' };
const WRITE = `import { writeFolder } from ${JSON.stringify(join(ROOT, 'lib/core/manifests/write.js'))};
writeFolder('.', new Map(${JSON.stringify(Object.entries(AFTER))}), { owns: () => true });`;

function interrupted(SIGNAL: string, cwd: string, args = ['--input-type=module', '--eval', WRITE]) {
  const preload = ['--require', join(import.meta.dirname, 'fixtures/interrupt.cjs')];
  const { signal } = spawnSync(process.execPath, [...preload, ...args], { cwd, env: { ...process.env, SIGNAL } });
  expect(signal).toBe(SIGNAL);
}

const contents = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [
        relative(folder, join(parentPath, name)),
        readFileSync(join(parentPath, name), 'utf8'),
      ]),
  );

it.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s between two renames takes effect after the last', (signal) => {
  const folder = scratch(BEFORE);
  interrupted(signal, folder);
  expect(contents(folder)).toEqual(AFTER);
});

describe('after SIGKILL between two renames', () => {
  it('the folder is refused until the change is undone', () => {
    const folder = scratch(BEFORE);
    interrupted('SIGKILL', folder);
    expect(contents(folder)).toMatchObject({ 'a.yaml': 'new', 'b.yaml': 'old' });
    expect(() => listFiles(['.'], folder)).toThrow('a mix of old and new files');
    undoInterrupted(folder);
    expect(contents(folder)).toEqual(BEFORE);
  });

  it('a file that was edited since is kept', () => {
    const folder = scratch(BEFORE);
    interrupted('SIGKILL', folder);
    writeFiles(folder, { 'a.yaml': 'mine' });
    undoInterrupted(folder);
    expect(contents(folder)).toEqual({ ...BEFORE, 'a.yaml': 'mine' });
  });

  it.each([
    ['init', ['init', '.', '--clouds', 'gcp', '--from', 'https://example.org/airframe.git']],
    ['import', ['import', join(ROOT, 'imports/schemas/users.sql.gcp.m.upbound.io.json')]],
  ])('%s can be run again', async (_, args) => {
    const cwd = scratch();
    interrupted('SIGKILL', cwd, [join(ROOT, 'lib/cli/main.js'), ...args]);
    expect(await airframe(args, { cwd })).toMatchObject({ exitCode: 0 });
    expect(Object.keys(contents(cwd)).filter((name) => name.includes('staging-'))).toEqual([]);
  });
});

it('a staging folder is removed even if nothing changes, unless its process is running', () => {
  const running = `.airframe-staging-${process.ppid}-abcdef`;
  const folder = scratch({ '.airframe-staging-abcdef/new-0': '', [`${running}/new-0`]: '' });
  writeFolder(folder, new Map());
  expect(readdirSync(folder)).toEqual([running]);
});
