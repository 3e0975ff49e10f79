import type { KindFacts } from './facts.js';
import { hyphenated, managedKinds, parameter, parameters } from './managed.js';

const PLACE = ['location', 'resourceGroupName'];
const IN_GROUP = { uniqueWithin: parameters('resourceGroupName') };
const IN_SERVER = { uniqueWithin: parameters('serverId') };
const LOCAL_REPLICATION = ['LRS', 'GRS', 'RAGRS'];
const ZONAL_REPLICATION = ['ZRS', 'GZRS', 'RAGZRS'];

export const AZURE: readonly KindFacts[] = managedKinds('azure', {
  ResourceGroup: { holdsData: true, name: hyphenated(90), immutable: parameters('location') },

  'dbforpostgresql/FlexibleServer': {
    holdsData: true,
    name: hyphenated(63, { accepts: { pattern: '^[a-z0-9][a-z0-9-]+[a-z0-9]$' } }),
    immutable: parameters(
      ...PLACE,
      'delegatedSubnetId',
      'geoRedundantBackupEnabled',
      'customerManagedKey',
      'administratorLogin',
      'sourceServerId',
    ),
    growOnly: parameters('storageMb', 'version'),
    connectionKeys: ['endpoint', 'port', 'username', 'password', 'attribute.administrator_password'],
  },
  'dbforpostgresql/FlexibleServerDatabase': {
    holdsData: true,
    name: hyphenated(63, IN_SERVER),
    immutable: parameters('serverId', 'charset', 'collation'),
  },
  'dbforpostgresql/FlexibleServerFirewallRule': { name: hyphenated(128, IN_SERVER), immutable: parameters('serverId') },
  'dbforpostgresql/FlexibleServerConfiguration': { immutable: parameters('serverId', 'name') },

  'authorization/ManagementLock': {
    assignsId: true,
    name: hyphenated(90, { field: parameter('name'), uniqueWithin: parameters('scope') }),
    immutable: parameters('name', 'scope', 'lockLevel', 'notes'),
  },
  'authorization/RoleAssignment': {
    assignsId: true,
    immutable: parameters(
      'name',
      'scope',
      'principalId',
      'principalType',
      'roleDefinitionId',
      'roleDefinitionName',
      'condition',
      'description',
    ),
  },

  'storage/Account': {
    holdsData: true,
    name: { maxLength: 24, alphabet: 'alphanumeric', accepts: { pattern: '^[a-z0-9]{3,}$' } },
    immutable: parameters(...PLACE, 'accountTier', 'isHnsEnabled', 'nfsv3Enabled', 'infrastructureEncryptionEnabled'),
    refusedTransitions: [
      { field: parameter('accountReplicationType'), from: LOCAL_REPLICATION, to: ZONAL_REPLICATION },
      { field: parameter('accountReplicationType'), from: ZONAL_REPLICATION, to: LOCAL_REPLICATION },
    ],
    connectionKeys: ['primary', 'secondary'].flatMap((rank) =>
      ['access_key', 'connection_string', 'blob_connection_string'].map((key) => `attribute.${rank}_${key}`),
    ),
  },
  'storage/Container': {
    holdsData: true,
    name: hyphenated(63, { uniqueWithin: parameters('storageAccountId', 'storageAccountName') }),
    immutable: parameters('defaultEncryptionScope', 'encryptionScopeOverrideEnabled'),
  },
  'storage/ManagementPolicy': { immutable: parameters('storageAccountId') },
  'storage/AccountNetworkRules': { immutable: parameters('storageAccountId') },

  'cache/ManagedRedis': {
    holdsData: true,
    name: hyphenated(60, { accepts: { maxLength: 63, pattern: '^[A-Za-z0-9](-?[A-Za-z0-9])+$' } }),
    immutable: parameters(...PLACE, 'highAvailabilityEnabled'),
    growOnly: parameters('skuName'),
    replacingTransitions: [
      {
        field: parameter('defaultDatabase.clusteringPolicy'),
        from: ['OSSCluster', 'EnterpriseCluster'],
        to: ['OSSCluster', 'EnterpriseCluster', 'NoCluster'],
      },
    ],
    connectionKeys: ['primary', 'secondary'].map((rank) => `attribute.default_database.0.${rank}_access_key`),
  },
  'cache/RedisCache': { holdsData: true, name: hyphenated(63), immutable: parameters(...PLACE, 'subnetId', 'zones') },

  'network/PrivateEndpoint': {
    name: hyphenated(64, IN_GROUP),
    immutable: parameters(
      ...PLACE,
      'subnetId',
      ...['name', 'isManualConnection', 'privateConnectionResourceId', 'subresourceNames'].map(
        (field) => `privateServiceConnection.${field}`,
      ),
    ),
  },
  'insights/MonitorMetricAlert': { name: hyphenated(260, IN_GROUP), immutable: parameters('resourceGroupName') },
});
