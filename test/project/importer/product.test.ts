// Imported classes in a product: through tsc, synth, render and verify.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseDocuments } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { ROOT, scratchProject, writeFiles } from '../../support/files.js';
import { crd, image, layer, moduleOf, object, packageYaml, serve, sha256, text, tsc, tsx, yaml } from './support.js';

const product = (group: string, resource: string) => `
  import { App } from 'cdk8s';
  import { defineContract, Platform, Product, Variant } from 'cdk8s-airframe';
  import { z } from 'zod';
  import * as imported from './imports/${group}.js';

  const contract = defineContract({ group: 'platform.example.org', kind: 'Thing', version: 'v1', spec: z.object({}) });
  const app = new App({ outdir: 'dist' });
  const variant = new Variant(new Product(new Platform(app, 'platform'), 'thing', { contract }), 'only');
  ${resource};
  app.synth();`;

test('fields that differ only in spelling can all be set, and reach the YAML as the CRD spells them', async () => {
  const spec = { max_size: 'a', maxSize: 'b', caURL: 'c', 'x-region': 'd' };
  const schema = object(Object.fromEntries(Object.keys(spec).map((name) => [name, text])));
  const cwd = scratchProject({
    'main.ts': product('example.org', `new imported.Widget(variant, 'widget', { spec: ${JSON.stringify(spec)} })`),
    'request.yaml': yaml({
      apiVersion: 'platform.example.org/v1',
      kind: 'Thing',
      metadata: { name: 'a', namespace: 'b' },
      spec: {},
    }),
  });
  await airframe(['import', '-'], { cwd, stdin: yaml(crd('Widget', { spec: schema })) });
  expect(tsc(cwd)).toBe('');
  tsx(cwd, 'main.ts');
  const { stdout, stderr } = await airframe(['render', 'request.yaml'], { cwd });
  const rendered = parseDocuments(stdout, 'output').map(({ value }) => value);
  expect(rendered, stderr).toContainEqual(expect.objectContaining({ kind: 'Widget', spec }));
});

test("the manual's upgrade: tsc and verify name the field that the new provider dropped", async () => {
  const stored = (name: string) => readFileSync(join(ROOT, `imports/schemas/${name}.json`), 'utf8');
  const instance = stored('instances.rds.aws.m.upbound.io');
  const layers: Record<string, Buffer> = {
    'v2.6.0': await layer({ 'package.yaml': packageYaml(JSON.parse(instance)) }),
    'v2.7.0': await layer({
      'package.yaml': packageYaml(JSON.parse(instance.replaceAll('"engine":', '"engineName":'))),
    }),
  };
  const host = await serve(({ url }, response) => {
    const name = url!.split('/').at(-1)!;
    response.end(layers[name] ? image([layers[name]]) : Object.values(layers).find((each) => sha256(each) === name));
  });
  const cwd = scratchProject({
    'crds/bucket.json': stored('buckets.s3.aws.m.upbound.io'),
    'use.ts': docExample('write/import.md', 'use'),
  });
  const lines = (name: string) =>
    docExample('write/import.md', name).replaceAll('xpkg.crossplane.io', host).trim().split('\n');
  const run = (line: string) => {
    expect(line).toMatch(/^airframe (verify|import( (crds\/|--package|127\.0\.0\.1:).*)?)$/);
    return airframe(line.split(' ').slice(1), { cwd });
  };

  for (const line of lines('commands')) expect(await run(line)).toMatchObject({ exitCode: 0, stderr: '' });
  const server =
    "new imported.Instance(variant, 'server', { spec: { forProvider: { region: 'r', instanceClass: 'c', engine: 'postgres' } } })";
  writeFiles(cwd, { 'main.ts': product('rds.aws.m.upbound.io', server) });
  tsx(cwd, 'main.ts');
  const [upgrade = '', compile = '', verify = ''] = lines('upgrade');
  const compiler = () => tsc(cwd, ...compile.split(' ').slice(2));
  expect(compiler()).toBe('');
  expect(await run(verify)).toMatchObject({ exitCode: 0 });

  expect(await run(upgrade)).toMatchObject({ exitCode: 0, stderr: '' });
  expect(moduleOf(cwd, 'rds.aws.m.upbound.io')).toContain('/provider-aws-rds:v2.7.0');
  expect(moduleOf(cwd, 's3.aws.m.upbound.io')).toContain('/provider-aws-s3:v2.7.0');
  expect(compiler()).toMatch(/main\.ts\(\d+,\d+\): .*'engine' does not exist/s);
  expect(await run(verify)).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/server › spec\.forProvider\.engine\b/),
  });
});
