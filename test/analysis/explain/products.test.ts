import { describe, expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { scratch } from '../../support/files.js';
import { asList, child, dumpOf, explain, explainText, platform, product } from './dumps.js';
import { QUOTA_FAULT } from './gadget.js';

const SMALL = { size: 'small', availability: 'development' };
const uncreated = (simulation: any, key: string | string[]) =>
  simulation.unready(key).lose(key, ['status', 'atProvider']).lose(key, ['connectionDetails']);
const failing = dumpOf(uncreated(product('Database', 'places', SMALL), 'server').fail('server', QUOTA_FAULT.failure));
const creating = dumpOf(uncreated(product('Database', 'places', SMALL), 'firewall'));
const without = (objects: any[], ...kinds: string[]) => objects.filter(({ kind }) => !kinds.includes(kind));
const TARGET = 'database/places';

it('prints what the README shows, outside a project', async () => {
  const args = docExample('operate/explain.md', 'from').trim().split(' ').slice(2);
  const { stdout, stderr, exitCode } = await airframe(args, { cwd: scratch({ 'dump.yaml': asList(failing) }) });
  const [command, ...shown] = docExample('../README.md', 'explained').split('\n');
  expect(`${command}\n`).toBe(`$ ${docExample('operate/explain.md', 'live')}`);
  const [start, end] = shown.join('\n').split('…\n') as [string, string];
  expect([stdout.slice(0, start.length), stdout.slice(-end.length), stderr, exitCode]).toEqual([start, end, '', 1]);
});

it('says of a Ready request only that it is', async () => {
  const { exitCode, ready, findings } = await explain(dumpOf(product('Database', 'places', SMALL)), TARGET);
  expect({ exitCode, ready, findings }).toEqual({ exitCode: 0, ready: true, findings: [] });
});

it('does not believe a request that has not yet noticed that a resource is no longer ready', async () => {
  const [request] = dumpOf(product('Database', 'places', SMALL));
  const [, ...rest] = dumpOf(product('Database', 'places', SMALL).unready('server'));
  expect(await explain([request, ...rest], TARGET)).toMatchObject({ exitCode: 1, codes: ['resource-not-ready'] });
});

it('lists the resources that do not exist yet, each with the needs that are still open', async () => {
  const { tree, findings } = await explain(creating, TARGET);
  expect(findings).toMatchObject([{ code: 'resource-not-ready', where: ['Database maps/places', 'firewall'] }]);
  const planned = tree.children.filter(({ state, kind }) => state === 'planned' && kind !== 'Usage');
  expect(planned.map(({ key, name, detail }) => [key, name, detail])).toEqual([
    ['ingress', undefined, 'until firewall reports status.atProvider.id'],
    ['server', undefined, 'until firewall reports status.atProvider.id'],
    ['connection', undefined, expect.stringContaining('until server reports status.atProvider.address')],
  ]);
});

it('blames the resource of a nested request, and not the requests that repeat its error', async () => {
  const service = product('WebService', 'routes', { image: 'registry.example.org/routes:1', size: 'small' });
  service.converge();
  const { errors } = await explain(dumpOf(service.fail(['database', 'server'], 'boom')), 'webservices/routes');
  expect(errors).toMatchObject([{ where: ['WebService maps/routes', 'database', 'server'], found: 'boom' }]);
});

it('puts the error of a resource before that of one which uses it, and joins equal errors', async () => {
  const database = product('Database', 'places', SMALL);
  database.converge();
  database.fail('server', 'no such group').fail('tls-16', 'denied').fail('tls-17', 'denied');
  expect((await explain(dumpOf(database), TARGET)).errors).toMatchObject([
    { found: 'denied', message: expect.stringMatching(/^tls-16 .* The same goes for tls-17\.$/) },
    { found: 'no such group' },
  ]);
});

describe('a dump that lacks something', () => {
  it('never calls a resource missing or still to come, and gives the error that the request carries', async () => {
    const { tree, findings, summary } = await explain(without(failing, 'Instance'), TARGET);
    expect(child(tree, 'server')).toMatchObject({ state: 'unread', name: expect.stringContaining('places-server') });
    expect(tree.children.filter(({ kind }) => kind === 'Instance')).toHaveLength(1);
    expect(findings).toMatchObject([
      { code: 'resource-failed', found: `server: ${QUOTA_FAULT.failure}` },
      { code: 'not-in-dump', message: expect.stringContaining('Instance places-server') },
    ]);
    expect(summary).toContain('1 object of it was not read, so there may be another cause');
  });

  it('does not blame anything when the resource that is waited for is not in it', async () => {
    const { errors } = await explain(without(creating, 'SecurityGroup'), TARGET);
    expect(errors).toMatchObject([{ code: 'cause-unknown', found: expect.stringContaining('Waiting for firewall') }]);
  });

  it.each([
    ['CompositionRevision', 'Its CompositionRevision was not read.'],
    ['CompositeResourceDefinition', 'Its XRD was not read.'],
    ['EnvironmentConfig', 'Its pipeline reads EnvironmentConfig aws, which was not read.'],
  ])('says that it cannot simulate without the %s, and shows the rest', async (kind, found) => {
    const { first, findings } = await explain(without(failing, kind), TARGET);
    expect(first.found).toBe(QUOTA_FAULT.failure);
    expect(findings.at(-1)).toMatchObject({ code: 'not-simulated', found });
  });

  it('says what a verdict of Ready rests on', async () => {
    const [request] = dumpOf(product('Database', 'places', SMALL));
    const { stdout, exitCode } = await explainText([request], TARGET);
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/not read, so this rests on its own conditions/)]);
  });
});

describe('a referenced request', () => {
  const network = () => product('Network', 'main', { cidr: '10.0.0.0/16', zones: 2, availability: 'development' });
  const xrd = platform.xrdOf(network().request)!;
  const cache = (lost: 'object' | 'status') =>
    dumpOf(product('Cache', 'hot', { ...SMALL, network: 'main' }).loseReferences(lost));
  const reader = (lost: 'object' | 'status') => [...cache(lost), xrd, ...platform.compositionsOf(xrd)];

  it('leaves the list of resources open if its product is not in the dump', async () => {
    expect((await explain(cache('object'), 'cache/hot')).codes).toEqual([
      'reference-missing',
      'not-in-dump',
      'not-simulated',
    ]);
  });

  it('is missing if the request says so', async () => {
    const { errors, tree } = await explain(reader('object'), 'cache/hot');
    expect([tree.children[0].state, child(tree, 'subnets').detail]).toEqual([
      'unread',
      'until Network maps/main is ready',
    ]);
    expect(errors[0]).toMatchObject({ code: 'reference-missing', message: expect.stringContaining('Network main') });
  });

  it('is not blamed once it is Ready, although the request has not looked again', async () => {
    const { errors } = await explain([...reader('object'), ...dumpOf(network())], 'cache/hot');
    expect(errors).toMatchObject([{ message: expect.stringContaining('nothing holds up subnets, firewall') }]);
  });

  it('gives the cause if it is not Ready', async () => {
    const stuck = dumpOf(uncreated(network(), 'network').fail('network', 'VpcLimitExceeded'));
    const { errors, stdout } = await explain([...reader('status'), ...stuck], 'cache/hot');
    expect(errors).toMatchObject([
      { found: 'VpcLimitExceeded', where: ['Cache maps/hot', 'Network maps/main', 'network'] },
    ]);
    expect(stdout).toContain('until Network maps/main is ready');
  });
});

describe('a dump with other requests', () => {
  const other = dumpOf(product('Database', 'places', SMALL, 'search'));
  const namesake = {
    apiVersion: 'sql.gcp.m.upbound.io/v1beta1',
    kind: 'Database',
    metadata: { name: 'places', namespace: 'maps' },
    spec: { forProvider: {} },
  };
  const all = [namesake, ...other, ...failing];

  it('keeps namespaces and kinds of one name apart', async () => {
    expect((await explain(all, TARGET, '-n', 'search')).exitCode).toBe(0);
    expect((await explain(all, TARGET, '-n', 'maps')).first.found).toBe(QUOTA_FAULT.failure);
    expect((await explain(all, 'Databases.platform.example.org/places', '-n', 'maps')).exitCode).toBe(1);
  });

  it('does not choose between two, and says what it has', async () => {
    expect(await explain(all, TARGET)).toMatchObject({ exitCode: 2, codes: ['not-one-request'] });
    const { first, exitCode } = await explain(all, 'database/plaecs');
    expect([exitCode, first.message, first.found]).toEqual([
      2,
      'The dump has no request database plaecs. Did you mean "places"?',
      'Database search/places, Database maps/places',
    ]);
  });

  it('reads several files, and takes the later copy of an object', async () => {
    const at = (resourceVersion: string, objects: any[]) =>
      asList(objects.map((each) => ({ ...each, metadata: { ...each.metadata, resourceVersion } })));
    const cwd = scratch({
      'a.yaml': at('10', failing),
      'b.yaml': `\uFEFF${at('9', creating).replaceAll('\n', '\r\n')}`,
    });
    const { stdout } = await airframe(['explain', TARGET, '--from', 'a.yaml', '--from', 'b.yaml'], { cwd });
    expect(stdout).toContain(`| ${QUOTA_FAULT.failure}`);
  });
});
