// The field `network` of Database and Cache. A product has it only if it is given the platform's Network.
import { count, eq, gte, immutable, Reference, required, when } from 'cdk8s-airframe';
import type { Expr, Product } from 'cdk8s-airframe';
import type { Construct } from 'constructs';
import { z } from 'zod';
import type { contract } from '../network/contract.js';
import type { Cloud } from './product.js';

/** The props of a product whose requests can name a Network. */
export interface InNetworkProps {
  /**
   * The platform's Network. With it, requests get the optional field `network`.
   * @default every request is placed in the network of its EnvironmentConfig
   */
  readonly network?: Pick<Product<typeof contract>, 'contract'>;
}

export function networkField({ network }: InNetworkProps): z.ZodRawShape {
  if (network === undefined) return {};
  const name = z
    .string()
    .min(1)
    .max(63)
    .regex(/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/);
  const description = "A Network in this namespace, all of which may connect. Without it, the cluster's own network.";
  return { network: immutable(name).optional().describe(description) };
}

interface Named {
  readonly id: Expr<string>;
  readonly cidr: Expr<string>;
  readonly subnetIds: Expr<readonly string[]>;
}

/** Where a request is placed: in the Network that it names, or else where its EnvironmentConfig says. */
export interface Placement {
  readonly pick: <A, B>(named: (network: Named) => A, otherwise: B) => B | ReturnType<typeof when<A, B>>;
  /** What a server waits for. Its subnet is of no use before the rest of the Network is ready. */
  readonly dependencies: readonly Reference<typeof contract>[];
}

type Placed = Construct & { readonly spec: { readonly size: unknown; readonly network?: Expr<string | undefined> } };

export function placementOf(variant: Placed, cloud: Cloud, props: InNetworkProps): Placement {
  if (props.network === undefined) return { pick: (_, otherwise) => otherwise, dependencies: [] };
  const network = new Reference(variant, 'network', { to: props.network.contract, name: variant.spec.network });
  const { id, cloud: itsCloud, privateSubnetIds } = network.status;
  const isHere = eq(itsCloud, cloud);
  const elsewhere = `spec.network names a Network that is not on ${cloud}.`;
  const subnetIds = required(when(isHere, privateSubnetIds), elsewhere);
  const named = {
    id: required(when(isHere, id), elsewhere),
    cidr: network.fields.spec.cidr,
    // RDS refuses subnets that are all in one zone, and so does an ElastiCache that has a replica.
    subnetIds:
      cloud === 'aws'
        ? required(when(gte(count(subnetIds), 2), subnetIds), 'On AWS, the Network needs two or more zones.')
        : subnetIds,
  };
  return { pick: (read, otherwise) => when(network.isNamed, read(named), otherwise), dependencies: [network] };
}
