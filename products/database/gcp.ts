import {
  current,
  eq,
  isPresent,
  match,
  max,
  Password,
  required,
  text,
  Variant,
  when,
  type Product,
} from 'cdk8s-airframe';
import * as sql from '../../imports/sql.gcp.m.upbound.io.js';
import { gcp } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { gcpAlarm, type GcpAlarm } from '../shared/alarms.js';
import { placementOf, type InNetworkProps } from '../shared/network.js';
import type { contract } from './contract.js';
import { LOGIN, providerSecretRef, publish } from './publish.js';

const SIZES = {
  small: { tier: 'db-custom-1-3840', diskGb: 32 },
  medium: { tier: 'db-custom-2-8192', diskGb: 128 },
  large: { tier: 'db-custom-4-16384', diskGb: 256 },
};

const AVAILABILITY = {
  development: { type: 'ZONAL', backups: 7, pointInTime: false },
  standard: { type: 'ZONAL', backups: 7, pointInTime: true },
  production: { type: 'REGIONAL', backups: 30, pointInTime: true },
};

// The database and its user go with their server. Deleting the one drops the data, and the other is refused.
const NEVER_DELETED = ['Observe', 'Create', 'Update', 'LateInitialize'] as const;

export class GcpDatabase extends Variant<typeof contract> {
  static readonly tables = { sizes: SIZES, availability: AVAILABILITY };
  readonly resources: {
    readonly server: sql.DatabaseInstance;
    readonly database: sql.Database;
    readonly user: sql.User;
    readonly alarm: GcpAlarm;
  };

  constructor(product: Product<typeof contract>, tables = GcpDatabase.tables, props: InNetworkProps = {}) {
    super(product, 'gcp');
    const { spec, tags } = this;
    const environment = this.environment(gcp);
    const { project } = environment;
    const identity = cloudIdentity(this, 'Database', sql.DatabaseInstance, environment);
    const placement = placementOf(this, 'gcp', props);
    const { name } = identity;
    const size = match(spec.size, tables.sizes);
    const availability = match(spec.availability, tables.availability);
    const production = eq(spec.availability, 'production');
    const source = required(spec.restoreFrom.database, 'restoreFrom names no database.');
    const now = current(sql.DatabaseInstance);

    const server = new sql.DatabaseInstance(this, 'server', {
      metadata: { externalName: name },
      spec: {
        // LateInitialize would pin the zone and the maintenance version, which a failover and an upgrade change.
        managementPolicies: when(
          production,
          ['Observe', 'Create', 'Update'],
          ['Observe', 'Create', 'Update', 'Delete'],
        ),
        forProvider: {
          project,
          region: environment.region,
          databaseVersion: text`POSTGRES_${spec.postgresVersion}`,
          deletionProtection: production,
          clone: when(isPresent(spec.restoreFrom), {
            sourceInstanceName: cloudIdentity(this, 'Database', sql.DatabaseInstance, environment, { request: source })
              .name,
            pointInTime: spec.restoreFrom.time,
          }),
          settings: {
            edition: 'ENTERPRISE',
            tier: size.tier,
            availabilityType: availability.type,
            diskType: 'PD_SSD',
            diskAutoresize: true,
            // The disk grows by itself, and asking for less than it has is refused.
            diskSize: max(size.diskGb, now.status.atProvider.settings.diskSize, now.spec.forProvider.settings.diskSize),
            ipConfiguration: {
              ipv4Enabled: false,
              privateNetwork: placement.pick(({ id }) => id, environment.network),
              sslMode: 'ENCRYPTED_ONLY',
            },
            backupConfiguration: {
              enabled: true,
              pointInTimeRecoveryEnabled: availability.pointInTime,
              backupRetentionSettings: { retainedBackups: availability.backups, retentionUnit: 'COUNT' },
            },
            deletionProtectionEnabled: production,
            retainBackupsOnDelete: production,
            userLabels: tags,
          },
        },
      },
    }).dependsOn(...placement.dependencies);

    const database = new sql.Database(this, 'database', {
      metadata: { externalName: spec.databaseName },
      spec: { managementPolicies: NEVER_DELETED, forProvider: { project, instance: name } },
    }).dependsOn(server);

    const password = new Password(this, 'password', { version: spec.passwordVersion });
    const user = new sql.User(this, 'user', {
      metadata: { externalName: LOGIN },
      spec: {
        managementPolicies: NEVER_DELETED,
        forProvider: { project, instance: name, passwordSecretRef: { name: password.name, key: 'password' } },
        writeConnectionSecretToRef: providerSecretRef(this),
      },
    }).dependsOn(server, password);

    const alarm = gcpAlarm(this, {
      identity,
      subject: 'CPU',
      description: 'CPU above 80% for 15 minutes',
      metric: 'cloudsql.googleapis.com/database/cpu/utilization',
      resource: { type: 'cloudsql_database', label: 'database_id', value: text`${project}:${name}` },
      threshold: 0.8,
    });

    this.retainWhen(production);
    publish(this, server.status.atProvider.privateIpAddress, user.connection('password'));
    this.resources = { server, database, user, alarm };
  }
}
