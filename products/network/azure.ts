import { at, Each, eq, range, required, split, text, Variant, when, type Expr, type Product } from 'cdk8s-airframe';
import * as azureNetwork from '../../imports/network.azure.m.upbound.io.js';
import { azure } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { POSTGRES_SUBNET, privateBlock, serviceBlock } from './blocks.js';
import type { contract } from './contract.js';

// It spans the zones and costs the same as Standard. A subnet cannot change its gateway, so every class gets it.
const ZONE_REDUNDANT = 'StandardV2';

export class AzureNetwork extends Variant<typeof contract> {
  static readonly tables = {};
  readonly resources: {
    readonly network: azureNetwork.VirtualNetwork;
    readonly address: azureNetwork.PublicIP;
    readonly nat: azureNetwork.NATGateway;
    readonly 'nat-address': azureNetwork.NATGatewayPublicIPAssociation;
    readonly zones: Each<Expr<readonly number[]>, { readonly subnet: azureNetwork.Subnet }>;
    readonly postgres: azureNetwork.Subnet;
    readonly 'postgres-dns': azureNetwork.PrivateDNSZoneVirtualNetworkLink;
    readonly 'redis-dns': azureNetwork.PrivateDNSZoneVirtualNetworkLink;
  };

  constructor(product: Product<typeof contract>) {
    super(product, 'azure');
    const { spec, tags } = this;
    const environment = this.environment(azure);
    const { location, resourceGroup: resourceGroupName } = environment;
    const { name, idOf } = cloudIdentity(this, 'Network', azureNetwork.VirtualNetwork, environment);
    const production = eq(spec.availability, 'production');
    const metadata = { externalName: name };
    const inNetwork = { resourceGroupName, virtualNetworkName: name };

    const network = new azureNetwork.VirtualNetwork(this, 'network', {
      metadata,
      spec: { forProvider: { location, resourceGroupName, addressSpace: [spec.cidr], tags } },
    });
    const { id } = network.status.atProvider;

    const address = new azureNetwork.PublicIP(this, 'address', {
      metadata,
      spec: {
        forProvider: {
          location,
          resourceGroupName,
          sku: ZONE_REDUNDANT,
          allocationMethod: 'Static',
          zones: ['1', '2', '3'],
          tags,
        },
      },
    });
    const nat = new azureNetwork.NATGateway(this, 'nat', {
      metadata,
      spec: {
        // LateInitialize would copy the zones that Azure reports, and the provider refuses any with this SKU.
        managementPolicies: when(
          production,
          ['Observe', 'Create', 'Update'],
          ['Observe', 'Create', 'Update', 'Delete'],
        ),
        forProvider: { location, resourceGroupName, skuName: ZONE_REDUNDANT, tags },
      },
    });
    const natGatewayId = nat.status.atProvider.id;
    const natAddress = new azureNetwork.NATGatewayPublicIPAssociation(this, 'nat-address', {
      metadata: { externalName: idOf('nat-address') },
      spec: { forProvider: { natGatewayId, publicIpAddressId: address.status.atProvider.id } },
    });

    const zones = new Each(
      this,
      'zones',
      range(spec.zones),
      (zone) => zone,
      (scope, zone) => {
        const subnet = new azureNetwork.Subnet(scope, 'subnet', {
          metadata: { externalName: text`private-${zone}` },
          spec: {
            forProvider: {
              ...inNetwork,
              addressPrefixes: [privateBlock(spec.cidr, zone)],
              defaultOutboundAccessEnabled: false,
            },
          },
        }).dependsOn(network);
        new azureNetwork.SubnetNATGatewayAssociation(scope, 'egress', {
          metadata: { externalName: idOf(text`zones/${zone}/egress`) },
          spec: { forProvider: { subnetId: subnet.status.atProvider.id, natGatewayId } },
        });
        return { subnet };
      },
    );

    const postgres = new azureNetwork.Subnet(this, 'postgres', {
      metadata: { externalName: POSTGRES_SUBNET },
      spec: {
        forProvider: {
          ...inNetwork,
          addressPrefixes: [serviceBlock(spec.cidr)],
          // Azure adds this endpoint and this action by itself. Were they left out, the provider would remove them.
          serviceEndpoints: ['Microsoft.Storage'],
          delegation: [
            {
              name: 'postgres',
              serviceDelegation: {
                name: 'Microsoft.DBforPostgreSQL/flexibleServers',
                actions: ['Microsoft.Network/virtualNetworks/subnets/join/action'],
              },
            },
          ],
        },
      },
    }).dependsOn(network);

    // A Database or a Cache registers its name in the environment's zone, whichever network it is in.
    const link = (key: string, zoneId: Expr<string>): azureNetwork.PrivateDNSZoneVirtualNetworkLink => {
      const part = (position: number): Expr<string> =>
        required(
          at(split(zoneId, '/'), position),
          'The EnvironmentConfig azure must give each DNS zone by its whole id.',
        );
      return new azureNetwork.PrivateDNSZoneVirtualNetworkLink(this, key, {
        metadata,
        spec: {
          forProvider: {
            resourceGroupName: part(4),
            privateDnsZoneName: part(8),
            virtualNetworkId: id,
            registrationEnabled: false,
            tags,
          },
        },
      });
    };

    this.resources = {
      network,
      address,
      nat,
      'nat-address': natAddress,
      zones,
      postgres,
      'postgres-dns': link('postgres-dns', environment.postgresDnsZoneId),
      'redis-dns': link('redis-dns', environment.redisDnsZoneId),
    };
    this.retainWhen(production);
    this.setStatus({
      id,
      cloud: 'azure',
      privateSubnetIds: zones.collect(({ subnet }) => subnet.status.atProvider.id),
    });
  }
}
