import { alarmThreshold, OFF, ON, rowsBelow, type ProtectionTable } from './table.js';

const { deletion, backups, encryption, access, availability, management } = rowsBelow('spec.forProvider.');
const settings = rowsBelow('spec.forProvider.settings.');

const IAM_MEMBER = [access('member role', 'fewer'), access('condition.expression', 'more')];
const TLS = encryption('transitEncryptionMode', ['SERVER_AUTHENTICATION', 'DISABLED'], { unset: 'DISABLED' });
const DELETES = { field: 'lifecycleRule.action.type', is: ['Delete'] };
const conditions = (...names: string[]): string => names.map((name) => `lifecycleRule.condition.${name}`).join(' ');

export const GCP_PROTECTIONS: ProtectionTable = {
  'sql/DatabaseInstance': [
    deletion('deletionProtection', ON, { unset: true }),
    settings.deletion('deletionProtectionEnabled retainBackupsOnDelete finalBackupConfig.enabled', ON, {
      unset: false,
    }),
    settings.backups(
      'backupConfiguration.enabled backupConfiguration.pointInTimeRecoveryEnabled backupConfiguration.binaryLogEnabled',
      ON,
      { unset: false },
    ),
    settings.backups(
      'backupConfiguration.backupRetentionSettings.retainedBackups backupConfiguration.transactionLogRetentionDays',
      'higher',
      { unset: 7 },
    ),
    settings.encryption(
      'ipConfiguration.sslMode',
      ['TRUSTED_CLIENT_CERTIFICATE_REQUIRED', 'ENCRYPTED_ONLY', 'ALLOW_UNENCRYPTED_AND_ENCRYPTED'],
      { unset: 'ALLOW_UNENCRYPTED_AND_ENCRYPTED' },
    ),
    settings.access('ipConfiguration.ipv4Enabled', OFF, { unset: true }),
    settings.access(
      'ipConfiguration.authorizedNetworks.value ipConfiguration.pscConfig.allowedConsumerProjects',
      'fewer',
    ),
    settings.access('connectorEnforcement', ['REQUIRED', 'NOT_REQUIRED'], { unset: 'NOT_REQUIRED' }),
    settings.access('passwordValidationPolicy.enablePasswordPolicy', ON, { unset: false }),
    settings.availability('availabilityType', ['REGIONAL', 'ZONAL'], { unset: 'ZONAL' }),
    settings.management('activationPolicy', ['ALWAYS', 'ON_DEMAND', 'NEVER'], { unset: 'ALWAYS' }),
  ],
  'sql/Database': [deletion('deletionPolicy', ['ABANDON', 'DELETE'], { unset: 'DELETE' })],
  'sql/User': [access('databaseRoles', 'fewer'), access('passwordSecretRef', 'set')],

  'storage/Bucket': [
    deletion('forceDestroy', OFF, { unset: false }),
    backups('versioning.enabled retentionPolicy.isLocked defaultEventBasedHold enableObjectRetention', ON, {
      unset: false,
    }),
    backups('softDeletePolicy.retentionDurationSeconds', 'higher', { unset: 604_800 }),
    backups('retentionPolicy.retentionPeriod', 'higher', { unset: 0 }),
    // A rule deletes what meets all of its conditions, so one that is left out holds nothing back.
    backups(conditions('age', 'daysSinceNoncurrentTime', 'daysSinceCustomTime', 'numNewerVersions'), 'higher', {
      unset: 0,
      when: DELETES,
    }),
    backups(conditions('createdBefore', 'noncurrentTimeBefore', 'customTimeBefore'), 'lower', { when: DELETES }),
    backups(conditions('withState'), 'fewer', { unset: 'ANY', when: DELETES }),
    backups(conditions('matchesPrefix', 'matchesSuffix', 'matchesStorageClass'), 'same', { when: DELETES }),
    encryption('encryption.defaultKmsKeyName', 'set'),
    access('publicAccessPrevention', ['enforced', 'inherited'], { unset: 'inherited' }),
    access('uniformBucketLevelAccess ipFilter.mode', ON, { unset: false }),
    access('cors.origin', 'fewer'),
  ],
  'storage/BucketIAMMember': IAM_MEMBER,
  'cloudplatform/ProjectIAMMember': IAM_MEMBER,
  'cloudplatform/ServiceAccountIAMMember': IAM_MEMBER,
  'pubsub/TopicIAMMember': IAM_MEMBER,
  'pubsub/SubscriptionIAMMember': IAM_MEMBER,
  'cloudplatform/ServiceAccount': [management('disabled', OFF, { unset: false })],

  'redis/Instance': [
    TLS,
    access('authEnabled', ON, { unset: false }),
    backups('persistenceConfig.persistenceMode', ['RDB', 'DISABLED'], { unset: 'DISABLED' }),
    availability('tier', ['STANDARD_HA', 'BASIC'], { unset: 'BASIC' }),
  ],
  'memorystore/Instance': [
    deletion('deletionProtectionEnabled', ON, { unset: true }),
    TLS,
    access('authorizationMode', ['IAM_AUTH', 'AUTH_DISABLED'], { unset: 'AUTH_DISABLED' }),
    backups('persistenceConfig.mode', ['AOF', 'RDB', 'DISABLED'], { unset: 'DISABLED' }),
  ],

  'compute/Firewall': [
    access('sourceRanges destinationRanges sourceTags sourceServiceAccounts', 'fewer', { when: { field: 'allow' } }),
    access('allow.protocol', 'fewer'),
    access('allow.ports', 'fewer', { unset: '0-65535' }),
    access('targetTags targetServiceAccounts', 'same'),
    access('deny sourceRanges destinationRanges', 'more', { when: { field: 'deny' } }),
    access('priority', 'same', { unset: 1000 }),
    access('disabled', 'same', { unset: false }),
  ],
  'servicenetworking/Connection': [access('reservedPeeringRanges', 'same')],
  'compute/GlobalAddress': [access('addressType', ['INTERNAL', 'EXTERNAL'], { unset: 'EXTERNAL' })],
  'kms/CryptoKey': [
    deletion('destroyScheduledDuration', 'higher', { unset: '2592000s' }),
    encryption('rotationPeriod', 'lower', { unset: 'never' }),
    encryption('versionTemplate.protectionLevel', ['HSM', 'SOFTWARE'], { unset: 'SOFTWARE' }),
  ],
  'pubsub/Topic': [backups('messageRetentionDuration', 'higher', { unset: 0 })],
  'pubsub/Subscription': [
    backups('messageRetentionDuration', 'higher', { unset: '604800s' }),
    backups('expirationPolicy.ttl', 'higher', { unset: '2678400s', unlimited: '' }),
    backups('retainAckedMessages', ON, { unset: false }),
    backups('deadLetterPolicy.deadLetterTopic', 'set'),
  ],
  'monitoring/AlertPolicy': [
    management('enabled', ON, { unset: true }),
    management('notificationChannels', 'more'),
    alarmThreshold(
      management,
      'conditions.conditionThreshold.thresholdValue',
      'conditions.conditionThreshold.comparison',
      'COMPARISON_GT COMPARISON_GE',
      'COMPARISON_LT COMPARISON_LE',
    ),
  ],
};
