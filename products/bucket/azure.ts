import { coalesce, eq, isPresent, match, ne, text, Variant, when, When, type Product } from 'cdk8s-airframe';
import * as authorization from '../../imports/authorization.azure.m.upbound.io.js';
import * as storage from '../../imports/storage.azure.m.upbound.io.js';
import { azure } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { azureAlarm, type AzureAlarm } from '../shared/alarms.js';
import { azurePrivateEndpoint, type AzureEndpoint } from '../shared/private-endpoint.js';
import { column } from '../shared/tables.js';
import type { contract } from './contract.js';
import { ALARM_DESCRIPTION, granteeOf, OLD_VERSION_DAYS, publish, SIZES } from './promises.js';

// All zonal, because an account cannot move between zonal and local replication.
const AVAILABILITY = {
  development: { replication: 'ZRS', oldVersionDays: OLD_VERSION_DAYS.development },
  standard: { replication: 'ZRS', oldVersionDays: OLD_VERSION_DAYS.standard },
  production: { replication: 'GZRS', oldVersionDays: OLD_VERSION_DAYS.production },
};

export class AzureBucket extends Variant<typeof contract> {
  static readonly tables = { sizes: SIZES, availability: AVAILABILITY };
  readonly resources: {
    readonly account: storage.Account;
    readonly container: storage.Container;
    readonly expiry: storage.ManagementPolicy;
    readonly endpoint: AzureEndpoint;
    readonly 'granted/access': authorization.RoleAssignment;
    readonly alarm: AzureAlarm;
  };

  constructor(product: Product<typeof contract>, tables = AzureBucket.tables) {
    super(product, 'azure');
    const { spec, tags } = this;
    const environment = this.environment(azure);
    const identity = cloudIdentity(this, 'Bucket', storage.Account, environment);
    const grantee = granteeOf(this, environment.identities);
    const days = match(spec.availability, column(tables.availability, 'oldVersionDays'));
    const bucket = coalesce(identity.idOf('container'), 'data');

    const account = new storage.Account(this, 'account', {
      metadata: { externalName: identity.name },
      spec: {
        forProvider: {
          location: environment.location,
          resourceGroupName: environment.resourceGroup,
          accountKind: 'StorageV2',
          accountTier: 'Standard',
          accountReplicationType: match(spec.availability, column(tables.availability, 'replication')),
          publicNetworkAccessEnabled: false,
          allowNestedItemsToBePublic: false,
          crossTenantReplicationEnabled: false,
          httpsTrafficOnlyEnabled: true,
          minTlsVersion: 'TLS1_2',
          blobProperties: {
            versioningEnabled: ne(spec.availability, 'development'),
            // A version's age counts from when it was written, so it can expire as soon as it is replaced.
            // Soft delete is what keeps it for the promised time.
            deleteRetentionPolicy: { days },
            containerDeleteRetentionPolicy: { days },
          },
          tags,
        },
      },
    });
    const { id: accountId, primaryBlobEndpoint: endpoint } = account.status.atProvider;

    const container = new storage.Container(this, 'container', {
      metadata: { externalName: bucket },
      spec: { forProvider: { storageAccountId: accountId, containerAccessType: 'private' } },
    });

    const expiry = new storage.ManagementPolicy(this, 'expiry', {
      spec: {
        forProvider: {
          storageAccountId: accountId,
          rule: [
            {
              name: 'expiry',
              enabled: true,
              filters: { blobTypes: ['blockBlob', 'appendBlob'], prefixMatch: [text`${bucket}/`] },
              actions: {
                version: { deleteAfterDaysSinceCreation: days },
                baseBlob: when(isPresent(spec.expireAfterDays), {
                  deleteAfterDaysSinceModificationGreaterThan: spec.expireAfterDays,
                }),
              },
            },
          ],
        },
      },
    });

    const privateEndpoint = azurePrivateEndpoint(this, {
      name: identity.name,
      targetId: accountId,
      subresource: 'blob',
      dnsZoneId: environment.blobDnsZoneId,
    });

    const granted = new When(this, 'granted', isPresent(grantee));
    this.exemptFromRetention(granted);
    const access = new authorization.RoleAssignment(granted, 'access', {
      metadata: { externalName: identity.idOf('granted/access') },
      spec: {
        forProvider: {
          scope: text`${accountId}/blobServices/default/containers/${bucket}`,
          roleDefinitionName: 'Storage Blob Data Contributor',
          principalId: grantee,
        },
      },
    }).dependsOn(container);

    const alarm = azureAlarm(this, {
      identity,
      description: ALARM_DESCRIPTION,
      namespace: 'Microsoft.Storage/storageAccounts',
      metric: 'UsedCapacity',
      targetId: accountId,
      threshold: match(spec.size, column(tables.sizes, 'alarmBytes')),
      sparse: true,
    });

    this.retainWhen(eq(spec.availability, 'production'));
    publish(this, { bucket, endpoint, region: environment.location, url: text`${endpoint}${bucket}` }, grantee);
    this.resources = { account, container, expiry, endpoint: privateEndpoint, 'granted/access': access, alarm };
  }
}
