import { at, cidrSubnet, coalesce, Each, eq, range, required, text, Variant, when } from 'cdk8s-airframe';
import type { Expr, Input, Product } from 'cdk8s-airframe';
import type { Construct } from 'constructs';
import * as ec2 from '../../imports/ec2.aws.m.upbound.io.js';
import { aws } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { privateBlock, serviceBlock } from './blocks.js';
import type { contract } from './contract.js';

const INTERNET = '0.0.0.0/0';

interface Egress {
  readonly subnet: ec2.Subnet;
  readonly address: ec2.EIP;
  readonly nat: ec2.NATGateway;
}

interface Zone {
  readonly subnet: ec2.Subnet;
  readonly table: ec2.RouteTable;
}

export class AwsNetwork extends Variant<typeof contract> {
  static readonly tables = {};
  readonly resources: {
    readonly network: ec2.VPC;
    readonly gateway: ec2.InternetGateway;
    readonly table: ec2.RouteTable;
    readonly route: ec2.Route;
    readonly egress: Each<Expr<readonly number[]>, Egress>;
    readonly zones: Each<Expr<readonly number[]>, Zone>;
  };

  constructor(product: Product<typeof contract>) {
    super(product, 'aws');
    const { spec, tags } = this;
    const environment = this.environment(aws);
    const { region } = environment;
    const { idOf } = cloudIdentity(this, 'Network', { maxLength: 255, alphabet: 'hyphenated' }, environment);
    const production = eq(spec.availability, 'production');
    const zoneNames = coalesce(environment.availabilityZones, [text`${region}a`, text`${region}b`, text`${region}c`]);

    const network = new ec2.VPC(this, 'network', {
      metadata: { externalName: idOf('network') },
      spec: { forProvider: { region, cidrBlock: spec.cidr, enableDnsSupport: true, enableDnsHostnames: true, tags } },
    });
    const vpcId = network.status.atProvider.id;

    // Each of these takes the start of its key, under which the environment can give the id of one to adopt.
    const routeTable = (scope: Construct, path: Input<string>): ec2.RouteTable =>
      new ec2.RouteTable(scope, 'table', {
        metadata: { externalName: idOf(text`${path}table`) },
        spec: { forProvider: { region, vpcId, tags } },
      });
    const routedSubnet = (
      scope: Construct,
      path: Input<string>,
      { zone, cidrBlock, table }: { zone: Expr<number>; cidrBlock: Expr<string>; table: ec2.RouteTable },
    ): { subnet: ec2.Subnet; routing: ec2.RouteTableAssociation } => {
      const availabilityZone = required(
        at(zoneNames, zone),
        'The EnvironmentConfig aws has too few availabilityZones.',
      );
      const subnet = new ec2.Subnet(scope, 'subnet', {
        metadata: { externalName: idOf(text`${path}subnet`) },
        spec: { forProvider: { region, vpcId, availabilityZone, cidrBlock, mapPublicIpOnLaunch: false, tags } },
      });
      const routing = new ec2.RouteTableAssociation(scope, 'routing', {
        metadata: { externalName: idOf(text`${path}routing`) },
        spec: {
          forProvider: { region, subnetId: subnet.status.atProvider.id, routeTableId: table.status.atProvider.id },
        },
      });
      return { subnet, routing };
    };

    const gateway = new ec2.InternetGateway(this, 'gateway', {
      metadata: { externalName: idOf('gateway') },
      spec: { forProvider: { region, vpcId, tags } },
    });
    const publicTable = routeTable(this, '');
    const route = new ec2.Route(this, 'route', {
      spec: {
        forProvider: {
          region,
          routeTableId: publicTable.status.atProvider.id,
          destinationCidrBlock: INTERNET,
          gatewayId: gateway.status.atProvider.id,
        },
      },
    });

    // A NAT gateway lives in one zone. In production each zone has its own; otherwise all share that of the first.
    const egress = new Each(
      this,
      'egress',
      range(when(production, spec.zones, 1)),
      (zone) => zone,
      (scope, zone): Egress => {
        const path = text`egress/${zone}/`;
        const cidrBlock = cidrSubnet(serviceBlock(spec.cidr), 2, zone);
        const { subnet, routing } = routedSubnet(scope, path, { zone, cidrBlock, table: publicTable });
        const address = new ec2.EIP(scope, 'address', {
          metadata: { externalName: idOf(text`${path}address`) },
          spec: { forProvider: { region, domain: 'vpc', tags } },
        });
        // It fails if it is made before the internet gateway, and must not take traffic before it has a way out.
        const nat = new ec2.NATGateway(scope, 'nat', {
          metadata: { externalName: idOf(text`${path}nat`) },
          spec: {
            forProvider: {
              region,
              subnetId: subnet.status.atProvider.id,
              allocationId: address.status.atProvider.id,
              tags,
            },
          },
        }).dependsOn(route, routing);
        return { subnet, address, nat };
      },
    );

    const zones = new Each(
      this,
      'zones',
      range(spec.zones),
      (zone) => zone,
      (scope, zone): Zone => {
        const path = text`zones/${zone}/`;
        const table = routeTable(scope, path);
        const { subnet } = routedSubnet(scope, path, { zone, cidrBlock: privateBlock(spec.cidr, zone), table });
        new ec2.Route(scope, 'route', {
          spec: {
            forProvider: {
              region,
              routeTableId: table.status.atProvider.id,
              destinationCidrBlock: INTERNET,
              natGatewayId: egress.lookup(when(production, zone, 0), ({ nat }) => nat.status.atProvider.id),
            },
          },
        });
        return { subnet, table };
      },
    );

    this.retainWhen(production);
    this.setStatus({
      id: vpcId,
      cloud: 'aws',
      privateSubnetIds: zones.collect(({ subnet }) => subnet.status.atProvider.id),
    });
    this.resources = { network, gateway, table: publicTable, route, egress, zones };
  }
}
