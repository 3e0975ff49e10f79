import { childrenOf, type Node } from '../../expr/nodes.js';
import type { Finding, FindingText } from '../../../core/findings/finding.js';
import { findLoop, itemLoops } from '../loops.js';
import type { VariantModel } from '../model.js';
import { errorAt, type ExpressionSite } from '../sites.js';

/** Checks that each `collect` and `lookup` stands where the items of its `Each` can be reached. */
export function checkLoopsAreInReach(variant: VariantModel, sites: readonly ExpressionSite[]): Finding[] {
  const findings: Finding[] = [];
  const visit = (node: Node, site: ExpressionSite, entered: readonly string[]): void => {
    if (node.op !== 'collect' && node.op !== 'lookup') {
      for (const child of childrenOf(node)) visit(child, site, entered);
      return;
    }
    const problem = problemWith(node.loop, site, entered, variant);
    if (problem) findings.push(errorAt(site, problem));
    if (node.op === 'lookup') visit(node.key, site, entered);
    visit(node.body, site, [...entered, node.loop]);
  };
  for (const site of sites)
    visit(
      site.node,
      site,
      itemLoops(site.enclosures).map(({ item }) => item),
    );
  return findings;
}

function problemWith(
  id: string,
  site: ExpressionSite,
  entered: readonly string[],
  variant: VariantModel,
): FindingText | undefined {
  const loop = findLoop(variant, id);
  if (loop === undefined) {
    const message = 'This reads an Each that creates no resource in this variant.';
    return { code: 'foreign-expression', message, fix: 'To compute a list from a list, use map.' };
  }
  const { path } = loop.each;
  if (entered.includes(id)) {
    const message = `${path} is read from inside itself.`;
    return { code: 'expression-misuse', message, fix: 'Move what reads it into a second Each.' };
  }
  const outer = itemLoops(loop.around).find(({ item }) => !entered.includes(item));
  if (outer) {
    const message = `There is one ${path} for each item of ${outer.path}.`;
    return { code: 'foreign-expression', message, fix: `Read it inside a collect or a lookup of ${outer.path}.` };
  }
  if (site.decides !== 'existence') return undefined;
  return {
    code: 'expression-misuse',
    message: `What ${path} creates cannot decide what exists, what it is called or whether it is kept.`,
    fix: 'Use map or filter on the list that the Each runs over.',
  };
}
