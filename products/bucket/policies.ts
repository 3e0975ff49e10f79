import { policy } from 'cdk8s-airframe/policy';
import type { PrivateEndpointFields as AzureEndpoint } from '../../imports/network.azure.m.upbound.io.js';
import type * as aws from '../../imports/s3.aws.m.upbound.io.js';
import type * as azure from '../../imports/storage.azure.m.upbound.io.js';
import type * as gcp from '../../imports/storage.gcp.m.upbound.io.js';
import { everythingIsKept, grantsAreRevoked, isProduction, type Managed } from '../shared/checks.js';
import type { contract } from './contract.js';

type Bucket = typeof contract;

const kind = 'Bucket';
const AWS = 's3.aws/Bucket';
const AZURE = 'storage.azure/Account';
const GCP = 'storage.gcp/Bucket';

export const isolated = policy<Bucket>({
  kind,
  name: 'No bucket can be made public.',
  check({ every, some, variant }) {
    if (variant === 'aws') {
      some<aws.BucketPublicAccessBlockFields>('BucketPublicAccessBlock', ({ spec: { forProvider: it } }) =>
        [it.blockPublicAcls, it.blockPublicPolicy, it.ignorePublicAcls, it.restrictPublicBuckets].every(Boolean),
      );
    }
    if (variant === 'azure') some<AzureEndpoint>('PrivateEndpoint');
    every<azure.AccountFields>(AZURE, ({ spec }) => spec.forProvider.publicNetworkAccessEnabled === false);
    every<azure.AccountFields>(AZURE, ({ spec }) => spec.forProvider.allowNestedItemsToBePublic === false);
    every<azure.ContainerFields>('Container', ({ spec }) => spec.forProvider.containerAccessType === 'private');
    every<gcp.BucketFields>(GCP, ({ spec }) => spec.forProvider.publicAccessPrevention === 'enforced');
    every<gcp.BucketFields>(GCP, ({ spec }) => spec.forProvider.uniformBucketLevelAccess === true);
  },
});

export const encrypted = policy<Bucket>({
  kind,
  name: 'Every bucket is encrypted at rest, and is reached over TLS.',
  check({ every, some, ensure, variant, connection }) {
    // Azure and GCP always encrypt what they store.
    if (variant === 'aws') {
      some('BucketServerSideEncryptionConfiguration');
      some<aws.BucketPolicyFields>('BucketPolicy', ({ spec }) =>
        /aws:SecureTransport/.test(spec.forProvider.policy ?? ''),
      );
    }
    every<azure.AccountFields>(AZURE, ({ spec }) => spec.forProvider.httpsTrafficOnlyEnabled === true);
    ensure(connection.endpoint?.startsWith('https://') === true, "The Secret's endpoint must start with https://.");
  },
});

export const versioned = policy<Bucket>({
  kind,
  name: 'Outside development, a bucket keeps old versions and is never emptied by force.',
  when: ({ spec }) => spec.availability !== 'development',
  check({ every, some, variant }) {
    if (variant === 'aws') {
      some<aws.BucketVersioningFields>(
        'BucketVersioning',
        ({ spec }) => spec.forProvider.versioningConfiguration?.status === 'Enabled',
      );
    }
    every<aws.BucketFields>(AWS, ({ spec }) => spec.forProvider.forceDestroy === false);
    every<azure.AccountFields>(AZURE, ({ spec }) => spec.forProvider.blobProperties?.versioningEnabled === true);
    every<gcp.BucketFields>(GCP, ({ spec }) => spec.forProvider.versioning?.enabled === true);
    every<gcp.BucketFields>(GCP, ({ spec }) => spec.forProvider.forceDestroy === false);
  },
});

export const lasting = policy<Bucket>({
  kind,
  name: 'No current object expires unless the request says so.',
  when: ({ spec }) => spec.expireAfterDays === undefined,
  check({ every }) {
    every<aws.BucketLifecycleConfigurationFields>('BucketLifecycleConfiguration', ({ spec }) =>
      (spec.forProvider.rule ?? [])
        .flatMap(({ expiration = [] }) => expiration)
        .every(({ days, date }) => days === undefined && date === undefined),
    );
    every<azure.ManagementPolicyFields>('ManagementPolicy', ({ spec }) =>
      (spec.forProvider.rule ?? []).every(({ actions }) => actions?.baseBlob === undefined),
    );
    every<gcp.BucketFields>(GCP, ({ spec }) =>
      (spec.forProvider.lifecycleRule ?? []).every(
        ({ action, condition }) => action?.type !== 'Delete' || condition?.withState === 'ARCHIVED',
      ),
    );
  },
});

export const revocable = policy<Bucket>({
  kind,
  name: 'Access can be revoked, in production too.',
  check({ every }) {
    // On AWS the grant is a statement of the bucket policy.
    every<Managed>(
      'BucketPolicy',
      ({ spec }) => spec.managementPolicies?.some((action) => ['*', 'Update'].includes(action)) ?? true,
    );
    grantsAreRevoked(every, ['RoleAssignment', 'BucketIAMMember']);
  },
});

export const retained = policy<Bucket>({
  kind,
  name: 'A production bucket outlives its request.',
  when: isProduction,
  check: everythingIsKept,
});
