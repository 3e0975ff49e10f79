import { policy } from 'cdk8s-airframe/policy';
import type * as gcp from '../../imports/compute.gcp.m.upbound.io.js';
import type * as aws from '../../imports/ec2.aws.m.upbound.io.js';
import type * as azure from '../../imports/network.azure.m.upbound.io.js';
import { everythingIsKept, isProduction } from '../shared/checks.js';
import type { contract } from './contract.js';

type Network = typeof contract;

const kind = 'Network';
const AWS_SUBNET = 'ec2.aws/Subnet';
const AZURE_SUBNET = 'network.azure/Subnet';

/** The first address of a block, and the first one after it. */
function boundsOf(block: string): [start: number, end: number] {
  const [address = '', prefix] = block.split('/');
  const start = address.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0);
  return [start, start + 2 ** (32 - Number(prefix))];
}

export const divided = policy<Network>({
  kind,
  name: "Each zone has a subnet. Subnets lie within the network's block, and do not overlap.",
  check({ every, ensure, spec, status }) {
    const [first, last] = boundsOf(spec.cidr);
    const taken: [number, number][] = [];
    const isFree = (block = ''): boolean => {
      const [start, end] = boundsOf(block);
      const overlaps = taken.some(([from, to]) => start < to && from < end);
      taken.push([start, end]);
      return first <= start && end <= last && !overlaps;
    };
    every<aws.SubnetFields>(AWS_SUBNET, ({ spec: { forProvider: it } }) => isFree(it.cidrBlock));
    every<azure.SubnetFields>(AZURE_SUBNET, ({ spec: { forProvider: it } }) => isFree(it.addressPrefixes?.[0]));
    every<gcp.SubnetworkFields>('Subnetwork', ({ spec: { forProvider: it } }) => isFree(it.ipCidrRange));
    every<gcp.GlobalAddressFields>('GlobalAddress', ({ spec: { forProvider: it } }) =>
      isFree(`${it.address}/${it.prefixLength}`),
    );
    ensure(
      new Set(status.privateSubnetIds).size === spec.zones,
      'status.privateSubnetIds must have an id for each zone.',
    );
  },
});

export const isolated = policy<Network>({
  kind,
  name: 'A private subnet reaches the internet through NAT, and in no other way.',
  check({ every, some, variant, status }) {
    every<aws.SubnetFields>(AWS_SUBNET, ({ spec }) => spec.forProvider.mapPublicIpOnLaunch === false);
    every<azure.SubnetFields>(
      AZURE_SUBNET,
      ({ spec: { forProvider: it } }) => it.delegation !== undefined || it.defaultOutboundAccessEnabled === false,
    );
    if (variant === 'gcp') {
      some<gcp.RouterNATFields>(
        'RouterNAT',
        ({ spec }) => spec.forProvider.sourceSubnetworkIpRangesToNat === 'ALL_SUBNETWORKS_ALL_IP_RANGES',
      );
      return;
    }
    for (const subnetId of status.privateSubnetIds) {
      if (variant === 'azure') {
        some<azure.SubnetNATGatewayAssociationFields>(
          'SubnetNATGatewayAssociation',
          ({ spec }) => spec.forProvider.subnetId === subnetId,
        );
        continue;
      }
      let table: string | undefined;
      some<aws.RouteTableAssociationFields>('RouteTableAssociation', ({ spec: { forProvider: it } }) => {
        if (it.subnetId === subnetId) table = it.routeTableId;
        return it.subnetId === subnetId;
      });
      some<aws.RouteFields>(
        'ec2.aws/Route',
        ({ spec: { forProvider: it } }) => it.routeTableId === table && it.natGatewayId !== undefined,
      );
      every<aws.RouteFields>(
        'ec2.aws/Route',
        ({ spec: { forProvider: it } }) => it.routeTableId !== table || it.gatewayId === undefined,
      );
    }
  },
});

export const redundant = policy<Network>({
  kind,
  name: "In production, no zone's way to the internet depends on another zone.",
  when: isProduction,
  check({ every, some, variant }) {
    const gateways = new Set<string>();
    every<aws.RouteFields>(
      'ec2.aws/Route',
      ({
        spec: {
          forProvider: { natGatewayId },
        },
      }) => {
        if (natGatewayId === undefined) return true;
        const isShared = gateways.has(natGatewayId);
        gateways.add(natGatewayId);
        return !isShared;
      },
    );
    every<azure.NATGatewayFields>('network.azure/NATGateway', ({ spec }) => spec.forProvider.skuName === 'StandardV2');
    // Cloud NAT is regional.
    if (variant === 'gcp') some('RouterNAT');
  },
});

export const accepted = policy<Network>({
  kind,
  name: 'The provider accepts the network, which its schema does not show.',
  check({ every }) {
    every<aws.SubnetFields>(AWS_SUBNET, ({ spec }) => Number(spec.forProvider.cidrBlock?.split('/')[1]) <= 28);
    // A StandardV2 gateway must state no zones, and LateInitialize would add those that Azure reports.
    every<azure.NATGatewayFields>(
      'network.azure/NATGateway',
      ({ spec: { forProvider: it, managementPolicies = ['*'] } }) =>
        it.skuName !== 'StandardV2' ||
        (it.zones === undefined && !managementPolicies.some((action) => action === '*' || action === 'LateInitialize')),
    );
    // Cloud SQL takes a whole /24 of the range, and Memorystore needs room beside it.
    every<gcp.GlobalAddressFields>('GlobalAddress', ({ spec }) => (spec.forProvider.prefixLength ?? 32) < 24);
  },
});

export const retained = policy<Network>({
  kind,
  name: 'A production network outlives its request.',
  when: isProduction,
  check: everythingIsKept,
});
