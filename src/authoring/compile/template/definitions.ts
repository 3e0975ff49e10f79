import { childrenOf, type FunctionName, type Node } from '../../expr/nodes.js';
import { DEEP_MERGE } from './collection-functions.js';
import { CIDR_SUBNET, REQUIRE_BLOCK } from './network-functions.js';
import { REQUIRE_TEXT } from './shapes.js';

const DEFINITIONS: Partial<Record<FunctionName, readonly string[]>> = {
  cidrSubnet: [REQUIRE_BLOCK, CIDR_SUBNET],
  cidrPrefixLength: [REQUIRE_BLOCK],
  deepMerge: [DEEP_MERGE],
};

/** The named templates that the variant's functions call. A Composition holds only those that it needs. */
export function functionDefinitions(expressions: readonly Node[]): string[] {
  const needed = new Set<string>();
  const visit = (node: Node): void => {
    if (node.op === 'call') for (const definition of DEFINITIONS[node.name] ?? []) needed.add(definition);
    if (node.op === 'raw') needed.add(REQUIRE_TEXT);
    childrenOf(node).forEach(visit);
  };
  expressions.forEach(visit);
  return [...needed].sort();
}
