import { policy, type PolicyCase } from 'cdk8s-airframe/policy';
import type { ManagementLockFields as AzureLock } from '../../imports/authorization.azure.m.upbound.io.js';
import type { FlexibleServerFields as AzureServer } from '../../imports/dbforpostgresql.azure.m.upbound.io.js';
import type { SecurityGroupIngressRuleFields as AwsRule } from '../../imports/ec2.aws.m.upbound.io.js';
import type { InstanceFields as AwsServer } from '../../imports/rds.aws.m.upbound.io.js';
import type { DatabaseInstanceFields as GcpServer } from '../../imports/sql.gcp.m.upbound.io.js';
import { everythingIsKept, isProduction } from '../shared/checks.js';
import type { contract } from './contract.js';

type Database = typeof contract;

const kind = 'Database';
const AWS = 'rds.aws/Instance';
const AZURE = 'dbforpostgresql.azure/FlexibleServer';
const GCP = 'sql.gcp/DatabaseInstance';

export const encrypted = policy<Database>({
  kind,
  name: 'Every database is encrypted at rest, and is reached over TLS.',
  check({ every, ensure, connection }) {
    // Azure and GCP always encrypt their disks.
    every<AwsServer>(AWS, ({ spec }) => spec.forProvider.storageEncrypted === true);
    every<GcpServer>(GCP, ({ spec }) => spec.forProvider.settings?.ipConfiguration?.sslMode === 'ENCRYPTED_ONLY');
    ensure(connection.sslmode === 'require', 'The connection Secret must say sslmode=require.');
  },
});

export const isolated = policy<Database>({
  kind,
  name: 'No database can be reached from the internet.',
  check({ every }) {
    every<AwsServer>(AWS, ({ spec }) => spec.forProvider.publiclyAccessible === false);
    every<AwsRule>('ec2.aws/SecurityGroupIngressRule', ({ spec: { forProvider: rule } }) =>
      [rule.cidrIpv4, rule.cidrIpv6].every((range) => range?.endsWith('/0') !== true),
    );
    every<AzureServer>(
      AZURE,
      ({ spec: { forProvider: server } }) =>
        server.publicNetworkAccessEnabled === false &&
        server.delegatedSubnetId !== undefined &&
        server.privateDnsZoneId !== undefined,
    );
    every<GcpServer>(GCP, ({ spec }) => {
      const network = spec.forProvider.settings?.ipConfiguration;
      return network?.ipv4Enabled === false && network.privateNetwork !== undefined;
    });
  },
});

export const backedUp = policy<Database>({
  kind,
  name: 'Production keeps backups for at least 14 days.',
  when: isProduction,
  check({ every }) {
    every<AwsServer>(AWS, ({ spec }) => (spec.forProvider.backupRetentionPeriod ?? 0) >= 14);
    every<AzureServer>(AZURE, ({ spec }) => (spec.forProvider.backupRetentionDays ?? 0) >= 14);
    every<GcpServer>(GCP, ({ spec }) => {
      const backups = spec.forProvider.settings?.backupConfiguration;
      return backups?.enabled === true && (backups.backupRetentionSettings?.retainedBackups ?? 0) >= 14;
    });
  },
});

export const redundant = policy<Database>({
  kind,
  name: 'Production has a standby in a second zone.',
  when: isProduction,
  check({ every }) {
    every<AwsServer>(AWS, ({ spec }) => spec.forProvider.multiAz === true);
    every<AzureServer>(AZURE, ({ spec }) => spec.forProvider.highAvailability?.mode === 'ZoneRedundant');
    every<GcpServer>(GCP, ({ spec }) => spec.forProvider.settings?.availabilityType === 'REGIONAL');
  },
});

export const retained = policy<Database>({
  kind,
  name: 'Production is protected from deletion, and outlives its request.',
  when: isProduction,
  check({ every, some, resources, variant }) {
    every<AwsServer>(AWS, ({ spec }) => spec.forProvider.deletionProtection === true);
    every<GcpServer>(GCP, ({ spec }) => spec.forProvider.settings?.deletionProtectionEnabled === true);
    if (variant === 'azure') {
      some<AzureLock>('ManagementLock', ({ spec }) => spec.forProvider.lockLevel === 'CanNotDelete');
    }
    everythingIsKept({ every, resources });
  },
});

export const accepted = policy<Database>({
  kind,
  name: "The cloud accepts the server, which the provider's schema does not show.",
  check({ every }) {
    acceptedByAws(every);
    acceptedByAzure(every);
    acceptedByGcp(every);
  },
});

function acceptedByAws(every: PolicyCase['every']): void {
  const server = (test: (server: AwsServer['spec']['forProvider']) => boolean): void =>
    every<AwsServer>(AWS, ({ spec }) => test(spec.forProvider));
  server((it) => it.engine === 'postgres');
  server((it) => it.multiAz !== true || it.availabilityZone === undefined);
  server((it) => it.storageType !== 'gp3' || (it.allocatedStorage ?? 0) >= 400 || it.iops === undefined);
  server((it) => it.skipFinalSnapshot === true || it.finalSnapshotIdentifier !== undefined);
  server((it) => !windowsOverlap(it.backupWindow, it.maintenanceWindow));
}

function acceptedByAzure(every: PolicyCase['every']): void {
  const server = (test: (server: AzureServer['spec']['forProvider']) => boolean): void =>
    every<AzureServer>(AZURE, ({ spec }) => test(spec.forProvider));
  server((it) => it.version !== undefined && it.skuName !== undefined);
  server((it) => it.highAvailability === undefined || it.skuName?.startsWith('B_') !== true);
  server((it) => it.storageTier === undefined || Number(it.storageTier.slice(1)) >= lowestTier(it.storageMb ?? 0));
  server((it) => (it.backupRetentionDays ?? 7) >= 7 && (it.backupRetentionDays ?? 7) <= 35);
}

function acceptedByGcp(every: PolicyCase['every']): void {
  const settings = (test: (settings: NonNullable<GcpServer['spec']['forProvider']['settings']>) => boolean): void =>
    every<GcpServer>(GCP, ({ spec }) => test(spec.forProvider.settings ?? {}));
  settings((it) => it.tier !== undefined && isMachine(it.tier));
  settings((it) => it.tier?.startsWith('db-custom-') !== true || it.edition === 'ENTERPRISE');
  settings((it) => (it.backupConfiguration?.transactionLogRetentionDays ?? 7) <= 7);
  settings(
    ({ availabilityType, backupConfiguration: backups }) =>
      availabilityType !== 'REGIONAL' || (backups?.enabled === true && backups.pointInTimeRecoveryEnabled === true),
  );
}

/** A daily `03:00-04:00` against a weekly `Mon:03:30-Mon:05:00`. */
function windowsOverlap(backup = '', maintenance = ''): boolean {
  const minutesOf = (window: string): number[] =>
    [...window.matchAll(/(\d\d):(\d\d)/g)].map(([, hours, minutes]) => Number(hours) * 60 + Number(minutes));
  const startsWithin = ([start]: number[], [from, to]: number[]): boolean =>
    start !== undefined &&
    from !== undefined &&
    to !== undefined &&
    (start - from + 1440) % 1440 < (to - from + 1440) % 1440;
  const [daily, weekly] = [minutesOf(backup), minutesOf(maintenance)];
  return startsWithin(daily, weekly) || startsWithin(weekly, daily);
}

/** The number of the tier that a disk has by default. Each serves twice the size of the last, from 32 GiB on. */
function lowestTier(storageMb: number): number {
  return [4, 6, 10, 15, 20, 30, 40, 50, 60, 70].find((_, step) => storageMb <= 32768 * 2 ** step) ?? 80;
}

/** A custom machine has one CPU or an even number, with 0.9 to 6.5 GB each. */
function isMachine(tier: string): boolean {
  const [, cpus, memoryMb] = (/^db-custom-(\d+)-(\d+)$/.exec(tier) ?? []).map(Number);
  if (cpus === undefined || memoryMb === undefined) return !tier.startsWith('db-custom-');
  return (cpus === 1 || cpus % 2 === 0) && memoryMb >= cpus * 0.9 * 1024 && memoryMb <= cpus * 6.5 * 1024;
}
