// test/cluster/simulator/environment-configs.test.ts compares the same function with the real one.
import { describe, expect, it } from 'vitest';
import { printYaml } from '../../src/core/manifests/index.js';
import { Simulation } from '../../src/simulator/index.js';
import { airframe } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { AUTO_READY, composition, doc, environmentConfig, environmentStep, platformOf, request } from './support.js';
import { converged, objectOf, SHOW_ENVIRONMENT, step, xrd } from './support.js';

const CONFIGS = [
  environmentConfig('base', { tier: 'gold', net: { cidr: 'a', dns: 'a' }, rank: 30 }, { role: 'site' }),
  environmentConfig('north', { net: { cidr: 'b' }, rank: 4 }, { role: 'site', region: 'north' }),
  environmentConfig('gold', { replicas: 3 }, { tier: 'gold' }),
];
const ref = (name: string, more = {}) => ({ ref: { name }, ...more });
const selector = (label: object, more = {}) => ({ type: 'Selector', selector: { matchLabels: [label], ...more } });
const SITE = { type: 'Value', key: 'role', value: 'site' };

const SHOW_READER = step(SHOW_ENVIRONMENT.input.inline.template.replace('kind: App', 'kind: Reader'));

function reconcile(environmentConfigs: object[], more = {}) {
  const steps = [environmentStep({ environmentConfigs, ...more }), SHOW_ENVIRONMENT];
  return new Simulation(platformOf(xrd(), composition(steps), ...CONFIGS), request({ region: 'north' })).reconcile();
}

function environment(sources: object[], more = {}) {
  const { fatal, status } = reconcile(sources, more);
  const { apiVersion: _, kind: __, ...data } = (status?.value ?? {}) as any;
  return fatal?.message ?? data;
}

describe('function-environment-configs', () => {
  it('merges maps deeply, later sources over earlier ones and all over the default data', () => {
    const defaultData = { tier: 'tin', net: { mtu: 1500 } };
    expect(environment([ref('base'), ref('north')], { defaultData })).toEqual({
      tier: 'gold',
      rank: 4,
      net: { cidr: 'b', dns: 'a', mtu: 1500 },
    });
  });

  it('puts data at a toFieldPath', () => {
    expect(environment([ref('gold', { toFieldPath: 'tiers[a.b]' })])).toEqual({ tiers: { 'a.b': { replicas: 3 } } });
  });

  it('selects by a field of the request, and by a value that an earlier source brings', () => {
    expect(environment([selector({ key: 'region', valueFromFieldPath: 'spec.region' })]).rank).toBe(4);
    const tier = { type: 'FromEnvironmentFieldPath', key: 'tier', valueFromFieldPath: 'tier' };
    expect(environment([ref('base'), selector({ ...tier, fromFieldPathPolicy: 'Optional' })]).replicas).toBe(3);
  });

  it('sorts several matches by name or by a field, and keeps the first ones', () => {
    const rankOf = (more: object) => environment([selector(SITE, { mode: 'Multiple', ...more })]).rank;
    expect([rankOf({}), rankOf({ maxMatch: 1 }), rankOf({ sortByFieldPath: 'data.rank' })]).toEqual([4, 30, 30]);
  });

  it('does without a reference only if the policy is Optional', () => {
    expect(environment([ref('south')])).toContain('Required environment config "south" not found');
    expect(environment([ref('south'), ref('gold')], { policy: { resolution: 'Optional' } })).toEqual({ replicas: 3 });
  });

  it.each([
    [selector(SITE), 'must match exactly one of the EnvironmentConfigs, and matches 2'],
    [selector(SITE, { mode: 'Multiple', minMatch: 3 }), 'at least 3'],
    [selector({ key: 'zone', valueFromFieldPath: 'spec.zone' }), '"spec.zone": no such field'],
    [{ reference: { name: 'base' } }, 'spec.environmentConfigs[0].reference is unknown'],
    [{ type: 'Reference' }, 'environmentConfigs[0] lacks "ref"'],
  ])('fails for %j', (source, message) => {
    expect(environment([source])).toContain(message);
  });

  it('reports sources whose order is left to chance', () => {
    const codes = (toFieldPath: string) =>
      reconcile([ref('base', { toFieldPath: 'site' }), ref('north', { toFieldPath })]).warnings.map(({ code }) => code);
    expect([codes('site'), codes('other'), codes('[site]')]).toEqual([[], [], ['unstable-environment']]);
  });

  it('lets a nested request select an EnvironmentConfig that another one composes', () => {
    const cluster = (kind: string) => xrd({ scope: 'Cluster' }, kind);
    const config = doc(
      'site',
      'apiextensions.crossplane.io/v1beta1 EnvironmentConfig',
      'data: { rank: 7 }',
      'labels: { role: site }',
    );
    const platform = platformOf(
      ...['App', 'Writer', 'Reader'].map(cluster),
      composition(
        doc('reader', 'example.org/v1 Reader', 'spec: {}') + doc('writer', 'example.org/v1 Writer', 'spec: {}'),
      ),
      composition(config, { kind: 'Writer', name: 'writer' }),
      composition([environmentStep({ environmentConfigs: [selector(SITE)] }), SHOW_READER], {
        kind: 'Reader',
        name: 'reader',
      }),
    );
    const simulation = converged(new Simulation(platform, request()));
    expect(objectOf(simulation, 'reader').status.value).toMatchObject({ rank: 7 });
  });

  it('lets diff see a change to an object that a field of the request selects, or say that it did not', async () => {
    const text = { type: 'string' };
    const definition = xrd();
    definition.spec.versions[0].schema.openAPIV3Schema.properties.spec = {
      type: 'object',
      required: ['region'],
      properties: { region: text },
    };
    const byRegion = selector({ key: 'region', valueFromFieldPath: 'spec.region' }, { mode: 'Multiple' });
    const rank = '{{ dig "apiextensions.crossplane.io/environment" "rank" 0 .context | quote }}';
    const steps = [
      environmentStep({ environmentConfigs: [byRegion] }),
      step(doc('a', 'v1 ConfigMap', `data: { rank: ${rank} }`)),
    ];
    const side = (value: number) =>
      printYaml([definition, composition(steps), environmentConfig('n', { rank: value }, { region: 'north' })]);
    const cwd = scratch({
      'base/dist/a.yaml': side(1),
      'dist/a.yaml': side(2),
      'south.yaml': printYaml([request({ region: 'south' })]),
    });
    const diff = async (...flags: string[]) =>
      JSON.parse((await airframe(['diff', '--base', 'base', '--format', 'json', ...flags], { cwd })).stdout);
    expect(await diff()).toMatchObject({
      effects: [{ field: 'data.rank', to: '2' }],
      objects: [{ grade: 'simulated' }],
    });
    expect(await diff('--requests', 'south.yaml')).toMatchObject({ objects: [{ grade: 'not-judged' }] });
  });

  it('takes its objects from --environment, and says which one is missing', async () => {
    const cidr = '{{ (index .context "apiextensions.crossplane.io/environment").net.cidr }}';
    const steps = [
      environmentStep({ environmentConfigs: [ref('north')] }),
      step(doc('net', 'v1 ConfigMap', `data: { cidr: ${cidr} }`)),
      AUTO_READY,
    ];
    const cwd = scratch({
      'dist/app.yaml': printYaml([xrd(), composition(steps)]),
      'request.yaml': printYaml([request()]),
      'site.yaml': printYaml(CONFIGS),
    });
    expect((await airframe(['render', 'request.yaml', '--environment', 'site.yaml'], { cwd })).stdout).toContain(
      'cidr: b',
    );
    const { stderr, exitCode } = await airframe(['render', 'request.yaml'], { cwd });
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/"north" not found[^]*--environment/);
  });
});
