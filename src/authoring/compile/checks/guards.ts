import { call, childrenOf, literal, type Node, type NodeOf } from '../../expr/nodes.js';
import { itemLoops } from '../loops.js';
import type { ExpressionSite } from '../sites.js';

/** What is certain where a read stands: the conditions that hold, and the items in reach. */
export interface Certainty {
  readonly conditions: readonly Node[];
  readonly items: readonly string[];
  /** Only whether it is there goes anywhere, and not its value. */
  readonly isOnlyTested?: boolean;
}

/** The parts of a condition that all hold when it does, each as comparable text. */
export function conjunctsOf(condition: Node): string[] {
  if (condition.op === 'shared') return conjunctsOf(condition.value);
  if (condition.op !== 'call') return [JSON.stringify(condition)];
  if (condition.name === 'and') return condition.args.flatMap(conjunctsOf);
  const [inner] = condition.args;
  const twiceNegated = condition.name === 'not' && inner?.op === 'call' && inner.name === 'not';
  return twiceNegated ? inner.args.flatMap(conjunctsOf) : [JSON.stringify(condition)];
}

export function visitReads(site: ExpressionSite, visit: (read: NodeOf<'read'>, certain: Certainty) => void): void {
  const given = (condition: Node, certain: Certainty): Certainty => ({
    conditions: [...certain.conditions, condition],
    items: certain.items,
  });
  const walk = (node: Node, certain: Certainty): void => {
    if (node.op === 'read') {
      visit(node, certain);
    } else if (node.op === 'when') {
      walk(node.condition, certain);
      walk(node.value, given(node.condition, certain));
      walk(node.otherwise, given(call('not', node.condition), certain));
    } else if (node.op === 'match') {
      walk(node.subject, certain);
      for (const [key, row] of node.cases) {
        if (row.op !== 'literal') walk(row, given(call('eq', node.subject, literal(key)), certain));
      }
    } else if (node.op === 'map' || node.op === 'filter') {
      walk(node.list, certain);
      walk(node.body, { ...certain, items: [...certain.items, node.item] });
    } else if (node.op === 'collect' || node.op === 'lookup') {
      if (node.op === 'lookup') walk(node.key, certain);
      walk(node.body, { ...certain, items: [...certain.items, node.loop] });
    } else if (node.op === 'call' && node.name === 'isPresent' && node.args[0]?.op === 'read') {
      visit(node.args[0], { ...certain, isOnlyTested: true });
    } else {
      for (const child of childrenOf(node)) walk(child, certain);
    }
  };
  walk(site.node, {
    conditions: site.enclosures.filter((each) => each.kind === 'when').map(({ condition }) => condition),
    items: itemLoops(site.enclosures).map(({ item }) => item),
  });
}
