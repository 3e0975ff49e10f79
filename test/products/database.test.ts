import { describe, expect, it } from 'vitest';
import { AVAILABILITIES, cloudName, CLOUDS, fields, keysOf, platform, request, SIZES } from './support.js';

const start = (variant: string, spec: object = {}) =>
  platform.simulate(request('Database', { size: 'small', ...spec }), { variant }).converge();
const bySize = (variant: string, spec: object = {}) => SIZES.map((size) => fields(start(variant, { size, ...spec })));
const byAvailability = (variant: string) =>
  AVAILABILITIES.map((availability) => fields(start(variant, { availability })));

describe('on AWS', () => {
  it('follows the classes', () => {
    expect(bySize('aws')).toMatchObject([
      { instanceClass: 'db.t4g.medium', allocatedStorage: 32, maxAllocatedStorage: 399 },
      { instanceClass: 'db.m7g.large', allocatedStorage: 128, maxAllocatedStorage: 399 },
      { instanceClass: 'db.m7g.xlarge', allocatedStorage: 256, maxAllocatedStorage: 399 },
    ]);
    expect(byAvailability('aws')).toMatchObject([
      { multiAz: false, backupRetentionPeriod: 1, skipFinalSnapshot: true, deletionProtection: false },
      { multiAz: false, backupRetentionPeriod: 7, skipFinalSnapshot: false, deletionProtection: false },
      { multiAz: true, backupRetentionPeriod: 30, deleteAutomatedBackups: false, deletionProtection: true },
    ]);
  });

  it('is named by its identifier, behind its firewall, and watched under that name', () => {
    const database = start('aws');
    expect(database.resources.server!.metadata.annotations).not.toHaveProperty(['crossplane.io/external-name']);
    expect(fields(database).vpcSecurityGroupIds).toEqual([fields(database, 'ingress').securityGroupId]);
    expect(fields(database, 'ingress')).toMatchObject({ fromPort: 5432, toPort: 5432 });
    expect(fields(database, 'alarm').dimensions).toEqual({ DBInstanceIdentifier: cloudName(database) });
  });

  it.each([
    [64, 128],
    [120, 132],
    [128, 128],
    [200, 128],
  ])('asks a disk that grew to %i GiB for %i as medium: a step of 10%% or none', (grown, asked) => {
    const database = start('aws').override('server', { status: { atProvider: { allocatedStorage: grown } } });
    expect(fields(database.converge()).allocatedStorage).toBe(32);
    expect(fields(database.update({ size: 'medium' }).converge()).allocatedStorage).toBe(asked);
    expect(fields(database.heal().converge()).allocatedStorage).toBe(asked);
    expect(fields(database.lose('server', 'status').converge()).allocatedStorage).toBe(asked);
  });
});

describe('on Azure', () => {
  it('follows the classes', () => {
    expect(bySize('azure')).toMatchObject([
      { skuName: 'B_Standard_B2s', storageMb: 32768, storageTier: 'P4' },
      { skuName: 'GP_Standard_D2ds_v5', storageMb: 131072, storageTier: 'P10' },
      { skuName: 'GP_Standard_D4ds_v5', storageMb: 262144, storageTier: 'P15' },
    ]);
    expect(byAvailability('azure').map((it) => [it.skuName, it.backupRetentionDays, it.highAvailability])).toEqual([
      ['B_Standard_B2s', 7, undefined],
      ['B_Standard_B2s', 14, undefined],
      ['GP_Standard_D2ds_v5', 30, { mode: 'ZoneRedundant', standbyAvailabilityZone: '2' }],
    ]);
  });

  it('leaves its zones to a failover', () => {
    const database = start('azure', { availability: 'production' });
    const { spec } = database.resources.server as any;
    expect(spec.initProvider).toEqual({ zone: '1' });
    expect(spec.forProvider).not.toHaveProperty('zone');
    expect(spec.managementPolicies).toEqual(['Observe', 'Create', 'Update']);
    const highAvailability = { standbyAvailabilityZone: '1' };
    database.override('server', { status: { atProvider: { zone: '2', highAvailability } } });
    expect(fields(database.converge())).toMatchObject({ highAvailability });
    expect(fields(database.lose('server', 'status').converge())).toMatchObject({ highAvailability });
  });

  it('has a password with three classes of character', () => {
    const { password } = start('azure').connection;
    expect([/[a-z]/, /[A-Z]/, /\d/].filter((pattern) => !pattern.test(password!))).toEqual([]);
    expect(password).toHaveLength(32);
  });

  it('keeps a disk that grew, with its tier, also when the status is lost afterwards', () => {
    const database = start('azure').override('server', { status: { atProvider: { storageMb: 524288 } } });
    const grown = { storageMb: 524288, storageTier: 'P20' };
    expect(fields(database.converge())).toMatchObject(grown);
    expect(fields(database.lose('server', 'status').update({ size: 'medium' }).converge())).toMatchObject(grown);
  });

  it('leaves its lock behind when it leaves production, and takes it back on its return', () => {
    const database = start('azure', { availability: 'production' });
    const locks = () => database.cloud.resources.filter(({ kind }) => kind === 'ManagementLock');
    database.update({ availability: 'standard' }).converge();
    expect(keysOf(database)).not.toContain('production/lock');
    expect(locks()).toHaveLength(1);
    expect(database.update({ availability: 'production' }).converge().ready).toBe(true);
    expect(locks().map(({ id }) => id)).toEqual([
      `/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.DBforPostgreSQL/flexibleServers/${cloudName(database)}/providers/Microsoft.Authorization/locks/production`,
    ]);
  });
});

describe('on GCP', () => {
  it('follows the classes', () => {
    expect(bySize('gcp').map(({ settings }) => [settings.tier, settings.diskSize])).toEqual([
      ['db-custom-1-3840', 32],
      ['db-custom-2-8192', 128],
      ['db-custom-4-16384', 256],
    ]);
    expect(
      byAvailability('gcp').map(({ deletionProtection, settings: { backupConfiguration: backups, ...it } }) => [
        it.availabilityType,
        backups.backupRetentionSettings.retainedBackups,
        backups.pointInTimeRecoveryEnabled,
        deletionProtection,
        it.deletionProtectionEnabled,
      ]),
    ).toEqual([
      ['ZONAL', 7, false, false, false],
      ['ZONAL', 7, true, false, false],
      ['REGIONAL', 30, true, true, true],
    ]);
  });

  it('keeps a disk that grew, also when the status is lost afterwards', () => {
    const database = start('gcp').override('server', { status: { atProvider: { settings: { diskSize: 150 } } } });
    expect(fields(database.converge()).settings.diskSize).toBe(150);
    database.lose('server', 'status');
    expect(fields(database.update({ size: 'medium' }).converge()).settings.diskSize).toBe(150);
    expect(fields(database.update({ size: 'large' }).converge()).settings.diskSize).toBe(256);
  });

  it('watches its own instance, as a ratio', () => {
    const database = start('gcp');
    const { filter, thresholdValue } = fields(database, 'alarm').conditions[0].conditionThreshold;
    expect(filter).toContain(`resource.labels.database_id="example-platform:${cloudName(database)}"`);
    expect(thresholdValue).toBe(0.8);
  });
});

describe.each(CLOUDS)('on %s, as on every cloud', (variant) => {
  it('refuses a name that RDS would refuse', () => {
    expect(() => start(variant, { databaseName: 'user' })).toThrow('is a reserved word');
  });

  it('publishes the same Secret', () => {
    const { connection, status } = start(variant, { databaseName: 'atlas' });
    expect(connection).toEqual({
      host: status.host,
      port: '5432',
      database: 'atlas',
      username: 'appowner',
      password: expect.stringMatching(/^.{16,}$/),
      sslmode: 'require',
    });
  });

  it('keeps its Secret, and deletes nothing, when the server reports nothing', () => {
    const database = start(variant);
    const { connection } = database;
    expect(database.lose('server', 'status').converge()).toMatchObject({ connection, deleted: [], ready: false });
  });
});
