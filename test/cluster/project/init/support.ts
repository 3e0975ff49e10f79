import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '../../../support/files.js';

// A user's shell: nothing of this checkout on PATH, and nothing of the npm and vitest that run the tests.
const inherited = Object.entries(process.env).filter(
  ([name]) =>
    !/^(npm_(package|lifecycle|config_(local_|global_)?prefix)|VITEST|INIT_CWD|NODE_(ENV|PATH)|FORCE_COLOR)/.test(name),
);
const ENV = {
  ...Object.fromEntries(inherited),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  CDK8S_CHECK_UPGRADE: 'false',
  NO_COLOR: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.org',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.org',
};

/** Runs a script up to its first failure, and returns what it printed. */
export function shell(script: string, cwd: string, { exitCode = 0, env = {} } = {}): string {
  const { status, stdout } = spawnSync('bash', ['-ec', `exec 2>&1\n${script}`], {
    cwd,
    env: { ...ENV, ...env },
    encoding: 'utf8',
  });
  expect(status, `${script}\n${stdout}`).toBe(exitCode);
  return stdout;
}

export function packInto(folder: string): string {
  return join(folder, shell('npm pack --silent --pack-destination "$TO"', ROOT, { env: { TO: folder } }).trim());
}

export function dependencyOf(project: string): string {
  return JSON.parse(readFileSync(join(project, 'package.json'), 'utf8')).dependencies['cdk8s-airframe'];
}

export function edit(file: string, before: string, after: string): void {
  const text = readFileSync(file, 'utf8');
  expect(text).toContain(before);
  writeFileSync(
    file,
    text.replace(before, () => after),
  );
}
