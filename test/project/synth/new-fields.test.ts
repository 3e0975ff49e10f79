import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { scratchProject, writeFiles } from '../../support/files.js';

const app = (...fields: string[]) => `import { App } from 'cdk8s';
import { defineContract, Platform, Product, Variant } from 'cdk8s-airframe';
import { z } from 'zod';
const app = new App();
const set = z.array(z.string()).meta({ 'x-kubernetes-list-type': 'set' }).default(['apps']);
const spec = z.object({ ${fields.join(', ')} });
const contract = defineContract({ group: 'example.org', kind: 'Alpha', version: 'v1', spec });
const variant: any = new Variant(new Product(new Platform(app, 'platform'), 'alpha', { contract }), 'main');
for (const field of Object.keys(spec.shape)) variant.ignore(variant.spec[field], 'Unused.');
app.synth();
`;

it('a default that cannot be removed is a warning on a field that dist has, and refused on a new one', async () => {
  const cwd = scratchProject({ 'cdk8s.yaml': 'app: tsx main.ts\n', 'main.ts': app('old: set') });
  const synth = (...fields: string[]) => {
    writeFiles(cwd, { 'main.ts': app(...fields) });
    return airframe(['synth'], { cwd });
  };
  const warned = { exitCode: 0, stderr: expect.stringContaining('cannot get rid of this default') };
  expect(await synth('old: set')).toMatchObject(warned);
  expect(await synth('old: set', 'size: z.string()')).toMatchObject(warned);

  const { exitCode, stdout, stderr } = await synth('old: set', 'size: z.string()', 'fresh: set');
  expect(exitCode).toBe(1);
  expect(stdout + stderr).toContain('If clusters already run this field');
  expect(readFileSync(join(cwd, 'dist/alpha.k8s.yaml'), 'utf8')).not.toContain('fresh');
});
