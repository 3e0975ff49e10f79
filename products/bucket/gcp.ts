import { eq, isPresent, match, not, replace, Variant, when, When, type Expr, type Product } from 'cdk8s-airframe';
import * as storage from '../../imports/storage.gcp.m.upbound.io.js';
import { gcp } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { gcpAlarm } from '../shared/alarms.js';
import type { contract } from './contract.js';
import { ALARM_BYTES, ALARM_DESCRIPTION, granteeOf, OLD_VERSION_DAYS, publish } from './promises.js';

// Either none, or 7 to 90 days.
const SOFT_DELETE_SECONDS = { development: 0, standard: 7 * 86_400, production: 30 * 86_400 };

// GCS refuses these words in a name, and a namespace or a request may hold them. The hash still tells names apart.
const withoutGoogle = (name: Expr<string>): Expr<string> => replace(replace(name, 'google', 'ggl'), 'g00gle', 'ggl');

export class GcpBucket extends Variant<typeof contract> {
  constructor(product: Product<typeof contract>) {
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
          softDeletePolicy: { retentionDurationSeconds: match(spec.availability, SOFT_DELETE_SECONDS) },
          lifecycleRule: [
            {
              action: { type: 'Delete' },
              condition: { withState: 'ARCHIVED', daysSinceNoncurrentTime: match(spec.availability, OLD_VERSION_DAYS) },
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
    new storage.BucketIAMMember(granted, 'access', {
      spec: { forProvider: { bucket, role: 'roles/storage.objectUser', member: grantee } },
    }).dependsOn(store);

    gcpAlarm(this, {
      identity,
      subject: 'size',
      description: ALARM_DESCRIPTION,
      metric: 'storage.googleapis.com/storage/total_bytes',
      resource: { type: 'gcs_bucket', label: 'bucket_name', value: bucket },
      threshold: match(spec.size, ALARM_BYTES),
      sparse: true,
    });

    this.retainWhen(eq(spec.availability, 'production'));
    const { url } = store.status.atProvider;
    publish(this, { bucket, endpoint: 'https://storage.googleapis.com', region, url }, grantee);
  }
}
