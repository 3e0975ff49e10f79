import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiObject } from 'cdk8s';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import * as library from 'cdk8s-airframe';
import { loadPlatform } from 'cdk8s-airframe/testing';
import * as functions from '../../../src/authoring/expr/index.js';
import { docExample } from '../../support/docs.js';
import { ROOT, scratchProject } from '../../support/files.js';
import { converged, desired, load, simulate, thing } from './support.js';

const S3 = 'imports/s3.aws.m.upbound.io.ts';
const spec = parse(docExample('write/expressions.md', 'spec'));
const contract = thing(
  z.object({
    size: z.enum(['small', 'large']),
    replicas: z.int(),
    name: z.string(),
    zones: z.array(z.string()),
    labels: z.record(z.string(), z.string()),
    note: z.string().optional(),
  }),
);

function composed(build: (variant: library.Variant<typeof contract>) => unknown) {
  return desired(
    converged(simulate(contract, (variant) => [variant.ignore(variant.spec, 'an example'), build(variant)], spec)),
  );
}

describe('the table of functions', () => {
  const page = readFileSync(join(ROOT, 'docs/write/expressions.md'), 'utf8');
  const table = page.slice(page.indexOf('| Example |'), page.indexOf('## Absence'));
  const rows = [...table.matchAll(/^\| (`+)(.+?) ?\1 \| `(.+?)` \|/gm)].map(([, , example, result]) => [
    example!,
    result!,
  ]);

  it.each(rows)('%s', (example, result) => {
    const { out } = composed((variant) => {
      const scope = {
        ...functions,
        ...Object.fromEntries(Object.keys(contract.specSchema.properties!).map((key) => [key, variant.spec[key]])),
      };
      // oxlint-disable-next-line typescript/no-implied-eval -- the example is the code under test
      const value = new Function(...Object.keys(scope), `return ${example}`)(...Object.values(scope));
      new ApiObject(variant, 'out', { apiVersion: 'test.example.org/v1', kind: 'Out', spec: { value } });
    });
    expect(out.spec.value).toEqual(parse(result));
  });

  it('leaves none out', () => {
    expect(Object.keys(functions).filter((name) => !new RegExp(`\\b${name}[(\`]`).test(page))).toEqual([]);
  });
});

it('the examples of variants and tokens type-check and do what the manual says', async () => {
  const cwd = scratchProject({
    [S3]: readFileSync(join(ROOT, S3)),
    'product.ts': docExample('write/variants.md', 'product'),
    'kinds.ts': docExample('write/kinds.md', 'kinds'),
    'raw.ts': docExample('write/expressions.md', 'raw'),
    'tokens.ts': docExample('write/expressions.md', 'tokens'),
  });
  expect(spawnSync(join(ROOT, 'node_modules/.bin/tsc'), { cwd, encoding: 'utf8' }).stdout).toBe('');
  const [{ app }, { platform }, { web }, { hasSidecars }] = await Promise.all(
    ['product', 'kinds', 'tokens', 'raw'].map((name) => import(join(cwd, `${name}.ts`))),
  );

  const archive = {
    apiVersion: 'platform.example.org/v1alpha1',
    kind: 'Archive',
    metadata: { name: 'tiles', namespace: 'maps' },
  };
  const { resources } = loadPlatform(app, { cwd: ROOT }).render({
    ...archive,
    spec: { availability: 'production', readers: ['maps'] },
  });
  expect(Object.keys(resources).toSorted()).toEqual(
    docExample('write/variants.md', 'keys').trim().split('\n').toSorted(),
  );

  const variant = new library.Variant(
    new library.Product(platform, 'thing', { contract: thing(z.object({})) }),
    'main',
  );
  new ApiObject(variant, 'postgres', { apiVersion: 'postgresql.cnpg.io/v1', kind: 'Cluster' });
  expect(load(platform.node.root.synthYaml()).factsOf('postgresql.cnpg.io/v1', 'Cluster')).toMatchObject({
    holdsData: true,
  });

  const versions = composed((scope) => {
    const spec = { verdicts: library.map(['1.28.3', '1.30.0'], (version) => hasSidecars(version)) };
    new ApiObject(scope, 'out', { apiVersion: 'test.example.org/v1', kind: 'Out', spec });
  });
  expect(versions.out.spec.verdicts).toEqual([false, true]);

  expect(composed((scope) => web(scope, scope.spec)).web.spec.template.spec.containers).toMatchObject([
    { image: 'registry.example.org/Maps', args: ['a', 'b'], resources: { limits: { memory: '192Mi' } } },
  ]);
});
