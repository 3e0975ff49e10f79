import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { sourcesOfPolicies } from '../../../src/analysis/check/policy-sources.js';
import { toolchainFiles } from '../../../src/analysis/check/toolchain.js';
import { scratch } from '../../support/files.js';

const sourcesIn = (cwd: string): string[] | undefined => {
  const files = sourcesOfPolicies(['policies.ts'], cwd);
  return files && Array.from(files, (file) => relative(cwd, file));
};

test.each([
  "export type Limit = number\nexport { limit } from './limit.js'",
  "export type Limits = { most: number }\nimport { limit } from './limit.js'",
  "import type from './limit.js'",
  "import { limit } from /* generated */ './limit.js'",
  "const { limit } = await import(\n  // generated\n  './limit.js'\n)",
])('a module that a policy loads is one of its sources: %j', (text) => {
  expect(sourcesIn(scratch({ 'policies.ts': text, 'limit.ts': '' })) ?? ['limit.ts']).toContain('limit.ts');
});

test.each([
  "import type { A,\n  B as C } from './limit.js'",
  "import type A from './limit.js'",
  "import type * as A from './limit.js'",
  "export type * from './limit.js'",
  "export type { A } from './limit.js'",
])('a module that gives only types is not: %j', (text) => {
  expect(sourcesIn(scratch({ 'policies.ts': text, 'limit.ts': '' }))).toEqual(['policies.ts']);
});

test('a link stands for its target, whose imports are found beside the target', () => {
  const cwd = scratch({ 'shared/rules.ts': "import './limit.js';", 'shared/limit.ts': '', 'limit.ts': '' });
  symlinkSync('shared/rules.ts', join(cwd, 'policies.ts'));
  expect(sourcesIn(cwd)).toEqual(['policies.ts', 'shared/rules.ts', 'shared/limit.ts']);
});

test.each([
  ['cdk8s', undefined],
  ['fs-extra', undefined],
  ['cdk8s-airframe/testing', undefined],
  ['cdk8s-airframe/policy', ['policies.ts']],
  ['zod', ['policies.ts']],
])('only a package that is known to read no files leaves the sources known: %s', (name, sources) => {
  const cwd = scratch({ 'policies.ts': `import { a } from '${name}';`, [`node_modules/${name}/index.js`]: '' });
  expect(sourcesIn(cwd)).toEqual(sources);
});

test('what a tsconfig.json extends decides how policies are compiled too', () => {
  const cwd = scratch({
    'tsconfig.json': '{ // Shared.\n "extends": ["./config/base", "@acme/config/tsconfig.json", "installed"], }',
    'config/base.json': '{ "extends": "../strict.json" }',
    'strict.json': '{ "extends": "./tsconfig.json" }',
    'workspace/tsconfig.json': '{}',
    'node_modules/@acme/other': '',
    'node_modules/installed/tsconfig.json': '{}',
  });
  symlinkSync('../../workspace', join(cwd, 'node_modules/@acme/config'));
  const files = toolchainFiles(cwd).map((file) => relative(cwd, file));
  expect(files.slice(files.indexOf('tsconfig.json') + 1)).toEqual([
    'config/base.json',
    'workspace/tsconfig.json',
    'strict.json',
  ]);
});
