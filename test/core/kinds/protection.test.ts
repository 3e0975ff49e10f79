import { describe, expect, it } from 'vitest';
import { declaredFacts, factsOf, findWeakenings } from '../../../src/core/kinds/index.js';

function weakenings(kind: string, before: object | undefined, after: object, declared: any[] = []) {
  const [group = '', name = ''] = kind.split('/');
  const isManaged = /(aws|azure|gcp|example)$/.test(group);
  const facts = factsOf(isManaged ? `${group}.m.upbound.io/v1` : `${group}/v1`, name, declared);
  const object = (fields: object): any => (isManaged ? { spec: { forProvider: fields } } : fields);
  return findWeakenings(facts, before && object(before), object(after));
}

const at = (path: string, value: unknown): any =>
  path
    .split('.')
    .reduceRight((inner, step) => (value === undefined && inner === undefined ? {} : { [step]: inner }), value);

describe('a field that protects', () => {
  it.each<[string, string, unknown, unknown]>([
    ['rds.aws/Instance', 'deletionProtection', true, false],
    ['rds.aws/Instance', 'deletionProtection', true, undefined],
    ['rds.aws/Instance', 'backupRetentionPeriod', 14, 7],
    ['rds.aws/Instance', 'backupRetentionPeriod', 14, undefined],
    ['rds.aws/Instance', 'skipFinalSnapshot', undefined, true],
    ['rds.aws/Instance', 'finalSnapshotIdentifier', 'last', undefined],
    ['rds.aws/Instance', 'publiclyAccessible', false, true],
    ['rds.aws/Instance', 'multiAz', true, false],
    [
      'rds.aws/ParameterGroup',
      'parameter',
      [{ name: 'rds.force_ssl', value: '1' }],
      [{ name: 'rds.force_ssl', value: '0' }],
    ],
    [
      'rds.aws/ParameterGroup',
      'parameter',
      [{ name: 'rds.force_ssl', value: '1' }],
      [{ name: 'work_mem', value: '9' }],
    ],
    ['elasticache.aws/ReplicationGroup', 'atRestEncryptionEnabled', 'true', 'false'],
    ['elasticache.aws/ReplicationGroup', 'transitEncryptionMode', undefined, 'preferred'],
    ['s3.aws/BucketVersioning', 'versioningConfiguration.status', 'Enabled', 'Suspended'],
    ['s3.aws/BucketPublicAccessBlock', 'blockPublicPolicy', true, false],
    ['ec2.aws/SecurityGroupIngressRule', 'cidrIpv4', '10.0.0.0/16', '0.0.0.0/0'],
    ['ec2.aws/SecurityGroupIngressRule', 'cidrIpv6', 'fd00::/64', '::/0'],
    ['ec2.aws/SecurityGroupIngressRule', 'toPort', 5432, 65_535],
    ['ec2.aws/SecurityGroupIngressRule', 'ipProtocol', 'tcp', '-1'],
    ['cloudwatchlogs.aws/Group', 'retentionInDays', 0, 365],
    ['sqs.aws/Queue', 'messageRetentionSeconds', undefined, 60],
    ['dbforpostgresql.azure/FlexibleServer', 'publicNetworkAccessEnabled', false, undefined],
    ['dbforpostgresql.azure/FlexibleServer', 'highAvailability.mode', 'ZoneRedundant', undefined],
    ['dbforpostgresql.azure/FlexibleServerFirewallRule', 'endIpAddress', '10.0.0.9', '10.0.0.10'],
    ['storage.azure/Account', 'minTlsVersion', 'TLS1_2', 'TLS1_0'],
    ['storage.azure/Account', 'networkRules.defaultAction', 'Deny', undefined],
    ['storage.azure/Account', 'blobProperties', [{ versioningEnabled: true }], []],
    ['storage.azure/Container', 'containerAccessType', 'private', 'blob'],
    ['cache.azure/ManagedRedis', 'publicNetworkAccess', 'Disabled', 'Enabled'],
    ['servicebus.azure/Queue', 'defaultMessageTtl', 'P1M', 'PT90M'],
    ['sql.gcp/DatabaseInstance', 'settings.ipConfiguration.sslMode', 'ENCRYPTED_ONLY', undefined],
    ['sql.gcp/DatabaseInstance', 'settings.ipConfiguration.authorizedNetworks', [], [{ value: '0.0.0.0/0' }]],
    ['storage.gcp/Bucket', 'publicAccessPrevention', 'enforced', 'inherited'],
    ['compute.gcp/Firewall', 'allow', [{ protocol: 'tcp', ports: ['443'] }], [{ protocol: 'tcp' }]],
    ['pubsub.gcp/Subscription', 'expirationPolicy.ttl', '', '86400s'],
    ['/Service', 'spec.type', undefined, 'LoadBalancer'],
    ['networking.k8s.io/NetworkPolicy', 'spec.ingress', [{ from: [{ podSelector: {} }] }], [{}]],
    [
      'apps/Deployment',
      'spec.template.spec.containers',
      [{ name: 'a' }],
      [{ name: 'a', securityContext: { privileged: true } }],
    ],
    ['cloudwatch.aws/MetricAlarm', 'alarmActions', ['pager', 'mail'], ['mail']],
    [
      'insights.azure/MonitorMetricAlert',
      'criteria',
      [{ operator: 'GreaterThan', threshold: 80 }],
      [{ operator: 'GreaterThan', threshold: 999 }],
    ],
    [
      'insights.azure/MonitorMetricAlert',
      'criteria',
      [{ operator: 'LessThan', threshold: 20 }],
      [{ operator: 'LessThan', threshold: 1 }],
    ],
    [
      'monitoring.gcp/AlertPolicy',
      'conditions.conditionThreshold',
      { comparison: 'COMPARISON_GT', thresholdValue: 0.8 },
      { comparison: 'COMPARISON_GT', thresholdValue: 8 },
    ],
    // No facts exist of this kind.
    ['db.example/Table', 'deletionProtectionEnabled', true, false],
    ['db.example/Table', 'pointInTimeRecovery', [{ enabled: true }], [{ enabled: false }]],
    ['db.example/Table', 'logRetention', '7d', '36h'],
    ['db.example/Table', 'requireSsl', true, false],
    ['db.example/Table', 'kmsKeyArn', 'arn:key', undefined],
    ['db.example/Table', 'publicAccessCidrs', ['10.1.0.0/16'], ['10.0.0.0/8']],
    ['db.example/Table', 'authorizedIpRanges', ['10.1.0.0/16'], ['0.0.0.0/0']],
    ['db.example/Table', 'varmap.skip_final_snapshot', false, true],
    ['db.example/Table', 'vars', [{ key: 'backup_retention', value: '30' }], [{ key: 'backup_retention', value: '1' }]],
  ])('%s %s: %j to %j weakens, and the way back does not', (kind, field, safe, weak) => {
    expect(weakenings(kind, at(field, safe), at(field, weak))).not.toEqual([]);
    expect(weakenings(kind, at(field, weak), at(field, safe))).toEqual([]);
  });

  it.each<[string, object, object]>([
    ['rds.aws/Instance', { instanceClass: 'large' }, { instanceClass: 'small', deletionProtection: false }],
    ['rds.aws/Instance', { tags: { backup: 'true', public: 'no' } }, { tags: { public: 'yes' } }],
    ['rds.aws/Instance', { backupWindow: '01:00-02:00' }, { backupWindow: '03:00-04:00' }],
    ['rds.aws/Instance', {}, { parameterGroupName: 'tls', dbSubnetGroupName: 'own', manageMasterUserPassword: false }],
    ['rds.aws/Instance', { kmsKeyId: 'key' }, { kmsKeyIdRef: { name: 'key' } }],
    [
      'storage.azure/Account',
      { networkRules: { ipRules: ['1.2.3.4', '5.6.7.8'] } },
      { networkRules: { ipRules: ['5.6.7.8', '1.2.3.4'] } },
    ],
    ['db.example/Table', { publicKey: 'a', replicas: 3 }, { publicKey: 'b', replicas: 1 }],
  ])('%s: %j to %j is not one', (kind, before, after) => {
    expect(weakenings(kind, before, after)).toEqual([]);
  });
});

it.each<[string, string, unknown, unknown]>([
  ['rds.aws/Instance', 'parameterGroupName', 'tls', 'default.postgres16'],
  ['rds.aws/Instance', 'dbSubnetGroupName', 'private', 'public'],
  ['rds.aws/Instance', 'manageMasterUserPassword', undefined, true],
  ['cloudwatch.aws/MetricAlarm', 'alarmActions', ['pager'], ['mail']],
  ['insights.azure/MonitorMetricAlert', 'action', [{ actionGroupId: 'pager' }], [{ actionGroupId: 'mail' }]],
  ['monitoring.gcp/AlertPolicy', 'notificationChannels', ['pager'], ['mail']],
])('%s %s: a switch between %j and %j weakens either way', (kind, field, one, other) => {
  expect(weakenings(kind, at(field, one), at(field, other))).toHaveLength(1);
  expect(weakenings(kind, at(field, other), at(field, one))).toHaveLength(1);
});

it('takes a removed list of the addresses that may connect for wider access', () => {
  expect(weakenings('db.example/Table', { publicAccessCidrs: ['10.1.0.0/16'] }, {})).toHaveLength(1);
  expect(weakenings('db.example/Table', { ipRules: ['10.1.0.0/16'] }, {})).toEqual([]);
});

describe('rules that expire data', () => {
  const aws = (...rule: object[]) => ({ rule });
  const days = (id: string, count: number, rest = {}) => ({
    id,
    status: 'Enabled',
    expiration: [{ days: count }],
    ...rest,
  });
  const lifecycle = (before: object | undefined, after: object) =>
    weakenings('s3.aws/BucketLifecycleConfiguration', before, after).map(({ path }) => path.slice(2).join('.'));

  it('weaken when a live rule gains a date of expiry, or an earlier one', () => {
    const on = (date?: string) => aws(days('all', 0, { expiration: [{ date }] }));
    const [early, late] = [on('2020-01-01T00:00:00Z'), on('2040-01-01T00:00:00Z')];
    expect(lifecycle(on(), late)).toEqual(['rule.0.expiration.0.date']);
    expect(lifecycle(late, early)).toEqual(['rule.0.expiration.0.date']);
    expect([...lifecycle(early, late), ...lifecycle(late, on())]).toEqual([]);
  });

  it('are paired by their id, wherever they stand', () => {
    expect(lifecycle(aws(days('tmp', 1), days('all', 365)), aws(days('all', 30), days('tmp', 1)))).toEqual([
      'rule.0.expiration.0.days',
    ]);
    expect(lifecycle(aws(days('tmp', 1), days('all', 365)), aws(days('all', 400)))).toEqual([]);
  });

  it('weaken when one is added, enabled or covers other objects', () => {
    expect(lifecycle(undefined, aws(days('a', 9)))).toHaveLength(1);
    expect(lifecycle(aws(days('a', 9, { status: 'Disabled' })), aws(days('a', 9)))).toHaveLength(1);
    expect(lifecycle(aws(days('a', 9, { filter: [{ prefix: 'tmp/' }] })), aws(days('a', 9)))).toEqual([
      'rule.0.filter',
    ]);
    expect(lifecycle(aws(), aws(days('a', 9, { status: 'Disabled' })))).toEqual([]);
  });

  it('on GCP weaken when a condition goes, and only if they delete', () => {
    const rule = (type: string, condition: object) => ({ lifecycleRule: [{ action: { type }, condition }] });
    const bucket = (type: string, before: object, after: object) =>
      weakenings('storage.gcp/Bucket', rule(type, before), rule(type, after));
    expect(bucket('Delete', { age: 9, withState: 'ARCHIVED' }, { age: 9 })).toHaveLength(1);
    expect(bucket('Delete', { age: 9, numNewerVersions: 3 }, { age: 9 })).toHaveLength(1);
    expect(bucket('Delete', { age: 9 }, { age: 90, withState: 'ARCHIVED' })).toEqual([]);
    expect(bucket('SetStorageClass', { age: 90 }, { age: 9 })).toEqual([]);
  });
});

describe('a policy document', () => {
  const allow = {
    Effect: 'Allow',
    Principal: { AWS: 'app' },
    Action: ['s3:GetObject', 's3:PutObject'],
    Resource: 'b/*',
  };
  const deny = {
    Effect: 'Deny',
    Principal: '*',
    Action: 's3:*',
    Resource: 'b/*',
    Condition: { Bool: { tls: 'false' } },
  };
  const change = (...next: object[]) =>
    weakenings(
      's3.aws/BucketPolicy',
      ...([[allow, deny], next].map((Statement) => ({ policy: JSON.stringify({ Statement }) })) as [object, object]),
    );

  it.each([
    ['a public principal', [{ ...allow, Principal: '*' }, deny], false],
    ['a public principal in a map', [{ ...allow, Principal: { AWS: ['*'] } }, deny], false],
    ['every action', [{ ...allow, Action: 's3:*' }, deny], false],
    ['all but one action', [{ ...allow, Action: undefined, NotAction: 's3:DeleteBucket' }, deny], true],
    ['one more principal', [allow, deny, { ...allow, Principal: { AWS: 'other' } }], true],
    ['a Deny that is gone', [allow], undefined],
    ['a Deny of less', [allow, { ...deny, Action: 's3:PutObject' }], undefined],
    ['a Deny that allows', [allow, { ...deny, Effect: 'Allow' }], false],
  ])('is weakened by %s', (_, next, isGrant) => {
    expect(change(...next).map((weakening) => weakening.isGrant)).toEqual([isGrant]);
  });

  it('is not weakened by fewer actions, a condition, another order or a name', () => {
    expect(change(deny, { ...allow, Sid: 'App', Action: 's3:getobject', Condition: deny.Condition })).toEqual([]);
    expect(change(allow, { ...deny, Condition: undefined })).toEqual([]);
  });
});

describe('stated protections', () => {
  const stating = (...protections: object[]) => [{ group: 'rds.aws.m.upbound.io', kind: 'Instance', protections }];

  it('add to the shipped ones, and replace one for the same field', () => {
    const declared = stating(
      { field: 'spec.forProvider.storageType', guards: 'availability', safer: ['io2', 'gp3'] },
      { field: 'spec.forProvider.multiAz', guards: 'availability', safer: 'any' },
    );
    const [before, after] = [
      { storageType: 'io2', multiAz: true, deletionProtection: true },
      { storageType: 'gp3', multiAz: false, deletionProtection: false },
    ];
    expect(weakenings('rds.aws/Instance', before, after, declared).map(({ path }) => path.at(-1))).toEqual([
      'deletionProtection',
      'storageType',
    ]);
  });

  it.each([{ guards: 'access', safer: 'bigger' }, { guards: 'access' }, { guards: 'cost', safer: 'higher' }])(
    'are refused as %j',
    (rest) => {
      const annotations = { 'airframe/kinds': JSON.stringify(stating({ field: 'spec.a', ...rest })) };
      expect(() => declaredFacts({ metadata: { name: 'c', annotations } } as any)).toThrow(/protection of spec\.a/);
    },
  );
});
