// How a network's block is divided. No part depends on the number of zones, and live subnets cannot move, so this
// never changes: a quarter for each of three zones, and the last quarter for what the cloud itself needs.
import { cidrSubnet, type Expr, type Input } from 'cdk8s-airframe';

export function privateBlock(cidr: Input<string>, zone: Input<number>): Expr<string> {
  return cidrSubnet(cidr, 2, zone);
}

/** For the NAT gateways on AWS, and for managed databases on Azure and GCP. */
export function serviceBlock(cidr: Input<string>): Expr<string> {
  return cidrSubnet(cidr, 2, 3);
}

/** The subnet of an Azure network that is delegated to PostgreSQL. */
export const POSTGRES_SUBNET = 'postgres';
