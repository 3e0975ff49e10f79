import { coalesce, current, eq, isPresent, join, map, match, text, Variant, when, type Product } from 'cdk8s-airframe';
import * as redis from '../../imports/redis.gcp.m.upbound.io.js';
import { gcp } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { gcpAlarm, type GcpAlarm } from '../shared/alarms.js';
import { placementOf, type InNetworkProps } from '../shared/network.js';
import { column } from '../shared/tables.js';
import type { contract } from './contract.js';
import { ALARM_DESCRIPTION, providerSecretRef, publish } from './publish.js';

const SIZES = {
  small: { memoryGb: 1 },
  medium: { memoryGb: 6 },
  large: { memoryGb: 12 },
};

// DISABLED is written out, because a field that is dropped keeps its value.
const AVAILABILITY = {
  development: { tier: 'BASIC', persistence: { persistenceMode: 'DISABLED' } },
  standard: { tier: 'STANDARD_HA', persistence: { persistenceMode: 'DISABLED' } },
  production: { tier: 'STANDARD_HA', persistence: { persistenceMode: 'RDB', rdbSnapshotPeriod: 'TWELVE_HOURS' } },
};

export class GcpCache extends Variant<typeof contract> {
  static readonly tables = { sizes: SIZES, availability: AVAILABILITY };
  readonly resources: {
    readonly server: redis.Instance;
    readonly alarm: GcpAlarm;
  };

  constructor(product: Product<typeof contract>, tables = GcpCache.tables, props: InNetworkProps = {}) {
    super(product, 'gcp');
    const { spec, tags } = this;
    const environment = this.environment(gcp);
    const { project, region } = environment;
    const identity = cloudIdentity(this, 'Cache', redis.Instance, environment);
    const placement = placementOf(this, 'gcp', props);
    const availability = match(spec.availability, tables.availability);
    const production = eq(spec.availability, 'production');
    // A resource that was created with LateInitialize holds a maintenance version for good, so it must follow Google's.
    const now = current(redis.Instance);
    const pinned = now.spec.forProvider.maintenanceVersion;
    const maintenanceVersion = when(isPresent(pinned), coalesce(now.status.atProvider.maintenanceVersion, pinned));

    const server = new redis.Instance(this, 'server', {
      metadata: { externalName: identity.name },
      spec: {
        // LateInitialize would pin the maintenance version, which Google raises and which cannot be lowered.
        managementPolicies: when(
          production,
          ['Observe', 'Create', 'Update'],
          ['Observe', 'Create', 'Update', 'Delete'],
        ),
        forProvider: {
          project,
          region,
          redisVersion: 'REDIS_7_2',
          maintenanceVersion,
          memorySizeGb: match(spec.size, column(tables.sizes, 'memoryGb')),
          tier: availability.tier,
          persistenceConfig: availability.persistence,
          authorizedNetwork: placement.pick(({ id }) => id, environment.network),
          connectMode: 'PRIVATE_SERVICE_ACCESS',
          transitEncryptionMode: 'SERVER_AUTHENTICATION',
          authEnabled: true,
          deletionProtection: production,
          labels: tags,
        },
        writeConnectionSecretToRef: providerSecretRef(this),
      },
    }).dependsOn(...placement.dependencies);

    const alarm = gcpAlarm(this, {
      identity,
      subject: 'memory',
      description: ALARM_DESCRIPTION,
      metric: 'redis.googleapis.com/stats/memory/system_memory_usage_ratio',
      resource: {
        type: 'redis_instance',
        label: 'instance_id',
        value: text`projects/${project}/locations/${region}/instances/${identity.name}`,
      },
      threshold: 0.8,
    });

    this.retainWhen(production);
    const { host, port, serverCaCerts } = server.status.atProvider;
    // While the instance's own authority is rotated there are several, and clients must trust them all.
    const certificates = map(serverCaCerts, ({ cert }) => cert);
    publish(this, { host, port, password: server.connection('attribute.auth_string'), ca: join(certificates, '\n') });
    this.resources = { server, alarm };
  }
}
