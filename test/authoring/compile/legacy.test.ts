import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as a from 'cdk8s-airframe';
import * as rds from '../../../imports/rds.aws.m.upbound.io.js';
import { converged, desired, load, mistakes, NAMES, progress, request, start, synthesise } from './support.js';

const contract = a.defineContract({
  ...NAMES,
  scope: 'LegacyCluster',
  spec: z.object({}),
  xrd: {
    connectionSecretKeys: ['port', 'password'],
    labels: { team: 'data' },
    defaultCompositionRef: { name: 'main.things.example.org' },
  },
});

describe('a product on an adopted v1 XRD', () => {
  const platform = load(
    synthesise(contract, (variant) => {
      const server = new rds.Instance(variant, 'server', {
        metadata: { namespace: 'data' },
        spec: { forProvider: { region: 'r' }, writeConnectionSecretToRef: { name: 'server' } },
      });
      variant.setConnection({ port: 5432, password: server.connection('password') });
    }),
  );
  const stated = {
    ...request({ writeConnectionSecretToRef: { name: 'out', namespace: 'team' } }),
    metadata: { name: 'one' },
  };

  it('keeps the labels and the default Composition of the XRD', () => {
    expect(platform.xrds[0]).toMatchObject({
      apiVersion: 'apiextensions.crossplane.io/v1',
      metadata: { labels: { team: 'data' } },
      spec: { defaultCompositionRef: { name: 'main.things.example.org' } },
    });
  });

  it('publishes its own connection details, never a blank one, and composes no Secret', () => {
    const simulation = start(platform, stated);
    simulation.reconcile();
    expect(simulation.connectionDetails).toEqual({ port: btoa('5432') });
    expect(Object.keys(desired(converged(simulation)))).toEqual(['server']);
    const { password } = simulation.resources.get('server')!.connectionDetails!;
    expect([simulation.ready, simulation.connectionDetails]).toEqual([true, { port: btoa('5432'), password }]);

    converged(simulation.lose('server', ['connectionDetails']));
    expect(simulation.connectionDetails).toEqual({ port: btoa('5432'), password });
    expect(progress(simulation)).toMatchObject({ ready: false, message: 'Waiting for the status of server.' });
  });

  it('must set every key that the XRD promises', () => {
    expect(mistakes(contract, (variant) => variant.setConnection({ port: 1 }))).toMatchObject([
      { code: 'missing-connection-key', field: 'password' },
    ]);
  });

  it('takes its variant directly in the spec when it is nested', () => {
    const outer = a.defineContract({ ...NAMES, kind: 'Outer', scope: 'Cluster', spec: z.object({}) });
    const yaml = synthesise(
      outer,
      (variant) => new a.Request(variant, 'inner', { contract, spec: {}, variant: 'main' }),
    );
    const { desired: composed } = start(load(yaml), {
      ...request(),
      kind: 'Outer',
      metadata: { name: 'one' },
    }).reconcile();
    expect(composed.get('inner')!.manifest.spec).toEqual({
      compositionSelector: { matchLabels: { 'airframe/variant': 'main' } },
    });
  });
});
