import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLOUDS, variantsOf, withComposed } from '../../../src/project/init/products.js';
import { shippedProducts } from '../../../src/project/init/shipped.js';
import { readDist, variantName } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch, writeFiles } from '../../support/files.js';
import { linkPackages, tree } from './support.js';

const PRODUCTS = shippedProducts();
const compositions = (cwd: string) =>
  readDist('dist', cwd)
    .compositions.map(({ value }) => value)
    .filter(({ spec }) => spec.compositeTypeRef.kind !== 'AppConfig');

async function started(...flags: string[]): Promise<string> {
  const cwd = scratch();
  expect(await airframe(['init', '.', '--products', PRODUCTS.join(), ...flags], { cwd })).toMatchObject({
    exitCode: 0,
  });
  const unfilled = Object.entries(tree(cwd)).filter(([, text]) => /\{\{\w+\}\}/.test(text));
  expect(unfilled.map(([name]) => name)).toEqual([]);
  linkPackages(cwd);
  return cwd;
}

test.each([[[]], [['--copy']]])(
  'with %j, every product compiles to what ours does, and a cloud is one word',
  async (mode) => {
    const cwd = await started('--clouds', 'aws,gcp', ...mode);
    const tsc = spawnSync('node_modules/.bin/tsc', ['--noUnusedLocals', '--noUnusedParameters'], {
      cwd,
      encoding: 'utf8',
    });
    expect(tsc).toMatchObject({ stdout: '', status: 0 });
    expect(await airframe(['synth'], { cwd })).toMatchObject({ stderr: '', exitCode: 0 });
    expect(compositions(cwd)).toEqual(compositions(ROOT).filter((each) => variantName(each) !== 'azure'));
    expect(Object.values(tree(join(cwd, 'dist'))).join()).not.toContain('azure.m.upbound.io');

    const settings = readFileSync(join(cwd, 'products/settings.ts'), 'utf8');
    writeFiles(cwd, { 'products/settings.ts': settings.replace("'gcp'", "'gcp', 'azure'") });
    expect(await airframe(['synth'], { cwd })).toMatchObject({ stderr: '', exitCode: 0 });
    expect(compositions(cwd)).toEqual(compositions(ROOT));
    expect(tree(join(cwd, 'dist'))['environment-staging.k8s.yaml']).toContain('azure.m.upbound.io');
  },
);

test('without imports/, every product and its policies hold in a group that shares no word with ours', async () => {
  const cwd = await started('--clouds', 'gcp', '--group', 'infra.acme.test');
  expect(await airframe(['synth'], { cwd })).toMatchObject({ exitCode: 0 });
  expect(Object.values(tree(join(cwd, 'dist'))).join()).not.toContain('platform.example.org');
  const { findings, checked } = JSON.parse((await airframe(['verify', '--format', 'json'], { cwd })).stdout);
  expect(findings).toEqual([]);
  expect(checked.filter(({ policies }) => policies > 0).map(({ product }) => product)).toEqual([
    'app-config',
    ...PRODUCTS,
  ]);
  expect(existsSync(join(cwd, 'imports'))).toBe(false);
});

test.each(PRODUCTS)('%s has its request, and init knows its variants', (product) => {
  expect(existsSync(join(ROOT, `examples/requests/${product}.yaml`))).toBe(true);
  const own = readDist('dist', ROOT).compositions.filter((each) =>
    each.locate().file?.endsWith(`/${product}.k8s.yaml`),
  );
  expect(variantsOf(product, CLOUDS)).toEqual(own.map(({ value }) => variantName(value)));
});

test('a product comes after the products that it composes, and brings no other', () => {
  expect(withComposed(['web-service']).slice(-2)).toEqual(['database', 'web-service']);
  expect(withComposed(['workload'])).toEqual(['workload']);
});
