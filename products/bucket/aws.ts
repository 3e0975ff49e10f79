import { eq, isPresent, match, text, toJson, Variant, when, type Expr, type Product } from 'cdk8s-airframe';
import * as s3 from '../../imports/s3.aws.m.upbound.io.js';
import { aws } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { awsAlarm, type AwsAlarm } from '../shared/alarms.js';
import { column } from '../shared/tables.js';
import type { contract } from './contract.js';
import { ALARM_DESCRIPTION, granteeOf, OLD_VERSION_DAYS, publish, SIZES } from './promises.js';

// Versioning can never return to Disabled.
const AVAILABILITY = {
  development: { versioning: 'Suspended', oldVersionDays: OLD_VERSION_DAYS.development },
  standard: { versioning: 'Enabled', oldVersionDays: OLD_VERSION_DAYS.standard },
  production: { versioning: 'Enabled', oldVersionDays: OLD_VERSION_DAYS.production },
};

// Nothing that changes the bucket's settings, or deletes an old version.
const WORKLOAD_ACTIONS = [
  's3:AbortMultipartUpload',
  's3:DeleteObject',
  's3:GetBucketLocation',
  's3:GetObject',
  's3:GetObjectVersion',
  's3:ListBucket',
  's3:ListBucketMultipartUploads',
  's3:ListBucketVersions',
  's3:ListMultipartUploadParts',
  's3:PutObject',
];

export class AwsBucket extends Variant<typeof contract> {
  static readonly tables = { sizes: SIZES, availability: AVAILABILITY };
  readonly resources: {
    readonly bucket: s3.Bucket;
    readonly private: s3.BucketPublicAccessBlock;
    readonly encryption: s3.BucketServerSideEncryptionConfiguration;
    readonly versioning: s3.BucketVersioning;
    readonly expiry: s3.BucketLifecycleConfiguration;
    readonly access: s3.BucketPolicy;
    readonly alarm: AwsAlarm;
  };

  constructor(product: Product<typeof contract>, tables = AwsBucket.tables) {
    super(product, 'aws');
    const { spec, tags } = this;
    const environment = this.environment(aws);
    const { region } = environment;
    const identity = cloudIdentity(this, 'Bucket', s3.Bucket, environment);
    const grantee = granteeOf(this, environment.identities);

    const store = new s3.Bucket(this, 'bucket', {
      metadata: { externalName: identity.name },
      spec: { forProvider: { region, forceDestroy: eq(spec.availability, 'development'), tags } },
    });
    const { id: bucket, arn } = store.status.atProvider;

    const blocked = new s3.BucketPublicAccessBlock(this, 'private', {
      spec: {
        forProvider: {
          region,
          bucket,
          blockPublicAcls: true,
          blockPublicPolicy: true,
          ignorePublicAcls: true,
          restrictPublicBuckets: true,
        },
      },
    });

    const encryption = new s3.BucketServerSideEncryptionConfiguration(this, 'encryption', {
      spec: {
        forProvider: {
          region,
          bucket,
          rule: [
            {
              applyServerSideEncryptionByDefault: { sseAlgorithm: 'AES256' },
              // S3 reports both. Were they left out, the provider would see a difference and write again without end.
              blockedEncryptionTypes: ['SSE-C'],
              bucketKeyEnabled: false,
            },
          ],
        },
      },
    });

    const versioning = new s3.BucketVersioning(this, 'versioning', {
      spec: {
        forProvider: {
          region,
          bucket,
          versioningConfiguration: { status: match(spec.availability, column(tables.availability, 'versioning')) },
        },
      },
    });

    const everyObject = { status: 'Enabled', filter: [{ prefix: '' }] };
    const expiry = new s3.BucketLifecycleConfiguration(this, 'expiry', {
      spec: {
        forProvider: {
          region,
          bucket,
          rule: [
            {
              id: 'old-versions',
              ...everyObject,
              noncurrentVersionExpiration: [
                { noncurrentDays: match(spec.availability, column(tables.availability, 'oldVersionDays')) },
              ],
              expiration: [{ expiredObjectDeleteMarker: true }],
              abortIncompleteMultipartUpload: [{ daysAfterInitiation: 7 }],
            },
            when(isPresent(spec.expireAfterDays), {
              id: 'objects',
              ...everyObject,
              expiration: [{ days: spec.expireAfterDays }],
            }),
          ],
        },
      },
    });

    const access = new s3.BucketPolicy(this, 'access', {
      spec: { forProvider: { region, bucket, policy: policyOf(arn, grantee) } },
    });

    const alarm = awsAlarm(this, {
      identity,
      description: ALARM_DESCRIPTION,
      namespace: 'AWS/S3',
      metric: 'BucketSizeBytes',
      dimensions: { BucketName: identity.name, StorageType: 'StandardStorage' },
      threshold: match(spec.size, column(tables.sizes, 'alarmBytes')),
      sparse: true,
    });

    this.retainWhen(eq(spec.availability, 'production'));
    publish(
      this,
      { bucket, endpoint: text`https://s3.${region}.amazonaws.com`, region, url: text`s3://${bucket}` },
      grantee,
    );
    this.resources = { bucket: store, private: blocked, encryption, versioning, expiry, access, alarm };
  }
}

function policyOf(arn: Expr<string>, grantee: Expr<string | undefined>): Expr<string> {
  const Resource = [arn, text`${arn}/*`];
  const workloads = when(isPresent(grantee), {
    Sid: 'Workloads',
    Effect: 'Allow',
    Principal: { AWS: grantee },
    Action: WORKLOAD_ACTIONS,
    Resource,
  });
  return toJson({
    Version: '2012-10-17',
    Statement: [
      {
        Sid: 'RequireTls',
        Effect: 'Deny',
        Principal: '*',
        Action: 's3:*',
        Resource,
        Condition: { Bool: { 'aws:SecureTransport': 'false' } },
      },
      workloads,
    ],
  });
}
