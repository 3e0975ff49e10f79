import {
  coalesce,
  current,
  eq,
  isPresent,
  match,
  max,
  named,
  Password,
  required,
  text,
  Variant,
  when,
  When,
  type Expr,
  type Product,
} from 'cdk8s-airframe';
import * as authorization from '../../imports/authorization.azure.m.upbound.io.js';
import * as postgres from '../../imports/dbforpostgresql.azure.m.upbound.io.js';
import { azure } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { POSTGRES_SUBNET } from '../network/blocks.js';
import { azureAlarm, type AzureAlarm } from '../shared/alarms.js';
import { placementOf, type InNetworkProps } from '../shared/network.js';
import { column } from '../shared/tables.js';
import type { contract } from './contract.js';
import { generatedPasswordRef, LOGIN, providerSecretRef, publish } from './publish.js';

// A burstable SKU cannot have a standby.
const SIZES = {
  small: { sku: 'B_Standard_B2s', skuWithStandby: 'GP_Standard_D2ds_v5', storageMb: 32768 },
  medium: { sku: 'GP_Standard_D2ds_v5', skuWithStandby: 'GP_Standard_D2ds_v5', storageMb: 131072 },
  large: { sku: 'GP_Standard_D4ds_v5', skuWithStandby: 'GP_Standard_D4ds_v5', storageMb: 262144 },
};

const AVAILABILITY = {
  development: { backupDays: 7 },
  standard: { backupDays: 14 },
  production: { backupDays: 30 },
};

// Every size that a disk can grow to, and the lowest tier that Azure accepts for it.
const STORAGE_TIERS: Record<number, string> = {
  32768: 'P4',
  65536: 'P6',
  131072: 'P10',
  262144: 'P15',
  524288: 'P20',
  1048576: 'P30',
  2097152: 'P40',
  4193280: 'P50',
  4194304: 'P50',
  8388608: 'P60',
  16777216: 'P70',
  33553408: 'P80',
};

export class AzureDatabase extends Variant<typeof contract> {
  static readonly tables = { sizes: SIZES, availability: AVAILABILITY };
  readonly resources: {
    readonly server: postgres.FlexibleServer;
    readonly database: postgres.FlexibleServerDatabase;
    readonly 'production/lock': authorization.ManagementLock;
    readonly alarm: AzureAlarm;
  };

  constructor(product: Product<typeof contract>, tables = AzureDatabase.tables, props: InNetworkProps = {}) {
    super(product, 'azure');
    const { spec, tags } = this;
    const environment = this.environment(azure);
    const { resourceGroup: resourceGroupName } = environment;
    const identity = cloudIdentity(this, 'Database', postgres.FlexibleServer, environment);
    const placement = placementOf(this, 'azure', props);
    const size = match(spec.size, tables.sizes);
    const production = eq(spec.availability, 'production');
    const restored = isPresent(spec.restoreFrom);
    const source = required(spec.restoreFrom.database, 'restoreFrom names no database.');
    const sourceName = cloudIdentity(this, 'Database', postgres.FlexibleServer, environment, { request: source }).name;
    const pathOf = (serverName: Expr<string>): Expr<string> =>
      text`/subscriptions/${environment.subscriptionId}/resourceGroups/${resourceGroupName}/providers/Microsoft.DBforPostgreSQL/flexibleServers/${serverName}`;
    // The disk grows by itself, and asking for less than it has is refused.
    const now = current(postgres.FlexibleServer);
    const storageMb = named(
      'storageMb',
      max(size.storageMb, now.status.atProvider.storageMb, now.spec.forProvider.storageMb),
    );
    // A failover swaps the two zones, and the provider refuses to move the standby back.
    const standbyAvailabilityZone = coalesce(
      now.status.atProvider.highAvailability.standbyAvailabilityZone,
      now.spec.forProvider.highAvailability.standbyAvailabilityZone,
      environment.standbyZone,
    );
    // Azure wants three classes of character, which the provider's passwords sometimes lack. A server that has one of
    // those already keeps it until the next rotation.
    const password = new Password(this, 'password', { version: spec.passwordVersion });
    const providersPassword = generatedPasswordRef(this);
    const keepsProvidersPassword = named(
      'keepsProvidersPassword',
      eq(coalesce(now.spec.forProvider.administratorPasswordSecretRef.name, ''), providersPassword.name),
    );

    const server = new postgres.FlexibleServer(this, 'server', {
      metadata: { externalName: identity.name },
      spec: {
        // The zone holds for creation only, which needs LateInitialize to be off.
        managementPolicies: when(
          production,
          ['Observe', 'Create', 'Update'],
          ['Observe', 'Create', 'Update', 'Delete'],
        ),
        initProvider: { zone: environment.zone },
        forProvider: {
          location: environment.location,
          resourceGroupName,
          version: spec.postgresVersion,
          skuName: when(production, size.skuWithStandby, size.sku),
          storageMb,
          storageTier: match(storageMb, STORAGE_TIERS),
          autoGrowEnabled: true,
          highAvailability: when(production, { mode: 'ZoneRedundant', standbyAvailabilityZone }),
          publicNetworkAccessEnabled: false,
          delegatedSubnetId: placement.pick(
            ({ id }) => text`${id}/subnets/${POSTGRES_SUBNET}`,
            environment.postgresSubnetId,
          ),
          privateDnsZoneId: environment.postgresDnsZoneId,
          administratorLogin: LOGIN,
          autoGeneratePassword: when(keepsProvidersPassword, true),
          administratorPasswordSecretRef: when(keepsProvidersPassword, providersPassword, {
            name: password.name,
            key: 'password',
          }),
          backupRetentionDays: match(spec.availability, column(tables.availability, 'backupDays')),
          // It cannot change later, so it cannot follow the class.
          geoRedundantBackupEnabled: false,
          createMode: when(restored, 'PointInTimeRestore'),
          pointInTimeRestoreTimeInUtc: spec.restoreFrom.time,
          sourceServerId: when(restored, pathOf(sourceName)),
          tags,
        },
        writeConnectionSecretToRef: providerSecretRef(this),
      },
    }).dependsOn(password, ...placement.dependencies);
    const serverId = server.status.atProvider.id;

    const database = new postgres.FlexibleServerDatabase(this, 'database', {
      metadata: { externalName: spec.databaseName },
      spec: {
        // It goes with its server. Deleting it by itself would drop the data.
        managementPolicies: ['Observe', 'Create', 'Update', 'LateInitialize'],
        forProvider: { serverId, charset: 'UTF8', collation: 'en_US.utf8' },
      },
    });

    const lock = new authorization.ManagementLock(new When(this, 'production', production), 'lock', {
      // Without its id the provider would not adopt a lock that was kept, and Azure refuses a second one.
      metadata: { externalName: text`${pathOf(identity.name)}/providers/Microsoft.Authorization/locks/production` },
      spec: { forProvider: { name: 'production', scope: serverId, lockLevel: 'CanNotDelete' } },
    });

    const alarm = azureAlarm(this, {
      identity,
      description: 'CPU above 80% for 15 minutes',
      namespace: 'Microsoft.DBforPostgreSQL/flexibleServers',
      metric: 'cpu_percent',
      targetId: serverId,
      threshold: 80,
    });

    this.retainWhen(production);
    publish(this, server.status.atProvider.fqdn, server.connection('password'));
    this.resources = { server, database, 'production/lock': lock, alarm };
  }
}
