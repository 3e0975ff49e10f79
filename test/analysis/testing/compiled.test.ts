import { App } from 'cdk8s';
import { defineContract, Platform, Product, Request, Variant } from 'cdk8s-airframe';
import { Secret } from 'cdk8s-airframe/kubernetes';
import { loadPlatform } from 'cdk8s-airframe/testing';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { Workspace } from '../../../imports/opentofu.m.upbound.io.js';
import { contract as database } from '../../../products/database/contract.js';
import { Database } from '../../../products/database/index.js';
import { request } from '../../simulator/support.js';

test('a compiled product gets its free-form outputs, and the status of a nested request', () => {
  const contract = defineContract({
    group: 'example.org',
    kind: 'Site',
    version: 'v1',
    spec: z.object({}),
    status: z.object({ endpoint: z.string(), nodes: z.int(), host: z.string() }),
  });
  const app = new App();
  const platform = new Platform(app, 'platform');
  new Database(platform, { group: database.group, clouds: ['aws', 'gcp'] });
  const variant = new Variant(new Product(platform, 'site', { contract }), 'main') as any;
  const stack = new Workspace(variant, 'stack', {
    spec: { forProvider: { source: 'Inline', module: '' }, writeConnectionSecretToRef: { name: 'outputs' } },
  });
  new Secret(variant, 'access', { stringData: { kubeconfig: stack.connection('kubeconfig') } } as any);
  const data = new Request(variant, 'data', { contract: database, spec: { size: 'small' }, variant: 'gcp' });
  const outputs = stack.status.atProvider.outputs as any;
  variant.setStatus({ endpoint: outputs.api_endpoint, nodes: outputs.pool['node-count'], host: data.status.host });

  const simulation = loadPlatform(app).simulate(request({}, 'Site')).converge();
  expect(simulation.ready).toBe(true);
  expect(simulation.status).toEqual({
    endpoint: expect.stringMatching(/\.example\.com$/),
    nodes: 1,
    host: simulation.nested('data').connection.host,
  });
  expect(simulation.resources).toHaveProperty('access');
  simulation.fail(['data', 'server'], 'quota exceeded').converge();
  expect([simulation.ready, JSON.stringify(simulation.conditions)]).toEqual([
    false,
    expect.stringContaining('quota exceeded'),
  ]);
});
