import * as a from 'cdk8s-airframe';
import { ConfigMap, Secret } from 'cdk8s-airframe/kubernetes';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { z } from 'zod';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import { asAbsent } from '../../../src/simulator/reconcile/references.js';
import { addNetwork, network, networkRequest, reader, readNetwork } from './network.js';
import { converged, desired, load, mistakes, NAMES, progress, request, start, synthesise, thing } from './support.js';

const yaml = synthesise(reader, readNetwork);
const among = (...objects: object[]) => load(yaml, objects);
const main = networkRequest('main', { zones: 2 });
const withStatus = (status: object, rest: object = {}) => ({ ...main, status, ...rest });
const onMain = (...objects: object[]) => converged(start(among(...objects), request({ network: 'main' })));

describe('a request that reads another', () => {
  it('gets its status, and protects it with a Usage', () => {
    const simulation = onMain(main);
    const resources = desired(simulation);
    expect(resources.settings.data.subnets).toBe('main-0,main-1');
    expect(resources['usage:settings:network'].spec).toMatchObject({
      of: { apiVersion: 'example.org/v1', kind: 'Network', resourceRef: { name: 'main' } },
      by: { kind: 'ConfigMap', resourceRef: { name: resources.settings.metadata.name } },
      replayDeletion: true,
    });
    expect(simulation.ready).toBe(true);
  });

  it('reads nothing while the name is absent', () => {
    const simulation = converged(start(among(main), request()));
    expect(desired(simulation)).toEqual({ settings: expect.objectContaining({ data: { subnets: 'default' } }) });
    expect(simulation.last!.runs).toHaveLength(1);
  });

  it.each([
    ['missing', asAbsent(main), 'Network main, which does not exist'],
    ['pending', withStatus({}), 'Network main'],
    [
      'being deleted',
      withStatus({ subnets: ['x'] }, { metadata: { ...main.metadata, deletionTimestamp: '2030-01-01T00:00:00Z' } }),
      'Network main, which is being deleted',
    ],
  ])('waits while it is %s, and says so', (_, object, needs) => {
    const simulation = onMain(object);
    expect(desired(simulation)).toEqual({});
    expect(progress(simulation)).toEqual({
      ready: false,
      reason: 'Waiting',
      message: `Waiting for settings (needs ${needs}).`,
    });
  });

  it.each(['object', 'status'] as const)('keeps what is live when the %s is lost', (what) => {
    const simulation = onMain(main);
    const before = desired(simulation);
    expect(desired(converged(simulation.loseReferences(what)))).toEqual(before);
    expect([simulation.ready, simulation.deleted]).toEqual([false, []]);
    expect(converged(simulation.loseReferences()).ready).toBe(true);
  });

  it('protects the old one until the new one has given its values, and none once the name is gone', () => {
    const other = networkRequest('other', { zones: 1 });
    const state = (simulation: any) => {
      const { settings, 'usage:settings:network': usage } = desired(converged(simulation));
      return [settings.data.subnets, usage?.spec.of.resourceRef.name];
    };
    const simulation = onMain(main, { ...other, status: {} });
    expect(state(simulation.update(request({ network: 'other' })))).toEqual(['main-0,main-1', 'main']);
    expect(state(simulation.usePlatform(among(main, other)))).toEqual(['other-0', 'other']);
    expect(state(simulation.update(request()))).toEqual(['default', undefined]);
  });

  it('looks only in its own namespace, unless the product names another', () => {
    const shared = { ...main, metadata: { name: 'main', namespace: 'shared' } };
    expect(progress(onMain(shared, asAbsent(main))).message).toContain('does not exist');
    const across = synthesise(reader, (variant, platform) => readNetwork(variant, platform, { namespace: 'shared' }));
    const simulation = converged(start(load(across, [shared, asAbsent(main)]), request({ network: 'main' })));
    expect(desired(simulation)['usage:settings:network'].spec.of.resourceRef).toEqual({
      name: 'main',
      namespace: 'shared',
    });
  });

  it('fails on an empty name, which would select every object', () => {
    const contract = thing(z.object({ network: z.string() }));
    const text = synthesise(
      contract,
      (variant) => new a.Reference(variant, 'it', { to: network, name: variant.spec.network }),
    );
    expect(start(load(text), request({ network: '' })).reconcile().fatal?.message).toContain(
      'name of the Network to read is empty',
    );
  });

  it('gets the smallest valid request where none is described', () => {
    expect(desired(onMain()).settings.data.subnets).toBe('main-0');
  });

  it('waits for readiness with dependsOn, once for each item of a loop', () => {
    const contract = thing(z.object({ peers: z.array(z.string()) }));
    const text = synthesise(contract, (variant, platform) => {
      addNetwork(platform);
      const peers = new a.Each(
        variant,
        'peers',
        variant.spec.peers,
        (name) => name,
        (scope, name) => ({
          peer: new a.Reference(scope, 'network', { to: network, name }),
        }),
      );
      const zones = a.toJson(peers.collect(({ peer }) => peer.fields.spec.zones));
      new ConfigMap(variant, 'routes', { data: { zones } }).dependsOn(peers);
    });
    const run = (other: object) => converged(start(load(text, [main, other]), request({ peers: ['main', 'other'] })));
    const other = networkRequest('other', { zones: 3 });
    expect(progress(run({ ...other, status: {} })).message).toBe('Waiting for routes (needs Network other).');
    const resources = desired(run(other));
    expect(resources.routes.data.zones).toBe('[2,3]');
    expect(Object.keys(resources)).toEqual([
      'routes',
      'usage:routes:peers/main/network',
      'usage:routes:peers/other/network',
    ]);
  });

  it('protects what only its status reads with a Usage that waits for nothing', () => {
    const contract = a.defineContract({ ...NAMES, spec: z.object({}), status: z.object({ arn: z.string() }) });
    const run = (protect: boolean) => {
      const text = synthesise(contract, (variant) => {
        const logs = new a.Reference(variant, 'logs', { to: s3.Bucket, name: 'logs', protect });
        variant.setStatus({ arn: logs.status.atProvider.arn });
      });
      return converged(start(load(text), request()));
    };
    const simulation = run(true);
    expect(simulation.request.status).toMatchObject({ arn: expect.stringMatching(/^arn:/) });
    expect(Object.keys(desired(simulation)['usage::logs'].spec).toSorted()).toEqual(['of', 'reason', 'replayDeletion']);
    expect(desired(run(false))).toEqual({});
  });

  it('is read by a cluster-scoped request in the namespace that the product names', () => {
    const contract = a.defineContract({ ...NAMES, scope: 'Cluster', spec: z.object({}) });
    const text = synthesise(contract, (variant, platform) => {
      addNetwork(platform);
      const { status } = new a.Reference(variant, 'network', { to: network, name: 'main', namespace: 'team' });
      new ConfigMap(variant, 'settings', {
        metadata: { namespace: 'system' },
        data: { all: a.join(status.subnets, ',') },
      });
    });
    const usage = desired(converged(start(load(text, [main]), { ...request(), metadata: { name: 'one' } })))[
      'usage:settings:network'
    ];
    expect([usage.kind, usage.metadata.namespace, usage.spec.of.resourceRef]).toEqual([
      'Usage',
      'system',
      { name: 'main', namespace: 'team' },
    ]);
  });
});

describe('mistakes with references', () => {
  const found = (build: (variant: a.Variant<typeof reader>) => unknown) =>
    mistakes(reader, (variant) => {
      variant.ignore(variant.spec.network, 'test');
      build(variant);
    }).map(({ code }) => code);
  const fixed = (scope: any) => new a.Reference(scope, 'it', { to: network, name: 'main' });

  it('refuses a read that would wait for ever when the name is absent', () => {
    const build = (variant: a.Variant<typeof reader>) => {
      const { status } = new a.Reference(variant, 'it', { to: network, name: variant.spec.network });
      expectTypeOf(status.subnets).toExtend<a.Ref<readonly string[]>>();
      // @ts-expect-error The status is that of the contract.
      expectTypeOf(status.subnet);
      new ConfigMap(variant, 'settings', { data: { all: a.join(status.subnets, ',') } });
    };
    expect(found(build)).toEqual(['unguarded-read']);
  });

  it('does not let the other object decide what exists', () => {
    const build = (variant: any) =>
      new ConfigMap(new a.When(variant, 'if', a.gt(fixed(variant).fields.spec.zones, 1)), 'it', {});
    expect(found(build)).toEqual(['status-decides-existence']);
  });

  it('keeps the data of a Secret secret', () => {
    const build = (variant: any) => {
      const { fields } = new a.Reference(variant, 'it', { to: Secret, name: 'token' });
      new ConfigMap(variant, 'settings', { data: fields.data });
    };
    expect(found(build)).toEqual(['secret-leak']);
  });

  it('needs a namespace in a cluster-scoped product', () => {
    const contract = a.defineContract({ ...NAMES, scope: 'Cluster', spec: z.object({}) });
    expect(mistakes(contract, fixed).map(({ code }) => code)).toEqual(['wrong-scope']);
  });
});
