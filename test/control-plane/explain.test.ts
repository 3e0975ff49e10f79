import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { Simulation } from '../../src/simulator/index.js';
import { composition, configMap, GROUP, queue, QUOTA_FAULT, tofuError, xrd } from '../analysis/explain/gadget.js';
import { eventually, program } from '../cluster/support/index.js';
import { airframe } from '../support/cli.js';
import { docExample } from '../support/docs.js';
import { writeFiles } from '../support/files.js';
import { accepted, AS_ARGO_CD, conditionOf, documentedBurst, type Plane } from './support/index.js';
import { reference, sharedPlane } from './support/index.js';
import { isTrue } from './support/plane.js';
import { discard, platform } from './support/products.js';

const NAMESPACE = 'explain';
const PATIENCE = { timeout: 300_000, interval: 2000 };
const HOLD = 'example.org/hold';
const PAUSED = { annotations: { 'crossplane.io/paused': 'true' } };
const KUBERNETES = 'kubernetes.m.crossplane.io/v1alpha1';
// The cloud of a control plane that is kept running still holds what earlier runs retained.
const RUN = process.env.AIRFRAME_PLANE ? process.pid.toString(36) : '';

const installed = (kind: string, name: string) => ({
  ...reference('pkg.crossplane.io/v1', kind, name),
  spec: { package: `xpkg.crossplane.io/crossplane-contrib/${name}:v0.1.0` },
});
const PROVIDER = installed('Provider', 'provider-gizmo');
const DEFINITIONS = [xrd('Gadget'), xrd('XWidget', { claimNames: { kind: 'Widget', plural: 'widgets' } }, 'v1')];
const SETUP = [
  ...DEFINITIONS,
  PROVIDER,
  // The kubelet has no program for it, so its Deployment never becomes available.
  installed('Function', 'function-broken'),
  composition('gadget'),
  composition('gadget-pinned'),
  composition('gadget-broken', { fn: 'function-broken' }),
  composition('gadget-functionless', { fn: 'function-absent' }),
  composition('widget', { kind: 'XWidget' }),
];

let plane: Plane;
/** What `afterAll` deletes, and the objects whose finalizers it removes. */
const [made, held]: [any[], any[]] = [[], []];

beforeAll(async () => {
  plane = await sharedPlane();
  await plane.api.createNamespace(NAMESPACE);
  for (const object of SETUP) await plane.submit(object);
  for (const each of DEFINITIONS) await plane.until(each, (live) => isTrue(live, 'Established'), 'to be Established');
  await plane.until(DEFINITIONS[1], (live) => isTrue(live, 'Offered'), 'to be Offered');
  await plane.until(PROVIDER, (live) => isTrue(live, 'Healthy'), 'to be Healthy');
});

afterAll(async () => {
  const resume = { metadata: { annotations: { 'crossplane.io/paused': null } } };
  for (const object of made) await plane.api.patch(object, resume, AS_ARGO_CD);
  // Usages were made after what they protect.
  for (const object of made.toReversed()) await eventually(() => isDeleted(object), `${object.kind} to be deleted`);
  for (const object of held) await plane.api.patch(object, { metadata: { finalizers: null } });
  for (const object of made) await plane.gone(object);
  await discard(plane, ...SETUP, reference('v1', 'Namespace', NAMESPACE));
  for (const object of SETUP) await plane.gone(object);
});

const isDeleted = async (object: any) => (await plane.api.delete(object, AS_ARGO_CD)).status !== 409;
const inNamespace = (object: any) => ({ ...object, metadata: { ...object.metadata, namespace: NAMESPACE } });

function submit(object: any): Promise<any> {
  made.push(object);
  return plane.submit(object).then(() => object);
}

function gadget(name: string, spec: object, crossplane: object = { compositionRef: { name: 'gadget' } }): any {
  return { ...reference(`${GROUP}/v1`, 'Gadget', name, NAMESPACE), spec: { ...spec, crossplane } };
}

function product(kind: string, name: string, spec: object): any {
  const metadata = {
    name: `explain${RUN}-${name}`,
    namespace: 'maps',
    annotations: { 'airframe/allow-deletion': 'true' },
  };
  return { apiVersion: 'platform.example.org/v1alpha1', kind, metadata, spec };
}

/** The resource that a request is going to compose under this key. */
function foreseen(request: any, ...keys: string[]): any {
  const simulation = new Simulation(platform, request);
  simulation.converge();
  const owner = keys.slice(0, -1).reduce((outer, key) => outer.nested.get(key)!, simulation);
  return owner.resources.get(keys.at(-1)!)!.desired;
}

function run(args: string[], stdin = '') {
  const PATH = `${dirname(program('kubectl'))}${delimiter}${process.env.PATH}`;
  return airframe(['explain', ...args], {
    cwd: plane.folder,
    env: { PATH, HOME: plane.folder, KUBECONFIG: plane.kubeconfig },
    stdin,
  });
}

async function explain({ kind, metadata }: any, flags: string[] = [], stdin = '') {
  const scope = metadata.namespace ? ['-n', metadata.namespace] : [];
  const { stdout, exitCode } = await run([`${kind}/${metadata.name}`, ...scope, '--format=json', ...flags], stdin);
  const { findings, tree, summary } = JSON.parse(stdout);
  return { exitCode, stdout, findings, tree, summary, first: findings[0], codes: findings.map(({ code }) => code) };
}

const FOR_GADGETS = [
  `gadgets.${GROUP},configmaps,secrets,events,usages.protection.crossplane.io,queues.sqs.aws.m.upbound.io`,
  'xrd,functions,providers.pkg.crossplane.io',
];

/** A dump of this moment. A Gadget needs few kinds, and the tests are quicker without the catalogue's revisions. */
function dump({ apiVersion, metadata }: any, kinds: string[]): Promise<string> {
  const get = (what: string) => `kubectl get ${what} -o yaml; echo ---`;
  if (!apiVersion.startsWith(GROUP)) return plane.sh(docExample('operate/explain.md', 'dump').replace(/ > \S+/, ''));
  const own = [...FOR_GADGETS, ...kinds].join();
  const revisions =
    "compositionrevisions -l 'crossplane.io/composition-name in (gadget,gadget-pinned,gadget-broken,gadget-functionless,widget)'";
  return plane.sh([get(`${own} -n ${metadata.namespace ?? NAMESPACE}`), get(revisions)].join('\n'));
}

/**
 * Waits until the live explanation begins with `first`, and a dump of the same moment gives the same finding. With
 * `inDump` the dump is to give that instead, as it cannot show that something does not exist.
 */
async function expectFirst(
  request: any,
  first: object,
  { kinds = [] as string[], inDump = undefined as object | undefined } = {},
) {
  let [live, dumped] = [] as Awaited<ReturnType<typeof explain>>[];
  const agree = async () => {
    live = await explain(request);
    expect(live.first, live.stdout).toMatchObject(first);
    dumped = await explain(request, ['--from', '-'], await dump(request, kinds));
    expect(dumped.first, dumped.stdout).toMatchObject(inDump ?? live.first);
    expect(dumped.exitCode).toBe(live.exitCode);
  };
  await vi.waitFor(agree, PATIENCE);
  return { live: live!, dumped: dumped! };
}

const unsynced = (request: any) =>
  plane.until(request, (live) => conditionOf(live, 'Synced')?.status === 'False', 'to fail');
const progress = (request: any, text: string) =>
  plane.until(request, (live) => conditionOf(live, 'ResourcesReady')?.message.includes(text), `to say "${text}"`);
const child = (tree: any, key: string) => tree.children.find((each) => each.key === key);
const containing = (text: string) => expect.stringContaining(text);

/** A kubeconfig whose context `other` acts as a member of this group. */
function kubeconfigAs(group: string): string[] {
  const config = JSON.parse(readFileSync(plane.kubeconfig, 'utf8'));
  config.users.push({ name: 'other', user: { ...config.users[0].user, as: 'someone', 'as-groups': [group] } });
  config.contexts.push({ name: 'other', context: { cluster: 'test', user: 'other', namespace: 'maps' } });
  writeFiles(plane.folder, { [`${group}.kubeconfig`]: JSON.stringify(config) });
  return ['--kubeconfig', join(plane.folder, `${group}.kubeconfig`), '--context', 'other'];
}

describe('a request that is not Ready', { concurrent: true }, () => {
  it("gives the provider's error as the README shows, and as much of it as each role may read", async () => {
    const request = product('Database', 'places', { size: 'small', availability: 'development' });
    await plane.fault(foreseen(request, 'server'), QUOTA_FAULT);
    await progress(await submit(request), 'quota');
    const cause = { code: 'resource-failed', found: QUOTA_FAULT.failure };
    const { live, dumped } = await expectFirst(request, cause);
    expect(live.codes).toEqual(['resource-failed']);
    for (const { tree } of [live, dumped]) {
      expect(child(tree, 'connection')).toMatchObject({ state: 'planned', detail: containing('server reports') });
    }
    const plain = (text: string) =>
      text
        .replaceAll(`explain${RUN}-`, '')
        .replace(/-[\da-f]{12}\b/g, '')
        .replace(/ +/g, ' ');
    const target = `database/${request.metadata.name}`;
    const shown = plain(docExample('../README.md', 'explained')).replace(/^.*\n/, '').split('…\n');
    await vi.waitFor(async () => {
      const printed = plain((await run([target, '-n', 'maps'])).stdout);
      for (const part of shown) expect(printed).toContain(part);
    }, PATIENCE);

    const curator = await explain(request, kubeconfigAs('platform-team'));
    expect(curator.first).toMatchObject(cause);
    expect(child(curator.tree, 'connection').state).toBe('planned');
    expect(curator.findings.at(-1)).toMatchObject({
      code: 'permission-missing',
      message: containing('get secrets in maps'),
    });

    // Its context names the namespace.
    const requester = await run([target, ...kubeconfigAs('maps-developers')]);
    expect(requester.exitCode).toBe(1);
    expect(requester.stdout).toContain(`| server: ${QUOTA_FAULT.failure}`);
    expect(requester.stdout).toMatch(/You may not .*get instances\.rds\.aws\.m\.upbound\.io in maps/);
    const stranger = await run([target, ...kubeconfigAs('strangers')]);
    expect([stranger.exitCode, stranger.stderr]).toEqual([2, containing('You may not read Database')]);
  });

  it('follows a nested request down to the resource that is still being created', async () => {
    const request = product('WebService', 'routes', { image: 'registry.example.org/routes:1', size: 'small' });
    const firewall = foreseen(request, 'database', 'firewall');
    await plane.fault(firewall, { unready: true, lost: [['status', 'atProvider']] });
    await submit(request);
    await progress(foreseen(request, 'database'), 'server (needs firewall)');
    const where = [containing('WebService'), 'database', 'firewall'];
    const { live, dumped } = await expectFirst(request, { code: 'resource-not-ready', where });
    for (const { tree } of [live, dumped]) {
      expect(child(tree, 'deployment').detail).toContain('until database is ready');
      expect(child(child(tree, 'database'), 'server').detail).toBe('until firewall reports status.atProvider.id');
    }

    await plane.fault(firewall);
    await plane.ready(request);
    await vi.waitFor(async () => expect(await explain(request)).toMatchObject({ exitCode: 0, findings: [] }), PATIENCE);
  });

  it('names a referenced request that is missing, and then what holds that one up', async () => {
    const network = product('Network', 'main', { cidr: '10.9.0.0/16', zones: 2, availability: 'development' });
    const { name } = network.metadata;
    const request = product('Cache', 'reader', { size: 'small', availability: 'development', network: name });
    await progress(await submit(request), 'does not exist');
    const missing = { code: 'reference-missing', message: containing(`${name}, which does not exist`) };
    const { live } = await expectFirst(request, missing, { inDump: missing });
    expect(live.stdout).toContain(`until Network maps/${name} is ready`);

    await unsynced(
      await submit({
        ...network,
        metadata: { ...network.metadata, annotations: { ...network.metadata.annotations, ...PAUSED.annotations } },
      }),
    );
    await expectFirst(request, { code: 'paused', message: containing(`Network maps/${name}`) });
    // It goes while it is paused, so that it never composes anything.
    await discard(plane, request);
    await plane.gone(request);
    await eventually(() => isDeleted(network), 'the Network to be deleted');
  });

  it("decodes a Workspace's error, and hides the secret in it", async () => {
    const token = 'c0rrect-horse-battery';
    const stack = inNamespace({
      ...reference('opentofu.m.upbound.io/v1beta1', 'Workspace', 'stack'),
      spec: {
        forProvider: {
          module: '',
          source: 'Inline',
          env: [{ name: 'X', secretKeyRef: { name: 'login', key: 'value' } }],
        },
      },
    });
    await submit({ ...reference('v1', 'Secret', 'login', NAMESPACE), stringData: { value: token } });
    const failure = tofuError(`\nError: Invalid value\n\n  on main.tf line 3:\nThe server refuses ${token}.\n`);
    await plane.fault(stack, { failure, unready: true });
    const request = await submit(gadget('tofu', { resources: { stack } }));
    await plane.until(stack, (live) => conditionOf(live, 'Synced')?.status === 'False', 'to fail');
    const found = containing('on main.tf line 3:\nThe server refuses (hidden).');
    const { live, dumped } = await expectFirst(request, { found }, { kinds: ['workspaces.opentofu.m.upbound.io'] });
    expect(live.stdout + dumped.stdout).not.toMatch(/horse|H4sI/);
  });

  it('explains a paused request, and a paused resource', async () => {
    const request = await submit(gadget('pause', { resources: { jobs: queue('pause') } }));
    await plane.ready(request);
    accepted(await plane.api.patch(inNamespace(queue('pause')), { metadata: PAUSED }));
    made.push(inNamespace(queue('pause')));
    await expectFirst(request, { code: 'paused', where: ['Gadget explain/pause', 'jobs'] });
    accepted(await plane.api.patch(request, { metadata: PAUSED }));
    await expectFirst(request, { code: 'paused', where: ['Gadget explain/pause'] });
  });

  it('does not believe a Ready that a failing pipeline has left behind', async () => {
    const resources = { settings: configMap('stale') };
    const request = await submit(gadget('stale', { resources }));
    // A reconcile that is under way can take Ready back for a moment, and the failure would then keep it so.
    await vi.waitFor(async () => {
      await plane.ready(await plane.submit(request));
      await plane.submit(gadget('stale', { resources, fail: 'The size is unknown.' }));
      expect(conditionOf(await unsynced(request), 'Ready').status).toBe('True');
    }, PATIENCE);
    const { live } = await expectFirst(request, {
      code: 'reconcile-failed',
      found: containing('The size is unknown.'),
    });
    expect([live.exitCode, live.summary]).toEqual([1, containing('although its Ready condition is True')]);
  });

  it("finds the API server's refusal of a resource in the Events", async () => {
    const request = await submit(
      gadget('invalid', { resources: { bad: { ...configMap('bad'), data: { 'a b': '' } } } }),
    );
    await unsynced(request);
    await expectFirst(request, { code: 'resource-refused', found: containing('a valid config key must consist of') });
  });

  it('says that no Composition matches, and lists those that there are', async () => {
    const request = await submit(gadget('unmatched', {}, { compositionSelector: { matchLabels: { cloud: 'mars' } } }));
    await unsynced(request);
    const cause = {
      code: 'composition-missing',
      message: containing('cloud=mars'),
      expected: containing('gadget-pinned'),
    };
    await expectFirst(request, cause, { kinds: ['compositions'] });
  });

  it('names a function that is not healthy, and one that is not installed', async () => {
    const using = (name: string) => submit(gadget(name, {}, { compositionRef: { name } }));
    const [broken, functionless] = [await using('gadget-broken'), await using('gadget-functionless')];
    await Promise.all([broken, functionless].map(unsynced));
    await expectFirst(broken, {
      code: 'function-unhealthy',
      severity: 'error',
      message: expect.stringMatching(/function-broken.*is not healthy/),
    });
    const inDump = { code: 'function-unhealthy', message: containing('cannot be called') };
    await expectFirst(functionless, { severity: 'error', message: containing('is not installed') }, { inDump });
  });

  it('finds a status of an older generation, and then the provider that is not healthy', async () => {
    const gizmo = (size: number) =>
      inNamespace({ ...reference('parts.example.org/v1', 'Gizmo', 'gizmo'), spec: { forProvider: { size } } });
    const request = await submit(gadget('provider', { resources: { gizmo: gizmo(1) } }));
    const stored = await plane.until(gizmo(1), Boolean, 'to exist');
    const conditions = ['Ready', 'Synced'].map((type) => ({ type, status: 'True', observedGeneration: 1 }));
    accepted(await plane.api.patch(stored, { status: { conditions } }, { subresource: 'status' }));
    await plane.ready(request);
    await plane.submit(gadget('provider', { resources: { gizmo: gizmo(2) } }));
    await plane.until(stored, (live) => live.metadata.generation === 2, 'to be updated');
    await plane.ready(request);
    const kinds = ['gizmos.parts.example.org', 'providerrevisions'];
    await expectFirst(
      request,
      { code: 'status-stale', severity: 'error', found: containing('generation 1') },
      { kinds },
    );

    const { currentRevision } = accepted(await plane.api.get(PROVIDER)).status;
    const deployment = reference('apps/v1', 'Deployment', currentRevision, 'crossplane-system');
    await plane.fault(deployment, { unready: true });
    try {
      await plane.until(PROVIDER, (live) => !isTrue(live, 'Healthy'), 'to be unhealthy');
      await expectFirst(request, { code: 'provider-unhealthy', message: containing('provider-gizmo') }, { kinds });
    } finally {
      await plane.fault(deployment);
    }
  });

  it('explains a request whose circuit breaker is open', async () => {
    const noisy = inNamespace(configMap('noisy'));
    const request = await submit(gadget('circuit', { resources: { noisy, jobs: queue('circuit') } }));
    await plane.ready(request);
    const isOpen = async () => conditionOf(accepted(await plane.api.get(request)), 'Responsive').status === 'False';
    for (let writes = 0; writes < 2 * documentedBurst() && (writes % 50 > 0 || !(await isOpen())); writes++) {
      accepted(await plane.api.patch(noisy, { data: { writes: String(writes) } }));
    }
    await eventually(isOpen, 'the circuit breaker to open');
    const { live } = await expectFirst(request, {
      code: 'circuit-open',
      severity: 'warning',
      found: containing('ConfigMap/noisy'),
    });
    expect(live.exitCode).toBe(0);
  });

  it('notes an old revision', async () => {
    const crossplane = { compositionRef: { name: 'gadget-pinned' }, compositionUpdatePolicy: 'Manual' };
    const request = await submit(gadget('pinned', {}, crossplane));
    await plane.ready(request);
    await plane.submit(composition('gadget-pinned', { labels: { release: 'two' } }));
    const { live } = await expectFirst(request, {
      code: 'old-revision',
      severity: 'warning',
      fix: containing('Manual'),
    });
    expect(live.exitCode).toBe(0);
  });

  it('follows a claim through its legacy composite resource', async () => {
    const resources = { first: inNamespace(queue('first')), second: inNamespace(queue('second')) };
    await plane.fault(resources.first, { failure: 'AccessDenied', unready: true, lost: [['status', 'atProvider']] });
    const claim = await submit({
      ...reference(`${GROUP}/v1`, 'Widget', 'old', NAMESPACE),
      spec: { resources, after: { second: 'first' } },
    });
    await unsynced(resources.first);
    const [cause, kinds] = [
      { code: 'resource-failed', found: 'AccessDenied' },
      [`widgets.${GROUP}`, `xwidgets.${GROUP}`],
    ];
    const { live, dumped } = await expectFirst(claim, cause, { kinds });
    for (const { tree } of [live, dumped]) {
      expect(child(tree.children[0], 'second').detail).toBe('until first reports status.atProvider.id');
    }
    await expectFirst(reference(`${GROUP}/v1`, 'XWidget', live.tree.children[0].name), cause, { kinds });
  });

  it('refuses what names no request', async () => {
    const results = await Promise.all(
      [['gadget/none', '-n', NAMESPACE], ['gadgit/none'], ['gadget/x', '--context', 'none']].map((args) => run(args)),
    );
    expect(results.map(({ exitCode, stderr }) => [exitCode, stderr])).toEqual([
      [2, containing('Gadget explain/none does not exist.')],
      [2, containing('Did you mean "gadget"?')],
      [2, containing('none')],
    ]);
  });
});

describe('a deletion that hangs', { concurrent: true }, () => {
  async function remove(request: any, propagation: 'Foreground' | 'Background' = 'Foreground') {
    accepted(await plane.api.delete(request, { propagation }));
  }

  async function protect({ apiVersion, kind, metadata }: any) {
    const spec = {
      of: { apiVersion, kind, resourceRef: { name: metadata.name } },
      reason: 'The auditors need it.',
      replayDeletion: true,
    };
    const usage = await submit({
      ...reference('protection.crossplane.io/v1beta1', 'Usage', `keep-${metadata.name}`, NAMESPACE),
      spec,
    });
    await plane.until(usage, (live) => isTrue(live, 'Ready'), 'to be Ready');
  }

  it('names the Usage that protects a resource', async () => {
    const request = await submit(gadget('used', { resources: { kept: configMap('kept') } }));
    await plane.ready(request);
    await protect(configMap('kept'));
    await remove(request);
    await expectFirst(request, {
      code: 'in-use',
      message: containing('Usage explain/keep-kept'),
      found: 'The auditors need it.',
    });
  });

  it('names the Usage that refused the deletion of the request', async () => {
    const request = await submit(gadget('refused', {}));
    await plane.ready(request);
    await protect(request);
    expect((await plane.api.delete(request)).status).toBe(409);
    await expectFirst(request, { code: 'in-use', severity: 'warning', message: containing('keep-refused') });
  });

  it.for(['Foreground', 'Background'] as const)('names a finalizer, in the %s', async (propagation) => {
    const name = propagation.toLowerCase();
    const resource = inNamespace(configMap(name, { finalizers: [HOLD] }));
    // Of a request that is gone, only managed resources, nested requests, provider configs and Usages are looked for.
    const resources = {
      held: propagation === 'Foreground' ? resource : inNamespace(queue(name, { finalizers: [HOLD] })),
    };
    held.push(resources.held);
    const request = await submit(gadget(name, { resources }));
    await plane.ready(request);
    await remove(request, propagation);
    if (propagation === 'Background') await plane.gone(request);
    await expectFirst(request, { code: 'finalizer-remains', message: containing(HOLD) });
  });

  const remote = (name: string, config: string, more: object = {}) => ({
    apiVersion: KUBERNETES,
    kind: 'Object',
    metadata: { name, namespace: NAMESPACE, ...more },
    spec: {
      forProvider: { manifest: inNamespace(configMap(name)) },
      providerConfigRef: { kind: 'ProviderConfig', name: config },
    },
  });
  const kinds = ['objects', 'providerconfigs', 'providerconfigusages'].map(
    (kind) => `${kind}.kubernetes.m.crossplane.io`,
  );

  it('names the resource that still uses a provider config', async () => {
    const config = {
      ...reference(KUBERNETES, 'ProviderConfig', 'shared'),
      spec: { credentials: { source: 'InjectedIdentity' } },
    };
    const request = await submit(gadget('config', { resources: { config } }));
    await plane.ready(request);
    held.push(await submit(remote('outsider', 'shared')));
    await plane.until(inNamespace(config), (live) => live.status?.users === 1, 'to be used');
    await remove(request);
    await expectFirst(request, { code: 'provider-config-in-use', found: 'Object explain/outsider' }, { kinds });
  });

  it('names a provider config that has gone', async () => {
    const object = remote('orphan', 'gone', { finalizers: ['finalizer.managedresource.crossplane.io'] });
    held.push(object);
    const request = await submit(gadget('orphan', { resources: { object } }));
    await unsynced(object);
    await remove(request);
    const message = containing('cannot be deleted without the ProviderConfig gone');
    await expectFirst(request, { code: 'provider-config-missing', message }, { kinds });
  });
});
