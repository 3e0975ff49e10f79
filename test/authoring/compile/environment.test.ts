import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { coalesce, Each, Environment, join, text } from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import { converged, desired, load, request, start, synthesise, thing } from './support.js';

const foundation = new Environment(
  'main-site',
  z.object({
    region: z.string().regex(/^[a-z]+-\d$/),
    zones: z.array(z.string().min(1)).min(1),
    tier: z.enum(['free', 'paid']).optional(),
    limits: z.object({ nodes: z.int() }),
    unused: z.string(),
  }),
);

const yaml = synthesise(thing(z.object({})), (variant) => {
  const { region, zones, tier, limits } = variant.environment(foundation);
  new ConfigMap(variant, 'site', {
    data: { region, zones: join(zones, ','), tier: coalesce(tier, 'free'), nodes: text`${limits.nodes}` },
  });
  new Each(
    variant,
    'zones',
    zones,
    (zone) => zone,
    (scope) => new ConfigMap(scope, 'config', {}),
  );
});

const GOOD = { region: 'eu-1', zones: ['a', 'b'], limits: { nodes: 0 } };
const site = (data?: object) =>
  load(
    yaml,
    data
      ? [
          {
            apiVersion: 'apiextensions.crossplane.io/v1beta1',
            kind: 'EnvironmentConfig',
            metadata: { name: 'main-site' },
            data,
          },
        ]
      : [],
  );

describe('an Environment', () => {
  it('lets one Composition serve two clusters', () => {
    const dataIn = (values: object) => desired(converged(start(site(values), request()))).site.data;
    expect(dataIn(GOOD)).toEqual({ region: 'eu-1', zones: 'a,b', tier: 'free', nodes: '0' });
    expect(dataIn({ ...GOOD, region: 'us-2', tier: 'paid' })).toMatchObject({ region: 'us-2', tier: 'paid' });
  });

  it.each<[object | undefined, string]>([
    [undefined, 'The EnvironmentConfig main-site does not exist.'],
    [{ ...GOOD, zones: undefined }, 'data.zones must be a list, and not empty.'],
    [{ ...GOOD, zones: [] }, 'data.zones must be a list, and not empty.'],
    [{ ...GOOD, zones: ['a', 2] }, 'data.zones[*] must be text, and not empty.'],
    [{ ...GOOD, region: 'EU' }, 'data.region must be like'],
    [{ ...GOOD, tier: 'gold' }, 'data.tier must be one of "free", "paid".'],
    [{ ...GOOD, limits: null }, 'data.limits.nodes must be a whole number.'],
  ])('fails visibly and deletes nothing with %j', (data, message) => {
    const simulation = converged(start(site(GOOD), request()));
    const { fatal, conditions } = simulation.usePlatform(site(data)).reconcile();
    expect(fatal?.message).toContain(message);
    expect(conditions).toContainEqual(expect.objectContaining({ type: 'Synced', status: 'False' }));
    expect(Object.keys(desired(simulation))).toEqual(['site', 'zones/a/config', 'zones/b/config']);
  });

  it('refuses a default, which nothing would apply', () => {
    expect(() => new Environment('site', z.object({ a: z.object({ b: z.int().default(1) }) }))).toThrow(
      /data\.a\.b\n.*Nothing applies a default/,
    );
  });
});
