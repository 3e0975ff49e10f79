import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { changeOutcome, declaredFacts, factsOf } from '../../../src/core/kinds/index.js';
import { SHIPPED_FACTS } from '../../../src/core/kinds/lookup.js';
import { SchemaRegistry } from '../../../src/apiserver/schema/index.js';
import { ROOT } from '../../support/files.js';
import { unknownPaths } from './paths.js';

const managed = (key: string) => factsOf(`${key.split('/')[0]}.m.upbound.io/v1beta1`, key.split('/')[1] ?? '');
const resource = (forProvider: object, metadata: object = {}): any => ({
  metadata: { name: 'a', ...metadata },
  spec: { forProvider },
});
const external = (name: string) => ({ annotations: { 'crossplane.io/external-name': name } });

describe('the shipped facts', () => {
  it('name only fields that the imported CRDs have', () => {
    const schemas = new SchemaRegistry({ imports: join(ROOT, 'imports') });
    const known = SHIPPED_FACTS.filter(({ group, kind }) => schemas.crdOf(group, kind));
    expect(known.length).toBeGreaterThan(30);
    expect(known.flatMap((facts) => unknownPaths(facts, schemas))).toEqual([]);
  });

  it('say which source each kind of a cloud was compared with', () => {
    const ofClouds = SHIPPED_FACTS.filter(({ group }) => /(aws|azure|gcp)\.m\.upbound\.io$/.test(group));
    const unchecked = ofClouds.filter(({ group, kind }) => !factsOf(`${group}/v1beta1`, kind).checkedAgainst);
    expect(unchecked.map(({ group, kind }) => `${kind}.${group}`)).toEqual([]);
  });

  // Cloud names are cut to these. A change renames live resources, and so abandons them.
  it('keep the rules that generated names depend on', () => {
    const rules = SHIPPED_FACTS.flatMap(({ group, kind, name }) =>
      name
        ? [
            `${group.replace('.m.upbound.io', '')}/${kind} ${name.maxLength}${name.alphabet === 'hyphenated' ? '' : ' alphanumeric'}`,
          ]
        : [],
    );
    expect(rules.join('\n')).toMatchInlineSnapshot(`
      "rds.aws/Instance 63
      rds.aws/SubnetGroup 255
      rds.aws/ParameterGroup 255
      ec2.aws/SecurityGroup 255
      s3.aws/Bucket 63
      elasticache.aws/ReplicationGroup 40
      elasticache.aws/SubnetGroup 255
      cloudwatch.aws/MetricAlarm 255
      cloudwatchlogs.aws/Group 512
      iam.aws/Role 64
      iam.aws/Policy 128
      sns.aws/Topic 256
      sqs.aws/Queue 80
      azure/ResourceGroup 90
      dbforpostgresql.azure/FlexibleServer 63
      dbforpostgresql.azure/FlexibleServerDatabase 63
      dbforpostgresql.azure/FlexibleServerFirewallRule 128
      authorization.azure/ManagementLock 90
      storage.azure/Account 24 alphanumeric
      storage.azure/Container 63
      cache.azure/ManagedRedis 60
      cache.azure/RedisCache 63
      network.azure/PrivateEndpoint 64
      network.azure/VirtualNetwork 64
      network.azure/Subnet 80
      network.azure/PublicIP 80
      network.azure/NATGateway 80
      network.azure/PrivateDNSZoneVirtualNetworkLink 80
      servicebus.azure/ServiceBusNamespace 50
      servicebus.azure/Queue 260
      insights.azure/MonitorMetricAlert 260
      sql.gcp/DatabaseInstance 67
      sql.gcp/Database 63
      sql.gcp/User 63
      storage.gcp/Bucket 63
      redis.gcp/Instance 40
      compute.gcp/Network 63
      compute.gcp/Subnetwork 63
      compute.gcp/Router 63
      compute.gcp/RouterNAT 63
      compute.gcp/GlobalAddress 63
      cloudplatform.gcp/ServiceAccount 30
      pubsub.gcp/Topic 255
      pubsub.gcp/Subscription 255
      opentofu/Workspace 63"
    `);
  });

  it.each([
    ['v1', 'Secret', 'exists'],
    ['v1', 'Service', 'exists'],
    ['rbac.authorization.k8s.io/v1', 'Role', 'exists'],
    ['helm.m.crossplane.io/v1beta1', 'ProviderConfig', 'exists'],
    ['apiextensions.crossplane.io/v1beta1', 'EnvironmentConfig', 'exists'],
    ['apps/v1', 'Deployment', 'deployment-rollout'],
    ['apps/v1', 'StatefulSet', 'deployment-rollout'],
    ['apps/v1', 'DaemonSet', 'daemonset-rollout'],
    ['batch/v1', 'Job', 'job-completion'],
    ['protection.crossplane.io/v1beta1', 'Usage', undefined],
  ])('%s %s is ready by %s', (apiVersion, kind, rule) => {
    expect(factsOf(apiVersion, kind).readiness).toBe(rule);
  });

  it('serve the cluster-scoped twin, and yield to declared ones fact by fact', () => {
    const declared = [{ group: 's3.aws.upbound.io', kind: 'Bucket', holdsData: false }];
    expect(factsOf('s3.aws.upbound.io/v1beta2', 'Bucket', declared)).toMatchObject({
      ...declared[0],
      name: { maxLength: 63 },
    });
  });

  it.each([
    ['{', 'is not JSON'],
    ['[{"group":"a","kind":"B","immutable":"spec.x"}]', 'expected: a list'],
    ['[{"group":"a","kind":"B","cloudValues":[{"field":"spec.x"}]}]', 'has no valid "value"'],
    ['[{"group":"a","kind":"B","cloudEvents":[{"name":"x","swaps":["spec.x"]}]}]', 'has no valid "swaps"'],
  ])('refuse the declaration %s', (text, message) => {
    expect(() => declaredFacts({ metadata: { name: 'c', annotations: { 'airframe/kinds': text } } } as any)).toThrow(
      message,
    );
  });
});

describe('how a provider takes a change', () => {
  const database = (defaultDatabase: object) => ({ defaultDatabase });
  const NO_CLUSTER = database({ clusteringPolicy: 'NoCluster' });

  it.each<[string, object, object, string]>([
    ['rds.aws/Instance', { instanceClass: 'a' }, { instanceClass: 'b' }, 'in-place'],
    ['rds.aws/Instance', { dbName: 'a' }, { dbName: 'b' }, 'refused'],
    ['rds.aws/Instance', { dbName: 'a' }, {}, 'in-place'],
    ['rds.aws/Instance', {}, { storageEncrypted: false }, 'in-place'],
    ['rds.aws/Instance', {}, { storageEncrypted: true }, 'refused'],
    ['rds.aws/Instance', { kmsKeyIdRef: { name: 'k' } }, { kmsKeyId: 'arn' }, 'in-place'],
    ['rds.aws/Instance', { allocatedStorage: 32 }, { allocatedStorage: 128 }, 'in-place'],
    ['rds.aws/Instance', { allocatedStorage: 128 }, { allocatedStorage: 32 }, 'refused'],
    ['rds.aws/Instance', { engineVersion: '9.6' }, { engineVersion: '17' }, 'in-place'],
    ['rds.aws/Instance', { engineVersion: '17.4' }, { engineVersion: '17' }, 'in-place'],
    ['rds.aws/Instance', { identifier: 'a' }, { identifier: 'b' }, 'in-place'],
    ['sql.gcp/DatabaseInstance', { databaseVersion: 'POSTGRES_17' }, { databaseVersion: 'POSTGRES_16' }, 'refused'],
    ['storage.azure/Account', { accountReplicationType: 'ZRS' }, { accountReplicationType: 'GZRS' }, 'in-place'],
    ['storage.azure/Account', { accountReplicationType: 'LRS' }, { accountReplicationType: 'GZRS' }, 'refused'],
    ['storage.azure/Account', { accountReplicationType: 'ZRS' }, { accountReplicationType: 'GRS' }, 'refused'],
    ['cache.azure/ManagedRedis', { skuName: 'Balanced_B10' }, { skuName: 'Balanced_B5' }, 'refused'],
    ['cache.azure/ManagedRedis', { skuName: 'Balanced_B10' }, { skuName: 'MemoryOptimized_M5' }, 'in-place'],
    [
      'cache.azure/ManagedRedis',
      { defaultDatabase: { clusteringPolicy: 'OSSCluster' } },
      { defaultDatabase: { clusteringPolicy: 'NoCluster' } },
      'replaced',
    ],
    ['cache.azure/ManagedRedis', NO_CLUSTER, database({ clusteringPolicy: 'EnterpriseCluster' }), 'replaced'],
    ['cache.azure/ManagedRedis', NO_CLUSTER, database({}), 'replaced'],
    ['cache.azure/ManagedRedis', NO_CLUSTER, {}, 'replaced'],
    ['cache.azure/ManagedRedis', {}, NO_CLUSTER, 'in-place'],
    ['cache.azure/ManagedRedis', database({}), NO_CLUSTER, 'replaced'],
    ['cache.azure/ManagedRedis', database({}), database({ clusteringPolicy: 'OSSCluster', module: [] }), 'in-place'],
    ['cache.azure/ManagedRedis', database({}), database({ module: [{ name: 'RedisJSON' }] }), 'replaced'],
    ['cache.azure/ManagedRedis', database({}), database({ geoReplicationGroupName: 'a' }), 'replaced'],
    ['cache.azure/ManagedRedis', {}, { highAvailabilityEnabled: false }, 'refused'],
    ['cache.azure/ManagedRedis', {}, { highAvailabilityEnabled: true }, 'in-place'],
    ['storage.azure/Container', { storageAccountId: 'a' }, { storageAccountId: 'b' }, 'refused'],
    ['dbforpostgresql.azure/FlexibleServer', {}, { pointInTimeRestoreTimeInUtc: 'a' }, 'refused'],
    ['redis.gcp/Instance', {}, { customerManagedKey: 'a' }, 'refused'],
    ['redis.gcp/Instance', { locationId: 'a' }, { locationId: 'b' }, 'refused'],
    ['redis.gcp/Instance', { reservedIpRange: 'a' }, { reservedIpRange: 'b' }, 'refused'],
    ['storage.gcp/Bucket', {}, { enableObjectRetention: true }, 'refused'],
    ['storage.gcp/Bucket', {}, { hierarchicalNamespace: { enabled: true } }, 'refused'],
    ['elasticache.aws/ReplicationGroup', {}, { networkType: 'dual_stack' }, 'refused'],
    ['elasticache.aws/ReplicationGroup', {}, { networkType: 'ipv4' }, 'in-place'],
    ['elasticache.aws/ReplicationGroup', {}, { dataTieringEnabled: true }, 'refused'],
  ])('%s from %j to %j: %s', (kind, before, after, outcome) => {
    expect(changeOutcome(managed(kind), resource(before), resource(after)).outcome).toBe(outcome);
  });

  it('a new cloud name is a new resource, whatever else changes', () => {
    const facts = managed('s3.aws/Bucket');
    expect(changeOutcome(facts, resource({ region: 'x' }), resource({ region: 'y' }, external('b')))).toMatchObject({
      outcome: 'replaced',
      causes: [{ from: 'a', to: 'b' }],
    });
    expect(changeOutcome(facts, resource({}), resource({}, external('a'))).outcome).toBe('in-place');
  });

  it('a wrapped manifest follows the facts of its own kind', () => {
    const claim = (name: string, storage: string) =>
      resource({
        manifest: {
          apiVersion: 'v1',
          kind: 'PersistentVolumeClaim',
          metadata: { name },
          spec: { resources: { requests: { storage } } },
        },
      });
    const to = (after) =>
      changeOutcome(factsOf('kubernetes.m.crossplane.io/v1alpha1', 'Object'), claim('a', '1Gi'), after);
    expect(to(claim('a', '2000Mi')).outcome).toBe('in-place');
    expect(to(claim('a', '900Mi')).causes[0]?.path.join('.')).toBe(
      'spec.forProvider.manifest.spec.resources.requests.storage',
    );
    expect(to(claim('b', '1Gi')).outcome).toBe('replaced');
  });
});
