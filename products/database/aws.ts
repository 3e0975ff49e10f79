import {
  ceil,
  current,
  div,
  eq,
  isPresent,
  lt,
  match,
  max,
  mul,
  not,
  required,
  text,
  Variant,
  when,
  type Product,
} from 'cdk8s-airframe';
import * as rds from '../../imports/rds.aws.m.upbound.io.js';
import { aws } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { awsAlarm, type AwsAlarm } from '../shared/alarms.js';
import { awsFirewall, type AwsFirewall } from '../shared/firewall.js';
import { placementOf, type InNetworkProps } from '../shared/network.js';
import type { contract } from './contract.js';
import { generatedPasswordRef, LOGIN, PORT, providerSecretRef, publish } from './publish.js';

const SIZES = {
  small: { instanceClass: 'db.t4g.medium', storageGib: 32 },
  medium: { instanceClass: 'db.m7g.large', storageGib: 128 },
  large: { instanceClass: 'db.m7g.xlarge', storageGib: 256 },
};

const AVAILABILITY = {
  development: { backupDays: 1, skipFinalSnapshot: true },
  standard: { backupDays: 7, skipFinalSnapshot: false },
  production: { backupDays: 30, skipFinalSnapshot: false },
};

// From 400 GiB on, gp3 refuses the 3,000 IOPS that the provider has copied into the resource by then.
const MAX_STORAGE_GIB = 399;

export class AwsDatabase extends Variant<typeof contract> {
  static readonly tables = { sizes: SIZES, availability: AVAILABILITY };
  readonly resources: {
    readonly subnets: rds.SubnetGroup;
    readonly firewall: AwsFirewall['firewall'];
    readonly ingress: AwsFirewall['ingress'];
    readonly 'tls-16': rds.ParameterGroup;
    readonly 'tls-17': rds.ParameterGroup;
    readonly server: rds.Instance;
    readonly alarm: AwsAlarm;
  };

  constructor(product: Product<typeof contract>, tables = AwsDatabase.tables, props: InNetworkProps = {}) {
    super(product, 'aws');
    const { spec, tags } = this;
    const environment = this.environment(aws);
    const { region } = environment;
    const identity = cloudIdentity(this, 'Database', rds.Instance, environment);
    const placement = placementOf(this, 'aws', props);
    const { name } = identity;
    const size = match(spec.size, tables.sizes);
    const availability = match(spec.availability, tables.availability);
    const production = eq(spec.availability, 'production');
    const restored = isPresent(spec.restoreFrom);
    const source = required(spec.restoreFrom.database, 'restoreFrom names no database.');
    // A disk grows by 10% or more. One that has grown by itself may be closer than that to the next class.
    const now = current(rds.Instance);
    const disk = now.status.atProvider.allocatedStorage;
    const smallestStep = when(lt(disk, size.storageGib), ceil(div(mul(disk, 11), 10)));

    const subnets = new rds.SubnetGroup(this, 'subnets', {
      metadata: { externalName: name },
      spec: {
        forProvider: {
          region,
          subnetIds: placement.pick(({ subnetIds }) => subnetIds, environment.subnetIds),
          tags,
        },
      },
    });

    const { firewall, ingress } = awsFirewall(this, { identity, description: 'PostgreSQL', port: PORT, placement });

    // A group belongs to one major version for good, so an upgrade needs the next one to be there already.
    const requireTls = (version: string): rds.ParameterGroup =>
      new rds.ParameterGroup(this, `tls-${version}`, {
        metadata: { externalName: text`${name}-${version}` },
        spec: {
          forProvider: {
            region,
            family: `postgres${version}`,
            description: 'Requires TLS',
            parameter: [{ name: 'rds.force_ssl', value: '1', applyMethod: 'pending-reboot' }],
            tags,
          },
        },
      });
    const [tls16, tls17] = [requireTls('16'), requireTls('17')];

    const server = new rds.Instance(this, 'server', {
      metadata: { externalName: identity.idOf('server') },
      spec: {
        forProvider: {
          region,
          identifier: name,
          engine: 'postgres',
          engineVersion: spec.postgresVersion,
          autoMinorVersionUpgrade: true,
          allowMajorVersionUpgrade: true,
          applyImmediately: true,
          instanceClass: size.instanceClass,
          storageType: 'gp3',
          allocatedStorage: max(size.storageGib, smallestStep, now.spec.forProvider.allocatedStorage),
          maxAllocatedStorage: MAX_STORAGE_GIB,
          storageEncrypted: true,
          multiAz: production,
          publiclyAccessible: false,
          port: PORT,
          dbSubnetGroupName: subnets.status.atProvider.id,
          vpcSecurityGroupIds: [firewall.status.atProvider.id],
          parameterGroupName: match(spec.postgresVersion, {
            16: tls16.status.atProvider.id,
            17: tls17.status.atProvider.id,
          }),
          // Left out, it would be pinned to the group of the first version, which RDS refuses after an upgrade.
          optionGroupName: text`default:postgres-${spec.postgresVersion}`,
          // A restored server brings its database and login along.
          dbName: when(restored, undefined, spec.databaseName),
          username: when(restored, undefined, LOGIN),
          restoreToPointInTime: when(restored, {
            sourceDbInstanceIdentifier: cloudIdentity(this, 'Database', rds.Instance, environment, { request: source })
              .name,
            restoreTime: spec.restoreFrom.time,
          }),
          autoGeneratePassword: true,
          passwordSecretRef: generatedPasswordRef(this),
          backupRetentionPeriod: availability.backupDays,
          copyTagsToSnapshot: true,
          skipFinalSnapshot: availability.skipFinalSnapshot,
          finalSnapshotIdentifier: text`${name}-final`,
          deleteAutomatedBackups: not(production),
          deletionProtection: production,
          tags,
        },
        writeConnectionSecretToRef: providerSecretRef(this),
      },
    });

    const alarm = awsAlarm(this, {
      identity,
      description: 'CPU above 80% for 15 minutes',
      namespace: 'AWS/RDS',
      metric: 'CPUUtilization',
      dimensions: { DBInstanceIdentifier: name },
      threshold: 80,
    });

    this.retainWhen(production);
    publish(this, server.status.atProvider.address, server.connection('password'));
    this.resources = { subnets, firewall, ingress, 'tls-16': tls16, 'tls-17': tls17, server, alarm };
  }
}
