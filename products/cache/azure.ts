import { at, eq, match, ne, Variant, when, type Product } from 'cdk8s-airframe';
import * as cache from '../../imports/cache.azure.m.upbound.io.js';
import { azure } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { azureAlarm, type AzureAlarm } from '../shared/alarms.js';
import { azurePrivateEndpoint, type AzureEndpoint } from '../shared/private-endpoint.js';
import { placementOf, type InNetworkProps } from '../shared/network.js';
import { column } from '../shared/tables.js';
import type { contract } from './contract.js';
import { ALARM_DESCRIPTION, providerSecretRef, publish } from './publish.js';

// NoCluster, which ordinary clients need, ends at 25 GB.
const SIZES = {
  small: { sku: 'Balanced_B1' },
  medium: { sku: 'Balanced_B5' },
  large: { sku: 'Balanced_B10' },
};

export class AzureCache extends Variant<typeof contract> {
  static readonly tables = { sizes: SIZES };
  readonly resources: {
    readonly server: cache.ManagedRedis;
    readonly endpoint: AzureEndpoint;
    readonly alarm: AzureAlarm;
  };

  constructor(product: Product<typeof contract>, tables = AzureCache.tables, props: InNetworkProps = {}) {
    super(product, 'azure');
    const { spec, tags } = this;
    const environment = this.environment(azure);
    const identity = cloudIdentity(this, 'Cache', cache.ManagedRedis, environment);
    const placement = placementOf(this, 'azure', props);
    const production = eq(spec.availability, 'production');

    const server = new cache.ManagedRedis(this, 'server', {
      metadata: { externalName: identity.name },
      spec: {
        forProvider: {
          location: environment.location,
          resourceGroupName: environment.resourceGroup,
          skuName: match(spec.size, column(tables.sizes, 'sku')),
          highAvailabilityEnabled: ne(spec.availability, 'development'),
          publicNetworkAccess: 'Disabled',
          defaultDatabase: {
            clientProtocol: 'Encrypted',
            clusteringPolicy: 'NoCluster',
            accessKeysAuthenticationEnabled: true,
            persistenceRedisDatabaseBackupFrequency: when(production, '12h'),
          },
          tags,
        },
        writeConnectionSecretToRef: providerSecretRef(this),
      },
    });
    const { id: targetId, hostname, defaultDatabase } = server.status.atProvider;

    const privateEndpoint = azurePrivateEndpoint(this, {
      name: identity.name,
      targetId,
      subresource: 'redisEnterprise',
      dnsZoneId: environment.redisDnsZoneId,
      subnetId: placement.pick(({ subnetIds }) => at(subnetIds, 0), environment.endpointSubnetId),
    });

    const alarm = azureAlarm(this, {
      identity,
      description: ALARM_DESCRIPTION,
      namespace: 'Microsoft.Cache/redisEnterprise',
      metric: 'usedmemorypercentage',
      aggregation: 'Maximum',
      targetId,
      threshold: 80,
    });

    this.retainWhen(production);
    const password = server.connection('attribute.default_database.0.primary_access_key');
    publish(this, { host: hostname, port: defaultDatabase.port, password });
    this.resources = { server, endpoint: privateEndpoint, alarm };
  }
}
