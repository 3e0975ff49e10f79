import { groupOf } from '../../core/model/objects.js';
import { code, fenced, mermaidText, table } from '../shared/markdown.js';
import type { Edge, RequestGraph } from './request-graph.js';
import type { Composed, Simulated } from './simulate.js';

/** A fill comes with its colour of text, as a page can have a dark theme. */
const STYLES = {
  optional: 'stroke-dasharray: 4 4',
  changed: 'fill:#fff3c4,stroke:#9a6700,color:#000',
  blocks: 'fill:#ffd7d5,stroke:#cf222e,stroke-width:3px,color:#000',
};

interface Box {
  readonly key: string;
  readonly round: number;
  readonly lines: readonly string[];
  readonly style?: keyof typeof STYLES;
}

/** The resources of all these results together, as a Mermaid graph and a table. */
export function resourceGraph(results: readonly Simulated[]): string[] {
  const resources = sampleResources(results);
  if (resources.size === 0) return [];
  const ordered = [...resources].sort(([, left], [, right]) => left.round - right.round);
  const always = (key: string): boolean => results.every((result) => result.resources.has(key));
  const boxes = ordered.map(([key, { manifest, round }]): Box => {
    return { key, round, lines: [key, manifest.kind], style: always(key) ? undefined : 'optional' };
  });
  const rows = ordered.map(([key, { manifest, round }]) => [
    String(round),
    code(key),
    code([manifest.kind, groupOf(manifest.apiVersion)].filter(Boolean).join('.')),
    always(key) ? 'always' : 'for some requests',
  ]);
  const uses = results.flatMap((result) => result.edges);
  return [fenced('mermaid', flowchart(boxes, uses)), table(['Round', 'Key', 'Kind', 'Composed'], rows)];
}

/** One request as Mermaid. A changed resource is marked in words as well as in colour. */
export function requestFlowchart({ nodes, uses, composes }: RequestGraph): string {
  const boxes = nodes.map(({ key, kind, round, change }): Box => {
    if (!change) return { key, round, lines: [key, kind] };
    const lines = [key, kind, change.blocking ? `${change.label} - blocks` : change.label];
    return { key, round, lines, style: change.blocking ? 'blocks' : 'changed' };
  });
  return flowchart(boxes, uses, composes);
}

/** Boxes in a column for each round. An edge to a key without a box is left out. */
function flowchart(boxes: readonly Box[], solid: readonly Edge[], dotted: readonly Edge[] = []): string {
  const ordered = boxes.toSorted((left, right) => left.round - right.round);
  const ids = new Map(ordered.map(({ key }, at) => [key, `r${at}`]));
  const node = ({ key, lines, style }: Box): string =>
    `  ${ids.get(key)}["${lines.map(mermaidText).join('<br>')}"]${style ? `:::${style}` : ''}`;
  const nodes = [...new Set(ordered.map(({ round }) => round))].flatMap((round) => [
    `subgraph round${round}["Round ${round}"]`,
    ...ordered.filter((box) => box.round === round).map(node),
    'end',
  ]);
  const arrows = (edges: readonly Edge[], arrow: string): string[] =>
    edges
      .filter((edge) => edge.every((key) => ids.has(key)))
      .map(([from, to]) => `${ids.get(from)} ${arrow} ${ids.get(to)}`);
  const styles = ordered.flatMap(({ style }) => (style ? `classDef ${style} ${STYLES[style]}` : []));
  const rest = new Set([...arrows(solid, '-->'), ...arrows(dotted, '-.->'), ...styles]);
  return ['flowchart LR', ...nodes, ...rest].join('\n  ');
}

/**
 * Picks the resources to draw. Keys that differ only in a list's item, as in `clients/<item>/rule` or
 * `rule-<number>`, are taken from the first request that has them, since lists can give any number of keys.
 */
function sampleResources(results: readonly Simulated[]): Map<string, Composed> {
  const patternOf = ([key, { manifest }]: [string, Composed]): string =>
    `${manifest.kind} ${key.replace(/\/.*\//s, '/').replace(/\d+/g, '0')}`;
  const resources = new Map<string, Composed>();
  for (const result of results) {
    const known = new Set([...resources].map(patternOf));
    for (const entry of result.resources) if (!known.has(patternOf(entry))) resources.set(...entry);
  }
  return resources;
}
