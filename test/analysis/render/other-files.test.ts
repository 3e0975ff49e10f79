import { expect, it } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';
import { filesOf, request } from '../diff/support.js';
import { byFunction, server, storeXrd } from '../patches.js';

const OWN = byFunction([server([])]);
const OTHER = {
  ...OWN,
  metadata: { name: 'other' },
  spec: { ...OWN.spec, compositeTypeRef: { apiVersion: 'other.example.org/v1', kind: 'Other' } },
};
const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'team' } };
const broken = (object: object) => `${printYaml([object])}oops\n`;

async function rendered(other: string, documents: object[] = [request('orders')]) {
  const files = { ...filesOf({ dist: [storeXrd(), OWN] }), 'dist/other.yaml': other, 'one.yaml': printYaml(documents) };
  const { stdout, exitCode } = await airframe(['render', 'one.yaml', '--format', 'json'], { cwd: scratch(files) });
  return [exitCode, ...JSON.parse(stdout).findings.map(({ severity, code }: any) => `${severity} ${code}`)];
}

it('warns of broken YAML that the request does not need', async () => {
  for (const object of [NAMESPACE, OTHER]) expect(await rendered(broken(object))).toEqual([0, 'warning invalid-yaml']);
});

it('refuses broken YAML that may change the answer', async () => {
  const second = { ...OWN, metadata: { name: 'second' } };
  const config = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };
  for (const text of [broken(second), broken(config), `${printYaml([second])}---\n  a: [\n`])
    expect(await rendered(text)).toEqual([2, 'error invalid-yaml']);
});

it('refuses only a second Composition of a name that the request needs', async () => {
  const twice = printYaml([OTHER, OTHER]);
  expect(await rendered(twice, [NAMESPACE, request('orders')])).toEqual([0, 'warning duplicate-name']);
  expect(await rendered(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [OTHER, OTHER] }))).toEqual([0]);
  expect(await rendered(printYaml([byFunction([server([], { name: 'main' })])]))).toEqual([2, 'error duplicate-name']);
});

it('takes an exact copy for one object, and a kind of another API group for another product', async () => {
  expect(await rendered(printYaml([OWN]))).toEqual([0, 'warning duplicate-name']);
  const namesake = (plural: string) => {
    const { spec, ...rest } = storeXrd();
    const names = { ...spec.names, plural };
    return { ...rest, metadata: { name: 'other' }, spec: { ...spec, group: 'other.example.org', names } };
  };
  expect(await rendered(printYaml([namesake('stores'), namesake('shops')]))).toEqual([0]);
});

it("reports the request's own mistake in place of another product's", async () => {
  const [exitCode, ...codes] = await rendered(printYaml([OTHER, OTHER]), [request('orders', { size: 'huge' })]);
  expect([exitCode, codes.join()]).toEqual([1, expect.not.stringContaining('duplicate-name')]);
});
