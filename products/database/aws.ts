import { eq, isPresent, match, not, required, text, Variant, when, type Expr, type Product } from 'cdk8s-airframe';
import * as cloudwatch from '../../imports/cloudwatch.aws.m.upbound.io.js';
import * as ec2 from '../../imports/ec2.aws.m.upbound.io.js';
import * as rds from '../../imports/rds.aws.m.upbound.io.js';
import { aws } from '../environments.js';
import { cloudIdentity } from '../identity.js';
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
  constructor(product: Product<typeof contract>) {
    super(product, 'aws');
    const { spec, tags } = this;
    const environment = this.environment(aws);
    const { region } = environment;
    const { name, idOf } = cloudIdentity(this, 'Database', rds.Instance, environment);
    const size = match(spec.size, SIZES);
    const availability = match(spec.availability, AVAILABILITY);
    const production = eq(spec.availability, 'production');
    const restored = isPresent(spec.restoreFrom);
    const source = required(spec.restoreFrom.database, 'restoreFrom names no database.');

    const subnets = new rds.SubnetGroup(this, 'subnets', {
      metadata: { externalName: name },
      spec: { forProvider: { region, subnetIds: environment.subnetIds, tags } },
    });

    const firewall = new ec2.SecurityGroup(this, 'firewall', {
      metadata: { externalName: idOf('firewall') },
      spec: { forProvider: { region, name, description: 'PostgreSQL', vpcId: environment.vpcId, tags } },
    });

    new ec2.SecurityGroupIngressRule(this, 'ingress', {
      metadata: { externalName: idOf('ingress') },
      spec: {
        forProvider: {
          region,
          securityGroupId: firewall.status.atProvider.id,
          referencedSecurityGroupId: environment.clientSecurityGroupId,
          ipProtocol: 'tcp',
          fromPort: PORT,
          toPort: PORT,
          tags,
        },
      },
    });

    // A group belongs to one major version for good, so an upgrade needs the next one to be there already.
    const requireTls = (version: string): Expr<string> =>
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
      }).status.atProvider.id;

    const server = new rds.Instance(this, 'server', {
      metadata: { externalName: idOf('server') },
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
          allocatedStorage: size.storageGib,
          maxAllocatedStorage: MAX_STORAGE_GIB,
          storageEncrypted: true,
          multiAz: production,
          publiclyAccessible: false,
          port: PORT,
          dbSubnetGroupName: subnets.status.atProvider.id,
          vpcSecurityGroupIds: [firewall.status.atProvider.id],
          parameterGroupName: match(spec.postgresVersion, { 16: requireTls('16'), 17: requireTls('17') }),
          // A restored server brings its database and login along.
          dbName: when(restored, undefined, spec.databaseName),
          username: when(restored, undefined, LOGIN),
          restoreToPointInTime: when(restored, {
            sourceDbInstanceIdentifier: cloudIdentity(this, 'Database', rds.Instance, environment, source).name,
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

    new cloudwatch.MetricAlarm(this, 'alarm', {
      metadata: { externalName: name },
      spec: {
        forProvider: {
          region,
          alarmDescription: 'CPU above 80% for 15 minutes',
          namespace: 'AWS/RDS',
          metricName: 'CPUUtilization',
          dimensions: { DBInstanceIdentifier: name },
          statistic: 'Average',
          comparisonOperator: 'GreaterThanThreshold',
          threshold: 80,
          period: 300,
          evaluationPeriods: 3,
          alarmActions: [environment.alarmTopicArn],
          tags,
        },
      },
    });

    this.retainWhen(production);
    publish(this, server.status.atProvider.address, server.connection('password'));
  }
}
