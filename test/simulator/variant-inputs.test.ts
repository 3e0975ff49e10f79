import { expect, test } from 'vitest';
import { nestedProducts } from '../../src/simulator/platform/variant-inputs.js';
import { loadPlatform } from '../../src/simulator/platform/load.js';
import { ROOT } from '../support/files.js';

const platform = loadPlatform({ cwd: ROOT });
const named = (name: string) => platform.compositions.find(({ metadata }) => metadata.name.startsWith(name))!;
const kindsIn = (composition: any) =>
  [...nestedProducts(platform, composition)].map(({ spec }) => spec.names.kind).sort();

// Each further product here has check and its watch run a variant again for an edit that cannot reach it.
test.each([
  ['aws.caches', ['Network']],
  ['gcp.databases', ['Network']],
  ['kubernetes.webservices', ['Database', 'Network']],
])('the shipped %s depends only on %j', (name, kinds) => {
  expect(kindsIn(named(name))).toEqual(kinds);
});

test.each([
  ['"apiVersion" "platform.example.org/v1alpha1"\n  "kind" "Queue"', 1],
  ['"apiVersion" "sqs.aws.m.upbound.io/v1beta1" "kind" "Queue"', 0],
  ['"apiVersion" "protection.crossplane.io/v1beta1" "kind" $kind', 0],
  ['"apiVersion" "platform.example.org/v1alpha1" "kind" $kind', platform.xrds.length],
  ['"apiVersion" .apiVersion "kind" .kind', 0],
  ['"apiVersion" $version "kind" .type', platform.xrds.length],
  ['"apiVersion" $version "kind" $kind', platform.xrds.length],
])('a dict with %j may be a request of %i products', (fields, products) => {
  const { spec, ...rest } = named('aws.buckets');
  const pipeline = [{ input: { inline: { template: `{{ dict ${fields} | toJson }}` } } }];
  expect(kindsIn({ ...rest, spec: { ...spec, pipeline } })).toHaveLength(products);
});
