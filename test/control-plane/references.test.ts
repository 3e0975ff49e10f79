import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { expect, it, onTestFinished } from 'vitest';
import { networkRequest, reader, readNetwork } from '../authoring/compile/network.js';
import { request, synthesise } from '../authoring/compile/support.js';
import { ROOT } from '../support/files.js';
import { accepted, sharedPlane } from './support/index.js';
import { conditionOf, isTrue } from './support/plane.js';

const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'readers' } };

it('a request waits for the one that it reads, follows it, and is deleted before it', async () => {
  const plane = await sharedPlane();
  const { api } = plane;
  const packages: any[] = loadAll(readFileSync(join(ROOT, 'dist/packages.k8s.yaml'), 'utf8'));
  const fn = packages.find((object) => object?.kind === 'Function');
  if (!(await api.get(fn)).ok) await plane.submit(fn);
  await plane.until(fn, (live) => isTrue(live, 'Healthy'), 'to be Healthy');
  const products: any[] = loadAll(synthesise(reader, readNetwork)).filter(Boolean);
  for (const object of [namespace, ...products]) await plane.submit(object);
  onTestFinished(async () => {
    for (const object of [namespace, ...products]) await api.delete(object);
  });

  const network = networkRequest('main', { zones: 2 }, 'readers');
  const user = request({ network: 'main' }, { namespace: 'readers' });
  const message = (live: any) => conditionOf(live, 'ResourcesReady')?.message;
  // Crossplane does not watch what a function requires, and would look again within a minute.
  let nudges = 0;
  const nudge = () => api.patch(user, { metadata: { annotations: { 'example.org/nudge': String(++nudges) } } });
  const subnets = async () => (await plane.composed(user)).get('settings')?.data.subnets;

  await plane.submit(user);
  const waiting = await plane.until(user, message, 'to say what it waits for');
  expect(message(waiting)).toBe('Waiting for settings (needs Network main, which does not exist).');
  expect([isTrue(waiting, 'Ready'), await subnets()]).toEqual([false, undefined]);

  await plane.submit(network);
  await plane.ready(network);
  await nudge();
  await plane.ready(user);
  expect(await subnets()).toBe('main-0,main-1');

  // While it is paused, nothing puts the lost status back.
  const pause = (paused: string) =>
    api.patch(network, { metadata: { annotations: { 'crossplane.io/paused': paused } } });
  await pause('true');
  await plane.until(network, (live) => conditionOf(live, 'Synced').reason === 'ReconcilePaused', 'to be paused');
  await plane.sh(
    `kubectl -n readers patch networks.example.org main --subresource status --type merge -p '{"status":{"subnets":null}}'`,
  );
  await nudge();
  await plane.until(user, (live) => message(live) === 'Waiting for settings (needs Network main).', 'to notice');
  expect([...(await plane.composed(user)).keys()].toSorted()).toEqual(['settings', 'usage:settings:network']);
  expect(await subnets()).toBe('main-0,main-1');

  await pause('false');
  await plane.submit({ ...network, spec: { zones: 3 } });
  await plane.until(network, (live) => live.status.subnets?.length === 3, 'to have three subnets');
  await nudge();
  await plane.until(user, async () => (await subnets()) === 'main-0,main-1,main-2', 'to follow');

  const refused = await api.delete(network);
  expect([refused.status, refused.body.message]).toEqual([409, expect.stringContaining('is in-use by 1 usage')]);
  accepted(await api.delete(user));
  await plane.gone(network);
});
