import { describe, expect, it } from 'vitest';
import { Simulation } from '../../src/simulator/index.js';
import { load } from '../authoring/compile/support.js';
import {
  AVAILABILITIES,
  cloudName,
  CLOUDS,
  DIST,
  docYaml,
  environmentWith,
  externalName,
  fields,
  keysOf,
  platform,
  platformWith,
  request,
  SIZES,
} from './support.js';

const start = (variant: string, spec: object = {}, metadata: object = {}, from = platform) =>
  from.simulate(request('Bucket', spec, metadata), { variant }).converge();
const byAvailability = (variant: string, key: string) =>
  AVAILABILITIES.map((availability) => fields(start(variant, { availability }), key));
const STORE = { aws: 'bucket', azure: 'account', gcp: 'bucket' };

describe('versions follow the class', () => {
  it('on AWS', () => {
    expect(byAvailability('aws', 'bucket').map((it) => it.forceDestroy)).toEqual([true, false, false]);
    expect(byAvailability('aws', 'versioning').map((it) => it.versioningConfiguration.status)).toEqual([
      'Suspended',
      'Enabled',
      'Enabled',
    ]);
    expect(
      byAvailability('aws', 'expiry').map(({ rule }) => rule[0].noncurrentVersionExpiration[0].noncurrentDays),
    ).toEqual([1, 30, 90]);
  });

  it('on Azure', () => {
    expect(
      byAvailability('azure', 'account').map(({ accountReplicationType, blobProperties: it }) => [
        accountReplicationType,
        it.versioningEnabled,
        it.deleteRetentionPolicy.days,
      ]),
    ).toEqual([
      ['ZRS', false, 1],
      ['ZRS', true, 30],
      ['GZRS', true, 90],
    ]);
    expect(
      byAvailability('azure', 'expiry').map(({ rule }) => rule[0].actions.version.deleteAfterDaysSinceCreation),
    ).toEqual([1, 30, 90]);
  });

  it('on GCP', () => {
    expect(
      byAvailability('gcp', 'bucket').map((it) => [
        it.versioning.enabled,
        it.forceDestroy,
        it.lifecycleRule[0].condition.daysSinceNoncurrentTime,
        it.softDeletePolicy.retentionDurationSeconds / 86_400,
      ]),
    ).toEqual([
      [false, true, 1, 0],
      [true, false, 30, 7],
      [true, false, 90, 30],
    ]);
  });
});

describe.each(CLOUDS)('on %s', (variant) => {
  const expiryOf = (bucket) =>
    ({
      aws: () => fields(bucket, 'expiry').rule[1]?.expiration[0].days,
      azure: () => fields(bucket, 'expiry').rule[0].actions.baseBlob?.deleteAfterDaysSinceModificationGreaterThan,
      gcp: () => fields(bucket, 'bucket').lifecycleRule.find((it) => it.condition.withState === 'LIVE')?.condition.age,
    })[variant]();

  const granteesOf = (bucket): string[] => {
    if (variant === 'aws') {
      const { Statement } = JSON.parse(fields(bucket, 'access').policy);
      return Statement.filter(({ Effect }) => Effect === 'Allow').map(({ Principal }) => Principal.AWS);
    }
    const grant = keysOf(bucket).includes('granted/access') ? [fields(bucket, 'granted/access')] : [];
    return grant.map(({ principalId, member }) => principalId ?? member);
  };

  it('objects expire only while the request says so', () => {
    const bucket = start(variant);
    expect(expiryOf(bucket)).toBeUndefined();
    expect(expiryOf(bucket.update({ expireAfterDays: 14 }).converge())).toBe(14);
    expect(expiryOf(bucket.update({ expireAfterDays: null }).converge())).toBeUndefined();
    expect(() => bucket.update({ expireAfterDays: 0 })).toThrow(/expireAfterDays/);
  });

  it('the size sets the alarm', () => {
    const thresholds = SIZES.map((size) => fields(start(variant, { size }), 'alarm')).map(
      (it) => it.threshold ?? it.criteria?.[0].threshold ?? it.conditions[0].conditionThreshold.thresholdValue,
    );
    expect(thresholds.map((bytes) => bytes / 2 ** 30)).toEqual([100, 1024, 10_240]);
  });

  it("only the namespace's own identity is granted access", () => {
    const { identities } = docYaml('products/bucket.md', 'identities').data;
    const shared = platformWith(environmentWith({ identities: { ...identities, other: 'someone-else' } }));
    const own = start(variant, {}, { namespace: 'billing', name: 'other' }, shared);
    expect(granteesOf(own)).toEqual([identities.billing]);
    expect(own.status.identity).toBe(identities.billing);

    const stranger = start(variant, {}, { namespace: 'constructor', name: 'billing' }, shared);
    expect(granteesOf(stranger)).toEqual([]);
    expect(stranger.ready).toBe(true);
    expect(stranger.status).not.toHaveProperty('identity');
    expect(() => start(variant, { identity: 'someone-else' })).toThrow(/identity/);
  });

  it('removing the identity revokes the access to a production bucket in the cloud', () => {
    const grantsIn = ({ cloud }: Simulation) => JSON.stringify(cloud.resources).includes('the-grantee');
    const withIdentities = (identities: object) => load(DIST, environmentWith({ identities }));
    const production = request('Bucket', { availability: 'production' });
    const simulation = new Simulation(withIdentities({ maps: 'the-grantee' }), production, { variant });
    simulation.converge();
    expect(grantsIn(simulation)).toBe(true);
    simulation.usePlatform(withIdentities({})).converge();
    expect([simulation.ready, grantsIn(simulation)]).toEqual([true, false]);
  });

  it('the Secret says where the bucket is, and holds no credential', () => {
    const bucket = start(variant);
    expect(bucket.connection).toEqual({
      bucket: variant === 'azure' ? 'data' : cloudName(bucket, 'bucket'),
      endpoint: expect.stringMatching(/^https:\/\//),
      region: { aws: 'eu-west-1', azure: 'westeurope', gcp: 'europe-west1' }[variant],
      url: bucket.status.url,
    });
  });

  it('a request adopts the bucket that the environment names, and another request does not', () => {
    const adopting = platformWith(environmentWith(docYaml('products/cloud-setup.md', 'existing').data));
    expect(cloudName(start(variant, {}, { name: 'tiles' }, adopting), STORE[variant])).toBe('exampletiles');
    const other = start(variant, {}, { name: 'tiles', namespace: 'billing' }, adopting);
    expect(cloudName(other, STORE[variant])).toMatch(/^af/);
  });
});

it('on Azure, an adopted container keeps its name and its grant', () => {
  const grant = externalName(start('azure'), 'granted/access');
  const existing = { 'Bucket/maps/places': { name: 'old', ids: { container: 'files', 'granted/access': grant } } };
  const bucket = start('azure', {}, {}, platformWith(environmentWith({ existing })));
  expect(bucket.connection?.bucket).toBe('files');
  expect(externalName(bucket, 'granted/access')).toBe(grant);
  expect(fields(bucket, 'granted/access').scope).toMatch(/\/old\/blobServices\/default\/containers\/files$/);
  expect(fields(bucket, 'expiry').rule[0].filters.prefixMatch).toEqual(['files/']);
});

it('on GCP, a name never holds "google"', () => {
  const names = ['google-tiles', 'ggl-tiles'].map((name) => cloudName(start('gcp', {}, { name }), 'bucket'));
  for (const name of names) expect(name).toMatch(/^af-maps-ggl-tiles-/);
  expect(names[0]).not.toBe(names[1]);
});
