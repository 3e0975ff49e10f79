import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ROOT, scratch, writeFiles } from '../../../support/files.js';
import { dependencyOf, packInto, shell } from './support.js';

const MAIN_JOB = 'npm run synth && npm run verify && npm test';

test('from a Git URL, at the committed tree, with the defaults', () => {
  const home = scratch();
  const url = `git+${pathToFileURL(ROOT).href}#${shell('git rev-parse HEAD', ROOT).trim()}`;
  shell('npx --yes --package "$URL" airframe init "my platform"', home, { env: { URL: url } });
  const cwd = join(home, 'my platform');
  expect(dependencyOf(cwd)).toBe(url);
  expect(shell(`npm install && ${MAIN_JOB}`, cwd)).toMatch(/aws .* ok\n.*azure .* ok\n.*gcp .* ok/);
});

test('from a checkout, whose cdk8s, constructs and zod are other versions', () => {
  const home = scratch();
  const checkout = join(home, 'airframe');
  shell('git clone --quiet "$ROOT" airframe', home, { env: { ROOT } });
  symlinkSync(join(ROOT, 'node_modules'), join(checkout, 'node_modules'));
  writeFiles(checkout, { 'lib/removed.js': '' });
  shell('npm run build && lib/cli/main.js init ../platform --clouds azure --products bucket', checkout);
  expect(existsSync(join(checkout, 'lib/removed.js'))).toBe(false);

  const cwd = join(home, 'platform');
  expect(dependencyOf(cwd)).toMatch(/^file:\/.*\/airframe$/);
  const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const lower = Object.entries<string>(peerDependencies).map(([name, range]) => {
    const { version } = JSON.parse(readFileSync(join(ROOT, 'node_modules', name, 'package.json'), 'utf8'));
    return `'${name}@>=${range.slice(1)} <${version}'`;
  });
  shell(`npm install --legacy-peer-deps ${lower.join(' ')} && ${MAIN_JOB} && npx --no cdk8s synth`, cwd);
});

test('from a global install, which records no source, with every product', () => {
  const home = scratch();
  const tarball = packInto(home);
  const names = shell('tar tzf "$FILE"', home, { env: { FILE: tarball } })
    .trim()
    .split('\n');
  const expected =
    /^package\/((lib\/cli\/)?package\.json|README\.md|LICENSE|lib\/.*\.(c?js|d\.c?ts|LICENSES\.txt)|(schemas|imports)\/.*\.json|products\/.*\.ts|docs\/.*\.(md|json)|examples\/.*\.(yaml|tf)|templates\/.*)$/;
  expect(names.filter((name) => !expected.test(name))).toEqual([]);

  shell('npm install --global --prefix ./global "$FILE"', home, { env: { FILE: tarball } });
  const products = names.flatMap((name) => /^package\/products\/([^/]+)\/index\.ts$/.exec(name)?.[1] ?? []);
  shell(`global/bin/airframe init platform --clouds gcp --products ${products.join()}`, home);
  for (const path of [tarball, join(home, 'global')]) rmSync(path, { recursive: true });

  const cwd = join(home, 'platform');
  expect(dependencyOf(cwd)).toMatch(/^file:vendor\/cdk8s-airframe-.*\.tgz$/);
  shell(`npm install && ${MAIN_JOB} && npm run lint`, cwd);

  // These load libraries, threads and processes that no other command does.
  shell('npx --no -- airframe package --output ../platform.xpkg', cwd);
  const watch = 'node_modules/.bin/airframe check --watch --format json --base .';
  shell(`mkfifo ../reports; ${watch} >../reports & head -n 1 ../reports >../first.json; kill $!; wait`, cwd);
  const { steps } = JSON.parse(readFileSync(join(home, 'first.json'), 'utf8'));
  expect(steps.filter(({ status }: any) => status !== 'passed' && status !== 'skipped')).toEqual([]);
  expect(steps[0]).toMatchObject({ name: 'synth', status: 'passed', summary: 'dist is up to date.' });

  const entries = ['', '/kubernetes', '/policy', '/products', '/testing'].map(
    (path, at) => `export * as m${at} from 'cdk8s-airframe${path}';`,
  );
  writeFiles(cwd, { 'types/all.ts': entries.join('\n') });
  const options = '--ignoreConfig --noEmit --strict --module nodenext --target es2023 --types node --listFiles';
  const declarations = shell(`npx --no -- tsc ${options} types/all.ts`, cwd)
    .split('\n')
    .filter((file) => dirname(file).includes('/node_modules/cdk8s-airframe/lib'));
  expect(declarations.length).toBeGreaterThan(entries.length);
  const code = (file: string) => readFileSync(file, 'utf8').replace(/\/\*[^]*?\*\/|\/\/.*|'[^'\n]*'|"[^"\n]*"/g, '');
  expect(declarations.filter((file) => /\bany\b(?!\??:)/.test(code(file)))).toEqual([]);
});
