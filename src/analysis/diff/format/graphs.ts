import { count } from '../../../core/findings/text.js';
import { requestFlowchart } from '../../catalog/graph.js';
import type { GraphNode } from '../../catalog/request-graph.js';
import { fenced } from '../../shared/markdown.js';
import type { ChangeGraph } from '../report.js';

/** GitHub draws no diagram of more than 50,000 characters or 500 arrows. Far fewer can be read, or fit a comment. */
const MOST = { nodes: 40, edges: 200, bytes: 8000 };

/** The sentence above a graph, as plain text, and the graph as a Mermaid block. */
export function formatGraph(graph: ChangeGraph): { caption: string; diagram: string } {
  const { cluster, product, variant, request, derived, nodes } = graph;
  const ranked = byImportance(graph);
  let [shown, chart] = [Math.min(nodes.length, MOST.nodes), ''];
  for (; shown > 0; shown--) {
    const kept = new Set(ranked.slice(0, shown));
    chart = requestFlowchart({ ...graph, nodes: nodes.filter((node) => kept.has(node)) });
    if (chart.length <= MOST.bytes && chart.split('->').length <= MOST.edges) break;
  }
  const place = [cluster ?? [], [product, variant ?? []].flat().join('/')].flat().join(' › ');
  const rest = shown < nodes.length ? ` It leaves out ${count(nodes.length - shown, 'resource')}.` : '';
  return {
    caption: `${place}: ${derived ? 'the derived request ' : ''}${request}. An arrow leads to what needs the resource.${rest}`,
    diagram: shown > 0 ? fenced('mermaid', chart) : '',
  };
}

/** What blocks, what else changes, their neighbours, and then the rest. */
function byImportance({ nodes, uses, composes }: ChangeGraph): GraphNode[] {
  const changed = new Set(nodes.filter(({ change }) => change).map(({ key }) => key));
  const near = new Set([...uses, ...composes].filter((edge) => edge.some((key) => changed.has(key))).flat());
  const rank = ({ key, change }: GraphNode): number => (change ? Number(!change.blocking) : near.has(key) ? 2 : 3);
  return nodes.toSorted((left, right) => rank(left) - rank(right));
}
