import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, scratch } from '../support/files.js';

const page = readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8');
const between = (from: string, to: string) =>
  [...page.slice(page.indexOf(from), page.indexOf(to)).matchAll(/^\| ([^|]+) \|/gm)].flatMap(([, cell]) =>
    [...cell!.matchAll(/`(\w+)`/g)].map(([, name]) => name!),
  );

it('the page lists every folder of the source', () => {
  const folders = readdirSync(join(ROOT, 'src')).filter((name) => !name.includes('.'));
  expect(between('**Writing**', '## From a variant').toSorted()).toEqual(folders.toSorted());
});

it('the linter refuses every import of the writing half from the reading half', () => {
  const targets = [
    ...between('**Writing**', '**Reading**').map((name) => `../${name}/x.js`),
    '../index.js',
    'cdk8s',
    'zod',
  ];
  const readers = between('**Reading**', '**Tools**');
  const source = [...targets, '../model/json.js'].map((target) => `import '${target}';\n`).join('');
  const cwd = scratch({
    '.oxlintrc.json': readFileSync(join(ROOT, '.oxlintrc.json')),
    ...Object.fromEntries(readers.map((name) => [`src/${name}/x.ts`, source])),
  });
  const { stdout } = spawnSync(join(ROOT, 'node_modules/.bin/oxlint'), ['--format', 'unix'], { cwd, encoding: 'utf8' });
  expect(stdout.match(/no-restricted-imports/g)).toHaveLength(readers.length * targets.length);
});
