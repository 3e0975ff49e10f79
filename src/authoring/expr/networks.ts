import { apply } from './expr.js';
import type { Numeric } from './numbers.js';
import type { AbsentIn, Expr, Input } from './types.js';

type Block = Input<string | undefined>;

/**
 * Gives a subnet of an IPv4 block, as Terraform's `cidrsubnet` does. Its prefix is `newBits` longer than the block's,
 * and `number` says which of those subnets it is, from 0. The template fails if the block has no such subnet.
 * @example cidrSubnet('10.0.0.0/16', 4, spec.replicas);
 */
export function cidrSubnet<B extends Block, Bits extends Numeric, N extends Numeric>(
  block: B,
  newBits: Bits,
  number: N,
): Expr<NoInfer<string | AbsentIn<B | Bits | N>>> {
  return apply('cidrSubnet', block, newBits, number);
}

/**
 * Gives the length of an IPv4 block's prefix, such as 16 for `10.0.0.0/16`. Other text makes the template fail.
 * @example cidrSubnet(spec.name, sub(24, cidrPrefixLength(spec.name)), 0);
 */
export function cidrPrefixLength<B extends Block>(block: B): Expr<NoInfer<number | AbsentIn<B>>> {
  return apply('cidrPrefixLength', block);
}
