import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLOUDS, productSources } from '../../../src/project/init/products.js';
import { shippedProducts } from '../../../src/project/init/shipped.js';
import { readDist } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch } from '../../support/files.js';
import { linkPackages, tree } from './support.js';

const PRODUCTS = shippedProducts();
const compositions = (cwd: string) => readDist('dist', cwd).compositions.map(({ value }) => value);

test.each(CLOUDS)(
  'on %s alone, every product compiles to what ours does, with nothing of the other clouds',
  async (cloud) => {
    const cwd = scratch();
    expect(await airframe(['init', '.', '--clouds', cloud, '--products', PRODUCTS.join()], { cwd })).toMatchObject({
      exitCode: 0,
    });
    const others = CLOUDS.filter((other) => other !== cloud);
    const written = Object.entries(tree(cwd));
    // Contracts are the same for every cloud, and provider-kubernetes can sign in to each.
    const own = written.filter(([name]) => !/contract\.ts$|kubernetes\.m\.crossplane/.test(name));
    const traces = own.flatMap(([name, text]) =>
      [name, ...text.replace(/\/\*[^]*?\*\/|\/\/ .*/g, '').split('\n')].filter(
        (line) =>
          (new RegExp(others.join('|'), 'i').test(line) && !name.startsWith('imports/')) ||
          others.some((other) => line.includes(`${other}.m.upbound.io`)),
      ),
    );
    expect(traces).toEqual([]);
    expect(
      written
        .filter(([name, text]) => name !== 'package.json' && /shared\/crds|\{\{\w+\}\}/.test(text))
        .map(([name]) => name),
    ).toEqual([]);

    linkPackages(cwd);
    const tsc = spawnSync('node_modules/.bin/tsc', ['--noUnusedLocals', '--noUnusedParameters'], {
      cwd,
      encoding: 'utf8',
    });
    expect(tsc).toMatchObject({ stdout: '', status: 0 });
    expect(await airframe(['synth'], { cwd })).toMatchObject({ stderr: '', exitCode: 0 });
    const ours = compositions(ROOT).filter(({ metadata }) => !others.includes(metadata.name.split('.')[0]!));
    expect(compositions(cwd)).toEqual(ours);
  },
);

test('every product and its policies hold in a group that shares no word with ours', async () => {
  const cwd = scratch();
  await airframe(['init', '.', '--clouds', 'gcp', '--products', PRODUCTS.join(), '--group', 'infra.acme.test'], {
    cwd,
  });
  linkPackages(cwd);
  expect(await airframe(['synth'], { cwd })).toMatchObject({ exitCode: 0 });
  const { findings, checked } = JSON.parse((await airframe(['verify', '--format', 'json'], { cwd })).stdout);
  expect(findings).toEqual([]);
  expect(checked.map(({ product }) => product)).toEqual(PRODUCTS);
});

test.each(PRODUCTS)('%s brings its request, and its checks for the chosen cloud', (product) => {
  for (const cloud of CLOUDS) {
    const { files } = productSources([product], [cloud]);
    const checks = (text = '') =>
      text.split('\n').filter((line) => new RegExp(`^ +(every|some)<${cloud}`, 'i').test(line));
    const name = `products/${product}/policies.ts`;
    expect(checks(files.get(name))).toEqual(checks(readFileSync(join(ROOT, name), 'utf8')));
    expect([...files.keys()]).toContain(`examples/requests/${product}.yaml`);
  }
});

test('a product brings the products that it composes, and no other', () => {
  expect(productSources(['web-service'], ['aws']).products).toEqual(['database', 'web-service']);
});
