import type { KindFacts } from './facts.js';
import { defaults, hyphenated, managedKinds, parameter, parameters, transition } from './managed.js';

const PROVIDER = 'provider-upjet-aws v2.6.0';
// That provider embeds terraform-provider-aws 6.34.0. These are the versions whose source was read.
const CHECKED = `${PROVIDER}, terraform-provider-aws 5.32`;
const checkedAt = (commit: string): string => `${PROVIDER}, terraform-provider-aws 6.x at ${commit}`;

const IDENTIFIER = { pattern: '^[A-Za-z](-?[A-Za-z0-9])*$' };
const REGION = parameters('region');
const FIREWALL_RULE = { assignsId: true, immutable: parameters('region securityGroupId') };
const BUCKET_SETTING = { assignsId: true, immutable: parameters('region bucket') };
const OWNED_BUCKET_SETTING = { assignsId: true, immutable: parameters('region bucket expectedBucketOwner') };
const engine = (name: string): { field: string; is: string[] } => ({ field: parameter('engine'), is: [name] });

const KINDS: Parameters<typeof managedKinds>[1] = {
  'rds/Instance': {
    checkedAgainst: checkedAt('005dc20'),
    holdsData: true,
    assignsId: true,
    name: hyphenated(63, { field: parameter('identifier'), accepts: IDENTIFIER }),
    immutable: parameters(
      'region engine dbName username storageEncrypted kmsKeyId availabilityZone backupTarget timezone',
      'characterSetName ncharCharacterSetName customIamInstanceProfile restoreToPointInTime snapshotIdentifier s3Import',
      // A replica can be promoted by leaving this out, but no instance can get a source, or another one.
      'replicateSourceDb',
    ),
    growOnly: parameters('allocatedStorage engineVersion'),
    cloudValues: [
      { field: parameter('optionGroupName'), value: 'default:postgres-{engineVersion}', when: engine('postgres') },
      { field: parameter('parameterGroupName'), value: 'default.postgres{engineVersion}', when: engine('postgres') },
      ...defaults({ backupTarget: 'region' }),
    ],
    notLateInitialized: parameters('availabilityZone dbName'),
    connectionKeys: ['host', 'address', 'port', 'endpoint', 'username', 'password', 'attribute.password'],
  },
  'rds/SubnetGroup': { name: hyphenated(255), immutable: REGION },
  'rds/ParameterGroup': { name: hyphenated(255), immutable: parameters('region family description') },

  'ec2/SecurityGroup': {
    assignsId: true,
    name: hyphenated(255, { field: parameter('name'), uniqueWithin: parameters('vpcId') }),
    immutable: parameters('region name description vpcId'),
    notLateInitialized: parameters('name'),
  },
  'ec2/SecurityGroupIngressRule': FIREWALL_RULE,
  'ec2/SecurityGroupEgressRule': FIREWALL_RULE,
  'ec2/SecurityGroupRule': {
    assignsId: true,
    immutable: parameters(
      'region securityGroupId type protocol fromPort toPort',
      'cidrBlocks ipv6CidrBlocks prefixListIds self sourceSecurityGroupId',
    ),
    notLateInitialized: parameters('cidrBlocks ipv6CidrBlocks self sourceSecurityGroupId'),
  },
  'ec2/VPC': {
    assignsId: true,
    immutable: parameters('region cidrBlock ipv4IpamPoolId ipv4NetmaskLength'),
    refusedTransitions: [transition('instanceTenancy', ['default'], ['dedicated'])],
    cloudValues: defaults({ instanceTenancy: 'default' }),
    notLateInitialized: parameters('cidrBlock ipv6CidrBlock'),
  },
  'ec2/Subnet': {
    assignsId: true,
    immutable: parameters('region vpcId cidrBlock availabilityZone availabilityZoneId ipv6Native outpostArn'),
    notLateInitialized: parameters('availabilityZoneId'),
  },
  'ec2/InternetGateway': { assignsId: true, immutable: REGION },
  'ec2/EIP': { assignsId: true, immutable: parameters('region address domain networkBorderGroup publicIpv4Pool') },
  'ec2/NATGateway': {
    assignsId: true,
    immutable: parameters('region allocationId connectivityType privateIp subnetId'),
    cloudValues: defaults({ connectivityType: 'public' }),
  },
  'ec2/RouteTable': { assignsId: true, immutable: parameters('region vpcId') },
  // The provider finds a route by its table and its destination.
  'ec2/Route': {
    immutable: parameters('region routeTableId destinationCidrBlock destinationIpv6CidrBlock destinationPrefixListId'),
  },
  'ec2/RouteTableAssociation': { assignsId: true, immutable: parameters('region subnetId gatewayId') },

  's3/Bucket': {
    holdsData: true,
    name: hyphenated(63, { accepts: { pattern: '^[a-z0-9][a-z0-9.-]+[a-z0-9]$' } }),
    immutable: parameters('region objectLockEnabled'),
    connectionKeys: ['id', 'arn', 'region'],
  },
  's3/BucketPublicAccessBlock': BUCKET_SETTING,
  's3/BucketServerSideEncryptionConfiguration': {
    ...OWNED_BUCKET_SETTING,
    // terraform-provider-aws tolerates its absence from 6.40.0 on.
    cloudValues: [{ field: parameter('rule.blockedEncryptionTypes'), value: ['SSE-C'], mustBeStated: true }],
  },
  's3/BucketLifecycleConfiguration': { immutable: OWNED_BUCKET_SETTING.immutable },
  's3/BucketObjectLockConfiguration': OWNED_BUCKET_SETTING,
  's3/BucketOwnershipControls': BUCKET_SETTING,
  's3/BucketPolicy': BUCKET_SETTING,
  's3/BucketVersioning': {
    ...OWNED_BUCKET_SETTING,
    refusedTransitions: [transition('versioningConfiguration.status', ['Enabled', 'Suspended'], ['Disabled'])],
  },

  'elasticache/ReplicationGroup': {
    checkedAgainst: checkedAt('011f55e'),
    holdsData: true,
    name: hyphenated(40, { accepts: IDENTIFIER }),
    immutable: parameters(
      'region atRestEncryptionEnabled kmsKeyId port subnetGroupName networkType dataTieringEnabled',
      'globalReplicationGroupId securityGroupNames snapshotName snapshotArns nodeGroupConfiguration',
    ),
    growOnly: parameters('engineVersion'),
    refusedTransitions: [transition('engine', ['valkey'], ['redis'])],
    cloudValues: [
      { field: parameter('parameterGroupName'), value: 'default.redis{engineVersion}', when: engine('redis') },
      { field: parameter('parameterGroupName'), value: 'default.valkey{engineVersion}', when: engine('valkey') },
      ...defaults({ networkType: 'ipv4', port: 6379 }),
    ],
    notLateInitialized: parameters('clusterMode description numCacheClusters numNodeGroups'),
    connectionKeys: [
      ...['primary', 'reader', 'configuration'].map((role) => `${role}_endpoint_address`),
      'port',
      'attribute.auth_token',
    ],
  },
  'elasticache/SubnetGroup': { name: hyphenated(255), immutable: REGION },

  'cloudwatch/MetricAlarm': { name: hyphenated(255), immutable: REGION },
  'cloudwatchlogs/Group': {
    holdsData: true,
    name: hyphenated(512),
    immutable: parameters('region logGroupClass'),
    cloudValues: defaults({ logGroupClass: 'STANDARD' }),
  },
  'kms/Key': {
    holdsData: true,
    assignsId: true,
    immutable: parameters('region keyUsage multiRegion customKeyStoreId customerMasterKeySpec'),
    cloudValues: defaults({ keyUsage: 'ENCRYPT_DECRYPT', customerMasterKeySpec: 'SYMMETRIC_DEFAULT' }),
  },
  'kms/Alias': { immutable: REGION },
  'iam/Role': {
    name: hyphenated(64),
    immutable: parameters('path'),
    cloudValues: defaults({ path: '/' }),
    notLateInitialized: parameters('inlinePolicy managedPolicyArns'),
  },
  'iam/Policy': {
    name: hyphenated(128),
    immutable: parameters('path description'),
    cloudValues: defaults({ path: '/' }),
  },
  'iam/RolePolicy': { immutable: parameters('role') },
  'iam/RolePolicyAttachment': { assignsId: true, immutable: parameters('role policyArn') },
  'sns/Topic': {
    name: hyphenated(256),
    immutable: parameters('region fifoTopic'),
    notLateInitialized: parameters('policy'),
  },
  'sqs/Queue': {
    holdsData: true,
    assignsId: true,
    name: hyphenated(80, { field: parameter('name') }),
    immutable: parameters('region name fifoQueue'),
    notLateInitialized: parameters('policy'),
  },
  'sqs/QueuePolicy': { assignsId: true, immutable: parameters('region queueUrl') },
};

export const AWS: readonly KindFacts[] = managedKinds('aws', KINDS, CHECKED);
