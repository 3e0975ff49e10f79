import { describe, expect, it } from 'vitest';
import { example, inOrder, platform, progress } from './remote-platform.js';

const ENDPOINT = 'status.atProvider.outputs.endpoint';
const simulate = (spec = {}) => platform.simulate(example('cluster', spec));
const variables = (workspace: any) => workspace.spec.forProvider.varmap;

describe('the bootstrap', () => {
  it.each([
    ['is missing', (simulation) => simulation.lose('stack', ENDPOINT)],
    [
      'is blank',
      (simulation) => simulation.override('stack', { status: { atProvider: { outputs: { endpoint: '' } } } }),
    ],
  ])('does not start while the endpoint %s', (_, fault) => {
    const simulation = fault(simulate().step()).converge();
    expect(Object.keys(simulation.resources)).toEqual(['stack']);
    expect(progress(simulation)).toMatchObject({
      ready: false,
      message: expect.stringContaining('bootstrap (needs stack)'),
    });
  });

  it('must have converged before the Cluster is Ready or can be targeted', () => {
    const simulation = simulate().step().step().unready('bootstrap').converge();
    expect(variables(simulation.resources.bootstrap).endpoint).toBe(simulation.status.endpoint);
    expect([simulation.ready, simulation.resources.target]).toEqual([false, undefined]);
    expect(simulation.heal().converge().ready).toBe(true);
  });

  it('keeps its inputs while the stack reports nothing', () => {
    const simulation = simulate().converge();
    const { resources, status } = simulation;
    simulation.lose('stack', 'status').lose('stack', 'connectionDetails').converge();
    expect([simulation.resources, simulation.status, simulation.ready]).toEqual([resources, status, false]);
  });

  it('is destroyed before the stack, and both after the config that Workloads hold', () => {
    const teardown = simulate().converge().teardown();
    expect(inOrder(teardown).filter((key) => key !== 'connection')).toEqual(['target', 'bootstrap', 'stack']);
    expect([teardown.orphaned, teardown.stuck]).toEqual([[], []]);
  });
});

it('production is kept', () => {
  expect(simulate({ availability: 'production' }).converge().teardown().orphaned).toEqual(['bootstrap', 'stack']);
});

it.each(['stack', 'bootstrap'])('a failed apply of the %s shows without the encoded output', (key) => {
  const summary = 'OpenTofu encountered an error. Summary: Quota exceeded';
  const simulation = simulate()
    .converge()
    .fail(key, `${summary}. To see the full error run: echo "H4sI" | base64 -d | gunzip`)
    .converge();
  expect(simulation.observed[key]!.status).toMatchObject({
    conditions: expect.arrayContaining([expect.objectContaining({ type: 'Ready', status: 'True' })]),
  });
  expect(progress(simulation)).toEqual({ ready: false, reason: 'Failed', message: `${key}: ${summary}` });
  expect(simulation.deleted).toEqual([]);
});

it('only absence takes a default', () => {
  const passed = (spec) => {
    const { stack, bootstrap } = platform.render(example('cluster', spec)).resources;
    return [variables(stack).spare_nodes, variables(bootstrap).argo_cd, variables(bootstrap).namespaces];
  };
  expect(passed({})).toEqual([1, true, ['apps']]);
  expect(passed({ spareNodes: 0, gitOps: false, namespaces: [] })).toEqual([0, false, []]);
});

it.each(['main', 'v1.0.0', '0123456', `${'a'.repeat(40)}&depth=1`])(
  'a request cannot run the modules at %s',
  (moduleCommit) => {
    expect(() => simulate({ moduleCommit })).toThrow(/moduleCommit/);
  },
);

it('the kubeconfig is in Secrets and nowhere else', () => {
  const overrides = { stack: { connectionDetails: { kubeconfig: 'top-secret' } } };
  const { resources, request, connection } = platform.render(example('cluster'), { overrides });
  const { connection: _, ...others } = resources;
  expect(connection!.kubeconfig).toBe('top-secret');
  expect(JSON.stringify([others, request])).not.toMatch(new RegExp(`top-secret|${btoa('top-secret')}`));
  const { name } = (resources.stack as any).spec.writeConnectionSecretToRef;
  expect(resources.target!.spec).toEqual({
    credentials: { source: 'Secret', secretRef: { name, namespace: 'maps', key: 'kubeconfig' } },
  });
});

it('a restore onto another control plane finds the same states', () => {
  const first = platform.render(example('cluster'));
  const again = platform.render(example('cluster'), { cloud: first.cloud, cluster: 'rebuilt' });
  expect(again.cloud.resources.map(({ id }) => id)).toEqual([
    expect.stringMatching(/^maps\.edge\.stack\./),
    expect.stringMatching(/^maps\.edge\.bootstrap\./),
  ]);
});
