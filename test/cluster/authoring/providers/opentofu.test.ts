import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { z } from 'zod';
import { TofuModule, TofuWorkspace } from 'cdk8s-airframe';
import * as opentofu from '../../../../imports/opentofu.m.upbound.io.js';
import { HOSTILE, load, request, start, synthesise, thing } from '../../../authoring/compile/support.js';
import { example, platform, progress } from '../../../products/remote-platform.js';
import { docExample } from '../../../support/docs.js';
import { crdsFor, eventually, program, startApiServer, type ApiServer } from '../../support/index.js';
import { realFunction } from '../../support/real-function.js';
import { applied, shell } from './support.js';
import { VARIABLES, WorkspaceRunner } from './workspace-runner.js';

// Without types, so that nothing is converted back, and with defaults, so that a lost value shows.
const DEFAULTS = { flag: true, number: 7, text: 'app', list: ['a'], map: { a: 'b' }, nested: { list: [1] } };
const ECHO = {
  variable: Object.fromEntries(Object.entries(DEFAULTS).map(([name, value]) => [name, { default: value }])),
  output: Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { value: `\${var.${name}}` }])),
};

let server: ApiServer;
let runner: WorkspaceRunner;

beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds(crdsFor([opentofu.Workspace.definition]));
  for (const name of ['maps', 'team', 'a', 'a-b']) await server.createNamespace(name);
  runner = new WorkspaceRunner(server, { 'echo/main.tf.json': JSON.stringify(ECHO) });
});
afterAll(() => server.stop());

const cluster = (spec: object, metadata: object) =>
  platform.simulate(example('cluster', { moduleCommit: runner.commit, ...spec }, metadata));

function failureOf(run: () => unknown): { message: string; synced: string } {
  try {
    run();
  } catch (error) {
    return error as any;
  }
  throw new Error('tofu succeeded.');
}

it('every value reaches a module as it is, and only absence takes its default', async () => {
  const variables = z
    .object({
      flag: z.boolean(),
      number: z.number(),
      text: z.string(),
      list: z.array(z.string()),
      map: z.record(z.string(), z.string()),
      nested: z.object({ list: z.array(z.int()).optional() }),
    })
    .partial();
  const module = new TofuModule({
    repository: 'https://git.example.org/platform/modules.git',
    directory: 'echo',
    variables,
    outputs: variables,
  });
  const echo = load(
    synthesise(thing(variables), (variant) => {
      const { flag, number, text, list, map, nested } = variant.spec;
      const values = { flag, number, text, list, map, nested };
      new TofuWorkspace(variant, 'echo', {
        kind: opentofu.Workspace,
        module,
        commit: runner.commit,
        variables: values,
      });
    }),
  );
  const { engine } = realFunction;
  // The API server reads an apply as YAML, which takes no raw control characters.
  const list = ['${var.text} %{ if true }', ...HOSTILE.filter((word) => !word.includes('\u0085'))];
  const falsy = { flag: false, number: 0, text: '', list: [], map: {}, nested: {} };
  let wasFilled = false;
  // One Workspace throughout, so that server-side apply takes each map from filled to empty.
  for (const spec of [
    falsy,
    { flag: true, number: 21600000.5, text: 'false', list, map: { no: '012' }, nested: { list: [0] } },
    falsy,
    {},
  ]) {
    const { manifest } = start(echo, request(spec), { engine }).reconcile().desired.get('echo')!;
    // The manual's limit: the first apply stores an emptied map as null, and the next reconcile puts that right.
    const { varmap = {} } = (await applied(server, manifest)).spec.forProvider;
    expect(varmap).toEqual(wasFilled ? { ...spec, map: null, nested: null } : spec);
    wasFilled = 'list' in spec && spec.list === list;
    expect((await runner.open(manifest)).apply().outputs).toEqual({ ...DEFAULTS, ...spec });
  }
});

it('a Cluster is built, changed and destroyed by its modules', async () => {
  const simulation = cluster({}, { name: 'built' }).reconcile();
  const run = async (key: string) => {
    const workspace = await runner.open(simulation.resources[key]!);
    const { log, outputs, report } = workspace.apply();
    // A variable that the module lacks is only a warning.
    expect(log).not.toContain('Warning');
    simulation.override(key, report).step();
    return { ...workspace, outputs };
  };
  expect(Object.keys(simulation.resources)).toEqual(['stack']);
  const { outputs } = await run('stack');
  expect(outputs).toMatchObject({ cluster: { nodes: 4, zones: 2, public: false, tags: { request: 'built' } } });
  expect(outputs).not.toHaveProperty('kubeconfig');
  expect((await run('bootstrap')).outputs).toEqual({ releases: ['argo-cd', 'cilium'], namespaces: ['apps'] });
  expect(simulation.converge()).toMatchObject({ ready: true, status: { endpoint: outputs.endpoint } });
  expect(simulation.connection!.kubeconfig).toContain(outputs.endpoint);

  simulation.update({ spareNodes: 0, gitOps: false, namespaces: [] }).reconcile();
  const workspaces = { stack: await run('stack'), bootstrap: await run('bootstrap') };
  expect([workspaces.stack.outputs.cluster.nodes, workspaces.bootstrap.outputs]).toEqual([
    3,
    { releases: ['cilium'], namespaces: [] },
  ]);

  const broken = simulation
    .fork()
    .override('stack', { status: { atProvider: { outputs: { endpoint: 'ftp://edge' } } } })
    .reconcile();
  const { synced } = failureOf((await runner.open(broken.resources.bootstrap!)).apply);
  expect(progress(broken.fail('bootstrap', synced).reconcile())).toEqual({
    ready: false,
    reason: 'Failed',
    message: 'bootstrap: OpenTofu encountered an error. Summary: Invalid value for variable',
  });

  const order = simulation
    .converge()
    .teardown()
    .order.flat()
    .filter((key) => key in workspaces);
  expect(order).toEqual(['bootstrap', 'stack']);
  for (const key of order) expect(workspaces[key].destroy()).toContain('1 destroyed');
});

it('one backend takes the longest state name, and keeps look-alike requests apart', async () => {
  for (const [namespace, name] of [
    ['a-b', 'c'],
    ['a', 'b-c'],
    ['a', `${'x'.repeat(47)}-${'y'.repeat(15)}`],
  ]) {
    const { stack } = cluster({}, { namespace, name }).reconcile().resources;
    expect((await runner.open(stack!)).apply().log).toContain('1 added, 0 changed, 0 destroyed');
  }
});

it('the runbook frees a Workspace whose apply was killed', async () => {
  const manifest = cluster({}, { name: 'edge' }).reconcile().resources.stack!;
  const workspace = await runner.open(manifest);
  const { cwd, env } = workspace;
  // It holds the lock while it waits for approval.
  const apply = spawn(program('tofu'), ['apply', VARIABLES], { cwd, env });
  let printed = '';
  apply.stdout.on('data', (chunk) => (printed += chunk));
  try {
    await eventually(() => printed.includes('Enter a value'), 'the plan');
  } finally {
    apply.kill('SIGKILL');
  }
  await once(apply, 'exit');
  const { message, synced } = failureOf(workspace.apply);
  const identity = {
    apiVersion: manifest.apiVersion,
    kind: manifest.kind,
    metadata: { name: manifest.metadata.name, namespace: 'maps' },
  };
  const annotations = { 'crossplane.io/external-create-pending': '2030-01-01T00:00:00Z' };
  const condition = {
    type: 'Synced',
    status: 'False',
    reason: 'ReconcileError',
    message: synced,
    lastTransitionTime: '2030-01-01T00:00:00Z',
  };
  await applied(server, { ...identity, metadata: { ...identity.metadata, annotations } }, { manager: 'provider' });
  await applied(
    server,
    { ...identity, status: { conditions: [condition] } },
    { manager: 'provider', subresource: 'status' },
  );

  const runbook = ['pause', 'unlock', 'resume'].map((name) => docExample('write/opentofu.md', name)).join('');
  expect(shell(server, runbook, cwd, { LOCK_ID: /ID: +(\S+)/.exec(message)![1] })).toContain(
    'Error acquiring the state lock',
  );
  expect(((await server.get(identity)).body as any).metadata.annotations).toEqual(manifest.metadata.annotations);
  expect(workspace.apply().log).toContain('1 added');
});
