import { expect, test } from 'vitest';
import { distFromTexts, printYaml } from '../../src/core/manifests/index.js';
import { planPipeline } from '../../src/simulator/index.js';
import { installedFrom } from '../../src/simulator/platform/load.js';
import { composition, environmentStep, platformOf, step } from './support.js';

const TEMPLATE = step('').input;
const CONTRIB = 'xpkg.crossplane.io/crossplane-contrib';

/** The package of the function that runs the step, or why none does. */
function runnerOf(name: string, input: object | undefined, packages: string[]) {
  const objects = packages.map((source) => ({
    apiVersion: 'pkg.crossplane.io/v1beta1',
    kind: 'Function',
    metadata: { name },
    spec: { package: source },
  }));
  const platform = platformOf().with(installedFrom(distFromTexts([['functions.yaml', printYaml(objects)]]), []));
  const { steps, unsupported } = planPipeline(platform, composition([{ step: 'one', functionRef: { name }, input }]));
  return unsupported[0]?.message ?? steps[0]?.fn.packageName;
}

test.each([
  ['ready', undefined, [`${CONTRIB}/function-auto-ready:v0.5.0`], 'function-auto-ready'],
  [
    'ready',
    undefined,
    [`localhost:5000/crossplane-contrib-function-auto-ready@sha256:${'a'.repeat(64)}`],
    'function-auto-ready',
  ],
  ['ready', undefined, ['crossplane-contrib/function-auto-ready'], 'function-auto-ready'],
  ['crossplane-contrib-function-autoready', undefined, [], 'function-auto-ready'],
  ['text', TEMPLATE, [], 'function-go-templating'],
  ['text', { source: 'Inline' }, [`${CONTRIB}/function-go-templating:v0.9.0`], 'function-go-templating'],
  ['text', TEMPLATE, ['registry.example.org/mirror/templates:v1'], 'function-go-templating'],
  ['text', TEMPLATE, ['registry.example.org/function-go-templating-fips:v1'], 'function-go-templating'],
  ['site', environmentStep({}).input, [], 'function-environment-configs'],
  ['function-auto-ready', environmentStep({}).input, [], 'function-environment-configs'],
])('%s with the input %j and the packages %j is recognised', (name, input, packages, expected) => {
  expect(runnerOf(name, input, packages)).toBe(expected);
});

test.each([
  ['function-auto-ready', undefined, ['registry.example.org/gate:v1']],
  ['function-auto-ready', undefined, [`${CONTRIB}/function-auto-ready:v0.5.0`, 'registry.example.org/gate:v1']],
  ['function-go-templating', TEMPLATE, [`${CONTRIB}/function-kcl:v0.11.0`]],
  ['function-go-templating', TEMPLATE, ['registry.example.org/function-strict-go-templating:v1']],
])('%s with the input %j and the packages %j is another function', (name, input, packages) => {
  const source = packages.at(-1)?.split(':')[0];
  expect(runnerOf(name, input, packages)).toBe(`Step "one" uses ${name} (${source}), which Airframe cannot run.`);
});

test('a familiar name does not count against the input of another function', () => {
  const input = { apiVersion: 'krm.kcl.dev/v1alpha1', kind: 'KCLInput' };
  expect(runnerOf('auto-ready-kcl', input, [])).toContain('cannot run');
});
