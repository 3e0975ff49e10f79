import type { KindFacts, Transition } from './facts.js';
import { defaults, hyphenated, managedKinds, parameter, parameters, transition } from './managed.js';

const CHECKED = 'provider-upjet-azure v2.7.0, terraform-provider-azurerm v4.80.0';

const PLACE = 'location resourceGroupName';
const IN_GROUP = { uniqueWithin: parameters('resourceGroupName') };
const IN_SERVER = { uniqueWithin: parameters('serverId') };
const STANDBY_ZONE = parameter('highAvailability.standbyAvailabilityZone');

function eitherWay(name: string, one: string[], other: string[]): Transition[] {
  return [transition(name, one, other), transition(name, other, one)];
}

const KINDS: Parameters<typeof managedKinds>[1] = {
  ResourceGroup: { holdsData: true, name: hyphenated(90), immutable: parameters('location') },

  'dbforpostgresql/FlexibleServer': {
    holdsData: true,
    name: hyphenated(63, { accepts: { pattern: '^[a-z0-9][a-z0-9-]+[a-z0-9]$' } }),
    immutable: parameters(
      PLACE,
      'delegatedSubnetId geoRedundantBackupEnabled customerManagedKey administratorLogin',
      'sourceServerId pointInTimeRestoreTimeInUtc cluster.defaultDatabaseName',
    ),
    growOnly: parameters('storageMb version cluster.size'),
    refusedTransitions: [
      transition('identity.type', ['UserAssigned', 'SystemAssigned, UserAssigned'], ['SystemAssigned']),
    ],
    cloudValues: [
      { field: parameter('zone'), value: '1', mustBeStated: true },
      { field: STANDBY_ZONE, value: '2', mustBeStated: true },
    ],
    cloudEvents: [
      { name: 'a failover', swaps: [parameter('zone'), STANDBY_ZONE] },
      {
        name: 'automatic growth of the disk',
        raises: parameters('storageMb'),
        when: { field: parameter('autoGrowEnabled'), is: [true] },
      },
    ],
    notLateInitialized: ['spec.initProvider.zone'],
    connectionKeys: ['endpoint', 'port', 'username', 'password', 'attribute.administrator_password'],
  },
  'dbforpostgresql/FlexibleServerDatabase': {
    holdsData: true,
    name: hyphenated(63, IN_SERVER),
    immutable: parameters('serverId charset collation'),
    cloudValues: defaults({ charset: 'UTF8', collation: 'en_US.utf8' }),
  },
  'dbforpostgresql/FlexibleServerFirewallRule': { name: hyphenated(128, IN_SERVER), immutable: parameters('serverId') },
  'dbforpostgresql/FlexibleServerConfiguration': { assignsId: true, immutable: parameters('serverId name') },

  'authorization/ManagementLock': {
    assignsId: true,
    name: hyphenated(90, { field: parameter('name'), uniqueWithin: parameters('scope') }),
    immutable: parameters('name scope lockLevel notes'),
  },
  'authorization/RoleAssignment': {
    assignsId: true,
    immutable: parameters(
      'name scope principalId principalType roleDefinitionId roleDefinitionName',
      'condition conditionVersion description delegatedManagedIdentityResourceId',
    ),
    notLateInitialized: parameters('roleDefinitionId'),
  },
  'managedidentity/FederatedIdentityCredential': { immutable: parameters('parentId') },

  'storage/Account': {
    holdsData: true,
    name: { maxLength: 24, alphabet: 'alphanumeric', accepts: { pattern: '^[a-z0-9]{3,}$' } },
    immutable: parameters(
      PLACE,
      'accountTier isHnsEnabled nfsv3Enabled infrastructureEncryptionEnabled edgeZone dnsEndpointType',
      'queueEncryptionKeyType tableEncryptionKeyType provisionedBillingModelVersion',
    ),
    refusedTransitions: [
      ...eitherWay('accountReplicationType', ['LRS', 'GRS', 'RAGRS'], ['ZRS', 'GZRS', 'RAGZRS']),
      transition(
        'accountKind',
        ['StorageV2', 'BlobStorage', 'BlockBlobStorage', 'FileStorage'],
        ['Storage', 'BlobStorage', 'BlockBlobStorage', 'FileStorage'],
      ),
      transition('largeFileShareEnabled', [true], [false]),
      transition('immutabilityPolicy.state', ['Locked'], ['Unlocked', 'Disabled']),
    ],
    cloudValues: defaults({
      accountKind: 'StorageV2',
      dnsEndpointType: 'Standard',
      queueEncryptionKeyType: 'Service',
      tableEncryptionKeyType: 'Service',
    }),
    connectionKeys: ['primary', 'secondary'].flatMap((rank) =>
      ['access_key', 'connection_string', 'blob_connection_string'].map((key) => `attribute.${rank}_${key}`),
    ),
  },
  'storage/Container': {
    holdsData: true,
    name: hyphenated(63, { uniqueWithin: parameters('storageAccountId storageAccountName') }),
    immutable: parameters('storageAccountId storageAccountName defaultEncryptionScope encryptionScopeOverrideEnabled'),
    cloudValues: defaults({ encryptionScopeOverrideEnabled: true }),
  },
  'storage/ContainerImmutabilityPolicy': { immutable: parameters('storageContainerResourceManagerId') },
  'storage/ManagementPolicy': { immutable: parameters('storageAccountId') },
  'storage/AccountNetworkRules': { assignsId: true, immutable: parameters('storageAccountId') },

  'cache/ManagedRedis': {
    holdsData: true,
    name: hyphenated(60, { accepts: { maxLength: 63, pattern: '^[A-Za-z0-9](-?[A-Za-z0-9])+$' } }),
    immutable: parameters(PLACE, 'highAvailabilityEnabled'),
    growOnly: parameters('skuName'),
    replacing: parameters(
      'defaultDatabase.clusteringPolicy defaultDatabase.geoReplicationGroupName defaultDatabase.module',
    ),
    cloudValues: defaults({ highAvailabilityEnabled: true, 'defaultDatabase.clusteringPolicy': 'OSSCluster' }),
    connectionKeys: ['primary', 'secondary'].map((rank) => `attribute.default_database.0.${rank}_access_key`),
  },
  'cache/RedisCache': {
    holdsData: true,
    name: hyphenated(63),
    immutable: parameters(PLACE, 'subnetId zones privateStaticIpAddress'),
    refusedTransitions: [transition('skuName', ['Premium', 'Standard'], ['Standard', 'Basic'])],
  },

  'network/PrivateEndpoint': {
    name: hyphenated(64, IN_GROUP),
    immutable: parameters(
      PLACE,
      'subnetId customNetworkInterfaceName ipConfiguration',
      ...'name isManualConnection privateConnectionResourceId privateConnectionResourceAlias subresourceNames'
        .split(' ')
        .map((field) => `privateServiceConnection.${field}`),
    ),
  },
  'network/VirtualNetwork': { name: hyphenated(64, IN_GROUP), immutable: parameters(PLACE, 'edgeZone') },
  'network/Subnet': {
    name: hyphenated(80, { uniqueWithin: parameters('resourceGroupName virtualNetworkName') }),
    // The provider sends a new prefix, but Azure refuses it once the subnet is in use.
    immutable: parameters('resourceGroupName virtualNetworkName addressPrefixes'),
  },
  'network/PublicIP': {
    name: hyphenated(80, IN_GROUP),
    immutable: parameters(PLACE, 'edgeZone ipVersion sku skuTier publicIpPrefixId ipTags zones'),
    cloudValues: defaults({ ipVersion: 'IPv4', sku: 'Standard', skuTier: 'Regional' }),
  },
  'network/NATGateway': {
    name: hyphenated(80, IN_GROUP),
    immutable: parameters(PLACE, 'skuName zones'),
    cloudValues: defaults({ skuName: 'Standard' }),
  },
  'network/NATGatewayPublicIPAssociation': { assignsId: true, immutable: parameters('natGatewayId publicIpAddressId') },
  'network/SubnetNATGatewayAssociation': { assignsId: true, immutable: parameters('subnetId natGatewayId') },
  'network/PrivateDNSZoneVirtualNetworkLink': {
    name: hyphenated(80, { uniqueWithin: parameters('resourceGroupName privateDnsZoneName') }),
    immutable: parameters('resourceGroupName privateDnsZoneName virtualNetworkId'),
  },
  'network/SecurityGroup': { immutable: parameters(PLACE) },
  'network/SecurityRule': { immutable: parameters('resourceGroupName networkSecurityGroupName') },
  'network/SubnetNetworkSecurityGroupAssociation': {
    assignsId: true,
    immutable: parameters('subnetId networkSecurityGroupId'),
  },

  'servicebus/ServiceBusNamespace': {
    holdsData: true,
    name: hyphenated(50, { accepts: { pattern: '^[A-Za-z][A-Za-z0-9-]{4,}[A-Za-z0-9]$' } }),
    immutable: parameters(PLACE, 'premiumMessagingPartitions customerManagedKey.infrastructureEncryptionEnabled'),
    refusedTransitions: eitherWay('sku', ['Basic', 'Standard'], ['Premium']),
  },
  'servicebus/Queue': {
    holdsData: true,
    name: hyphenated(260, { uniqueWithin: parameters('namespaceId') }),
    immutable: parameters('namespaceId partitioningEnabled requiresDuplicateDetection requiresSession'),
  },
  'operationalinsights/Workspace': { holdsData: true, immutable: parameters(PLACE) },
  'insights/MonitorMetricAlert': { name: hyphenated(260, IN_GROUP), immutable: parameters('resourceGroupName') },
};

export const AZURE: readonly KindFacts[] = managedKinds('azure', KINDS, CHECKED);
