import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch, scratchProject, writeFiles } from '../../support/files.js';

const app = (products: string[], body = '') => `import { App } from 'cdk8s';
import { defineContract, Platform, Product, Variant } from 'cdk8s-airframe';
import { z } from 'zod';
const app = new App();
const platform = new Platform(app, 'platform');
for (const kind of ${JSON.stringify(products)}) {
  const contract = defineContract({ group: 'example.org', kind, version: 'v1', spec: z.object({}) });
  const variant: any = new Variant(new Product(platform, kind.toLowerCase(), { contract }), 'main');
  ${body}
}
app.synth();
`;
const CONFIG = '\ufeff# comment\r\nlanguage: typescript\r\napp: tsx main.ts\r\n';
const contents = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

describe('airframe synth', () => {
  it('says what changed, removes only what it wrote, and leaves dist alone when the app fails', async () => {
    const cwd = scratchProject({ 'cdk8s.yaml': CONFIG, 'main.ts': app(['Alpha', 'Beta']) });
    const dist = join(cwd, 'dist');
    const synth = (...args: string[]) => airframe(['synth', ...args], { cwd });
    expect(await synth()).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/added +dist\/alpha.k8s.yaml\nadded +dist\/beta.k8s.yaml\n2 files/),
    });

    const theirs = {
      'notes.txt': 'mine',
      'extra.k8s.yaml': 'kind: Mine\n',
      'copy.k8s.yaml': contents(dist)['beta.k8s.yaml']!,
    };
    writeFiles(dist, theirs);
    writeFiles(cwd, { 'main.ts': app(['Alpha']) });
    const before = contents(dist);
    const check = await synth('--check', '--format', 'json');
    expect(check.exitCode).toBe(1);
    expect(JSON.parse(check.stdout).findings.map(({ code, file }) => `${code} ${file}`)).toEqual([
      'stale dist/beta.k8s.yaml',
      'foreign-file dist/copy.k8s.yaml',
      'foreign-file dist/extra.k8s.yaml',
    ]);

    writeFiles(cwd, { 'main.ts': app(['Alpha'], 'variant.spec.size + 1;') });
    const misuse = await synth();
    expect(misuse).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^main\.ts:9:\d+\n {2}An Expr cannot be used with an operator/),
    });
    expect(misuse.stderr).not.toMatch(/\n\s+at /);
    writeFiles(cwd, { 'main.ts': `${app(['Gamma'])}throw new TypeError('late');` });
    expect(await synth()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('TypeError: late') });
    expect(contents(dist)).toEqual(before);

    writeFiles(cwd, { 'main.ts': app(['Alpha']) });
    expect((await synth()).stdout).toMatch(/unchanged +dist\/alpha.k8s.yaml\nremoved +dist\/beta.k8s.yaml/);
    expect(contents(dist)).toEqual({ ...theirs, 'alpha.k8s.yaml': before['alpha.k8s.yaml'] });
  });

  it('removes the file of a Composition that has gone, where each resource has its own', async () => {
    const apart = (kinds: string[]) =>
      app(kinds)
        .replace('new App()', 'new App({ yamlOutputType: YamlOutputType.FILE_PER_RESOURCE })')
        .replace('{ App }', '{ App, YamlOutputType }');
    const cwd = scratchProject({ 'cdk8s.yaml': CONFIG, 'main.ts': apart(['Alpha', 'Beta']) });
    await airframe(['synth'], { cwd });
    writeFiles(cwd, { 'main.ts': apart(['Alpha']) });
    expect((await airframe(['synth'], { cwd })).stdout).toMatch(/removed +dist\/Composition\.main\.betas/);
    expect(readdirSync(join(cwd, 'dist'))).toHaveLength(2);
  });

  it.each([
    [{}, 2, 'There is no cdk8s.yaml'],
    [{ 'cdk8s.yaml': 'language: typescript\n' }, 2, 'app must be text'],
    [{ 'cdk8s.yaml': 'app: [\n' }, 2, 'cdk8s.yaml:'],
    [{ 'cdk8s.yaml': 'app: exit 3\n' }, 1, 'exited with 3'],
    [{ 'cdk8s.yaml': 'app: exit 0\n' }, 1, 'wrote nothing'],
    [{ 'cdk8s.yaml': 'app: node missing.js\n' }, 1, 'Cannot find module'],
  ])('explains %j', async (files, exitCode, message) => {
    const cwd = scratch(files);
    expect(await airframe(['synth'], { cwd })).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
    expect(existsSync(join(cwd, 'dist'))).toBe(false);
  });

  it('and cdk8s synth write the committed bytes, from another path, time zone and locale', async () => {
    const cwd = scratchProject();
    for (const name of ['products', 'imports', 'cdk8s.yaml'])
      cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
    const env = { ...process.env, TZ: 'Pacific/Kiritimati', LC_ALL: 'tr_TR.UTF-8', CDK8S_CHECK_UPGRADE: 'false' };
    execFileSync(join(ROOT, 'node_modules/.bin/cdk8s'), ['synth'], { cwd, env, stdio: 'pipe' });
    expect(contents(join(cwd, 'dist')), 'dist/ is stale: run npm run synth').toEqual(contents(join(ROOT, 'dist')));
    expect(await airframe(['synth', '--check'], { cwd })).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('dist is up to date'),
    });
  });
});
