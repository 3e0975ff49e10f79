import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, scratch } from './support/files.js';

const MAY_IMPORT = {
  core: [],
  apiserver: ['core'],
  gotemplate: ['core', 'apiserver'],
  simulator: ['core', 'apiserver', 'gotemplate'],
  analysis: ['core', 'apiserver', 'gotemplate', 'simulator'],
  authoring: ['core', 'apiserver'],
  project: ['core', 'apiserver', 'gotemplate', 'simulator', 'analysis', 'authoring'],
  cli: ['core', 'apiserver', 'gotemplate', 'simulator', 'analysis', 'authoring', 'project'],
};
const FOLDERS = Object.keys(MAY_IMPORT);

/** The files among `files` in which the linter finds `rule` broken. */
function refused(rule: string, files: Record<string, string>) {
  const cwd = scratch({ '.oxlintrc.json': readFileSync(join(ROOT, '.oxlintrc.json')), ...files });
  const { stdout } = spawnSync(join(ROOT, 'node_modules/.bin/oxlint'), ['--format', 'unix'], { cwd, encoding: 'utf8' });
  const lines = stdout.split('\n').filter((line) => line.includes(rule));
  return Object.keys(files).filter((file) => lines.some((line) => line.startsWith(`${file}:`)));
}

it('the linter allows each folder exactly the imports of its place in the order', () => {
  const folders = readdirSync(join(ROOT, 'src')).filter((name) => !name.includes('.'));
  const pairs = folders.flatMap((from) => folders.filter((to) => to !== from).map((to) => [from, to]));
  const files = Object.fromEntries(pairs.map(([from, to]) => [`src/${from}/${to}.ts`, `import '../${to}/x.js';\n`]));
  expect(refused('no-restricted-imports', files)).toEqual(
    pairs.filter(([from, to]) => !MAY_IMPORT[from].includes(to)).map(([from, to]) => `src/${from}/${to}.ts`),
  );
});

it.each(['cdk8s', 'zod', '../index.js'])('what reads dist/ cannot import %s', (module) => {
  const files = Object.fromEntries(FOLDERS.map((folder) => [`src/${folder}/x.ts`, `import '${module}';\n`]));
  expect(refused('no-restricted-imports', files)).toEqual(Object.keys(files).slice(0, 5));
});

it.each([
  ['no-console', 'console.log(1);\n'],
  ['no-restricted-properties', "process.stdout.write('');\n"],
])('only cli prints (%s)', (rule, source) => {
  const files = Object.fromEntries(FOLDERS.map((folder) => [`src/${folder}/x.ts`, source]));
  expect(refused(rule, files)).toEqual(Object.keys(files).slice(0, -1));
});

it('the linter refuses a cycle', () => {
  const files = {
    'src/core/a.ts': "import { b } from './b.js';\nexport const a = () => b;\n",
    'src/core/b.ts': "import { a } from './a.js';\nexport const b = () => a;\n",
  };
  expect(refused('no-cycle', files)).toEqual(Object.keys(files));
});
