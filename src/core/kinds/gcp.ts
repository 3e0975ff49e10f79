import type { KindFacts } from './facts.js';
import { defaults, hyphenated, managedKinds, parameters, transition } from './managed.js';

const CHECKED = 'provider-upjet-gcp v3.0.0, terraform-provider-google v7.39.0';

const LABEL = { pattern: '^[a-z]([a-z0-9-]*[a-z0-9])?$' };
const IN_PROJECT = { uniqueWithin: parameters('project') };
const IN_REGION = { uniqueWithin: parameters('project region') };
const IN_INSTANCE = { uniqueWithin: parameters('instance') };
const MAINTENANCE = { name: "Google's maintenance", raises: parameters('maintenanceVersion') };

function iamMember(target: string): Omit<KindFacts, 'group' | 'kind'> {
  return { assignsId: true, immutable: parameters(target, 'role member condition') };
}

const KINDS: Parameters<typeof managedKinds>[1] = {
  'sql/DatabaseInstance': {
    holdsData: true,
    // The limit of 98 counts `project:`, and a project id has 6 to 30 characters.
    name: hyphenated(67, { ...IN_PROJECT, accepts: { ...LABEL, maxLength: 91 } }),
    immutable: parameters('region project encryptionKeyName settings.diskType settings.collation'),
    growOnly: parameters('settings.diskSize databaseVersion'),
    refusedTransitions: [transition('settings.autoUpgradeEnabled', [true], [false])],
    cloudValues: defaults({ 'settings.diskType': 'PD_SSD' }),
    notLateInitialized: parameters('maintenanceVersion'),
    connectionKeys: [
      'privateIP',
      'publicIP',
      'connectionName',
      'password',
      'attribute.root_password',
      ...['Cert', 'CommonName', 'CreateTime', 'ExpirationTime', 'Sha1Fingerprint'].map(
        (part) => `serverCACertificate${part}`,
      ),
    ],
  },
  'sql/Database': { holdsData: true, name: hyphenated(63, IN_INSTANCE), immutable: parameters('project instance') },
  'sql/User': {
    name: hyphenated(63, IN_INSTANCE),
    immutable: parameters('project instance host type'),
    connectionKeys: ['password', 'attribute.password'],
  },

  'storage/Bucket': {
    holdsData: true,
    name: hyphenated(63, { accepts: { pattern: '^[a-z0-9][a-z0-9._-]+[a-z0-9]$' } }),
    immutable: parameters('location project customPlacementConfig enableObjectRetention hierarchicalNamespace.enabled'),
    refusedTransitions: [transition('retentionPolicy.isLocked', [true], [false])],
    connectionKeys: [],
  },
  'storage/BucketIAMMember': iamMember('bucket'),

  'redis/Instance': {
    holdsData: true,
    name: hyphenated(40, { uniqueWithin: parameters('project region'), accepts: LABEL }),
    immutable: parameters(
      'region project tier connectMode authorizedNetwork transitEncryptionMode',
      'customerManagedKey locationId alternativeLocationId reservedIpRange',
    ),
    growOnly: parameters('redisVersion maintenanceVersion'),
    cloudValues: defaults({
      tier: 'BASIC',
      connectMode: 'DIRECT_PEERING',
      transitEncryptionMode: 'DISABLED',
      // Any version will do, as long as it is a later one after maintenance.
      maintenanceVersion: '20250701_00_00',
    }),
    cloudEvents: [MAINTENANCE],
    // There are two certificates while the instance's authority is rotated.
    connectionKeys: ['host', 'port', 'attribute.auth_string', 'server_ca_certs_0_cert', 'server_ca_certs_1_cert'],
  },
  'memorystore/Instance': {
    holdsData: true,
    immutable: parameters(
      'location project mode authorizationMode transitEncryptionMode kmsKey zoneDistributionConfig',
      'gcsSource managedBackupSource desiredPscAutoConnections desiredAutoCreatedEndpoints',
    ),
  },

  'monitoring/AlertPolicy': { assignsId: true, immutable: parameters('project') },
  'monitoring/NotificationChannel': { assignsId: true, immutable: parameters('project') },
  'compute/Network': {
    name: hyphenated(63, { ...IN_PROJECT, accepts: LABEL }),
    immutable: parameters('project autoCreateSubnetworks description internalIpv6Range networkProfile params'),
    cloudValues: defaults({ autoCreateSubnetworks: true }),
  },
  'compute/Subnetwork': {
    name: hyphenated(63, { ...IN_REGION, accepts: LABEL }),
    // A range can be widened in place. These facts cannot say so, and so count every change of it as refused.
    immutable: parameters(
      'project region network ipCidrRange description externalIpv6Prefix internalIpv6Prefix',
      'params reservedInternalRange resolveSubnetMask',
    ),
  },
  'compute/Router': {
    name: hyphenated(63, { ...IN_REGION, accepts: LABEL }),
    immutable: parameters('project region network encryptedInterconnectRouter params'),
  },
  'compute/RouterNAT': {
    name: hyphenated(63, { uniqueWithin: parameters('project region router'), accepts: LABEL }),
    immutable: parameters('project region router endpointTypes initialNatIps type'),
    cloudValues: defaults({ type: 'PUBLIC' }),
  },
  'compute/GlobalAddress': {
    name: hyphenated(63, { ...IN_PROJECT, accepts: LABEL }),
    immutable: parameters('project address addressType description ipVersion network prefixLength purpose'),
  },
  'compute/Firewall': {
    immutable: parameters('project direction params'),
    cloudValues: defaults({ direction: 'INGRESS' }),
  },
  'servicenetworking/Connection': { assignsId: true, immutable: parameters('network service') },
  'cloudplatform/ServiceAccount': {
    name: hyphenated(30, { ...IN_PROJECT, accepts: LABEL }),
    immutable: parameters('project'),
  },
  'cloudplatform/ProjectIAMMember': iamMember('project'),
  'cloudplatform/ServiceAccountIAMMember': iamMember('serviceAccountId'),
  'kms/CryptoKey': {
    holdsData: true,
    immutable: parameters(
      'keyRing purpose cryptoKeyBackend destroyScheduledDuration importOnly versionTemplate.protectionLevel',
    ),
    cloudValues: defaults({ purpose: 'ENCRYPT_DECRYPT', 'versionTemplate.protectionLevel': 'SOFTWARE' }),
  },
  'pubsub/Topic': { name: hyphenated(255, IN_PROJECT), immutable: parameters('project tags') },
  'pubsub/TopicIAMMember': iamMember('project topic'),
  'pubsub/Subscription': {
    holdsData: true,
    name: hyphenated(255, IN_PROJECT),
    immutable: parameters('project topic enableMessageOrdering filter tags'),
  },
  'pubsub/SubscriptionIAMMember': iamMember('project subscription'),
};

export const GCP: readonly KindFacts[] = managedKinds('gcp', KINDS, CHECKED);
