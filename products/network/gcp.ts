import { at, cidrPrefixLength, Each, eq, range, split, text, Variant, type Expr, type Product } from 'cdk8s-airframe';
import * as compute from '../../imports/compute.gcp.m.upbound.io.js';
import * as servicenetworking from '../../imports/servicenetworking.gcp.m.upbound.io.js';
import { gcp } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { privateBlock, serviceBlock } from './blocks.js';
import type { contract } from './contract.js';

export class GcpNetwork extends Variant<typeof contract> {
  static readonly tables = {};
  readonly resources: {
    readonly network: compute.Network;
    readonly zones: Each<Expr<readonly number[]>, { readonly subnet: compute.Subnetwork }>;
    readonly router: compute.Router;
    readonly nat: compute.RouterNAT;
    readonly services: compute.GlobalAddress;
    readonly peering: servicenetworking.Connection;
  };

  constructor(product: Product<typeof contract>) {
    super(product, 'gcp');
    const { spec, tags } = this;
    const environment = this.environment(gcp);
    const { project, region } = environment;
    // A subnet's name adds a hyphen and a digit.
    const { name, idOf } = cloudIdentity(this, 'Network', compute.Network, environment, { reserve: 2 });
    const metadata = { externalName: name };

    const network = new compute.Network(this, 'network', {
      metadata,
      spec: { forProvider: { project, autoCreateSubnetworks: false } },
    });
    const { id } = network.status.atProvider;

    const zones = new Each(
      this,
      'zones',
      range(spec.zones),
      (zone) => zone,
      (scope, zone) => ({
        subnet: new compute.Subnetwork(scope, 'subnet', {
          metadata: { externalName: text`${name}-${zone}` },
          spec: {
            forProvider: {
              project,
              region,
              network: id,
              ipCidrRange: privateBlock(spec.cidr, zone),
              privateIpGoogleAccess: true,
            },
          },
        }),
      }),
    );

    // Cloud NAT serves the whole region and belongs to no zone, so every class gets the same.
    const router = new compute.Router(this, 'router', {
      metadata,
      spec: { forProvider: { project, region, network: id } },
    });
    const nat = new compute.RouterNAT(this, 'nat', {
      metadata,
      spec: {
        forProvider: {
          project,
          region,
          router: name,
          natIpAllocateOption: 'AUTO_ONLY',
          sourceSubnetworkIpRangesToNat: 'ALL_SUBNETWORKS_ALL_IP_RANGES',
        },
      },
    }).dependsOn(router);

    // Private services access, through which Cloud SQL and Memorystore get their addresses.
    const block = serviceBlock(spec.cidr);
    const services = new compute.GlobalAddress(this, 'services', {
      metadata,
      spec: {
        forProvider: {
          project,
          network: id,
          purpose: 'VPC_PEERING',
          addressType: 'INTERNAL',
          address: at(split(block, '/'), 0),
          prefixLength: cidrPrefixLength(block),
          labels: tags,
        },
      },
    });
    const peering = new servicenetworking.Connection(this, 'peering', {
      metadata: { externalName: idOf('peering') },
      spec: {
        forProvider: { network: id, service: 'servicenetworking.googleapis.com', reservedPeeringRanges: [name] },
      },
    }).dependsOn(services);

    this.retainWhen(eq(spec.availability, 'production'));
    this.setStatus({ id, cloud: 'gcp', privateSubnetIds: zones.collect(({ subnet }) => subnet.status.atProvider.id) });
    this.resources = { network, zones, router, nat, services, peering };
  }
}
