import { describe, expect, it } from 'vitest';
import { HOSTILE } from '../authoring/compile/support.js';
import { example, inOrder, platform, progress } from './remote-platform.js';

const DEPLOYMENT = 'remote/deployment';
const manifests = (spec = {}, metadata = {}): any[] =>
  Object.values<any>(platform.render(example('workload', spec, metadata)).resources).flatMap(
    ({ spec: it }) => it.forProvider?.manifest ?? [],
  );

it('builds its Deployment and Service from the request', () => {
  const env = Object.fromEntries(['', ...HOSTILE].map((value, at) => [`V${at + 10}`, value]));
  const [namespace, deployment, service] = manifests({ port: 9000, size: 'large', availability: 'production', env });
  expect(deployment.spec.replicas).toBe(3);
  expect(deployment.spec.template.spec.containers).toMatchObject([
    {
      image: 'registry.example.org/maps/tiles:1.4.2',
      ports: [{ containerPort: 9000 }],
      resources: { requests: { cpu: '2000m', memory: '4096Mi' } },
      env: Object.entries(env).map(([name, value]) => ({ name, value })),
    },
  ]);
  expect(service.spec).toMatchObject({
    ports: [{ port: 9000, targetPort: 9000 }],
    selector: deployment.spec.template.metadata.labels,
  });
  expect([deployment.metadata.namespace, service.metadata.namespace]).toEqual([
    namespace.metadata.name,
    namespace.metadata.name,
  ]);
});

describe('its target', () => {
  it("is the config of the Cluster in the request's namespace", () => {
    const { kind, metadata } = platform.render(example('cluster')).resources.target!;
    const object: any = platform.render(example('workload')).resources[DEPLOYMENT];
    expect([object.metadata.namespace, object.spec.providerConfigRef]).toEqual([
      metadata.namespace,
      { kind, name: metadata.name },
    ]);
  });

  it("is never a config of another kind, such as the control plane's default", () => {
    const object: any = platform.render(example('workload', { cluster: 'default' })).resources[DEPLOYMENT];
    expect(object.spec.providerConfigRef).toEqual({ kind: 'ProviderConfig', name: 'default-cluster' });
    for (const cluster of ['', 'other/edge']) expect(() => manifests({ cluster })).toThrow(/spec\.cluster/);
  });

  it('cannot change, which would leave everything behind on the old one', () => {
    expect(() => platform.simulate(example('workload')).converge().update({ cluster: 'core' })).toThrow(
      /spec\.cluster/,
    );
  });

  it('is shared by requests that share no name and no selector', () => {
    const long = 'x'.repeat(62);
    const requests = [
      ['a-b', 'c'],
      ['a', 'b-c'],
      ['b', 'c'],
      ['a', `${long}a`],
      ['a', `${long}b`],
      ['a', '1.b'],
    ];
    const all = requests.map(([namespace, name]) => manifests({}, { namespace, name }));
    const names = all.flat().map(({ metadata }) => metadata.name);
    expect(new Set(names).size).toBe(requests.length * 3);
    for (const name of names) expect(name).toMatch(/^[a-z][a-z0-9-]{0,61}[a-z0-9]$/);
    expect(new Set(all.map(([, , service]) => JSON.stringify(service.spec.selector))).size).toBe(requests.length);
  });
});

describe('its status', () => {
  const live = () => platform.simulate(example('workload')).converge();

  it('comes from the target', () => {
    const [
      {
        metadata: { name: namespace },
      },
      ,
      service,
    ] = manifests();
    expect(live().status).toEqual({
      host: `${service.metadata.name}.${namespace}.svc`,
      namespace,
      availableReplicas: 2,
    });
  });

  it('falls to zero when the target leaves the count out', () => {
    const simulation = live().unready(DEPLOYMENT).converge();
    expect(simulation.observed[DEPLOYMENT]).not.toHaveProperty('status.atProvider.manifest.status.availableReplicas');
    expect(simulation.status.availableReplicas).toBe(0);
    expect(progress(simulation)).toEqual({ ready: false, reason: 'Waiting', message: `Waiting for ${DEPLOYMENT}.` });
  });

  it('is not guessed while the target has not been seen', () => {
    expect(platform.simulate(example('workload')).step().step().status).not.toHaveProperty('availableReplicas');
    const simulation = live().lose(DEPLOYMENT, 'status.atProvider').converge();
    expect([simulation.status.availableReplicas, simulation.ready]).toEqual([2, false]);
  });

  it('shows an unreachable target, although the Object still says Ready', () => {
    expect(progress(live().fail(DEPLOYMENT, 'connection refused').converge())).toEqual({
      ready: false,
      reason: 'Failed',
      message: `${DEPLOYMENT}: connection refused`,
    });
  });

  it('is not Ready with a new image until the provider has seen it', () => {
    const simulation = live().update({ image: 'tiles:2' }).reconcile().reconcile();
    expect([simulation.ready, simulation.converge().ready]).toEqual([false, true]);
  });
});

it('deletes its namespace last', () => {
  expect(inOrder(platform.simulate(example('workload')).converge().teardown())).toEqual([
    DEPLOYMENT,
    'remote/service',
    'remote/namespace',
  ]);
});

it.each([{ env: { 'A=B': 'c' } }, { image: 'two words' }, { port: 0 }])('refuses %j', (spec) => {
  expect(() => manifests(spec)).toThrow(`spec.${Object.keys(spec)[0]}`);
});
