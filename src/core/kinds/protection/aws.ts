import { alarmThreshold, OFF, ON, rowsBelow, type ProtectionTable } from './table.js';

const { deletion, backups, encryption, access, availability, management } = rowsBelow('spec.forProvider.');

const POLICY = access('policy', 'policy');
const PORTS = [access('fromPort', 'higher', { unset: 0 }), access('toPort', 'lower', { unset: 65_535 })];
const RULE = [access('cidrIpv4 cidrIpv6 prefixListId referencedSecurityGroupId ipProtocol', 'fewer'), ...PORTS];
const ENABLED_RULE = { field: 'rule.status', is: ['Enabled'] };

export const AWS_PROTECTIONS: ProtectionTable = {
  'rds/Instance': [
    deletion('deletionProtection', ON, { unset: false }),
    deletion('skipFinalSnapshot', OFF, { unset: false }),
    backups('backupRetentionPeriod', 'higher'),
    backups('deleteAutomatedBackups', OFF, { unset: true }),
    backups('performanceInsightsRetentionPeriod', 'any'),
    encryption('storageEncrypted', ON, { unset: false }),
    // The parameter group is what requires TLS.
    encryption('kmsKeyId parameterGroupName', 'set'),
    // An upgrade needs a group of the next version.
    encryption('parameterGroupName', 'same', { when: { field: 'parameterGroupName' }, requestMayChange: true }),
    access('dbSubnetGroupName', 'same', { when: { field: 'dbSubnetGroupName' } }),
    // Either way, the password that clients hold stops working.
    availability('manageMasterUserPassword', 'same', { unset: false }),
    access('publiclyAccessible', OFF, { unset: false }),
    access('vpcSecurityGroupIds', 'fewer'),
    availability('multiAz', ON, { unset: false }),
  ],
  'elasticache/ReplicationGroup': [
    backups('snapshotRetentionLimit', 'higher', { unset: 0 }),
    encryption('atRestEncryptionEnabled transitEncryptionEnabled', ON, { unset: false }),
    encryption('transitEncryptionMode', ['required', 'preferred'], { unset: 'required' }),
    access('authTokenSecretRef userGroupIds', 'set'),
    access('securityGroupIds securityGroupNames', 'fewer'),
    availability('automaticFailoverEnabled multiAzEnabled', ON, { unset: false }),
  ],

  's3/Bucket': [deletion('forceDestroy', OFF, { unset: false }), backups('objectLockEnabled', ON, { unset: false })],
  's3/BucketPublicAccessBlock': [
    access('blockPublicAcls blockPublicPolicy ignorePublicAcls restrictPublicBuckets', ON),
  ],
  's3/BucketPolicy': [POLICY],
  's3/BucketOwnershipControls': [
    access('rule.objectOwnership', ['BucketOwnerEnforced', 'BucketOwnerPreferred', 'ObjectWriter']),
  ],
  's3/BucketVersioning': [
    backups('versioningConfiguration.status versioningConfiguration.mfaDelete', ON, { unset: false }),
  ],
  's3/BucketServerSideEncryptionConfiguration': [
    encryption('rule.applyServerSideEncryptionByDefault.sseAlgorithm', ['aws:kms:dsse', 'aws:kms', 'AES256'], {
      unset: 'AES256',
    }),
    encryption('rule.blockedEncryptionTypes', 'more'),
  ],
  's3/BucketLifecycleConfiguration': [
    backups('rule.expiration.days rule.noncurrentVersionExpiration.noncurrentDays', 'higher', {
      unset: 'never',
      unlimited: 0,
      when: ENABLED_RULE,
    }),
    backups('rule.noncurrentVersionExpiration.newerNoncurrentVersions', 'higher'),
    backups('rule.expiration.date', 'higher', { unset: 'never', when: ENABLED_RULE }),
    backups('rule.filter rule.prefix', 'same', { when: { field: 'rule.expiration' } }),
    backups('rule.filter rule.prefix', 'same', { when: { field: 'rule.noncurrentVersionExpiration' } }),
  ],
  's3/BucketObjectLockConfiguration': [
    backups('rule.defaultRetention.days rule.defaultRetention.years', 'higher'),
    backups('rule.defaultRetention.mode', ['COMPLIANCE', 'GOVERNANCE', 'none'], { unset: 'none' }),
  ],

  'ec2/SecurityGroupIngressRule': RULE,
  'ec2/SecurityGroupEgressRule': RULE,
  'ec2/SecurityGroupRule': [
    access('cidrBlocks ipv6CidrBlocks prefixListIds sourceSecurityGroupId protocol type', 'fewer'),
    ...PORTS,
  ],
  'ec2/Subnet': [access('mapPublicIpOnLaunch', OFF, { unset: false })],
  'ec2/Route': [access('gatewayId', 'fewer')],
  'ec2/RouteTableAssociation': [access('routeTableId', 'same')],

  'iam/Role': [
    access('assumeRolePolicy inlinePolicy.policy', 'policy'),
    access('managedPolicyArns', 'fewer'),
    access('permissionsBoundary', 'more'),
  ],
  'iam/Policy': [POLICY],
  'iam/RolePolicy': [POLICY],
  'iam/RolePolicyAttachment': [access('policyArn role', 'fewer')],
  'kms/Key': [
    POLICY,
    deletion('deletionWindowInDays', 'higher', { unset: 30 }),
    encryption('enableKeyRotation', ON, { unset: false }),
    encryption('rotationPeriodInDays', 'lower', { unset: 365 }),
    management('isEnabled', ON, { unset: true }),
  ],
  'kms/Alias': [encryption('targetKeyId', 'same')],

  'cloudwatchlogs/Group': [backups('retentionInDays', 'higher', { unset: 0, unlimited: 0 })],
  'cloudwatch/MetricAlarm': [
    management('actionsEnabled', ON, { unset: true }),
    management('alarmActions', 'more'),
    alarmThreshold(
      management,
      'threshold',
      'comparisonOperator',
      'GreaterThanThreshold GreaterThanOrEqualToThreshold',
      'LessThanThreshold LessThanOrEqualToThreshold',
    ),
  ],
  'sns/Topic': [POLICY, backups('archivePolicy', 'set')],
  'sqs/Queue': [
    POLICY,
    backups('messageRetentionSeconds', 'higher', { unset: 345_600 }),
    backups('redrivePolicy', 'set'),
    encryption('sqsManagedSseEnabled', ON, { unset: true }),
  ],
  'sqs/QueuePolicy': [POLICY],
};
