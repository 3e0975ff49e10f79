import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { docExample } from '../support/docs.js';
import { scratchProject } from '../support/files.js';
import {
  cloudName,
  CLOUDS,
  diff,
  DIST,
  docYaml,
  environmentWith,
  fields,
  keysOf,
  messages,
  on,
  parse,
  platform,
  platformWith,
  read,
  request,
  withSpec,
} from './support.js';

const NETWORK = read('dist/network.k8s.yaml');
const network = (spec: object = {}) => request('Network', { cidr: '10.20.0.0/16', ...spec }, { name: 'main' });
const start = (variant: string, spec: object = {}, from = platform) =>
  from.simulate(network(spec), { variant }).converge();
const idOf = (result: any, key: string): string => result.observed[key].status.atProvider.id;
const blockOf = (result: any, key: string): string => {
  const { cidrBlock, addressPrefixes, ipCidrRange } = fields(result, key);
  return cidrBlock ?? addressPrefixes?.[0] ?? ipCidrRange;
};
const SUBNETS = [0, 1, 2].map((zone) => `zones/${zone}/subnet`);

describe('the contract', () => {
  it.each(['10.255.0.0/16', '172.31.128.0/17', '192.168.240.0/20'])('takes %s', (cidr) => {
    expect(start('gcp', { cidr }).ready).toBe(true);
  });

  it.each([
    '8.8.0.0/16',
    '172.32.0.0/16',
    '10.0.0.0/15',
    '10.0.0.0/21',
    '10.256.0.0/16',
    '10.01.0.0/16',
    '10.0.8.0/20',
    '10.0.0.1/16',
    'main',
  ])('refuses %s', (cidr) => expect(() => start('gcp', { cidr })).toThrow(/cidr/));

  it('refuses one zone in production, fewer zones and another block', () => {
    expect(() => start('gcp', { zones: 1, availability: 'production' })).toThrow(/two or more zones/);
    expect(() => start('gcp').update({ zones: 1 })).toThrow(/zones/);
    expect(() => start('gcp').update({ cidr: '10.21.0.0/16' })).toThrow(/cidr/);
  });
});

describe.each(CLOUDS)('on %s', (cloud) => {
  it('gives each zone a quarter of the block, and lists the ids in order', () => {
    const result = start(cloud, { cidr: '172.16.48.0/20', zones: 3 });
    expect(SUBNETS.map((key) => blockOf(result, key))).toEqual(['172.16.48.0/22', '172.16.52.0/22', '172.16.56.0/22']);
    expect(result.status).toMatchObject({
      id: idOf(result, 'network'),
      cloud,
      privateSubnetIds: SUBNETS.map((key) => idOf(result, key)),
    });
  });

  it('only creates when a zone is added', async () => {
    const stated = on(cloud, network({ zones: 2, availability: 'production' }));
    const { lines, exitCode } = await diff(
      { dist: NETWORK, requests: [stated] },
      { requests: [withSpec(stated, { zones: 3 })] },
    );
    expect(lines).toContain('created zones/2/subnet ×1');
    expect(lines.filter((line) => !/^created (zones|egress)\/2\//.test(line))).toEqual([
      'updated status.privateSubnetIds ×1',
    ]);
    expect(exitCode).toBe(0);
  });

  it('cannot be divided in another way without diff refusing it', async () => {
    const requests = [on(cloud, network())];
    const { lines, exitCode } = await diff(
      { dist: NETWORK, requests },
      { dist: NETWORK.replaceAll('"bits" (int64 2)', '"bits" (int64 3)') },
    );
    expect(lines).toContainEqual(expect.stringMatching(/^refused zones\/1\/subnet /));
    expect(exitCode).toBe(1);
  });

  it('stays in the cloud in production, and otherwise is deleted whole', () => {
    const kept = start(cloud, { availability: 'production' });
    const { resources } = kept.cloud;
    expect(kept.teardown().stuck).toEqual([]);
    expect(kept.cloud.resources).toEqual(resources);
    const gone = start(cloud);
    expect(gone.teardown().stuck).toEqual([]);
    expect(gone.cloud.resources).toEqual([]);
  });
});

describe('on AWS', () => {
  const gatewaysOf = (result: any) => [0, 1].map((zone) => fields(result, `zones/${zone}/route`).natGatewayId);

  it('a zone keeps the shared NAT gateway until production has given it its own', () => {
    const live = start('aws');
    const shared = idOf(live, 'egress/0/nat');
    expect(gatewaysOf(live)).toEqual([shared, shared]);
    expect(gatewaysOf(live.update({ availability: 'production' }).step())).toEqual([shared, shared]);
    expect(gatewaysOf(live.converge())).toEqual([shared, idOf(live, 'egress/1/nat')]);
    expect(fields(live, 'egress/1/subnet')).toMatchObject({
      cidrBlock: '10.20.208.0/20',
      availabilityZone: 'eu-west-1b',
    });
    expect(live.deleted).toEqual(['usage:zones/1/route:egress/0/nat']);
  });

  it("takes the environment's zones, and says when they are too few", () => {
    const tokyo = platformWith(environmentWith({ availabilityZones: ['ap-northeast-1a', 'ap-northeast-1c'] }));
    expect(fields(start('aws', {}, tokyo), 'zones/1/subnet').availabilityZone).toBe('ap-northeast-1c');
    expect(start('aws', { zones: 3 }, tokyo).error).toMatch(/too few availabilityZones/);
  });

  it('adopts by the keys of its resources', () => {
    const keys = keysOf(start('aws', { availability: 'production' })).filter((key) => !key.endsWith('route'));
    const ids = Object.fromEntries(keys.map((key) => [key, `id-of-${key}`]));
    const adopting = platformWith(environmentWith({ existing: { 'Network/maps/main': { name: 'main', ids } } }));
    const result = start('aws', { availability: 'production' }, adopting);
    expect(keys.map((key) => cloudName(result, key))).toEqual(Object.values(ids));
  });
});

it("on Azure, it links the environment's DNS zones", () => {
  expect(fields(start('azure'), 'redis-dns')).toMatchObject({
    resourceGroupName: 'platform',
    privateDnsZoneName: 'privatelink.redis.azure.net',
  });
});

it('on GCP, the last quarter is for private services access', () => {
  expect(fields(start('gcp'), 'services')).toMatchObject({ address: '10.20.192.0', prefixLength: 18 });
});

describe.each(['Database', 'Cache'])('a %s that names a Network', (kind) => {
  const placed = (variant: string, named: any) => {
    const environment = [...environmentWith(), named];
    return platformWith(environment)
      .simulate(request(kind, { size: 'small', network: 'main' }), { variant })
      .converge();
  };
  const ready = (cloud: string, privateSubnetIds = ['subnet-a', 'subnet-b']) => ({
    ...network(),
    status: { id: 'net', cloud, privateSubnetIds, conditions: [{ type: 'Ready', status: 'True' }] },
  });

  it('is placed in it on AWS, and admits its block', () => {
    const result = placed('aws', ready('aws'));
    expect(result.ready, messages(result)).toBe(true);
    expect(fields(result, 'subnets').subnetIds).toEqual(['subnet-a', 'subnet-b']);
    expect(fields(result, 'firewall').vpcId).toBe('net');
    expect(fields(result, 'ingress').cidrIpv4).toBe('10.20.0.0/16');
    expect(fields(result, 'ingress')).not.toHaveProperty('referencedSecurityGroupId');
    expect(result.resources).toHaveProperty(['usage:subnets:network']);
  });

  it('is placed in it on Azure and GCP', () => {
    const [azure, gcp] = [placed('azure', ready('azure')), fields(placed('gcp', ready('gcp')))];
    if (kind === 'Database') expect(fields(azure).delegatedSubnetId).toBe('net/subnets/postgres');
    else expect(fields(azure, 'endpoint').subnetId).toBe('subnet-a');
    expect(gcp.authorizedNetwork ?? gcp.settings.ipConfiguration.privateNetwork).toBe('net');
  });

  it('waits on GCP until the Network is ready, because the peering comes last', () => {
    const named = ready('gcp');
    named.status.conditions = [{ type: 'Ready', status: 'False' }];
    expect(keysOf(placed('gcp', named))).not.toContain('server');
  });

  it('says why a Network is of no use to it', () => {
    expect(placed('aws', ready('gcp')).error).toMatch(/not on aws/);
    expect(placed('aws', ready('aws', ['subnet-a'])).error).toMatch(/two or more zones/);
  });

  it('gets a zone that is added, and nothing else', async () => {
    const [named, reader] = [network(), request(kind, { size: 'small', network: 'main' })];
    const { lines, exitCode } = await diff(
      { dist: DIST, requests: [named, reader] },
      { requests: [withSpec(named, { zones: 3 }), reader] },
    );
    expect(lines.filter((line) => !line.startsWith('created zones/2/'))).toEqual([
      'updated subnets spec.forProvider.subnetIds ×1',
      'updated status.privateSubnetIds ×1',
    ]);
    expect(exitCode).toBe(0);
  });
});

it("the page's platform has the field, and without it a Database composes what it would with no Network on offer", async () => {
  const source = docExample('products/network.md', 'platform');
  const cwd = scratchProject({
    'with.ts': source,
    'without.ts': source.replace('{ ...settings, network }', 'settings'),
  });
  const load = async (file: string) => platformWith(undefined, parse((await import(join(cwd, file))).app.synthYaml()));
  const [offered, plain] = [await load('with.ts'), await load('without.ts')];
  const stated = docYaml('products/network.md', 'request');
  expect(fields(offered.render(stated), 'ingress').cidrIpv4).toMatch(/^(10|172|192)\./);
  expect(() => plain.render(stated)).toThrow(/network/);
  const unplaced = request('Database', { size: 'small' });
  expect(offered.render(unplaced).resources).toEqual(plain.render(unplaced).resources);
});
