import { policy } from 'cdk8s-airframe/policy';
import type { ManagedRedisFields as AzureServer } from '../../imports/cache.azure.m.upbound.io.js';
import type { SecurityGroupIngressRuleFields as AwsRule } from '../../imports/ec2.aws.m.upbound.io.js';
import type { ReplicationGroupFields as AwsServer } from '../../imports/elasticache.aws.m.upbound.io.js';
import type { InstanceFields as GcpServer } from '../../imports/redis.gcp.m.upbound.io.js';
import { everythingIsKept, isProduction } from '../shared/checks.js';
import type { contract } from './contract.js';

type Cache = typeof contract;

const kind = 'Cache';
const AWS = 'elasticache.aws/ReplicationGroup';
const AZURE = 'cache.azure/ManagedRedis';
const GCP = 'redis.gcp/Instance';
const PRIVATE_BLOCK = /^(10|172\.(1[6-9]|2\d|3[01])|192\.168)\..*\/(1[6-9]|2\d)$/;

export const encrypted = policy<Cache>({
  kind,
  name: 'Every cache is encrypted at rest, and needs TLS and a password.',
  check({ every, ensure, connection }) {
    // Azure and GCP always encrypt their disks.
    every<AwsServer>(AWS, ({ spec }) => spec.forProvider.atRestEncryptionEnabled === 'true');
    every<AwsServer>(AWS, ({ spec }) => spec.forProvider.transitEncryptionEnabled === true);
    every<AwsServer>(AWS, ({ spec }) => spec.forProvider.authTokenSecretRef !== undefined);
    every<AzureServer>(AZURE, ({ spec }) => spec.forProvider.defaultDatabase?.clientProtocol === 'Encrypted');
    every<GcpServer>(GCP, ({ spec }) => spec.forProvider.transitEncryptionMode === 'SERVER_AUTHENTICATION');
    every<GcpServer>(GCP, ({ spec }) => spec.forProvider.authEnabled === true);
    ensure(connection.tls === 'true' && Boolean(connection.password), 'The Secret must hold tls=true and a password.');
  },
});

export const isolated = policy<Cache>({
  kind,
  name: 'No cache can be reached from the internet.',
  check({ every }) {
    every<AwsRule>(
      'SecurityGroupIngressRule',
      ({ spec: { forProvider: rule } }) =>
        rule.referencedSecurityGroupId !== undefined || PRIVATE_BLOCK.test(rule.cidrIpv4 ?? ''),
    );
    every<AzureServer>(AZURE, ({ spec }) => spec.forProvider.publicNetworkAccess === 'Disabled');
    every<GcpServer>(GCP, ({ spec }) => spec.forProvider.authorizedNetwork !== undefined);
  },
});

export const redundant = policy<Cache>({
  kind,
  name: 'Outside development, a replica takes over.',
  when: ({ spec }) => spec.availability !== 'development',
  check({ every }) {
    every<AwsServer>(AWS, ({ spec }) => spec.forProvider.automaticFailoverEnabled === true);
    every<AzureServer>(AZURE, ({ spec }) => spec.forProvider.highAvailabilityEnabled === true);
    every<GcpServer>(GCP, ({ spec }) => spec.forProvider.tier === 'STANDARD_HA');
  },
});

export const retained = policy<Cache>({
  kind,
  name: 'A production cache has snapshots, and outlives its request.',
  when: isProduction,
  check(outcome) {
    const { every } = outcome;
    every<AwsServer>(AWS, ({ spec }) => (spec.forProvider.snapshotRetentionLimit ?? 0) > 0);
    every<AzureServer>(AZURE, ({ spec }) =>
      Boolean(spec.forProvider.defaultDatabase?.persistenceRedisDatabaseBackupFrequency),
    );
    every<GcpServer>(GCP, ({ spec }) => spec.forProvider.persistenceConfig?.persistenceMode === 'RDB');
    everythingIsKept(outcome);
  },
});

export const accepted = policy<Cache>({
  kind,
  name: "The cloud accepts the cache, which the provider's schema does not show.",
  check({ every }) {
    every<AwsServer>(
      AWS,
      ({ spec: { forProvider: it } }) => it.automaticFailoverEnabled !== true || (it.numCacheClusters ?? 1) > 1,
    );
    every<AwsServer>(
      AWS,
      ({ spec: { forProvider: it } }) => it.multiAzEnabled !== true || it.automaticFailoverEnabled === true,
    );
    every<AzureServer>(AZURE, ({ spec: { forProvider: it } }) => {
      const { persistenceRedisDatabaseBackupFrequency: snapshots, persistenceAppendOnlyFileBackupFrequency: log } =
        it.defaultDatabase ?? {};
      return [snapshots, log].filter(Boolean).length <= (it.highAvailabilityEnabled === false ? 0 : 1);
    });
    every<GcpServer>(GCP, ({ spec: { forProvider: it } }) => it.tier !== 'BASIC' || (it.replicaCount ?? 0) === 0);
  },
});
