import type { KindFacts } from './facts.js';
import { hyphenated, managedKinds, parameter, parameters } from './managed.js';

const IDENTIFIER = { pattern: '^[A-Za-z](-?[A-Za-z0-9])*$' };
const REGION = parameters('region');
const FIREWALL_RULE = { assignsId: true, immutable: parameters('region', 'securityGroupId') };
const BUCKET_SETTING = { immutable: parameters('region', 'bucket') };

export const AWS: readonly KindFacts[] = managedKinds('aws', {
  'rds/Instance': {
    holdsData: true,
    assignsId: true,
    name: hyphenated(63, { field: parameter('identifier'), accepts: IDENTIFIER }),
    immutable: parameters('region', 'engine', 'dbName', 'username', 'storageEncrypted', 'kmsKeyId', 'availabilityZone'),
    growOnly: parameters('allocatedStorage', 'engineVersion'),
    connectionKeys: ['host', 'address', 'port', 'endpoint', 'username', 'password', 'attribute.password'],
  },
  'rds/SubnetGroup': { name: hyphenated(255), immutable: REGION },
  'rds/ParameterGroup': { name: hyphenated(255), immutable: parameters('region', 'family', 'description') },

  'ec2/SecurityGroup': {
    assignsId: true,
    name: hyphenated(255, { field: parameter('name'), uniqueWithin: parameters('vpcId') }),
    immutable: parameters('region', 'name', 'description', 'vpcId'),
  },
  'ec2/SecurityGroupIngressRule': FIREWALL_RULE,
  'ec2/SecurityGroupEgressRule': FIREWALL_RULE,
  'ec2/VPC': { assignsId: true, immutable: parameters('region', 'cidrBlock') },
  'ec2/Subnet': { assignsId: true, immutable: parameters('region', 'vpcId', 'cidrBlock', 'availabilityZone') },

  's3/Bucket': {
    holdsData: true,
    name: hyphenated(63, { accepts: { pattern: '^[a-z0-9][a-z0-9.-]+[a-z0-9]$' } }),
    immutable: parameters('region', 'objectLockEnabled'),
    connectionKeys: ['id', 'arn', 'region'],
  },
  's3/BucketPublicAccessBlock': BUCKET_SETTING,
  's3/BucketServerSideEncryptionConfiguration': BUCKET_SETTING,
  's3/BucketLifecycleConfiguration': BUCKET_SETTING,
  's3/BucketOwnershipControls': BUCKET_SETTING,
  's3/BucketPolicy': BUCKET_SETTING,
  's3/BucketVersioning': {
    ...BUCKET_SETTING,
    refusedTransitions: [
      { field: parameter('versioningConfiguration.status'), from: ['Enabled', 'Suspended'], to: ['Disabled'] },
    ],
  },

  'elasticache/ReplicationGroup': {
    holdsData: true,
    name: hyphenated(40, { accepts: IDENTIFIER }),
    immutable: parameters('region', 'atRestEncryptionEnabled', 'kmsKeyId', 'port', 'subnetGroupName', 'snapshotName'),
    growOnly: parameters('engineVersion'),
    connectionKeys: ['primary_endpoint_address', 'reader_endpoint_address', 'port', 'attribute.auth_token'],
  },
  'elasticache/SubnetGroup': { name: hyphenated(255), immutable: REGION },

  'cloudwatch/MetricAlarm': { name: hyphenated(255), immutable: REGION },
  'cloudwatchlogs/Group': { holdsData: true, name: hyphenated(512), immutable: REGION },
  'kms/Key': { holdsData: true, assignsId: true, immutable: parameters('region', 'keyUsage', 'multiRegion') },
  'iam/Role': { name: hyphenated(64), immutable: parameters('path') },
  'iam/Policy': { name: hyphenated(128), immutable: parameters('path', 'description') },
  'sns/Topic': { name: hyphenated(256), immutable: parameters('region', 'fifoTopic') },
  'sqs/Queue': {
    holdsData: true,
    assignsId: true,
    name: hyphenated(80, { field: parameter('name') }),
    immutable: parameters('region', 'name', 'fifoQueue'),
  },
});
