import { describe, expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { asList, child, conditions, explain, explainText, liveGadget, READY, revisionOf } from './dumps.js';
import { composition, configMap, GROUP, queue } from './gadget.js';

const containing = (text: string) => expect.stringContaining(text);
const waitingFor = (keys: string, more = {}) =>
  conditions({ Synced: 'True', Ready: ['False', `Unready resources: ${keys}`], ...more });
const failure = (message: string) => conditions({ Synced: ['False', message], Ready: 'False' });
const CREATING = conditions({ Synced: 'True', Ready: ['False', '', { reason: 'Creating' }] });
const OPEN = { Responsive: ['False', 'Too many watch events from Queue/jobs.'] as [string, string] };
const jobs = (status: any, metadata = {}, name = 'jobs') => ({ ...queue(name, metadata), status });

describe('a Ready condition that is True', () => {
  const old = conditions({ Synced: ['True', '', { observedGeneration: 1 }], Ready: 'True' });

  it.each([
    ['status-stale', liveGadget(old, {}, { metadata: { generation: 2 } })],
    ['status-stale', liveGadget(READY, { jobs: jobs(old, { generation: 2 }) })],
    ['reconcile-failed', liveGadget(conditions({ Synced: ['False', 'no'], Ready: 'True' }), {})],
    ['resource-failed', liveGadget(READY, { jobs: jobs(conditions({ Synced: ['False', 'no'], Ready: 'True' })) })],
    [
      'resource-failed',
      liveGadget(READY, { jobs: jobs(conditions({ Ready: 'True', LastAsyncOperation: ['False', 'no'] })) }),
    ],
    ['paused', liveGadget(READY, {}, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } })],
    [
      'resource-missing',
      liveGadget(READY, { jobs: jobs(READY, { ownerReferences: [{ uid: 'x', controller: true }] }) }),
    ],
    [
      'deletion-pending',
      liveGadget(READY, {
        jobs: jobs(READY, { deletionTimestamp: 'now', finalizers: ['finalizer.managedresource.crossplane.io'] }),
      }),
    ],
    ['circuit-open', liveGadget(conditions({ Synced: 'True', Ready: 'True', ...OPEN }), { jobs: jobs(CREATING) })],
  ])('is not believed with %s (%#)', async (code, objects) => {
    const summary = containing('is not Ready, although its Ready condition is True');
    expect(await explain(objects)).toMatchObject({ exitCode: 1, ready: false, summary, first: { code } });
  });

  it('is not believed if a resource is paused by its management policies', async () => {
    const status = conditions({ Synced: ['False', '', { reason: 'ReconcilePaused' }], Ready: 'True' });
    const paused = { ...jobs(status), spec: { forProvider: {}, managementPolicies: [] } };
    const { errors } = await explain(liveGadget(READY, { paused }));
    expect(errors).toMatchObject([{ code: 'paused', fix: containing('spec.managementPolicies') }]);
  });

  it.each([
    ['two', 'Gadget team/two'],
    ['one', 'another Gadget team/one, whose UID differs'],
  ])('is not believed if a resource exists and is of %s', async (name, owner) => {
    const ownerReferences = [{ apiVersion: `${GROUP}/v1`, kind: 'Gadget', name, uid: 'x', controller: true }];
    const { errors } = await explain(liveGadget(READY, { jobs: jobs(READY, { ownerReferences }) }));
    expect(errors).toMatchObject([{ message: containing(`Queue team/jobs belongs to ${owner},`) }]);
  });

  it.each([
    ['team', 0],
    ['other', 1],
  ])("of a claim depends on whose its composite resource is: %s's", async (namespace, exitCode) => {
    const type = (kind: string) => ({ apiVersion: `${GROUP}/v1`, kind });
    const resourceRef = { ...type('XWidget'), name: 'x' };
    const claimRef = { ...type('Widget'), name: 'old', namespace };
    const objects = [
      { ...type('Widget'), metadata: { name: 'old', namespace: 'team' }, spec: { resourceRef }, status: READY },
      { ...type('XWidget'), metadata: { name: 'x' }, spec: { claimRef }, status: READY },
    ];
    expect((await explain(objects, 'widget/old')).exitCode).toBe(exitCode);
  });

  it('holds, with a note, if the Composition does not wait for a resource', async () => {
    const findings = [{ code: 'resource-not-ready', severity: 'warning' }];
    expect(await explain(liveGadget(READY, { jobs: jobs(CREATING) }))).toMatchObject({
      exitCode: 0,
      findings,
      summary: 'Gadget team/one is Ready, although 1 resource of it is not.',
    });
  });

  it("holds if only a provider's Ready condition has an old generation", async () => {
    const status = conditions({
      Synced: ['True', '', { observedGeneration: 2 }],
      Ready: ['True', '', { observedGeneration: 1 }],
    });
    expect((await explain(liveGadget(READY, { jobs: jobs(status, { generation: 2 }) }))).exitCode).toBe(0);
  });
});

describe('the root cause', () => {
  it('is not the error of a resource that only waits for a sibling', async () => {
    const unresolved = failure('cannot resolve references: mg.Spec.ForProvider.ID: referenced field was empty');
    const { errors } = await explain(
      liveGadget(waitingFor('a, b'), { a: jobs(unresolved, {}, 'a'), b: jobs(CREATING) }),
    );
    expect(errors).toMatchObject([{ code: 'resource-not-ready', where: ['Gadget team/one', 'b'] }]);
  });

  it('is what the request waits for, before an error of what it does not', async () => {
    const refused = jobs(conditions({ Synced: ['False', 'update failed'], Ready: 'True' }), {}, 'a');
    const { errors } = await explain(liveGadget(waitingFor('b'), { a: refused, b: jobs(CREATING) }));
    expect(errors.map(({ where }) => where.at(-1))).toEqual(['b', 'a']);
  });

  it('is an error that the request does not mention, before a resource that only waits for a sibling', async () => {
    const unresolved = jobs(failure('cannot resolve references: referenced field was empty'), {}, 'a');
    const { errors } = await explain(liveGadget(waitingFor('a'), { a: unresolved, b: jobs(failure('no')) }));
    expect(errors.map(({ where }) => where.at(-1))).toEqual(['b', 'a']);
  });

  it.each([waitingFor('chart'), READY])("is Helm's error, although the Release is Synced (%#)", async (own) => {
    const atProvider = { state: 'failed', releaseDescription: 'failed pre-install: timed out' };
    const status = { ...conditions({ Synced: 'True', Ready: 'False' }), atProvider };
    const chart = { ...jobs(status), apiVersion: 'helm.m.crossplane.io/v1beta1', kind: 'Release' };
    const { errors } = await explain(liveGadget(own, { chart }));
    expect(errors).toMatchObject([{ code: 'resource-failed', found: atProvider.releaseDescription }]);
  });

  it('is not waited out if the provider calls the resource unavailable', async () => {
    const status = conditions({ Synced: 'True', Ready: ['False', '', { reason: 'Unavailable' }] });
    expect((await explain(liveGadget(waitingFor('jobs'), { jobs: jobs(status) }))).first.fix).toContain('stopped');
  });

  it('is left open if the pipeline never marks a sound resource as ready', async () => {
    const { errors } = await explain(liveGadget(waitingFor('settings'), { settings: configMap('settings') }));
    expect(errors).toMatchObject([{ code: 'cause-unknown', found: 'Unready resources: settings' }]);
  });

  it('is the circuit breaker only if nothing else is wrong', async () => {
    const codesWith = async (status: any) =>
      (await explain(liveGadget(waitingFor('jobs', OPEN), { jobs: jobs(status) }))).findings.map(
        ({ code, severity }) => `${severity} ${code}`,
      );
    expect(await codesWith(READY)).toEqual(['error circuit-open']);
    expect(await codesWith(failure('no'))).toEqual(['error resource-failed', 'warning circuit-open']);
  });

  it('is a provider that is not healthy, if it is the one of the resource', async () => {
    const dump = (name: string, status: any, own: any) => [
      ...liveGadget(own, { jobs: jobs(status) }),
      {
        apiVersion: 'pkg.crossplane.io/v1',
        kind: 'Provider',
        metadata: { name: 'down' },
        spec: { package: `xpkg.upbound.io/upbound/${name}:v1` },
        status: conditions({ Healthy: ['False', 'no replicas'] }),
      },
    ];
    const cause = { code: 'provider-unhealthy', found: 'no replicas' };
    expect((await explain(dump('provider-aws-sqs', undefined, waitingFor('jobs')))).errors).toMatchObject([cause]);
    expect((await explain(dump('provider-aws-rds', undefined, waitingFor('jobs')))).codes).not.toContain(cause.code);
    expect(await explain(dump('provider-aws-sqs', READY, READY))).toMatchObject({ exitCode: 0, first: cause });
  });

  it("is why a Deployment's pods do not start", async () => {
    const labels = { app: 'web' };
    const web = {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'web' },
      spec: { selector: { matchLabels: labels } },
      status: { replicas: 1 },
    };
    const pod = (name: string, own: object, message: string) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name, namespace: 'team', labels: own },
      status: { containerStatuses: [{ state: { waiting: { reason: 'ImagePullBackOff', message } } }] },
    });
    const pods = [pod('other', {}, 'not this'), pod('web-1', labels, 'no such image')];
    const { first } = await explain([...liveGadget(waitingFor('web'), { web }), ...pods]);
    expect(first.found).toBe('Pod web-1: ImagePullBackOff: no such image');
  });

  it.each([
    ['cannot determine creation result - remove the annotation', 'resource-failed', 'Do not delete it'],
    ['api error RequestLimitExceeded', 'resource-failed', 'poll less often'],
    ['api error AccessDenied', 'resource-failed', 'credentials'],
    ['ClusterProviderConfig.aws.m.upbound.io "default" not found', 'provider-config-missing', 'Create it'],
  ])('comes with advice for "%s"', async (message, code, fix) => {
    const { first } = await explain(liveGadget(waitingFor('jobs'), { jobs: jobs(failure(message)) }));
    expect(first).toMatchObject({ code, found: message, fix: containing(fix) });
  });

  it.each([
    ['cannot fetch Composition: no compatible CompositionRevisions found', 'revision-missing'],
    ['cannot fetch Composition: cannot get Composition: "gadget" not found', 'composition-missing'],
    [
      'cannot compose resources: no matches for kind "Queue" in version "sqs.aws.m.upbound.io/v1beta1"',
      'kind-not-served',
    ],
    ['cannot run Composition pipeline step "a": cannot run Function "f": rpc error', 'function-unhealthy'],
    ['pipeline step "a" returned a fatal result: cannot select Composition of this size', 'reconcile-failed'],
  ])('of "%s" is %s', async (message, code) => {
    expect((await explain(liveGadget(failure(message), {}))).errors).toMatchObject([{ code, found: message }]);
  });
});

it('says which selector keeps a request on an old revision', async () => {
  const crossplane = { compositionRevisionSelector: { matchLabels: { channel: 'stable' } } };
  const canary = revisionOf(composition('gadget', { labels: { channel: 'canary' } }), 'gadget-2', 2);
  const { first, exitCode } = await explain([...liveGadget(READY, {}, { crossplane }), canary]);
  expect([exitCode, first]).toMatchObject([0, { code: 'old-revision', fix: containing('channel=stable') }]);
});

it('lists what a paused request has still to compose', async () => {
  const spec = { resources: { jobs: queue('jobs'), late: configMap('late') }, after: { late: 'jobs' } };
  const metadata = { annotations: { 'crossplane.io/paused': 'true' } };
  const { tree } = await explain(liveGadget(waitingFor('jobs'), { jobs: jobs(CREATING) }, { spec, metadata }));
  expect(child(tree, 'late')).toMatchObject({ state: 'planned', detail: 'until jobs reports status.atProvider.id' });
});

it('lists what a Composition in mode Resources has still to compose', async () => {
  const revision = revisionOf(composition('gadget'), 'gadget-1');
  const patch = (type: string, fromFieldPath: string, toFieldPath: string) => [
    { type, fromFieldPath, toFieldPath, policy: { fromFieldPath: type.startsWith('From') ? 'Required' : 'Optional' } },
  ];
  const resources = [
    {
      name: 'jobs',
      base: queue('jobs'),
      patches: patch('ToCompositeFieldPath', 'status.atProvider.arn', 'metadata.annotations.arn'),
    },
    {
      name: 'late',
      base: queue('late'),
      patches: patch('FromCompositeFieldPath', 'metadata.annotations.arn', 'spec.forProvider.policy'),
    },
  ];
  revision.spec = { compositeTypeRef: revision.spec.compositeTypeRef, mode: 'Resources', resources };
  const labels = { 'crossplane.io/composite': 'one' };
  const { tree, codes } = await explain([
    ...liveGadget(waitingFor('jobs, late'), { jobs: jobs(CREATING, { labels }) }),
    revision,
  ]);
  expect([codes, child(tree, 'late')?.state]).toEqual([['resource-not-ready'], 'planned']);
  expect(child(tree, 'late').detail).toBe('until other resources have reported');
});

it('shows the rest when the simulator cannot run the pipeline', async () => {
  const revision = revisionOf(composition('gadget'), 'gadget-1');
  revision.spec.pipeline = [{ step: 'kcl', functionRef: { name: 'function-kcl' } }];
  const { findings, tree } = await explain([
    ...liveGadget(waitingFor('jobs'), { jobs: jobs(failure('no')) }),
    revision,
  ]);
  expect([findings[0].found, child(tree, 'jobs').state]).toEqual(['no', 'failed']);
  expect(findings.at(-1)).toMatchObject({ code: 'not-simulated', found: containing('function-kcl') });
});

describe('a deletion', () => {
  const deleting = (...finalizers: string[]) => ({ deletionTimestamp: '2030-01-01T00:00:00Z', finalizers });
  const end = (name: string) => ({ apiVersion: queue('').apiVersion, kind: 'Queue', resourceRef: { name } });
  const usage = (name: string, by: string, metadata = {}) => ({
    apiVersion: 'protection.crossplane.io/v1beta1',
    kind: 'Usage',
    metadata: { name, namespace: 'team', ...metadata },
    spec: { of: end('used'), by: end(by) },
  });
  const used = jobs(READY, { labels: { 'crossplane.io/in-use': 'true' } }, 'used');
  const resources = {
    used,
    user: jobs(
      failure('delete failed: deletion protection is on'),
      deleting('finalizer.managedresource.crossplane.io'),
      'user',
    ),
    order: usage('order', 'user', deleting('usage.apiextensions.crossplane.io')),
  };
  const more = { metadata: deleting('foregroundDeletion') };

  it("hangs on the provider's error, and not on the Usage that waits for it", async () => {
    const { errors, summary } = await explain(liveGadget(READY, resources, more));
    expect(summary).toBe('Gadget team/one is being deleted.');
    expect(errors).toMatchObject([
      { message: 'user (Queue team/user) cannot be deleted.', fix: containing('turn off') },
    ]);
  });

  it("hangs on another's Usage, and not on one of a namesake elsewhere", async () => {
    const others = [usage('theirs', 'outsider'), usage('elsewhere', 'stranger', { namespace: 'other' })];
    const { errors } = await explain([...liveGadget(READY, { used }, more), ...others]);
    expect(errors).toMatchObject([
      { code: 'in-use', message: containing('Usage team/theirs protects it, for Queue team/outsider') },
    ]);
  });

  it('is explained from the resources if the request is not in the dump, which is not to say that it has gone', async () => {
    const { summary, first } = await explain(liveGadget(READY, resources).slice(1));
    expect([summary, first.found]).toEqual([containing('is not in the dump'), containing('deletion protection')]);
  });

  it('says that a Usage was not read', async () => {
    const { findings } = await explain(liveGadget(READY, { used }, more));
    expect(findings).toMatchObject([
      { code: 'in-use', message: containing('not read') },
      { message: containing('any Usage') },
    ]);
  });
});

it('names the request of a resource that is asked for in its place', async () => {
  const result = await explainText(liveGadget(READY, { jobs: jobs(READY) }), 'queue/jobs');
  expect(result).toMatchObject({ exitCode: 2, stderr: containing('Ask for gadget/one.') });
});

describe('a dump that no cluster would give', () => {
  it('is unreadable, and no verdict, if two Lists ran together', async () => {
    const stdin = asList(liveGadget(READY, {})).repeat(2);
    const result = await airframe(['explain', 'gadget/one', '--from', '-'], { stdin });
    expect(result).toMatchObject({ exitCode: 2, stderr: containing('---') });
  });

  it('ends although a request composes itself', async () => {
    const resourceRefs = [{ apiVersion: `${GROUP}/v1`, kind: 'Gadget', name: 'one' }];
    expect((await explain(liveGadget(waitingFor('self'), {}, { crossplane: { resourceRefs } }))).exitCode).toBe(1);
  });

  it.each([null, 7, 'text', [null], { conditions: [7, null, { type: 'Ready', status: true }] }])(
    'is not Ready with the status %j',
    async (odd) => {
      const [request, ...rest] = liveGadget(odd, { jobs: jobs(odd) });
      const broken = rest.map((each) => (each.kind === 'Queue' ? each : { ...each, spec: odd }));
      expect(await explainText([request, ...broken])).toMatchObject({ exitCode: 1, stderr: '' });
    },
  );
});
