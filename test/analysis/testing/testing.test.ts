import { ApiObject, App, Chart } from 'cdk8s';
import { loadPlatform } from 'cdk8s-airframe/testing';
import { expect, test } from 'vitest';
import { composition, doc, request, STORE, xrd } from '../../simulator/support.js';
import { scratch } from '../../support/files.js';

const platform = loadPlatform(STORE);
const store = request({ note: 'old' }, 'Store');

test('renders a request given as an object, as text or as a file', () => {
  const text =
    'apiVersion: example.org/v1\nkind: Store\nmetadata: { name: places, namespace: maps }\nspec: { note: old }\n';
  const results = [store, text, `${scratch({ 'a.yaml': text })}/a.yaml`].map((given) => platform.render(given));
  for (const { resources, status, connection, ready } of results) {
    expect(resources).toEqual(results[0].resources);
    expect([ready, status.port, connection.username]).toEqual([true, 5432, 'owner']);
  }
});

test('loads manifests, a Chart and an App', () => {
  const manifests = [xrd(), composition(doc('a'))];
  const app = new App();
  const chart = new Chart(app, 'chart');
  manifests.forEach((manifest, at) => new ApiObject(chart, `o${at}`, manifest));
  for (const source of [manifests, chart, app])
    expect(Object.keys(loadPlatform(source).render(request()).resources)).toEqual(['a']);
  expect(() => loadPlatform({} as never)).toThrow('a cdk8s App or Chart');
});

test('render throws where simulate reports', () => {
  const failing = loadPlatform([xrd(), composition('{{ fail "no network" }}')]);
  expect(() => failing.render(request())).toThrow('no network');
  expect(failing.simulate(request()).converge().error).toContain('no network');
  expect(() => platform.render(request({ storag: 1 }, 'Store'))).toThrow('Did you mean "storage"');
});

test('steps, updates and remembers deletions', () => {
  const simulation = platform.simulate(store);
  expect([simulation.step().resources, simulation.reconcile().resources].map(Object.keys)).toEqual([
    ['firewall'],
    ['firewall'],
  ]);
  simulation.converge().update({ storage: 40, note: null }).converge();
  expect(simulation.resources.server).toHaveProperty('spec.forProvider.allocatedStorage', 40);
  expect(simulation.resources.firewall).toHaveProperty('spec.forProvider.description', 'store');
  const wobbly = simulation.fork().lose('firewall', 'status.atProvider.id').reconcile().heal().converge();
  expect([wobbly.deleted, simulation.deleted]).toEqual([['server', 'connection'], []]);
});

test('upgrades the platform under a live request', () => {
  const [before, after] = ['a', 'b'].map((key) => loadPlatform([xrd(), composition(doc(key))]));
  expect(before.simulate(request()).converge().upgrade(after).converge().deleted).toEqual(['a']);
});

test('takes overrides', () => {
  const overrides = { server: { status: { atProvider: { port: 1 } }, connectionDetails: { password: 'hunter2' } } };
  const { status, connection } = platform.render(store, { overrides });
  expect([status.port, connection.password]).toEqual([1, 'hunter2']);
});

test('refuses a key or a path that would make a fault do nothing', () => {
  expect(() => platform.simulate(store).fail('sever')).toThrow('Did you mean "server"');
  expect(() => platform.render(store, { overrides: { sever: {} } })).toThrow('Did you mean "server"');
  expect(() => platform.simulate(store).lose('server', 'status.atProvider.adress')).toThrow('never reports');
  expect(() => platform.simulate(store).fail('connection')).toThrow('Secret');
  expect(() => platform.render(store).nested('server')).toThrow('No nested request');
});

test('hands out copies', () => {
  const rendered = platform.render(store);
  (rendered.resources.server.spec as any).forProvider.region = 'changed';
  expect(platform.render(store).resources.server).toHaveProperty('spec.forProvider.region', 'eu-west-1');
});
