import { ApiObject, Duration } from 'cdk8s';
import * as kplus from 'cdk8s-plus-29';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as a from 'cdk8s-airframe';
import { ConfigMap, Deployment, Secret, Service } from 'cdk8s-airframe/kubernetes';
import * as kubernetes from '../../../imports/kubernetes.m.crossplane.io.js';
import * as opentofu from '../../../imports/opentofu.m.upbound.io.js';
import { evaluateCel } from '../../../src/apiserver/schema/index.js';
import {
  converged,
  desired,
  load,
  mistakes,
  NAMES,
  progress,
  request,
  simulate,
  start,
  synthesise,
  thing,
} from '../compile/support.js';
import { readinessCases } from './readiness-cases.js';

const empty = thing(z.object({}));
const containers = [{ image: 'web', portNumber: 80 }];
const remoteIn = (scope, props: object = { namespace: 'apps' }) =>
  new a.Remote(scope, 'remote', {
    kind: kubernetes.Object,
    providerConfig: { kind: 'ProviderConfig', name: 'edge' },
    ...props,
  });
const composed = (build) => desired(converged(simulate(empty, build)));
const inner = (object) => object.spec.forProvider.manifest;

describe('wrapping', () => {
  it('puts each construct into an Object, and keeps the references between them', () => {
    const all = composed((variant) => {
      const remote = remoteIn(variant);
      const config = new kplus.ConfigMap(remote, 'config', { data: { a: 'b' } });
      const web = new kplus.Deployment(remote, 'web', {
        containers: [{ ...containers[0]!, envFrom: [kplus.Env.fromConfigMap(config)] }],
      });
      web.exposeViaService();
      new kplus.ConfigMap(variant, 'local');
    });
    expect(Object.entries(all).map(([key, { kind }]) => `${key} ${kind}`)).toEqual([
      'remote/config Object',
      'remote/web Object',
      'remote/web/Service Object',
      'local ConfigMap',
    ]);
    const { name } = all['remote/config'].metadata;
    expect(all['remote/config'].spec).toEqual({
      providerConfigRef: { kind: 'ProviderConfig', name: 'edge' },
      watch: true,
      readiness: { policy: 'SuccessfulCreate' },
      forProvider: {
        manifest: {
          apiVersion: 'v1',
          kind: 'ConfigMap',
          metadata: { name, namespace: 'apps' },
          data: { a: 'b' },
          immutable: false,
        },
      },
    });
    const { template } = inner(all['remote/web']).spec;
    expect(template.spec.containers[0].envFrom).toEqual([{ configMapRef: { name } }]);
    expect(inner(all['remote/web/Service']).spec.selector).toEqual(template.metadata.labels);
  });

  it('shares no name and no selector between requests, namespaces or products in one remote namespace', () => {
    const other = a.defineContract({ ...NAMES, kind: 'Other', spec: z.object({}) });
    const requests = [
      [empty, 'a-b', 'c'],
      [empty, 'a', 'b-c'],
      [empty, 'b', 'c'],
      [empty, 'b', 'd'],
      [other, 'b', 'c'],
    ] as const;
    const taken = requests.flatMap(([contract, namespace, name]) => {
      const platform = load(
        synthesise(contract, (variant) => new kplus.Deployment(remoteIn(variant), 'web', { containers })),
      );
      const stated = { ...request({}, { namespace, name }), kind: contract.kind };
      const { metadata, spec } = inner(desired(converged(start(platform, stated)))['remote/web']);
      return [metadata.name, JSON.stringify(spec.selector)];
    });
    expect(new Set(taken).size).toBe(requests.length * 2);
  });

  it('turns labels into text, leaves out an emptied map, and can do without the watch', () => {
    const contract = thing(z.object({ count: z.int(), note: z.string().optional() }));
    const build = (variant) =>
      new ConfigMap(remoteIn(variant, { namespace: 'apps', watch: false }), 'config', {
        metadata: { namespace: 'other', labels: { count: variant.spec.count } },
        data: { note: variant.spec.note },
      });
    const object = desired(converged(simulate(contract, build, { count: 21600000 })))['remote/config'];
    expect(object.spec.watch).toBe(false);
    expect(inner(object)).toEqual({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: object.metadata.name, namespace: 'other', labels: { count: '21600000' } },
    });
  });

  it('creates a namespace first and deletes it last, and keeps a composed config to the very end', () => {
    const simulation = simulate(empty, (variant) => {
      const providerConfig = new kubernetes.ProviderConfig(variant, 'config', {
        spec: { credentials: { source: 'None' } },
      });
      const remote = remoteIn(variant, { createNamespace: true, providerConfig });
      new kplus.ConfigMap(remote, 'settings', { metadata: { name: 'fixed' } });
      new kplus.ClusterRole(remote, 'role');
    });
    const { steps } = simulation.converge();
    const real = (keys: readonly string[]) => keys.filter((key) => !key.startsWith('usage:'));
    const waves = [['config'], ['remote/namespace', 'remote/role'], ['remote/settings']];
    expect(steps.map(({ created }) => real(created)).filter((keys) => keys.length > 0)).toEqual(waves);
    const all = desired(simulation);
    expect(inner(all['remote/settings']).metadata).toEqual({
      name: 'fixed',
      namespace: inner(all['remote/namespace']).metadata.name,
    });
    expect(inner(all['remote/role']).metadata.namespace).toBeUndefined();
    const { order, stuck } = simulation.teardown();
    expect([real(order.flat()), stuck]).toEqual([['remote/settings', 'remote/role', 'remote/namespace', 'config'], []]);
  });

  it('serves a cluster-scoped product, and retains what is remote', () => {
    const contract = a.defineContract({ ...NAMES, scope: 'Cluster', spec: z.object({}) });
    const platform = load(
      synthesise(contract, (variant) => {
        new ConfigMap(remoteIn(variant, { namespace: 'apps', objectNamespace: 'objects' }), 'config', {});
        variant.retainWhen(true);
      }),
    );
    const simulation = converged(start(platform, { ...request(), metadata: { name: 'one' } }));
    expect(desired(simulation)['remote/config'].metadata.namespace).toBe('objects');
    expect(simulation.teardown().orphaned).toEqual(['remote/config']);
  });
});

describe('remote status', () => {
  const remotely = (status: object) => ({ status: { atProvider: { manifest: { status } } } });

  it('feeds another resource, which holds the value while it is lost', () => {
    const simulation = simulate(empty, (variant) => {
      const remote = remoteIn(variant);
      const { ingress } = new Service(remote, 'balancer', { spec: { type: 'LoadBalancer' } }).status.loadBalancer;
      new ConfigMap(remote, 'config', { data: { ip: a.at(ingress, 0).ip } });
    });
    converged(simulation).override('remote/balancer', remotely({ loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } }));
    converged(converged(simulation).lose('remote/balancer', ['status', 'atProvider']));
    expect([inner(desired(simulation)['remote/config']).data, simulation.ready]).toEqual([{ ip: '192.0.2.1' }, false]);
  });

  it('current reads the remote resource', () => {
    const simulation = simulate(empty, (variant) => {
      const data = { owner: a.coalesce(a.at(a.current(ConfigMap).data, 'owner'), 'nobody') };
      new ConfigMap(remoteIn(variant), 'config', { data });
    });
    converged(simulation).override('remote/config', {
      status: { atProvider: { manifest: { data: { owner: 'them' } } } },
    });
    expect(inner(desired(converged(simulation))['remote/config']).data).toEqual({ owner: 'them' });
  });

  it.each([
    { type: 'Failed', status: 'True', reason: 'BackoffLimitExceeded' },
    { type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate' },
    { type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded' },
  ])('$reason fails the request', (condition) => {
    const simulation = converged(simulate(empty, (variant) => new kplus.Job(remoteIn(variant), 'job', { containers })));
    simulation.override('remote/job', remotely({ conditions: [{ ...condition, message: 'It gave up.' }] })).reconcile();
    expect(progress(simulation)).toEqual({ ready: false, reason: 'Failed', message: 'remote/job: It gave up.' });
  });
});

describe('readiness queries', () => {
  it('tell ready from unready for each kind', () => {
    const cases = readinessCases();
    expect(cases.map(({ name, query, object }) => [name, evaluateCel(query, { object })])).toEqual(
      cases.map(({ name, ready }) => [name, { value: ready }]),
    );
  });

  it('can be replaced', () => {
    const query = "has(object.status.phase) && object.status.phase == 'Done'";
    const all = composed((variant) => {
      const remote = remoteIn(variant);
      remote.setReadinessQuery(new kplus.Job(remote, 'job', { containers }), query);
    });
    expect(all['remote/job'].spec.readiness).toEqual({ policy: 'DeriveFromCelQuery', celQuery: query });
  });
});

const withQuery = (query: string) => (variant) => {
  const remote = remoteIn(variant);
  remote.setReadinessQuery(new ConfigMap(remote, 'c', {}), query);
};
const address = (variant) => a.text`${new Service(variant, 's', {}).status.loadBalancer.ingress as any}`;

it.each<[string, string, (variant) => unknown]>([
  ['no namespace', 'wrong-scope', (v) => new kplus.ConfigMap(remoteIn(v, {}), 'c')],
  [
    'a namespace on a cluster-scoped kind',
    'wrong-scope',
    (v) => new kplus.ClusterRole(remoteIn(v), 'c', { metadata: { namespace: 'x' } }),
  ],
  ['two namespaces', 'invalid-value', (v) => remoteIn(v, { namespace: 'apps', createNamespace: true })],
  [
    'a fixed name in a shared namespace',
    'fixed-name',
    (v) => new ConfigMap(remoteIn(v), 'c', { metadata: { name: 'web' } }),
  ],
  [
    'a fixed name outside the own namespace',
    'fixed-name',
    (v) => new kplus.ClusterRole(remoteIn(v, { createNamespace: true }), 'c', { metadata: { name: 'web' } }),
  ],
  [
    'a name from status',
    'status-decides-existence',
    (v) => new ConfigMap(remoteIn(v), 'c', { metadata: { name: address(v) } }),
  ],
  ['a misspelt field', 'unknown-field', (v) => new ConfigMap(remoteIn(v), 'c', { date: {} } as any)],
  [
    'a misspelt status field',
    'unknown-field',
    (v) => {
      const status = v.statusOf(new kplus.Deployment(remoteIn(v), 'web', { containers }), Deployment);
      new ConfigMap(v, 'c', { data: { count: a.text`${a.allowAbsent<number>(status.availableReplica)}` } });
    },
  ],
  [
    'a password in a remote Secret',
    'secret-leak',
    (v) => new Secret(remoteIn(v), 's', { stringData: { key: new a.Password(v, 'p').value } }),
  ],
  ['a remote Password', 'secret-leak', (v) => new a.Password(remoteIn(v), 'p')],
  [
    'a Job that expires',
    'invalid-value',
    (v) => new kplus.Job(remoteIn(v), 'job', { containers, ttlAfterFinished: Duration.seconds(9) }),
  ],
  ['no provider config', 'wrong-type', (v) => remoteIn(v, { providerConfig: undefined })],
  [
    "another provider's config",
    'wrong-type',
    (v) => remoteIn(v, { providerConfig: new opentofu.ProviderConfig(v, 'c', { spec: {} }) }),
  ],
  ['another class', 'wrong-type', (v) => remoteIn(v, { kind: ApiObject })],
  ['a query that is a bare field', 'invalid-rule', withQuery('object.status.done')],
  ['a query with optional syntax', 'invalid-rule', withQuery('object.?status.hasValue()')],
  ['a query on self', 'invalid-rule', withQuery('self.status.done == true')],
  [
    'a query for a local resource',
    'foreign-expression',
    (v) => remoteIn(v).setReadinessQuery(new ConfigMap(v, 'c', {}), 'true'),
  ],
])('%s fails synth', (_, code, build) => {
  expect(mistakes(empty, build)).toMatchObject([{ code }]);
});
