import { describe, expect, it } from 'vitest';
import { AVAILABILITIES, cloudName, CLOUDS, fields, platform, request, SIZES } from './support.js';

const start = (variant: string, spec: object = {}) =>
  platform.simulate(request('Cache', { size: 'small', ...spec }), { variant }).converge();
const bySize = (variant: string, field: string) => SIZES.map((size) => fields(start(variant, { size }))[field]);
const byAvailability = (variant: string) =>
  AVAILABILITIES.map((availability) => fields(start(variant, { availability })));

describe('the values follow the classes', () => {
  it('on AWS', () => {
    expect(bySize('aws', 'nodeType')).toEqual(['cache.t4g.small', 'cache.m7g.large', 'cache.m7g.xlarge']);
    expect(byAvailability('aws')).toMatchObject([
      { numCacheClusters: 1, automaticFailoverEnabled: false, multiAzEnabled: false, snapshotRetentionLimit: 0 },
      { numCacheClusters: 2, automaticFailoverEnabled: true, multiAzEnabled: true, snapshotRetentionLimit: 0 },
      { numCacheClusters: 2, automaticFailoverEnabled: true, multiAzEnabled: true, snapshotRetentionLimit: 7 },
    ]);
    const cache = start('aws');
    expect(fields(cache, 'ingress')).toMatchObject({ fromPort: 6379, toPort: 6379 });
    expect(fields(cache, 'alarm').dimensions).toEqual({ CacheClusterId: `${cloudName(cache)}-001` });
  });

  it('on Azure', () => {
    expect(bySize('azure', 'skuName')).toEqual(['Balanced_B1', 'Balanced_B5', 'Balanced_B10']);
    expect(
      byAvailability('azure').map(({ highAvailabilityEnabled, defaultDatabase: it }) => [
        highAvailabilityEnabled,
        it.persistenceRedisDatabaseBackupFrequency,
        it.clusteringPolicy,
      ]),
    ).toEqual([
      [false, undefined, 'NoCluster'],
      [true, undefined, 'NoCluster'],
      [true, '12h', 'NoCluster'],
    ]);
    const cache = start('azure');
    expect(fields(cache, 'endpoint').privateServiceConnection).toMatchObject({
      privateConnectionResourceId: (cache.observed.server as any).status.atProvider.id,
      subresourceNames: ['redisEnterprise'],
    });
    expect(fields(cache, 'endpoint').privateDnsZoneGroup.privateDnsZoneIds[0]).toMatch(
      /privatelink\.redis\.azure\.net$/,
    );
  });

  it('on GCP', () => {
    expect(bySize('gcp', 'memorySizeGb')).toEqual([1, 6, 12]);
    expect(
      byAvailability('gcp').map((it) => [it.tier, it.persistenceConfig.persistenceMode, it.deletionProtection]),
    ).toEqual([
      ['BASIC', 'DISABLED', false],
      ['STANDARD_HA', 'DISABLED', false],
      ['STANDARD_HA', 'RDB', true],
    ]);
  });
});

it('the contract refuses the changes that a cloud would', () => {
  expect(() => start('aws', { size: 'medium' }).update({ size: 'small' })).toThrow(/size/);
  for (const [from, to] of [
    ['development', 'standard'],
    ['development', 'production'],
    ['standard', 'development'],
    ['production', 'development'],
  ]) {
    expect(() => start('aws', { availability: from }).update({ availability: to })).toThrow(/to or from development/);
  }
});

describe.each(CLOUDS)('on %s', (variant) => {
  it('every other change is made in place', () => {
    const cache = start(variant);
    const { connection } = cache;
    for (const change of [{ availability: 'production' }, { size: 'large' }, { availability: 'standard' }]) {
      expect(cache.update(change).converge()).toMatchObject({ ready: true, deleted: [], connection });
    }
  });

  it('the Secret has the same keys', () => {
    const { connection, status } = start(variant);
    expect(connection).toEqual({
      host: status.host,
      port: JSON.stringify(status.port),
      password: expect.stringMatching(/^.{8,}$/),
      tls: 'true',
      ca: variant === 'gcp' ? expect.stringMatching(/./) : '',
    });
  });
});

it('on GCP, the Secret carries every certificate, also when the status is lost afterwards', () => {
  const atProvider = { port: 6378, serverCaCerts: [{ cert: 'old\nroot' }, { cert: 'new\nroot' }] };
  const cache = start('gcp').override('server', { status: { atProvider } }).converge();
  const published = { port: '6378', ca: 'old\nroot\nnew\nroot' };
  expect(cache.connection).toMatchObject(published);
  expect(cache.lose('server', 'status').converge().connection).toMatchObject(published);
});
