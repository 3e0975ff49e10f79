import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { docBlocks, docExample } from '../../../support/docs.js';
import { ROOT, scratch } from '../../../support/files.js';
import { dependencyOf, edit, packInto, shell } from './support.js';

const used = new Set<string>();
const block = (name: string) => (used.add(name), docExample('tutorial.md', name));
const contents = (folder: string) =>
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);

/** The text before and after a `diff` block. */
function sides(name: string): [string, string] {
  const without = (mark: RegExp) => block(name).replace(mark, '').replace(/^./gm, '');
  return [without(/^\+.*\n/gm), without(/^-.*\n/gm)];
}

test('from init to a merged change, with a tarball', () => {
  const home = scratch();
  const env = { AIRFRAME: packInto(home) };
  const cwd = join(home, 'platform');
  const run = (name: string, exitCode = 0) => shell(block(name), cwd, { exitCode });

  expect(shell(block('init'), home, { env })).toMatch(/database +aws +\d+ .* ok/);
  expect(dependencyOf(cwd)).toBe(`file:${env.AIRFRAME}`);
  expect(readdirSync(cwd)).not.toContain('imports');
  expect(shell('npx --no cdk8s synth >/dev/null && git status --porcelain', cwd)).toBe('');

  const rendered = run('request', 1);
  expect(rendered).toContain('kind: Instance');
  expect(rendered).toContain(block('request-output'));

  run('branch');
  const platform = join(cwd, 'products/platform.ts');
  for (const name of ['zod', 'contract']) edit(platform, ...sides(name));
  expect(run('synth', 1)).toContain(block('unread'));
  expect(shell('git status --porcelain dist', cwd)).toBe('');

  for (const name of ['coalesce', 'variant']) edit(platform, ...sides(name));
  edit(join(cwd, 'examples/requests/database.yaml'), ...sides('ask'));
  appendFileSync(join(cwd, 'test/database.test.ts'), block('test'));
  const checked = run('check');
  expect(checked).toContain('4 passed');
  for (const name of ['safe', 'effects']) expect(checked).toContain(block(name));

  const [safe, dangerous] = sides('rename');
  edit(platform, safe, dangerous);
  expect(run('compare', 1)).toContain(block('orphaned'));
  edit(platform, dangerous, safe);

  run('commit');
  expect(run('merge')).toContain('dist is up to date');
  expect(shell('git show main:dist/database.k8s.yaml', cwd)).toContain('performanceInsightsEnabled');

  const added = run('add');
  expect(added).not.toContain('warning');
  for (const name of ['wire', 'create']) {
    expect(added).toContain(/^\+(.*)/m.exec(block(name))![1]);
    edit(platform, ...sides(name));
  }
  expect(shell('npm run synth && npm test && npm run lint', cwd)).toMatch(/added +dist\/cache.k8s.yaml/);
  expect(readFileSync(join(cwd, 'dist/cache.k8s.yaml'), 'utf8')).toContain('name: aws.caches.platform.acme.example');

  edit(
    platform,
    'coalesce(aws.spec.queryInsights, false)',
    '!aws.spec.queryInsights || (aws.spec.queryInsights ?? true)',
  );
  const misuses = shell('npm run lint -- --format unix', cwd, { exitCode: 1 }).match(/no-unnecessary-condition/g);
  expect(misuses?.length).toBeGreaterThanOrEqual(2);
});

test('in the CommonJS app of cdk8s init, under ts-node and tsx, and in an ESM app', () => {
  const template = (name: string) =>
    readFileSync(join(ROOT, 'node_modules/cdk8s-cli/templates/typescript-app', name), 'utf8').replaceAll(
      '{{ $base }}',
      'app',
    );
  const tsconfig = JSON.parse(template('tsconfig.json'));
  Object.assign(tsconfig.compilerOptions, JSON.parse(block('tsconfig')));
  const { typescript, 'ts-node': tsNode, '@types/node': node } = JSON.parse(template('package.json')).devDependencies;
  const manifest = {
    dependencies: { cdk8s: '^2', constructs: '^10' },
    devDependencies: { typescript, 'ts-node': tsNode, '@types/node': node },
  };
  const cwd = scratch({
    'package.json': JSON.stringify(manifest),
    'tsconfig.json': JSON.stringify(tsconfig),
    'cdk8s.yaml': template('cdk8s.yaml'),
    'main.ts': template('main.ts')
      .replace('{ App,', '{ ApiObject, App,')
      .replace('// define resources here', "new ApiObject(this, 'ns', { apiVersion: 'v1', kind: 'Namespace' });"),
    'imports/k8s.ts': 'export {};\n',
    'subpaths.ts': `export { ConfigMap } from 'cdk8s-airframe/kubernetes';\nexport { loadPlatform } from 'cdk8s-airframe/testing';\n`,
  });
  const printed = shell(block('existing'), cwd, { env: { AIRFRAME: packInto(scratch()) } });
  const lines = printed.match(/(?<=^ {2})(import|const|new) .*/gm) ?? [];
  expect(lines).toHaveLength(4);
  edit(join(cwd, 'main.ts'), 'app.synth();', `${lines.join('\n')}\napp.synth();`);

  expect(shell('npx --no airframe synth', cwd)).toMatch(/dist\/app.k8s.yaml\n.*dist\/bucket.k8s.yaml/);
  const first = contents(join(cwd, 'dist'));
  expect(first[0]![1]).toContain('kind: Namespace');
  const sameWith = (app: string) => {
    writeFileSync(join(cwd, 'cdk8s.yaml'), `language: typescript\napp: ${app}\n`);
    shell('npx --no -- airframe synth --check', cwd);
  };
  shell(`node ${JSON.stringify(join(ROOT, 'node_modules/cdk8s-cli/bin/cdk8s'))} synth`, cwd);
  expect(contents(join(cwd, 'dist'))).toEqual(first);
  sameWith('node --import tsx main.ts');

  // Its `npm run compile` leaves JavaScript beside the sources.
  const verified = shell('npx --no airframe verify', cwd);
  expect(shell('npx --no -- tsc --build && npx --no airframe verify', cwd)).toContain(/^bucket .*/m.exec(verified)![0]);
  sameWith('node main.js');

  shell('npx --no -- tsc --build --clean', cwd);
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ ...manifest, type: 'module' }));
  sameWith('npx tsx main.ts');
});

test('every example of the page has been run', () => {
  expect(docBlocks('tutorial.md').filter(({ name }) => !used.has(name ?? ''))).toEqual([]);
});
