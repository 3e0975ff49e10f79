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
  const visit = (node: Node, site: ExpressionSite): Finding[] => {
    const report = (severity: Finding['severity'], message: string): Finding => ({
      ...errorAt(site, { code: 'endless-wait', message, fix: FIX }),
      severity,
    });
    if (isPending(node) && site.decides === 'existence') {
      const message = 'A pending value decides here what exists, what it is called or whether it is kept.';
      return [errorAt(site, { code: 'status-decides-existence', message, fix: 'Use createWhen, or fail.' })];
    }
    if (node.op === 'coalesce' && node.value.op === 'read' && targetOf(node.value)) {
      const message = `This waits for ${formatPath(node.value.path)}, so coalesce never gives its fallback.`;
      // A resource's own status usually does come, and the first release accepted this.
      return [report(targetOf(node.value)?.reference ? 'error' : 'warning', message), ...visit(node.fallback, site)];
    }
    const [tested] = node.op === 'call' && node.name === 'isPresent' ? node.args : [];
    if (tested?.op === 'read' && isOptionalSpec(tested)) {
      return [report('error', `This waits for ${formatPath(tested.path)}, so isPresent is never false.`)];
    }
    if (node.op === 'read' && isOptionalSpec(node)) {
      const other = targetOf(node)?.type.kind;
      return [
        report('warning', `This waits for ever if the ${other} leaves out its optional ${formatPath(node.path)}.`),
      ];
    }
    return childrenOf(node).flatMap((child) => visit(child, site));
  };
  return sites.flatMap((site) => visit(site.node, site));
}
