import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { denyingPolicies } from '../../../../src/apiserver/admission-policies.js';
import { crdFromXrd } from '../../../../src/apiserver/schema/index.js';
import { controlPlane, KINDS, product } from '../../../authoring/delivery/fixtures.js';
import { eventually, program, startApiServer, startDaemon, type ApiServer, type Daemon } from '../../support/index.js';
import {
  allowed,
  ARGO,
  ARGO_UI,
  COLLECTOR,
  CROSSPLANE,
  grantInstalledSoftware,
  member,
  policiesInForce,
  refused,
} from './support.js';

const variants = { aws: [KINDS.rds], gcp: [KINDS.sql] };
const store = product('Store', variants, { 'up-time': ['production', 'critical'], 'backup.locked': [true] });
const shop = product('Shop', variants);
const open = product('Stall', variants);
const quoted = 'on-call "\\ team';

const guarded = controlPlane([store, shop], {
  curators: ['platform'],
  viewers: ['audit'],
  teams: {
    maps: {
      namespaces: { maps: {}, doomed: {}, play: { tier: 'sandbox' } },
      requesters: ['maps'],
      viewers: ['guests'],
    },
  },
  policies: {
    gitOnly: true,
    breakGlass: [quoted],
    lockVariant: true,
    protectRequests: true,
    classLimits: {
      sandbox: { namespaceLabels: { tier: 'sandbox' }, allow: { size: ['small'], 'up-time': ['best-effort'] } },
    },
  },
});
const choosing = controlPlane([open], { policies: { lockVariant: { chooseVariant: true, chooseChannel: true } } });

const BREAK_GLASS = member(quoted);
const LIFTED = { annotations: { 'airframe/allow-deletion': 'true' } };
const PRODUCTION = { 'up-time': 'production' };

let server: ApiServer;
let controllers: Daemon | undefined;
let count = 0;

function request(spec = {}, metadata = {}, kind = 'Store'): any {
  return {
    apiVersion: 'shop.example.org/v1',
    kind,
    metadata: { name: `r${count++}`, namespace: 'maps', ...metadata },
    spec,
  };
}
const edit = (object, spec, metadata = {}) => ({
  ...object,
  metadata: { ...object.metadata, ...metadata },
  spec: { ...object.spec, ...spec },
});
const sync = (object, dryRun = false) => server.apply(object, { as: ARGO, manager: 'argocd-controller', dryRun });
const exists = async (object) => (await server.get(object)).ok;
const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => ({
  ownerReferences: [{ apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true }],
});

/** Synced from Git, and then bound by Crossplane. */
async function live(object) {
  const { body } = allowed(await sync(object));
  const composition = `aws.${object.kind.toLowerCase()}s.shop.example.org`;
  const crossplane = {
    ...body.spec.crossplane,
    compositionRef: { name: composition },
    compositionRevisionRef: { name: `${composition}-1234567` },
    compositionRevisionSelector: { matchLabels: { 'airframe/channel': 'stable' } },
    resourceRefs: [{ apiVersion: 'v1', kind: 'Secret', name: 'x' }],
  };
  allowed(await server.update(edit(body, { crossplane }), { as: CROSSPLANE, manager: 'crossplane' }));
  return object;
}

beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds([store, shop, open].map(({ xrd }) => crdFromXrd(xrd)));
  await grantInstalledSoftware(server);
  for (const object of [choosing, guarded].flatMap(({ files }) => [
    ...files.get('authority')!,
    ...files.get('in-team-namespaces')!,
  ])) {
    allowed(await server.apply(object));
  }
  await policiesInForce(server);
  const flags = [
    `--kubeconfig=${server.kubeconfig}`,
    '--controllers=garbagecollector,namespace',
    '--use-service-account-credentials',
    '--leader-elect=false',
    '--secure-port=0',
  ];
  controllers = startDaemon(program('kube-controller-manager'), flags, server.folder);
});
afterAll(async () => {
  await controllers?.stop();
  await server.stop();
});

it("Airframe's model of admission refuses what the server refuses, by the same policy", async () => {
  const objects: any[] = guarded.files.get('authority')!;
  const policies = denyingPolicies(objects);
  const choice = (crossplane: object) => ({ crossplane });
  const specs = [
    {},
    { size: 'large' },
    PRODUCTION,
    choice({ compositionSelector: { matchLabels: { 'airframe/variant': 'gcp' } } }),
    choice({ compositionUpdatePolicy: 'Manual' }),
  ];
  const verdicts = new Set<boolean>();
  const compare = (answer, object, oldObject?) => {
    const namespace = objects.find((it) => it.metadata.name === (object ?? oldObject).metadata.namespace);
    const write = { object, oldObject, namespace, plural: 'stores', username: ARGO.user };
    const objections = policies.flatMap((judge) => judge(write) ?? []);
    expect(objections.filter(({ isCertain }) => !isCertain)).toEqual([]);
    expect(objections.length === 0, answer.message).toBe(answer.ok);
    if (!answer.ok) expect(objections.some((it) => answer.message.includes(it.message))).toBe(true);
    verdicts.add(answer.ok);
  };
  for (const namespace of ['maps', 'play']) {
    for (const spec of specs) {
      const object = request(spec, { namespace });
      compare(await sync(object, true), object);
    }
  }
  for (const [spec, metadata] of [[{}], [PRODUCTION], [PRODUCTION, LIFTED], [{}, { namespace: 'play' }]]) {
    const object = await live(request(spec, metadata));
    const stored = (await server.get(object)).body;
    compare(await server.delete(object, { as: ARGO, dryRun: true }), undefined, stored);
    for (const change of [...specs, { 'up-time': 'best-effort' }] as any[]) {
      const next = edit(stored, { ...change, crossplane: { ...stored.spec.crossplane, ...change.crossplane } });
      compare(await server.update(next, { as: ARGO, dryRun: true }), next, stored);
    }
  }
  expect(verdicts.size).toBe(2);
});

describe('roles', () => {
  async function can(group: string, verb: string, resource: string, namespace = 'maps'): Promise<boolean> {
    const [, plural, apiGroup, subresource] = /^(\w+)\.?([^/]*)\/?(.*)$/.exec(resource)!;
    const resourceAttributes = { verb, resource: plural, group: apiGroup, subresource, namespace };
    const review = {
      apiVersion: 'authorization.k8s.io/v1',
      kind: 'SelfSubjectAccessReview',
      spec: { resourceAttributes },
    };
    const path = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
    return allowed(await server.request('POST', path, { body: review, as: member(group) })).body.status.allowed;
  }
  const STORES = 'stores.shop.example.org';
  const INSTANCES = 'instances.rds.aws.m.upbound.io';
  const CONFIGS = 'clusterproviderconfigs.aws.m.upbound.io';
  const COMPOSITIONS = 'compositions.apiextensions.crossplane.io';
  const XRDS = 'compositeresourcedefinitions.apiextensions.crossplane.io';

  it.each([
    ['maps', 'create', STORES, 'maps', true],
    ['maps', 'delete', STORES, 'maps', true],
    ['maps', 'get', STORES, 'default', false],
    ['maps', 'deletecollection', STORES, 'maps', false],
    ['maps', 'update', `${STORES}/status`, 'maps', false],
    ['maps', 'get', INSTANCES, 'maps', false],
    ['maps', 'create', INSTANCES, 'maps', false],
    ['maps', 'create', 'providerconfigs.aws.m.upbound.io', 'maps', false],
    ['maps', 'patch', CONFIGS, '', false],
    ['maps', 'patch', COMPOSITIONS, '', false],
    ['maps', 'get', 'secrets', 'maps', false],
    ['maps', 'patch', 'namespaces', 'maps', false],
    ['guests', 'list', STORES, 'maps', true],
    ['guests', 'list', STORES, 'default', false],
    ['guests', 'create', STORES, 'maps', false],
    ['audit', 'list', STORES, '', true],
    ['audit', 'patch', STORES, 'maps', false],
    ['platform', 'patch', COMPOSITIONS, '', true],
    ['platform', 'create', XRDS, '', true],
    ['platform', 'get', INSTANCES, 'maps', true],
    ['platform', 'delete', XRDS, '', false],
    ['platform', 'patch', INSTANCES, 'maps', false],
    ['platform', 'patch', CONFIGS, '', false],
    ['platform', 'create', STORES, 'maps', false],
    ['platform', 'get', 'secrets', 'maps', false],
  ])('%s may %s %s in "%s": %s', async (group, verb, resource, namespace, expected) => {
    expect(await can(group, verb, resource, namespace)).toBe(expected);
  });

  it('lets a requester ask for a product where Git is not the only way in', async () => {
    const { files } = controlPlane([store, shop, open]);
    allowed(await server.apply(files.get('authority')!.find(({ metadata }) => metadata.name === 'airframe-requester')));
    await eventually(
      async () => (await server.create(request({}, {}, 'Stall'), { as: member('maps') })).ok,
      'the role',
    );
    const elsewhere = request({}, { namespace: 'default' }, 'Stall');
    expect((await server.create(elsewhere, { as: member('maps') })).status).toBe(403);
  });
});

describe('gitOnly', () => {
  it.each([
    ['a requester', member('maps')],
    ["Argo CD's UI", ARGO_UI],
    ['an administrator', undefined],
  ])('refuses every write of %s', async (_, as) => {
    const stored = await live(request());
    refused(await server.create(request(), { as }), 'Only Argo CD');
    refused(await server.apply(edit(stored, { size: 'large' }), { as }), 'Only Argo CD');
    refused(await server.delete(stored, { as }), 'Only Argo CD');
  });

  it('keeps the status for Crossplane', async () => {
    const forged = { ...(await live(request())), status: { conditions: [] } };
    refused(await server.apply(forged, { subresource: 'status' }), 'Only Argo CD');
    allowed(await server.apply(forged, { subresource: 'status', as: CROSSPLANE }));
  });

  it.each([
    ['Argo CD', ARGO],
    ['Crossplane', CROSSPLANE],
    ['the break-glass group', BREAK_GLASS],
  ])('lets %s write', async (_, as) => {
    const object = request();
    allowed(await server.create(object, { as }));
    allowed(await server.apply(edit(object, { size: 'large' }), { as }));
    allowed(await server.delete(object, { as }));
  });
});

describe('lockVariant', () => {
  const selecting = (variant: string) => ({ compositionSelector: { matchLabels: { 'airframe/variant': variant } } });
  const channel = { compositionRevisionSelector: { matchLabels: { 'airframe/channel': 'canary' } } };
  const manual = { compositionUpdatePolicy: 'Manual' };
  const revision = { compositionRevisionRef: { name: 'gcp-7654321' } };
  const refs = { resourceRefs: [{ apiVersion: 'v1', kind: 'Secret', name: 'other' }] };

  it.each([
    [selecting('gcp'), 'The platform chooses the variant', 'cannot move'],
    [{ compositionRef: { name: 'gcp.stores.shop.example.org' } }, 'The platform chooses the variant', 'cannot move'],
    [channel, 'The platform decides when', 'The platform decides when'],
    [manual, 'The platform decides when', 'The platform decides when'],
    [revision, 'Only Crossplane writes', 'Only Crossplane writes'],
    [refs, 'Only Crossplane writes', 'Only Crossplane writes'],
  ])('refuses %j from Git', async (crossplane, whenNew, whenLive) => {
    refused(await sync(request({ crossplane })), whenNew);
    refused(await sync(edit(await live(request()), { crossplane })), whenLive);
    allowed(await server.create(request({ crossplane }), { as: BREAK_GLASS }));
  });

  it('lets Git edit a request that Crossplane has bound, but not unbind it', async () => {
    const object = await live(request());
    allowed(await sync(edit(object, { size: 'large' })));
    refused(await server.update(object, { as: ARGO }), 'cannot move');
  });

  it('can let a new request choose a variant that exists', async () => {
    const stall = (crossplane) => request({ crossplane }, {}, 'Stall');
    allowed(await sync(stall({ compositionRef: { name: 'gcp.stalls.shop.example.org' } })));
    for (const choice of [
      selecting('azure'),
      { compositionSelector: { matchLabels: {} } },
      { compositionRef: { name: 'x' } },
    ]) {
      refused(await sync(stall(choice)), /Choose a variant.*: aws, gcp/);
    }
    const object = await live(stall(selecting('aws')));
    refused(await sync(edit(object, { crossplane: selecting('gcp') })), 'cannot move');
  });

  it('can let a request choose its channel, but never a revision', async () => {
    const object = await live(request({ crossplane: channel }, {}, 'Stall'));
    allowed(await sync(edit(object, { crossplane: { ...channel, ...manual } })));
    refused(await sync(edit(object, { crossplane: { ...manual, ...revision } })), 'Only Crossplane writes');
  });
});

describe('protectRequests', () => {
  it.each([PRODUCTION, { 'up-time': 'critical' }, { 'backup.locked': true }])(
    'protects %j until lifted',
    async (spec) => {
      const object = await live(request(spec));
      for (const as of [ARGO, BREAK_GLASS, CROSSPLANE, COLLECTOR])
        refused(await server.delete(object, { as }), 'cannot be deleted');
      allowed(await sync(edit(object, {}, { annotations: { 'airframe/allow-deletion': 'no' } })));
      refused(await server.delete(object, { as: ARGO }), 'airframe/allow-deletion: "true"');
      allowed(await sync(edit(object, {}, LIFTED)));
      allowed(await server.delete(object, { as: ARGO }));
    },
  );

  it('holds against deleting a whole collection, as Crossplane does when an XRD goes', async () => {
    const object = await live(request(PRODUCTION, { labels: { batch: 'one' } }));
    const path = '/apis/shop.example.org/v1/namespaces/maps/stores?labelSelector=batch%3Done';
    refused(await server.request('DELETE', path, { as: CROSSPLANE }), 'cannot be deleted');
    expect(await exists(object)).toBe(true);
  });

  it('refuses to lower the class first, or to hand the request to the garbage collector', async () => {
    const object = await live(request(PRODUCTION));
    refused(await sync(edit(object, { 'up-time': 'best-effort' })), 'would end the protection');
    refused(await sync({ ...object, spec: { size: 'small' } }), 'would end the protection');
    const nobody = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'gone', uid: 'gone' } };
    refused(await sync(edit(object, {}, ownedBy(nobody))), 'ownerReferences cannot change');
    allowed(await sync(edit(object, { 'up-time': 'critical', size: 'large' })));
    allowed(await sync(edit(object, { 'up-time': 'best-effort' }, LIFTED)));
  });
});

describe('classLimits', () => {
  const sandbox = { namespace: 'play' };

  it('holds in labelled namespaces only, for nested requests too', async () => {
    allowed(await sync(request({ size: 'large' })));
    const object = await live(request({}, sandbox));
    refused(await sync(edit(object, { size: 'large' })), 'labelled tier=sandbox, spec.size must be small');
    refused(await sync(request(PRODUCTION, sandbox, 'Shop')), 'spec.up-time must be best-effort');
    refused(await server.create(request({ size: 'large' }, sandbox), { as: CROSSPLANE }), 'must be small');
  });

  it('leaves alone a request that is older than the label', async () => {
    await server.createNamespace('later');
    const object = await live(request({ size: 'large' }, { namespace: 'later' }));
    allowed(
      await server.apply({
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: { name: 'later', labels: { tier: 'sandbox' } },
      }),
    );
    await eventually(
      async () => !(await sync(request({ size: 'large' }, { namespace: 'later' }), true)).ok,
      'the label',
    );
    allowed(await sync(edit(object, { 'up-time': 'best-effort' })));
    allowed(await server.delete(object, { as: ARGO }));
  });
});

describe("with Kubernetes' own controllers", () => {
  it('a prune in the foreground ends, and takes a nested request along', async () => {
    const parent = await live(request({}, {}, 'Shop'));
    const nested = request(PRODUCTION, ownedBy((await server.get(parent)).body));
    allowed(await server.create(nested, { as: CROSSPLANE }));
    const path = `/apis/shop.example.org/v1/namespaces/maps/shops/${parent.metadata.name}?propagationPolicy=Foreground`;
    allowed(await server.request('DELETE', path, { as: ARGO }));
    await eventually(async () => !(await exists(parent)) && !(await exists(nested)), 'the garbage collector', 90);
  });

  it('a namespace goes only once it holds no protected request', async () => {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'doomed' } };
    await live(request({}, { namespace: 'doomed' }));
    const object = await live(request(PRODUCTION, { namespace: 'doomed', name: 'ledger' }));
    // The API server learns of a new parameter kind within 30 seconds, and refuses until then.
    const attempt = () => server.delete(namespace, { dryRun: true });
    await eventually(
      async () => (await attempt()).message.includes('holds a protected Store, ledger.'),
      'the refusal',
      60,
    );
    refused(await server.delete(namespace), 'airframe/allow-deletion');
    allowed(await sync(edit(object, {}, LIFTED)));
    await eventually(async () => (await attempt()).ok, 'the lifted protection', 30);
    allowed(await server.delete(namespace));
    await eventually(async () => !(await exists(namespace)), 'the namespace controller', 90);
  });
});
