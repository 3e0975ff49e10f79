import { describe, expect, it } from 'vitest';
import { factsOf } from '../../src/core/kinds/index.js';
import { Simulation } from '../../src/simulator/index.js';
import { findSplitFields } from '../../src/simulator/providers/init-provider.js';
import { composition, converged, KEY, platformOf, request, xrd } from './support.js';

// The request's spec holds the resource, so an update of the one is an update of the other.
const platform = platformOf(
  xrd(),
  composition(`apiVersion: {{ .observed.composite.resource.spec.group }}.m.upbound.io/v1beta1
kind: {{ .observed.composite.resource.spec.kind }}
metadata: { annotations: { ${KEY}: it } }
spec: {{ toJson .observed.composite.resource.spec.resource }}`),
);

const NO_LATE_INIT = { managementPolicies: ['Observe', 'Create', 'Update', 'Delete'] };

function resource(type: string, spec: object) {
  const [group, kind] = type.split('/') as [string, string];
  const simulation = converged(new Simulation(platform, request({ group, kind, resource: spec })));
  const live = () => simulation.resources.get('it')!;
  const self = {
    update: (next: object) => (converged(simulation.update(request({ group, kind, resource: next }))), self),
    undergo(name: string) {
      const event = factsOf(live().stored.apiVersion, kind).cloudEvents!.find((each) => each.name === name)!;
      return (converged(simulation.undergo('it', event)), self);
    },
    spec: () => (live().object as any).spec.forProvider,
    cloud: () => simulation.cloud.resources[0]!.parameters,
    disagreements: () =>
      live().report!.disagreements!.map(({ outcome, path }) => `${outcome} ${path.slice(2).join('.')}`),
  };
  return self;
}

describe('late initialisation', () => {
  const postgres = (engineVersion: string, more: object = {}) => ({
    forProvider: { region: 'x', engine: 'postgres', engineVersion, parameterGroupName: 'own', ...more },
  });

  it('lets an upgrade through, and then blocks every update', () => {
    const server = resource('rds.aws/Instance', postgres('16.4'));
    expect(server.spec().optionGroupName).toBe('default:postgres-16');
    expect(server.update(postgres('17')).disagreements()).toEqual(['refused optionGroupName']);
    expect(server.cloud()).toMatchObject({ engineVersion: '17', optionGroupName: 'default:postgres-17' });
    expect(server.update(postgres('17', { multiAz: true })).cloud().multiAz).toBeUndefined();
    const mended = server.update(postgres('17', { multiAz: true, optionGroupName: 'default:postgres-17' }));
    expect([mended.disagreements(), mended.cloud().multiAz]).toEqual([[], true]);
  });

  it('puts back a field that is dropped, unless it is off', () => {
    const dropped = (policies: object) =>
      resource('rds.aws/Instance', { ...postgres('17', { multiAz: true }), ...policies }).update({
        ...postgres('17'),
        ...policies,
      });
    expect([dropped({}).spec().multiAz, dropped({}).cloud().multiAz]).toEqual([true, true]);
    expect([dropped(NO_LATE_INIT).spec().multiAz, dropped(NO_LATE_INIT).cloud().multiAz]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it("takes no group of the user's own for the cloud's", () => {
    const server = resource('rds.aws/Instance', postgres('17', { optionGroupName: 'own' })).update(postgres('17'));
    expect([server.spec().optionGroupName, server.disagreements()]).toEqual(['own', []]);
  });

  it('leaves a pinned value behind when it is turned off later', () => {
    const spec = { forProvider: { region: 'x' } };
    const maintained = (first: object) =>
      resource('redis.gcp/Instance', { ...spec, ...first })
        .update({ ...spec, ...NO_LATE_INIT })
        .undergo("Google's maintenance");
    expect(maintained({}).disagreements()).toEqual(['refused maintenanceVersion']);
    expect(maintained(NO_LATE_INIT).disagreements()).toEqual([]);
  });
});

describe('initProvider', () => {
  const SERVER = 'dbforpostgresql.azure/FlexibleServer';
  const highAvailability = { mode: 'ZoneRedundant', standbyAvailabilityZone: '3' };

  it('counts at creation only', () => {
    const server = resource(SERVER, { initProvider: { zone: '2' }, forProvider: {} });
    expect(server.update({ initProvider: { zone: '3' }, forProvider: {} }).cloud().zone).toBe('2');
  });

  it.each([
    ['both zones', { zone: '2', highAvailability }, {}, {}, []],
    ['the first zone', { zone: '2' }, { highAvailability }, {}, ['refused highAvailability.standbyAvailabilityZone']],
    [
      'nothing, and no zone is stated',
      {},
      { highAvailability: { mode: 'ZoneRedundant' } },
      NO_LATE_INIT,
      ['endless zone', 'endless highAvailability.standbyAvailabilityZone'],
    ],
  ])('after a failover, when it holds %s', (_, initProvider, forProvider, policies, expected) => {
    expect(
      resource(SERVER, { initProvider, forProvider, ...NO_LATE_INIT, ...policies })
        .undergo('a failover')
        .disagreements(),
    ).toEqual(expected);
  });

  it('may share a map or a list with forProvider, but no object', () => {
    const split = (initProvider: object, forProvider: object) =>
      findSplitFields(platform, {
        apiVersion: 'storage.gcp.m.upbound.io/v1beta1',
        kind: 'Bucket',
        spec: { initProvider, forProvider },
      } as any);
    expect(
      split({ labels: { a: '1' }, cors: [{ method: ['GET'] }] }, { labels: { b: '2' }, cors: [{ origin: ['*'] }] }),
    ).toEqual([]);
    expect(split({ logging: { logBucket: 'a' } }, { logging: { logObjectPrefix: 'b' } })).toEqual([
      ['logging', 'logBucket'],
    ]);
  });
});
