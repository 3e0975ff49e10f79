import { childrenOf, isPending, type Node, type NodeOf } from '../../expr/nodes.js';
import type { Finding } from '../../../core/findings/finding.js';
import { formatPath } from '../../../core/model/json.js';
import type { Analysis } from '../analysis.js';
import type { ResourceModel } from '../model.js';
import { describePath } from '../schema-paths.js';
import { errorAt, type ExpressionSite } from '../sites.js';

const FIX = 'If the field may stay unset, read it with allowAbsent(…).';

/**
 * Checks for reads that are written as if the field could be absent, or that a valid request leaves unset. Both wait for
 * the field. `verify` cannot see that, because the objects that it makes up have every field that is read.
 */
export function checkWaitsEnd(sites: readonly ExpressionSite[], analysis: Analysis): Finding[] {
  const targetOf = ({ source }: NodeOf<'read'>): ResourceModel | undefined =>
    source.from === 'observed' ? analysis.resource(source.resource) : undefined;
  const isOptionalSpec = (read: NodeOf<'read'>): boolean => {
    const target = targetOf(read);
    if (!target?.reference || target.readiness !== 'request' || read.path[0] !== 'spec') return false;
    return describePath(target.type.schema, read.path).optional;
  };
  const findings: Finding[] = [];
  const report = (site: ExpressionSite, severity: Finding['severity'], message: string): void =>
    void findings.push({ ...errorAt(site, { code: 'endless-wait', message, fix: FIX }), severity });
  const visit = (node: Node, site: ExpressionSite): void => {
    const tested = node.op === 'call' && node.name === 'isPresent' ? node.args[0] : undefined;
    if (isPending(node) && site.decides === 'existence') {
      const message = 'A pending value decides here what exists, what it is called or whether it is kept.';
      findings.push(errorAt(site, { code: 'status-decides-existence', message, fix: 'Use createWhen, or fail.' }));
    } else if (node.op === 'coalesce' && node.value.op === 'read' && targetOf(node.value)) {
      const message = `This waits for ${formatPath(node.value.path)}, so coalesce never gives its fallback.`;
      // A resource's own status usually does come, and the first release accepted this.
      report(site, targetOf(node.value)?.reference ? 'error' : 'warning', message);
      visit(node.fallback, site);
    } else if (tested?.op === 'read' && isOptionalSpec(tested)) {
      report(site, 'error', `This waits for ${formatPath(tested.path)}, so isPresent is never false.`);
    } else if (node.op === 'read' && isOptionalSpec(node)) {
      const other = targetOf(node)?.type.kind;
      report(site, 'warning', `This waits for ever if the ${other} leaves out its optional ${formatPath(node.path)}.`);
    } else {
      for (const child of childrenOf(node)) visit(child, site);
    }
  };
  for (const site of sites) visit(site.node, site);
  return findings;
}
