// The manual's procedures, followed on real Argo CD and Crossplane. One project lives through all of them, in order.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load, loadAll } from 'js-yaml';
import { afterAll, describe, expect, it } from 'vitest';
import { DEFAULT_ENVIRONMENT } from '../../../src/core/project-paths.js';
import { eventually } from '../../cluster/support/index.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { writeFiles } from '../../support/files.js';
import { accepted, application, type CloudContents, type Plane, reference } from '../support/index.js';
import { Project } from './project.js';

const PLATFORM = 'airframe-staging';
const project = new Project();
let plane: Plane;
afterAll(async () => {
  await plane?.stop();
  project.remove();
});

const example = (page: string, name: string): any => load(docExample(page, name));
const RECOVERY = 'products/database.md';
const places = example(RECOVERY, 'request');
const orders = { ...places, metadata: { name: 'orders', namespace: 'data' } };
const rotated = (request: any, passwordVersion: number) => ({ ...request, spec: { ...request.spec, passwordVersion } });

const note = (namespace: string | undefined, name: string, spec: object = {}, annotations?: object) => ({
  apiVersion: 'platform.example.org/v1',
  kind: 'Note',
  metadata: { name, namespace, annotations },
  spec,
});

/** Commits requests to a team's folder, or with `null` removes them, and has Argo CD look. */
async function commit(team: string, requests: Record<string, object | null>): Promise<void> {
  const [repository, folder] =
    team === 'maps' ? [project.git, 'requests/maps/staging'] : [project.team(team), 'staging'];
  const files = Object.entries(requests).map(([name, request]) => [`${folder}/${name}.yaml`, request]);
  repository.commit(Object.fromEntries(files));
  await plane.refresh(`${team}.staging`);
}

const live = async (object: any) => accepted(await plane.api.get(object));
const textOf = async (request: any) => (await plane.composed(request)).get('text')?.data.text;
const says = (request: any, text: string) =>
  eventually(async () => (await textOf(request)) === text, `${request.metadata.name} to say ${text}`);

const ofRequest = (cloud: CloudContents, kind: string, { metadata }: any) =>
  cloud
    .map(([, resource]) => resource as any)
    .filter((each) => each.kind === kind && each.parameters.tags?.request === metadata.name);

/** What the manual has somebody look up in AWS's console, as an entry of `existing`. */
function existingEntry(cloud: CloudContents, request: any) {
  const [server, firewall, ingress] = ['Instance', 'SecurityGroup', 'SecurityGroupIngressRule'].map(
    (kind) => ofRequest(cloud, kind, request)[0],
  );
  const ids = { server: server.id, firewall: firewall.id, ingress: ingress.id };
  return { [`Database/${request.metadata.namespace}/${request.metadata.name}`]: { name: server.name, ids } };
}

/** Waits until the connection Secret has the password that the one server of this request accepts. */
async function passwordWorks(request: any): Promise<void> {
  const { name, namespace } = request.metadata;
  const works = async (secret: any) => {
    const servers = ofRequest(await plane.cloud(), 'Instance', request);
    expect(servers).toHaveLength(1);
    return secret && atob(secret.data.password) === servers[0].password;
  };
  await plane.until(reference('v1', 'Secret', `${name}-database-connection`, namespace), works, 'to hold the password');
}

/** What `airframe diff` says of an edit of one Note. */
async function diffOf(before: object, after: object) {
  const cwd = join(plane.folder, 'diff');
  const product = readFileSync(join(project.folder, 'dist/note.k8s.yaml'));
  for (const [side, request] of Object.entries({ 'old/': before, '': after }))
    writeFiles(cwd, { [`${side}dist/note.yaml`]: product, [`${side}requests/note.yaml`]: JSON.stringify(request) });
  const { stdout, exitCode } = await airframe(['diff', '--base=old', '--requests=requests', '--format=json'], { cwd });
  return { exitCode, effects: JSON.parse(stdout).effects };
}

let turn: Promise<unknown> = Promise.resolve();

/** Scenarios that change the platform take turns, while those of the teams go on beside them. */
const inTurn = (scenario: () => Promise<void>) => () => (turn = turn.then(scenario, scenario));

it('a project fresh from `airframe init` goes from the bootstrap to a Ready request', async () => {
  await project.init();
  plane = await project.start();
  await commit('maps', { places });
  await plane.ready(places);
  await passwordWorks(places);
  await plane.synced('maps.staging');
});

it('a product and more teams are added', async () => {
  await project.grow(plane, { pair: ['pair', 'pair-sandbox'], data: ['data'], edits: ['edits'], early: ['early'] });
  expect((await plane.synced(`${PLATFORM}.team-namespaces`)).status.resources).toHaveLength(5);
});

describe.concurrent('side by side', () => {
  const [steady, first] = [note('early', 'steady'), note('early', 'first')];

  it('a refused production deletion holds up no other change, and a retained database is reattached', async () => {
    // It never turns Healthy, so no prune may wait for it.
    const paused = note('data', 'paused', {}, { 'crossplane.io/paused': 'true' });
    await commit('data', { orders, paused });
    const { metadata, status } = await plane.ready(orders);

    await commit('data', { orders: null, beside: note('data', 'beside') });
    await plane.ready(note('data', 'beside'));
    const isRefused = (app: any) => app.status.operationState.message?.includes('This Database is protected');
    await plane.until(application('data.staging'), isRefused, 'to be refused its prune');
    await commit('data', { later: note('data', 'later') });
    await plane.ready(note('data', 'later'));
    expect((await live(orders)).metadata).toMatchObject({ uid: metadata.uid });
    expect((await live(orders)).metadata.deletionTimestamp).toBeUndefined();

    const { annotations } = example('operate/access-control.md', 'lift').metadata;
    await commit('data', { orders: { ...orders, metadata: { ...orders.metadata, annotations } } });
    const isLifted = ({ metadata: now }: any) => Object.keys(annotations).every((key) => now.annotations[key]);
    await plane.until(orders, isLifted, 'to allow its deletion');
    await commit('data', { orders: null });
    await plane.gone(orders);

    const existing = existingEntry(await plane.cloud(), orders);
    const config = reference('apiextensions.crossplane.io/v1beta1', 'EnvironmentConfig', 'aws');
    accepted(await plane.api.patch(config, { data: { existing } }));
    await commit('data', { orders });
    expect((await plane.ready(orders)).status.host).toBe(status.host);
    await commit('data', { orders: rotated(orders, 2) });
    await passwordWorks(orders);
  });

  it('diff predicts what becomes of an emptied list, set and map, and a refused edit holds up no other', async () => {
    const filled = note('edits', 'a', { list: ['a'], set: ['a'], map: { a: 'a' } });
    const other = (item: string) => note('edits', 'b', { list: [item] });
    await commit('edits', { a: filled, b: other('first') });
    await plane.ready(filled);

    const emptied = note('edits', 'a', { list: [], set: [], map: { a: 'a' } });
    const { exitCode, effects } = await diffOf(filled, emptied);
    await commit('edits', { a: emptied });
    const { spec } = await plane.until(emptied, (now) => now.spec.list.length === 0, 'to have no list');
    expect(spec.set).toEqual(['apps']);
    expect(effects).toMatchObject([{ grade: 'ignored', field: 'spec.set', to: spec.set }]);
    expect(exitCode).toBe(1);
    await plane.synced('edits.staging');

    const isRefusedAlone = async (edit: object, refusal: string) => {
      await commit('edits', { a: edit, b: other(refusal) });
      await plane.until(other(refusal), (now) => now.spec.list[0] === refusal, 'to be edited');
      const shows = ({ status }: any) => status.operationState.message?.includes(refusal);
      expect((await plane.until(application('edits.staging'), shows, 'to fail')).status.sync.status).toBe('OutOfSync');
    };
    const withoutKeys = note('edits', 'a', { list: [], set: [], map: {} });
    expect(await diffOf(emptied, withoutKeys)).toMatchObject({ exitCode: 1, effects: [{ grade: 'failed' }] });
    await isRefusedAlone(withoutKeys, 'spec.map: Invalid value');
    const crossplane = { compositionSelector: { matchLabels: { 'airframe/variant': 'other' } } };
    await isRefusedAlone(note('edits', 'a', { list: [], crossplane }), 'airframe-variant');

    const without = note('edits', 'a', { list: [] });
    expect(await diffOf(emptied, without)).toMatchObject({ exitCode: 0 });
    await commit('edits', { a: without });
    await plane.until(without, (now) => !now.spec.map, 'to have no map');
    await plane.synced('edits.staging');

    // The manual's limit: Argo CD does not know the defaults inside the items of an ordinary list.
    await commit('edits', { a: note('edits', 'a', { ports: [{}] }) });
    await plane.until(without, (now) => now.spec.ports, 'to have a port');
    expect((await plane.refresh('edits.staging')).status.sync.status).toBe('OutOfSync');
    await commit('edits', { a: note('edits', 'a', { ports: [{ port: 80 }] }) });
    await plane.synced('edits.staging');
  });

  it(
    'a team syncs into two namespaces, and deleting one of them does not stall the platform',
    inTurn(async () => {
      const [unplaced, sandboxed] = [note(undefined, 'unplaced'), note('pair-sandbox', 'sandboxed')];
      await commit('pair', { unplaced, sandboxed });
      await plane.ready(note('pair', 'unplaced'));
      await plane.ready(sandboxed);

      // It keeps the namespace Terminating, as a request does whose cloud is slow.
      const slow = reference('v1', 'ConfigMap', 'slow', 'pair-sandbox');
      const finalizers = ['example.org/slow'];
      accepted(await plane.api.apply({ ...slow, metadata: { ...slow.metadata, finalizers } }));
      const namespace = reference('v1', 'Namespace', 'pair-sandbox');
      const binding = reference('rbac.authorization.k8s.io/v1', 'RoleBinding', 'airframe-requesters', 'pair-sandbox');
      const { uid } = (await live(namespace)).metadata;
      await eventually(async () => (await plane.api.delete(namespace)).ok, 'the deletion of the namespace');
      await plane.gone(binding);
      const applications = () => plane.api.list(application(''));
      const healsBinding = ({ status: { operationState: state } }: any) =>
        state?.retryCount > 0 && state.operation.sync.resources?.some(({ kind }) => kind === 'RoleBinding');
      await eventually(async () => (await applications()).some(healsBinding), 'self-heal to fail on the RoleBinding');

      project.edit('products/control-plane.ts', '"pair":{}', '"pair":{"seen":"yes"}');
      await project.publish();
      await plane.refresh(PLATFORM);
      await plane.until(reference('v1', 'Namespace', 'pair'), (now) => now.metadata.labels.seen, 'to get its label');

      accepted(await plane.api.patch(slow, { metadata: { finalizers: null } }));
      await plane.until(namespace, (now) => now && now.metadata.uid !== uid, 'to be made again');
      await plane.until(binding, Boolean, 'to be made again');
      await plane.ready(sandboxed);
    }),
  );

  it(
    'a change reaches the requests of a canary channel first',
    inTurn(async () => {
      const revisionOf = async (request: any) => (await live(request)).spec.crossplane.compositionRevisionRef.name;
      await commit('early', { steady, first });
      await Promise.all([steady, first].map((request) => plane.ready(request)));
      const stable = await revisionOf(steady);

      project.edit('products/note.ts', "text: 'one'", "text: 'two'");
      project.edit('products/note.ts', "(product, 'main')", "(product, 'main', { channel: 'canary' })");
      await project.publish();
      await plane.refresh(PLATFORM);
      const { spec } = example('operate/safe-changes.md', 'canary');
      await commit('early', { first: { ...first, spec } });
      await says(first, 'two');
      // An edit has Crossplane look at the stable request again, now that there is a newer revision.
      await commit('early', { steady: { ...steady, spec: { list: ['edited'] } } });
      await plane.until(steady, (now) => now.spec.list[0] === 'edited', 'to be edited');
      await plane.ready(steady);
      expect([await revisionOf(steady), await textOf(steady)]).toEqual([stable, 'one']);

      project.edit('products/note.ts', ", { channel: 'canary' }", '');
      await project.publish();
      await plane.refresh(PLATFORM);
      await says(steady, 'two');
      spec.crossplane.compositionRevisionSelector.matchLabels['airframe/channel'] = 'stable';
      await commit('early', { first: { ...first, spec } });
      await eventually(async () => (await revisionOf(first)) === (await revisionOf(steady)), 'the stable revision');
    }),
  );

  it(
    'a change is promoted by a tag, and rolled back by a revert',
    inTurn(async () => {
      const follows = async (tag: string) => {
        await plane.synced(`${PLATFORM}.bootstrap`);
        const { status } = await plane.synced(PLATFORM);
        expect(status.sync.revisions[0]).toBe(project.git.git('rev-parse', tag));
      };
      project.git.git('tag', 'v1.0.0');
      project.edit('products/control-plane.ts', "targetRevision: 'main'", "targetRevision: 'v1.0.0'");
      await project.publish();
      await follows('v1.0.0');

      project.edit('products/note.ts', "text: 'two'", "text: 'three'");
      await project.publish();
      project.git.git('tag', 'v1.1.0');
      await follows('v1.0.0');
      expect(await textOf(steady)).toBe('two');

      project.edit('products/control-plane.ts', 'v1.0.0', 'v1.1.0');
      await project.publish();
      const changed = project.git.git('diff', '--name-only', 'HEAD^');
      expect(changed).toBe('dist/bootstrap-staging.k8s.yaml\nproducts/control-plane.ts');
      await follows('v1.1.0');
      await says(steady, 'three');

      project.git.git('revert', '--no-edit', 'HEAD');
      await follows('v1.0.0');
      await says(steady, 'two');
    }),
  );
});

it('a lost control plane is rebuilt from Git, and makes no second server', async () => {
  const hosts = () => Promise.all([places, orders].map(async (request) => (await plane.ready(request)).status.host));
  const [before, cloud] = [await hosts(), await plane.cloud()];
  await plane.stop();

  const existing = { ...existingEntry(cloud, places), ...existingEntry(cloud, orders) };
  const [config]: any[] = loadAll(readFileSync(join(project.folder, DEFAULT_ENVIRONMENT), 'utf8'));
  const restored = { ...config, data: { ...config.data, existing } };
  writeFiles(project.folder, { [DEFAULT_ENVIRONMENT]: JSON.stringify(restored) });
  plane = await project.start(cloud);
  for (const request of [places, orders]) await plane.until(request, Boolean, 'to be synced');
  expect(await hosts()).toEqual(before);
  expect((await plane.cloud()).map(([key]) => key).sort()).toEqual(cloud.map(([key]) => key).sort());

  await commit('maps', { places: rotated(places, 2) });
  await passwordWorks(places);
});
