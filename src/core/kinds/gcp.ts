import type { KindFacts } from './facts.js';
import { hyphenated, managedKinds, parameters } from './managed.js';

const LABEL = { pattern: '^[a-z]([a-z0-9-]*[a-z0-9])?$' };
const IN_PROJECT = { uniqueWithin: parameters('project') };
const IN_INSTANCE = { uniqueWithin: parameters('instance') };

export const GCP: readonly KindFacts[] = managedKinds('gcp', {
  'sql/DatabaseInstance': {
    holdsData: true,
    // The limit of 98 counts `project:`, and a project id has 6 to 30 characters.
    name: hyphenated(67, { ...IN_PROJECT, accepts: { ...LABEL, maxLength: 91 } }),
    immutable: parameters('region', 'project', 'encryptionKeyName', 'settings.diskType'),
    growOnly: parameters('settings.diskSize', 'databaseVersion'),
    connectionKeys: ['privateIP', 'publicIP', 'connectionName', 'serverCACertificateCert', 'password'],
  },
  'sql/Database': { holdsData: true, name: hyphenated(63, IN_INSTANCE), immutable: parameters('project', 'instance') },
  'sql/User': {
    name: hyphenated(63, IN_INSTANCE),
    immutable: parameters('project', 'instance', 'host', 'type'),
    connectionKeys: ['password', 'attribute.password'],
  },

  'storage/Bucket': {
    holdsData: true,
    name: hyphenated(63, { accepts: { pattern: '^[a-z0-9][a-z0-9._-]+[a-z0-9]$' } }),
    immutable: parameters('location', 'project', 'customPlacementConfig'),
    connectionKeys: [],
  },
  'storage/BucketIAMMember': { immutable: parameters('bucket', 'role', 'member', 'condition') },

  'redis/Instance': {
    holdsData: true,
    name: hyphenated(40, { uniqueWithin: parameters('project', 'region'), accepts: LABEL }),
    immutable: parameters('region', 'project', 'tier', 'connectMode', 'authorizedNetwork', 'transitEncryptionMode'),
    growOnly: parameters('redisVersion'),
    connectionKeys: ['host', 'attribute.auth_string'],
  },

  'monitoring/AlertPolicy': { assignsId: true, immutable: parameters('project') },
  'monitoring/NotificationChannel': { assignsId: true, immutable: parameters('project') },
  'compute/GlobalAddress': {
    name: hyphenated(63, { ...IN_PROJECT, accepts: LABEL }),
    immutable: parameters('project', 'address', 'addressType', 'network', 'prefixLength', 'purpose'),
  },
  'servicenetworking/Connection': { immutable: parameters('network', 'service') },
  'cloudplatform/ServiceAccount': {
    name: hyphenated(30, { ...IN_PROJECT, accepts: LABEL }),
    immutable: parameters('project'),
  },
  'kms/CryptoKey': { holdsData: true, immutable: parameters('keyRing', 'purpose') },
  'pubsub/Topic': { name: hyphenated(255, IN_PROJECT), immutable: parameters('project') },
  'pubsub/Subscription': { holdsData: true, name: hyphenated(255, IN_PROJECT), immutable: parameters('project') },
});
