import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { loadPlatform } from 'cdk8s-airframe/testing';
import { airframe } from '../support/cli.js';
import { docExample } from '../support/docs.js';
import { ROOT, scratch, scratchProject } from '../support/files.js';
import { flowchartsIn } from '../support/mermaid.js';

const example = (name: string) => docExample('../README.md', name);
const RDS = 'imports/rds.aws.m.upbound.io.ts';

it('the product type-checks and meets the request, which is the example of the real Database too', async () => {
  const cwd = scratchProject({
    [RDS]: readFileSync(join(ROOT, RDS)),
    'main.ts': `import { App } from 'cdk8s';
import { defineContract, eq, match, Platform, Product, Variant } from 'cdk8s-airframe';
import { z } from 'zod';
import * as rds from './imports/rds.aws.m.upbound.io.js';
${example('product')}
export const app = new App();
new AwsDatabase(new Product(new Platform(app, 'platform'), 'database', { contract }));`,
  });
  expect(spawnSync(join(ROOT, 'node_modules/.bin/tsc'), { cwd, encoding: 'utf8' }).stdout).toBe('');
  const { app } = await import(join(cwd, 'main.ts'));
  const { resources, ready } = loadPlatform(app, { cwd: ROOT }).render(example('request'));
  expect(resources.server).toMatchObject({ spec: { forProvider: { instanceClass: 'db.t4g.medium', multiAz: true } } });
  expect(ready).toBe(true);
  expect(parse(example('request'))).toEqual(parse(readFileSync(join(ROOT, 'examples/requests/database.yaml'), 'utf8')));
});

const CHECKS = [...example('checks').matchAll(/^npx airframe (.+?) +#/gm)].map(([, line]) => line!);

it.each(CHECKS)('airframe %s passes', async (line) => {
  // A checkout in CI need not have a branch called main.
  const { exitCode, stdout, stderr } = await airframe(line.replace('--base main', '--base .').split(' '));
  expect(exitCode, stdout + stderr).toBe(0);
});

it('a blocked pull request is reported as the README shows', async () => {
  const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
  const database = read('dist/database.k8s.yaml');
  const side = (folder: string, dist: string) => ({
    [`${folder}dist/database.k8s.yaml`]: dist,
    [`${folder}examples/environment.yaml`]: read('examples/environment.yaml'),
    [`${folder}requests/places.yaml`]: example('request'),
  });
  const edited = database.replace('"storageEncrypted" true', '"storageEncrypted" false');
  const cwd = scratch({ ...side('main/', database), ...side('', edited) });
  symlinkSync(join(ROOT, 'imports'), join(cwd, 'imports'));
  const diff = (format: string) =>
    airframe(['diff', '--base', 'main', '--requests', 'requests', '--format', format], { cwd });
  expect(await diff('text')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(example('blocked')) });
  expect(flowchartsIn((await diff('markdown')).stdout)[0]!.boxes.server).toContain('blocks');
});

it('CI runs the commands that the README gives', () => {
  const ci = readFileSync(join(ROOT, '.ci/run'), 'utf8');
  const commands = example('commands')
    .replace(/ *#.*/g, '')
    .trim()
    .split(/\n| && /);
  expect(commands.filter((command) => !ci.includes(`\n${command}`))).toEqual([]);
  expect(CHECKS).toHaveLength(4);
});

it('the commands that start a platform are those that the test of the tutorial runs', () => {
  expect(docExample('tutorial.md', 'init')).toContain(example('start').replace(/ *#.*/g, ''));
});
