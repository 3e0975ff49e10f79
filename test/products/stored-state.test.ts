// Clusters and clouds store these. A changed key deletes a live resource, a changed Composition name strands its
// requests, and a changed cloud name points a request at a new, empty resource. Do not update them to pass.
import { describe, expect, it } from 'vitest';
import { cloudName, fields, keysOf, platform, request } from './support.js';

const PINS = [
  [
    'Database',
    'aws',
    'server',
    'af-maps-places-1a0bbf522594',
    'alarm connection firewall ingress server subnets tls-16 tls-17',
  ],
  [
    'Database',
    'azure',
    'server',
    'af-maps-places-1a0bbf522594',
    'alarm connection database password production/lock server',
  ],
  ['Database', 'gcp', 'server', 'af-maps-places-1a0bbf522594', 'alarm connection database password server user'],
  [
    'Bucket',
    'aws',
    'bucket',
    'af-maps-places-a26a17f15081',
    'access alarm bucket connection encryption expiry private versioning',
  ],
  [
    'Bucket',
    'azure',
    'account',
    'afmapsplacesa26a17f15081',
    'account alarm connection container endpoint expiry granted/access',
  ],
  ['Bucket', 'gcp', 'bucket', 'af-maps-places-a26a17f15081', 'alarm bucket connection granted/access'],
  ['Cache', 'aws', 'server', 'af-maps-places-6cbaffb9803d', 'alarm connection firewall ingress server subnets'],
  ['Cache', 'azure', 'server', 'af-maps-places-6cbaffb9803d', 'alarm connection endpoint server'],
  ['Cache', 'gcp', 'server', 'af-maps-places-6cbaffb9803d', 'alarm connection server'],
] as const;

describe.each(PINS)('%s on %s', (kind, variant, holder, name, keys) => {
  const product = kind.toLowerCase();
  const start = (availability: string) =>
    platform.simulate(request(kind, { size: 'small', availability }), { variant }).converge();

  it('keeps its keys and names', () => {
    const result = start('production');
    expect(keysOf(result).sort()).toEqual(keys.split(' '));
    expect(cloudName(result, holder)).toBe(name);
    expect((result.request.spec as any).crossplane.compositionRef.name).toBe(
      `${variant}.${product}s.platform.example.org`,
    );
    expect(result.resources.connection!.metadata.name).toBe(`places-${product}-connection`);
  });

  it('tags its data with its owner', () => {
    const { tags, labels, settings } = fields(start('standard'), holder);
    expect(tags ?? labels ?? settings.userLabels).toEqual({
      'managed-by': 'airframe',
      product,
      namespace: 'maps',
      request: 'places',
    });
  });

  it('leaves everything but a grant in the cloud in production, and otherwise deletes its data', () => {
    const kept = start('production');
    const { resources } = kept.cloud;
    const grant = kept.resources['granted/access'];
    expect(kept.teardown().stuck).toEqual([]);
    expect(kept.cloud.resources).toEqual(resources.filter((resource) => resource.kind !== grant?.kind));
    expect(start('standard').teardown()).toMatchObject({ deleted: expect.arrayContaining([holder]), stuck: [] });
  });
});

const inEach = (loop: string, keys: string) =>
  [0, 1].flatMap((zone) => keys.split(' ').map((key) => `${loop}/${zone}/${key}`)).join(' ');

it.each([
  [
    'aws',
    `${inEach('egress', 'address nat routing subnet')} gateway network route table ${inEach('zones', 'route routing subnet table')}`,
    undefined,
  ],
  [
    'azure',
    `address nat nat-address network postgres postgres-dns redis-dns ${inEach('zones', 'egress subnet')}`,
    'private-1',
  ],
  ['gcp', `nat network peering router services ${inEach('zones', 'subnet')}`, 'af-maps-places-9f96af47bc1a-1'],
])('Network on %s keeps its keys and names', (variant, keys, subnet) => {
  const result = platform.render(request('Network', { cidr: '10.0.0.0/16', availability: 'production' }), { variant });
  expect(keysOf(result).sort()).toEqual(keys.split(' '));
  expect(cloudName(result, 'zones/1/subnet')).toBe(subnet);
  expect(cloudName(result, 'network')).toBe(subnet && 'af-maps-places-9f96af47bc1a');
});

it.each([
  ['aws', 'queue', 'dead-letters granted/dead-letters granted/queue queue'],
  ['azure', 'namespace', 'granted/receive granted/send namespace queue'],
  [
    'gcp',
    'queue',
    'dead-letters dead-topic forward-from forward-to granted/dead-letters granted/receive granted/send queue topic',
  ],
])('Queue on %s keeps its keys and names', (variant, holder, keys) => {
  const result = platform.render(request('Queue', { availability: 'production' }), { variant });
  expect(keysOf(result).sort()).toEqual(['alarm', 'connection', ...keys.split(' ')]);
  expect(fields(result, holder).name ?? cloudName(result, holder)).toBe('af-maps-places-12a4f0e04243');
});
