import { eq, isPresent, match, not, replace, Variant, when, When, type Expr, type Product } from 'cdk8s-airframe';
import * as storage from '../../imports/storage.gcp.m.upbound.io.js';
import { gcp } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { gcpAlarm, type GcpAlarm } from '../shared/alarms.js';
import { column } from '../shared/tables.js';
import type { contract } from './contract.js';
import { ALARM_DESCRIPTION, granteeOf, OLD_VERSION_DAYS, publish, SIZES } from './promises.js';

// Soft delete lasts either not at all, or 7 to 90 days.
const AVAILABILITY = {
  development: { softDeleteSeconds: 0, oldVersionDays: OLD_VERSION_DAYS.development },
  standard: { softDeleteSeconds: 7 * 86_400, oldVersionDays: OLD_VERSION_DAYS.standard },
  production: { softDeleteSeconds: 30 * 86_400, oldVersionDays: OLD_VERSION_DAYS.production },
};

// GCS refuses these words in a name, and a namespace or a request may hold them. The hash still tells names apart.
const withoutGoogle = (name: Expr<string>): Expr<string> => replace(replace(name, 'google', 'ggl'), 'g00gle', 'ggl');

export class GcpBucket extends Variant<typeof contract> {
  static readonly tables = { sizes: SIZES, availability: AVAILABILITY };
  readonly resources: {
    readonly bucket: storage.Bucket;
    readonly 'granted/access': storage.BucketIAMMember;
    readonly alarm: GcpAlarm;
  };

  constructor(product: Product<typeof contract>, tables = GcpBucket.tables) {
    super(product, 'gcp');
    const { spec, tags } = this;
    const environment = this.environment(gcp);
    const { region } = environment;
    const identity = cloudIdentity(this, 'Bucket', storage.Bucket, environment, { adjust: withoutGoogle });
    const { name: bucket } = identity;
    const grantee = granteeOf(this, environment.identities);
    const development = eq(spec.availability, 'development');

    const store = new storage.Bucket(this, 'bucket', {
      metadata: { externalName: bucket },
      spec: {
        forProvider: {
          project: environment.project,
          location: region,
          storageClass: 'STANDARD',
          publicAccessPrevention: 'enforced',
          uniformBucketLevelAccess: true,
          versioning: { enabled: not(development) },
          softDeletePolicy: {
            retentionDurationSeconds: match(spec.availability, column(tables.availability, 'softDeleteSeconds')),
          },
          lifecycleRule: [
            {
              action: { type: 'Delete' },
              condition: {
                withState: 'ARCHIVED',
                daysSinceNoncurrentTime: match(spec.availability, column(tables.availability, 'oldVersionDays')),
              },
            },
            { action: { type: 'AbortIncompleteMultipartUpload' }, condition: { age: 7 } },
            when(isPresent(spec.expireAfterDays), {
              action: { type: 'Delete' },
              condition: { withState: 'LIVE', age: spec.expireAfterDays },
            }),
          ],
          forceDestroy: development,
          labels: tags,
        },
      },
    });

    const granted = new When(this, 'granted', isPresent(grantee));
    this.exemptFromRetention(granted);
    const access = new storage.BucketIAMMember(granted, 'access', {
      spec: { forProvider: { bucket, role: 'roles/storage.objectUser', member: grantee } },
    }).dependsOn(store);

    const alarm = gcpAlarm(this, {
      identity,
      subject: 'size',
      description: ALARM_DESCRIPTION,
      metric: 'storage.googleapis.com/storage/total_bytes',
      resource: { type: 'gcs_bucket', label: 'bucket_name', value: bucket },
      threshold: match(spec.size, column(tables.sizes, 'alarmBytes')),
      sparse: true,
    });

    this.retainWhen(eq(spec.availability, 'production'));
    const { url } = store.status.atProvider;
    publish(this, { bucket, endpoint: 'https://storage.googleapis.com', region, url }, grantee);
    this.resources = { bucket: store, 'granted/access': access, alarm };
  }
}
