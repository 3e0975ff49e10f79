import { eq, match, text, Variant, type Product } from 'cdk8s-airframe';
import * as elasticache from '../../imports/elasticache.aws.m.upbound.io.js';
import { aws } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { awsAlarm, type AwsAlarm } from '../shared/alarms.js';
import { awsFirewall, type AwsFirewall } from '../shared/firewall.js';
import { placementOf, type InNetworkProps } from '../shared/network.js';
import { column } from '../shared/tables.js';
import type { contract } from './contract.js';
import { ALARM_DESCRIPTION, providerSecretRef, publish } from './publish.js';

const SIZES = {
  small: { nodeType: 'cache.t4g.small' },
  medium: { nodeType: 'cache.m7g.large' },
  large: { nodeType: 'cache.m7g.xlarge' },
};

const AVAILABILITY = {
  development: { nodes: 1, failover: false, snapshotDays: 0 },
  standard: { nodes: 2, failover: true, snapshotDays: 0 },
  production: { nodes: 2, failover: true, snapshotDays: 7 },
};

const PORT = 6379;

export class AwsCache extends Variant<typeof contract> {
  static readonly tables = { sizes: SIZES, availability: AVAILABILITY };
  readonly resources: {
    readonly subnets: elasticache.SubnetGroup;
    readonly firewall: AwsFirewall['firewall'];
    readonly ingress: AwsFirewall['ingress'];
    readonly server: elasticache.ReplicationGroup;
    readonly alarm: AwsAlarm;
  };

  constructor(product: Product<typeof contract>, tables = AwsCache.tables, props: InNetworkProps = {}) {
    super(product, 'aws');
    const { spec, tags } = this;
    const environment = this.environment(aws);
    const { region } = environment;
    const identity = cloudIdentity(this, 'Cache', elasticache.ReplicationGroup, environment);
    const placement = placementOf(this, 'aws', props);
    const availability = match(spec.availability, tables.availability);

    const subnets = new elasticache.SubnetGroup(this, 'subnets', {
      metadata: { externalName: identity.name },
      spec: {
        forProvider: {
          region,
          subnetIds: placement.pick(({ subnetIds }) => subnetIds, environment.subnetIds),
          tags,
        },
      },
    });

    const { firewall, ingress } = awsFirewall(this, { identity, description: 'Redis', port: PORT, placement });

    const server = new elasticache.ReplicationGroup(this, 'server', {
      metadata: { externalName: identity.name },
      spec: {
        forProvider: {
          region,
          description: 'Redis',
          engine: 'redis',
          engineVersion: '7.1',
          applyImmediately: true,
          nodeType: match(spec.size, column(tables.sizes, 'nodeType')),
          numCacheClusters: availability.nodes,
          automaticFailoverEnabled: availability.failover,
          multiAzEnabled: availability.failover,
          snapshotRetentionLimit: availability.snapshotDays,
          port: PORT,
          subnetGroupName: subnets.status.atProvider.id,
          securityGroupIds: [firewall.status.atProvider.id],
          atRestEncryptionEnabled: 'true',
          transitEncryptionEnabled: true,
          autoGenerateAuthToken: true,
          authTokenSecretRef: { name: text`${this.request.name}-cache-password`, key: 'password' },
          tags,
        },
        writeConnectionSecretToRef: providerSecretRef(this),
      },
    });

    const alarm = awsAlarm(this, {
      identity,
      description: ALARM_DESCRIPTION,
      namespace: 'AWS/ElastiCache',
      metric: 'DatabaseMemoryUsagePercentage',
      // The metric is per node. The first holds the same data whether it is the primary or the replica.
      dimensions: { CacheClusterId: text`${identity.name}-001` },
      threshold: 80,
    });

    this.retainWhen(eq(spec.availability, 'production'));
    const host = server.status.atProvider.primaryEndpointAddress;
    publish(this, { host, port: PORT, password: server.connection('attribute.auth_token') });
    this.resources = { subnets, firewall, ingress, server, alarm };
  }
}
