import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { lineOf } from '../../../src/core/findings/origins.js';
import { airframe } from '../../support/cli.js';
import { ROOT, scratchProject, writeFiles } from '../../support/files.js';

const LIBRARY = `import { ApiObject } from 'cdk8s';
import { defineContract, Product, Variant } from 'cdk8s-airframe';
import { z } from 'zod';
const contract = defineContract({ group: 'example.org', kind: 'Bought', version: 'v1', spec: z.object({}) });
export class Bought extends Product<any> {
  constructor(platform) {
    super(platform, 'bought', { contract });
    new ApiObject(new Variant(this, 'main'), 'map', { apiVersion: 'v1', kind: 'ConfigMap', data: { 'a b': 'c' } });
  }
}`;

const app = (body: string) => `import { ApiObject, App } from 'cdk8s';
import { defineContract, Each, eq, Platform, Product, Variant, When } from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import { z } from 'zod';
import { Bought } from './vendor/node_modules/bought.js';
interface OnlyATypeSoThatLinesMove {
  field: string;
}
const app = new App();
const platform = new Platform(app, 'platform');
const names = { group: 'example.org', version: 'v1' };
${body}
app.synth();
`;

function project(body: string) {
  const cwd = scratchProject({
    'cdk8s.yaml': 'app: node --import tsx main.ts\n',
    'main.ts': app(body),
    'vendor/node_modules/bought.ts': LIBRARY.replaceAll("'cdk8s-airframe'", JSON.stringify(join(ROOT, 'src/index.ts'))),
    'vendor/node_modules/package.json': '{ "type": "module" }',
  });
  const run = (...args: string[]) => airframe(args, { cwd });
  const json = async (...args: string[]) => JSON.parse((await run(...args, '--format', 'json')).stdout);
  const lines = () => readFileSync(join(cwd, 'main.ts'), 'utf8').split('\n');
  /** The comment on the line that a finding points at. */
  const mark = ({ file, line }: any = {}) => (file === 'main.ts' ? lines()[line - 1]!.split('// ')[1] : file);
  const marks = (findings: any[]) => [...new Set(findings.map((it) => `${it.code} at ${mark(it)}`))].sort();
  return { cwd, run, json, mark, marks, lineWith: (text: string) => lines().findIndex((it) => it.endsWith(text)) + 1 };
}

it('points each finding of synth at its line', async () => {
  const { json, marks } = project(`
const status = z.object({ url: z.string() });
const contract = defineContract({ ...names, kind: 'Store', spec: z.object({ size: z.string() }), status, connection: ['host'] });
const product = new Product(platform, 'store', { contract }); // product
const unread: any = new Variant(product, 'unread'); // variant
new ConfigMap(unread, 'typo', { dta: {} } as any); // imported class
new ApiObject(unread, 'plain', { apiVersion: 'v1', kind: 'ConfigMap', immutable: 'yes' }); // plain object
const sound = new ConfigMap(unread, 'sound', { data: {} });
sound.override({ immutable: 3 } as any); // override
unread.setStatus({}); // status
unread.setConnection({ host: 'a', hots: 'b' }); // connection
const other: any = new Variant(product, 'other');
other.setStatus({ url: other.spec.size });
other.setConnection({ host: 'a' });
new Each(other, 'zones', ['a'], (zone) => zone, (scope) => {
  new ConfigMap(scope, 'inner', { data: 1 } as any); // in a loop
});
const source = new ApiObject(other, 'source', { apiVersion: 'v1', kind: 'Service', spec: {} });
const late = other.statusOf(source, { definition: { apiVersion: 'v1', kind: 'Service', plural: 'services', namespaced: true, schema: '{"x-kubernetes-preserve-unknown-fields":true}' } });
const when = new When(other, 'late', eq(late.phase, 'up')); // condition
new ConfigMap(when, 'map', {});
new Product(platform, 'empty', { contract: defineContract({ ...names, kind: 'Empty', spec: z.object({}) }) }); // empty product`);
  expect(marks((await json('synth')).findings)).toEqual([
    'missing-status at status',
    'no-default-variant at product',
    'no-variant at empty product',
    'status-decides-existence at condition',
    'unknown-connection-key at connection',
    'unknown-field at imported class',
    'unread-field at variant',
    'wrong-type at in a loop',
    'wrong-type at override',
    'wrong-type at plain object',
  ]);
}, 120_000);

const STORE = `
const spec = z.object({ size: z.enum(['small', 'large']) });
const contract = defineContract({ ...names, kind: 'ObjectStore', spec }); // contract
const product = new Product(platform, 'store', { contract, defaultVariant: 'good' });
const good = new Variant(product, 'good'); // variant
new ConfigMap(good, 'gone', {});
new ConfigMap(good, 'settings', { data: { size: good.spec.size, mode: 'old' } }); // settings
const bad = new Variant(product, 'bad');
bad.pinKey(new ConfigMap(bad, 'new', { data: { 'a b': bad.spec.size } }), 'old'); // pinned key
new Each(bad, 'zones', ['a', 'b'], (zone) => zone, (scope) => {
  new ConfigMap(scope, 'inner', { metadata: { labels: { 'no good': 'x' } } }); // in a loop
});
new Bought(platform); // library`;

it('points verify, diff and check at their lines, for as long as those hold', async () => {
  const { cwd, run, json, mark, marks, lineWith } = project(STORE);
  const verify = async () => (await json('verify')).findings;
  expect(await run('synth')).toMatchObject({ exitCode: 0 });
  expect(readFileSync(join(cwd, 'dist/store.k8s.yaml'), 'utf8')).not.toContain('main.ts');
  expect(readFileSync(join(cwd, '.airframe/.gitignore'), 'utf8')).toBe('*\n');
  const found = await verify();
  expect(found.map(mark).sort()).toEqual(['in a loop', 'in a loop', 'library', 'pinned key']);
  expect(found[0].generated).toMatchObject({ file: expect.stringMatching(/^dist\//), line: expect.any(Number) });
  expect((await run('verify')).stdout).toContain(`main.ts:${lineWith('// pinned key')}:`);
  expect((await run('verify', '--format', 'github')).stdout).toContain(
    `::error file=main.ts,line=${lineWith('// library')},`,
  );

  // Lines move, and dist/ stays the same.
  cpSync(join(cwd, 'dist'), join(cwd, 'base/dist'), { recursive: true });
  const folders = async () => [...new Set((await verify()).map(({ file }) => file.split('/')[0]))];
  writeFiles(cwd, { 'main.ts': `\n${app(STORE)}` });
  expect(await folders()).toEqual(['dist']);

  const changed = STORE.replace("new ConfigMap(good, 'gone', {});", '').replace("mode: 'old'", "mode: 'new'");
  writeFiles(cwd, { 'main.ts': app(changed.replace(", 'large'", '')) });
  expect(await run('synth')).toMatchObject({ exitCode: 0 });
  const diff = await json('diff', '--base', 'base');
  expect(diff.contract.map(({ source }) => mark(source))).toEqual(['contract']);
  const effects = diff.effects.filter(({ key }) => key).map(({ key, source }) => `${key} at ${mark(source)}`);
  expect(effects.sort()).toEqual(['gone at variant', 'settings at settings']);
  expect(diff.findings.map(mark)).toContain('contract');
  expect((await run('diff', '--base', 'base')).stdout).toContain(`at main.ts:${lineWith('// settings')}:1`);

  rmSync(join(cwd, '.airframe'), { recursive: true });
  expect(await folders()).toEqual(['dist']);
  const checked = (await json('check', '--base', 'base', '--all')).findings;
  expect(marks(checked).join()).toMatch(/(?=.*at contract)(?=.*at library)(?=.*at in a loop)/);

  expect(await folders()).toEqual(['main.ts']);
  appendFileSync(join(cwd, 'dist/store.k8s.yaml'), '# edited\n');
  expect(await folders()).toEqual(['dist']);
  writeFiles(cwd, { '.airframe/origins.json': '{"format":1' });
  expect(await folders()).toEqual(['dist']);
}, 240_000);

it('finds a resource by its key, and takes the variant where the key is in doubt', () => {
  const at = (line: number) => ({ file: 'a.ts', line, column: 1 });
  const keys = ['logs', 'nets/*/rule', 'nets/*/extra/rule', 'db', 'twin/*', 'twin/*'];
  const parts = keys.map((key, index) => ({ names: [key], at: at(index + 1), isRequest: key === 'db' }));
  const line = (key: string) => lineOf([{ names: ['v'], at: at(0), parts }], { where: ['v', key] })?.line;
  const given = ['logs', 'logs/policy', 'nets/10.0.0.0/8/rule', 'nets/a/extra/rule', 'db/server', 'twin/a'];
  expect(given.map(line)).toEqual([1, 0, 2, 3, 4, 0]);
});

it('fails the synth script of a new project where an expression is used as a truth value', () => {
  const uses = ['!e;', 'if (e) f(e, i);', 'e ? 1 : 2;', 'e && 1;', 'e || 1;', 'e ?? 1;', '!i;'];
  const cwd = scratchProject({
    '.oxlintrc.json': readFileSync(join(ROOT, 'templates/oxlintrc.json')),
    'products/a.ts': [
      `import type { Expr, Input } from ${JSON.stringify(join(ROOT, 'src/authoring/expr/types.js'))};`,
      'export function f(e: Expr<boolean>, i: Input<boolean>, unused = 1): void {',
      ...uses,
      '}',
    ].join('\n'),
  });
  const step = /&& (oxlint [^&]+) &&/;
  const command = step.exec(readFileSync(join(ROOT, 'src/project/init/scaffold.ts'), 'utf8'))![1];
  expect(step.exec(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).scripts.synth)![1]).toBe(command);
  const { status, stdout } = spawnSync(`node_modules/.bin/${command} -f unix`, { cwd, shell: true, encoding: 'utf8' });
  const lines = new Set(Array.from(stdout.matchAll(/a\.ts:(\d+):/g), ([, line]) => Number(line)));
  expect([status, lines]).toEqual([1, new Set(uses.map((_, index) => index + 3))]);
}, 120_000);
