import type { Protection } from '../facts.js';
import { alarmThreshold, OFF, ON, rowsBelow, type ProtectionTable } from './table.js';

const { deletion, backups, encryption, access, availability, management } = rowsBelow('spec.forProvider.');

const OPEN_BY_DEFAULT = access('publicNetworkAccessEnabled', OFF, { unset: true });
const ENDS = ['ApplicationSecurityGroupIds', 'AddressPrefix', 'AddressPrefixes'];

function securityRule(prefix: string): Protection[][] {
  const fields = (...names: string[]): string => names.map((name) => prefix + name).join(' ');
  const scope = fields(
    ...ENDS.flatMap((name) => [`source${name}`, `destination${name}`]),
    'destinationPortRange',
    'destinationPortRanges',
    'protocol',
    'direction',
  );
  const whenIt = (is: string): Pick<Protection, 'when'> => ({ when: { field: `${prefix}access`, is: [is] } });
  return [
    access(scope, 'fewer', whenIt('Allow')),
    access(scope, 'more', whenIt('Deny')),
    access(fields('priority'), 'same'),
  ];
}

function networkRules(prefix: string): Protection[][] {
  return [
    access(`${prefix}defaultAction`, ['Deny', 'Allow'], { unset: 'Allow' }),
    access(['ipRules', 'virtualNetworkSubnetIds', 'privateLinkAccess'].map((name) => prefix + name).join(' '), 'fewer'),
    access(`${prefix}bypass`, 'fewer', { unset: 'AzureServices' }),
  ];
}

const EXPIRIES = [
  ...['Creation', 'Modification', 'LastAccessTime'].map((since) => `baseBlob.deleteAfterDaysSince${since}GreaterThan`),
  'snapshot.deleteAfterDaysSinceCreationGreaterThan',
  'version.deleteAfterDaysSinceCreation',
];

export const AZURE_PROTECTIONS: ProtectionTable = {
  'dbforpostgresql/FlexibleServer': [
    backups('backupRetentionDays', 'higher', { unset: 7 }),
    backups('geoRedundantBackupEnabled', ON, { unset: false }),
    OPEN_BY_DEFAULT,
    access('delegatedSubnetId', 'set'),
    availability('highAvailability.mode', ['ZoneRedundant', 'SameZone', 'Disabled'], { unset: 'Disabled' }),
  ],
  'dbforpostgresql/FlexibleServerFirewallRule': [
    access('startIpAddress', 'higher', { when: { field: 'startIpAddress' } }),
    access('endIpAddress', 'lower'),
  ],
  'dbforpostgresql/FlexibleServerConfiguration': [
    encryption('value', ON, { unset: true, when: { field: 'name', is: ['require_secure_transport'] } }),
    encryption('value', ['TLSv1.3', 'TLSv1.2', 'TLSv1.1'], {
      unset: 'TLSv1.2',
      when: { field: 'name', is: ['ssl_min_protocol_version'] },
    }),
  ],

  'authorization/ManagementLock': [deletion('scope', 'same')],
  'authorization/RoleAssignment': [
    access('principalId roleDefinitionName roleDefinitionId scope', 'fewer'),
    access('condition', 'more'),
  ],
  'managedidentity/FederatedIdentityCredential': [access('issuer subject audience', 'fewer')],

  'storage/Account': [
    backups('blobProperties.versioningEnabled blobProperties.changeFeedEnabled', ON, { unset: false }),
    backups('blobProperties.deleteRetentionPolicy.days blobProperties.containerDeleteRetentionPolicy.days', 'higher'),
    backups('blobProperties.restorePolicy.days immutabilityPolicy.periodSinceCreationInDays', 'higher'),
    backups('immutabilityPolicy.state', ['Locked', 'Unlocked', 'Disabled'], { unset: 'Disabled' }),
    backups('accountReplicationType', ['RAGZRS', 'GZRS', 'RAGRS', 'GRS', 'ZRS', 'LRS'], { unset: 'LRS' }),
    encryption('httpsTrafficOnlyEnabled', ON, { unset: true }),
    encryption('infrastructureEncryptionEnabled', ON, { unset: false }),
    encryption('minTlsVersion', 'higher', { unset: 'TLS1_2' }),
    OPEN_BY_DEFAULT,
    access('allowNestedItemsToBePublic sharedAccessKeyEnabled localUserEnabled', OFF, { unset: true }),
    access('crossTenantReplicationEnabled sftpEnabled', OFF, { unset: false }),
    access('allowedCopyScope', 'set'),
    access('blobProperties.corsRule.allowedOrigins', 'fewer'),
    ...networkRules('networkRules.'),
  ],
  'storage/AccountNetworkRules': networkRules(''),
  'storage/Container': [access('containerAccessType', ['private', 'blob', 'container'], { unset: 'private' })],
  'storage/ContainerImmutabilityPolicy': [
    backups('immutabilityPeriodInDays', 'higher'),
    backups('locked', ON, { unset: false }),
  ],
  'storage/ManagementPolicy': [
    backups(EXPIRIES.map((field) => `rule.actions.${field}`).join(' '), 'higher', {
      unset: 'never',
      unlimited: -1,
      when: { field: 'rule.enabled', is: [true] },
    }),
    backups('rule.filters', 'same'),
  ],

  'cache/ManagedRedis': [
    encryption('defaultDatabase.clientProtocol', ['Encrypted', 'Plaintext'], { unset: 'Encrypted' }),
    access('publicNetworkAccess', OFF, { unset: true }),
    access('defaultDatabase.accessKeysAuthenticationEnabled', OFF, { unset: false }),
    backups('defaultDatabase.persistenceAppendOnlyFileBackupFrequency', 'set'),
    backups('defaultDatabase.persistenceRedisDatabaseBackupFrequency', 'lower'),
    availability('highAvailabilityEnabled', ON, { unset: true }),
  ],
  'cache/RedisCache': [
    encryption('minimumTlsVersion', 'higher', { unset: '1.2' }),
    OPEN_BY_DEFAULT,
    encryption('nonSslPortEnabled', OFF, { unset: false }),
    access('redisConfiguration.authenticationEnabled', ON, { unset: true }),
    backups('redisConfiguration.rdbBackupMaxSnapshotCount', 'higher'),
    backups('redisConfiguration.rdbBackupFrequency', 'lower'),
  ],

  'network/SecurityRule': securityRule(''),
  'network/SecurityGroup': securityRule('securityRule.'),
  'network/SubnetNetworkSecurityGroupAssociation': [access('networkSecurityGroupId', 'same')],
  'network/Subnet': [access('defaultOutboundAccessEnabled', OFF, { unset: true })],
  'network/NATGateway': [availability('skuName', ['StandardV2', 'Standard'], { unset: 'Standard' })],
  'network/PublicIP': [availability('zones', 'more')],
  'network/VirtualNetwork': [
    encryption('encryption.enforcement', ['DropUnencrypted', 'AllowUnencrypted', 'none'], { unset: 'none' }),
  ],

  'servicebus/ServiceBusNamespace': [
    encryption('minimumTlsVersion', 'higher', { unset: '1.2' }),
    access('publicNetworkAccessEnabled networkRuleSet.publicNetworkAccessEnabled localAuthEnabled', OFF, {
      unset: true,
    }),
    access('networkRuleSet.defaultAction', ['Deny', 'Allow'], { unset: 'Allow' }),
    access('networkRuleSet.networkRules.subnetId networkRuleSet.ipRules', 'fewer'),
  ],
  'servicebus/Queue': [
    backups('defaultMessageTtl autoDeleteOnIdle', 'higher', { unset: 'never' }),
    backups('deadLetteringOnMessageExpiration', ON, { unset: false }),
    management('status', ['Active', 'Disabled'], { unset: 'Active' }),
  ],
  'operationalinsights/Workspace': [access('internetIngestionEnabled internetQueryEnabled', OFF, { unset: true })],
  'insights/MonitorMetricAlert': [
    management('enabled', ON, { unset: true }),
    management('action', 'more'),
    alarmThreshold(
      management,
      'criteria.threshold',
      'criteria.operator',
      'GreaterThan GreaterThanOrEqual',
      'LessThan LessThanOrEqual',
    ),
  ],
};
