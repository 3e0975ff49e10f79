import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { composition, server, xrd } from '../../analysis/diff/support.js';
import { ROOT, scratch, writeFiles } from '../../support/files.js';
import { startWatch, statusOf } from './support.js';

const SOON = { timeout: 100_000 };
const MAIN = 'products/main.ts';
const CONFIG = { 'cdk8s.yaml': `app: node --import tsx ${MAIN}`, 'package.json': '{ "type": "module" }' };

function project(files: Record<string, string>): string {
  const cwd = scratch({ ...CONFIG, ...files });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/cdk8s-airframe'));
  for (const name of ['cdk8s', 'constructs', 'tsx', 'zod'])
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  return cwd;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** An app without the library, which starts fast. It writes the XRD and Composition of Store, and what `label.ts` says. */
function plainApp(before = '') {
  const log = join(scratch({ pids: '' }), 'pids');
  const files = {
    [MAIN]: `import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
      import { label } from './label.js';
      appendFileSync(${JSON.stringify(log)}, process.pid + ' ');
      ${before}
      mkdirSync(process.env.CDK8S_OUTDIR);
      const text = ${JSON.stringify(printYaml([xrd(), composition(server({ note: 'LABEL' }))]))};
      writeFileSync(process.env.CDK8S_OUTDIR + '/all.yaml', text.replace('LABEL', label));`,
    ...labelled('first'),
  };
  return { files, pids: () => readFileSync(log, 'utf8').split(' ').filter(Boolean).map(Number) };
}

const labelled = (label: string) => ({ 'products/label.ts': `export const label: string = '${label}';` });
const written = (cwd: string) => readFileSync(join(cwd, 'dist/all.yaml'), 'utf8');

test('the product that init writes: an edit, a mistake and a policy, each at its line', async () => {
  const template = (name: string) => readFileSync(join(ROOT, 'templates/products/app-config', name), 'utf8');
  const [source, policies] = readdirSync(join(ROOT, 'templates/products/app-config')).sort().map(template);
  const variant = 'products/app-config/index.ts';
  const cwd = project({
    [variant]: source!,
    'products/app-config/policies.ts': policies!,
    'products/settings.ts': `export const settings = { group: 'example.org' };`,
    [MAIN]: `import { App } from 'cdk8s';
      import { Platform } from 'cdk8s-airframe';
      import { AppConfig } from './app-config/index.js';
      const app = new App();
      new AppConfig(new Platform(app, 'platform'));
      app.synth();`,
  });
  const watch = startWatch(cwd);
  expect(statusOf(await watch.next())).toEqual(['passed', 'skipped', 'passed', 'passed']);

  writeFiles(cwd, { [variant]: source!.replace("'warn'", "'debug'") });
  const broken = await watch.until('Debug messages are logged only on request');
  expect(broken.changed).toEqual([variant]);
  expect(broken.steps[0].summary).toBe('1 file in dist updated.');
  const lineOf = (text: string) => source!.slice(0, source!.indexOf(text)).split('\n').length;
  expect(broken.findings).toContainEqual(expect.objectContaining({ file: variant, line: lineOf('new ConfigMap') }));

  // The code is the same, and only its source map is not.
  writeFiles(cwd, { [variant]: `\n\n${source!.replace("'warn'", "'debug'")}` });
  const moved = await watch.until('dist is up to date');
  expect(moved.findings).toContainEqual(expect.objectContaining({ file: variant, line: lineOf('new ConfigMap') + 2 }));

  const setStatus = 'this.setStatus({ configMap: name });';
  writeFiles(cwd, { [variant]: source!.replace(setStatus, `${setStatus}\n${setStatus}`) });
  const refused = await watch.until('duplicate-call');
  expect(statusOf(refused)).toEqual(['failed', 'skipped', 'skipped', 'skipped']);
  expect(refused.findings).toMatchObject([{ file: variant, line: lineOf(setStatus) + 1 }]);

  writeFiles(cwd, { [variant]: source! });
  expect(statusOf(await watch.until('updated'))).toEqual(['passed', 'skipped', 'passed', 'passed']);
  watch.child.kill('SIGINT');
  expect(await watch.ended).toEqual([0, null]);
});

test('the app stays loaded, and survives a syntax error, a crash and an endless loop', async () => {
  const looping = join(scratch(), 'looping');
  const { files, pids } = plainApp(
    `if (label === 'loop') for (writeFileSync(${JSON.stringify(looping)}, ''); ; );
      if (label === 'crash') process.kill(process.pid, 9);`,
  );
  const cwd = project(files);
  const watch = startWatch(cwd);
  await watch.next();
  writeFiles(cwd, labelled('second'));
  await watch.until('label.ts');
  expect(written(cwd)).toContain('second');
  expect(pids().filter((pid) => pid === pids()[0])).toHaveLength(2);

  for (const edit of [{ 'products/label.ts': 'export const label = ;' }, labelled('crash')]) {
    writeFiles(cwd, edit);
    expect(statusOf(await watch.until('app-failed'))).toEqual(['failed', 'skipped', 'skipped', 'skipped']);
    expect(written(cwd)).toContain('second');
  }

  const loop = async (): Promise<void> => {
    rmSync(looping, { force: true });
    writeFiles(cwd, labelled('loop'));
    await expect.poll(() => existsSync(looping), SOON).toBe(true);
  };
  writeFiles(cwd, labelled('third'));
  await watch.until('updated');
  await loop();
  for (const label of ['in', 'a', 'burst']) writeFiles(cwd, labelled(label));
  await watch.until('updated');
  expect(written(cwd)).toContain('burst');

  await loop();
  watch.child.kill('SIGINT');
  expect(await watch.ended).toEqual([1, null]);
  await expect.poll(() => pids().filter(isRunning), SOON).toEqual([]);
  expect(readdirSync(watch.TMPDIR).filter((name) => name.startsWith('airframe'))).toEqual([]);
  expect(readdirSync(join(cwd, 'dist'))).toEqual(['all.yaml']);
});

test('the command of cdk8s.yaml has the last word', async () => {
  const { files } = plainApp();
  const cwd = project(files);
  const watch = startWatch(cwd);
  await watch.next();
  // Only an ES module is refused for this.
  appendFileSync(join(cwd, MAIN), `\nimport { missing } from './label.js'; void missing;`);
  await watch.until('does not provide an export named');

  // And only an ES module can do this.
  writeFiles(cwd, { [MAIN]: `await 0;\n${files[MAIN]}`, ...labelled('waited') });
  await watch.until('updated');
  writeFiles(cwd, labelled('again'));
  await watch.until('needs a new process');
  expect(written(cwd)).toContain('again');
});

test('any command can be the app, and a save while it runs gives no verdict on the old text', async () => {
  const gate = join(scratch(), 'gate');
  const text = printYaml([xrd(), composition(server({ note: 'first' }))]);
  const cwd = scratch({
    'source.txt': text,
    'cdk8s.yaml': 'app: sh app.sh',
    // Like a compiler, it writes a file of the project in each run.
    'app.sh': `mkdir "$CDK8S_OUTDIR"; cp source.txt "$CDK8S_OUTDIR/all.yaml"; echo same > compiled.txt
      if grep -q held "$CDK8S_OUTDIR/all.yaml"; then touch ${gate}; sleep 1000; fi`,
  });
  const watch = startWatch(cwd);
  await watch.until('"verified":[{');
  writeFiles(cwd, { 'source.txt': text.replace('first', 'held') });
  await expect.poll(() => existsSync(gate), SOON).toBe(true);
  writeFiles(cwd, { 'source.txt': text.replace('first', 'last') });
  await watch.until('source.txt');
  expect(written(cwd)).toContain('last');
});

test('a file that the app reads is watched, also in a hidden folder or outside the project', async () => {
  const outside = scratch({ 'far.txt': 'far1' });
  const far = join(outside, 'far.txt');
  const cwd = project({
    ...plainApp().files,
    '.config/near.txt': 'near1',
    'products/label.ts': `import { readFileSync, writeFileSync } from 'node:fs';
      writeFileSync('.config/own.txt', String(Math.random()));
      readFileSync('.config/own.txt');
      export const label = readFileSync('.config/near.txt', 'utf8') + readFileSync(${JSON.stringify(far)}, 'utf8');`,
  });
  const watch = startWatch(cwd);
  await watch.next();
  // The command would find the first difference by itself, but then give up the process that stays.
  writeFiles(cwd, { '.config/near.txt': 'near2' });
  expect((await watch.next()).changed).toEqual(['.config/near.txt']);
  rmSync(far);
  await watch.until('ENOENT');
  writeFiles(outside, { 'far.txt': 'far2' });
  await watch.until('updated');
  expect(written(cwd)).toContain('near2far2');
});

test('a package that sets variables while it is loaded sets them in every run', async () => {
  const cwd = project({
    ...plainApp().files,
    '.env': 'first',
    'products/label.ts': `import 'variables'; export const label = process.env.NOTE ?? 'unset';`,
  });
  writeFiles(cwd, {
    'node_modules/variables/index.js': `process.env.NOTE = require('fs').readFileSync('.env', 'utf8');`,
  });
  const watch = startWatch(cwd);
  await watch.next();
  writeFiles(cwd, { '.env': 'second' });
  await watch.next();
  expect(written(cwd)).toContain('second');
});
