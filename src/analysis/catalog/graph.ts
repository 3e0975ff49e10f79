import { groupOf } from '../../core/model/objects.js';
import { code, fenced, mermaidText, table } from '../shared/markdown.js';
import type { Composed, Outcome } from './outcome.js';

/** The resources of all these outcomes together, as a Mermaid graph and a table. */
export function resourceGraph(outcomes: readonly Outcome[]): string[] {
  const resources = representatives(outcomes);
  if (resources.size === 0) return [];
  const ordered = [...resources].sort(([, left], [, right]) => left.round - right.round);
  const ids = new Map(ordered.map(([key], at) => [key, `r${at}`]));
  const always = (key: string): boolean => outcomes.every((outcome) => outcome.resources.has(key));

  const node = ([key, { manifest }]: [string, Composed]): string =>
    `  ${ids.get(key)}["${mermaidText(key)}<br>${mermaidText(manifest.kind)}"]${always(key) ? '' : ':::optional'}`;
  const nodes = [...new Set(ordered.map(([, { round }]) => round))].flatMap((round) => [
    `subgraph round${round}["Round ${round}"]`,
    ...ordered.filter(([, composed]) => composed.round === round).map(node),
    'end',
  ]);
  const edges = outcomes
    .flatMap((outcome) => outcome.edges)
    .filter((edge) => edge.every((key) => ids.has(key)))
    .map(([used, by]) => `${ids.get(used)} --> ${ids.get(by)}`);
  const style = ordered.every(([key]) => always(key)) ? [] : ['classDef optional stroke-dasharray: 4 4'];
  const rows = ordered.map(([key, { manifest, round }]) => [
    String(round),
    code(key),
    code([manifest.kind, groupOf(manifest.apiVersion)].filter(Boolean).join('.')),
    always(key) ? 'always' : 'for some requests',
  ]);
  return [
    fenced('mermaid', ['flowchart LR', ...nodes, ...new Set(edges), ...style].join('\n  ')),
    table(['Round', 'Key', 'Kind', 'Composed'], rows),
  ];
}

/**
 * Lists in requests give endless keys, so a later outcome adds only its new sorts of resource. Keys that
 * differ only in an item, as in `clients/<item>/rule` or `rule-<number>`, are of one sort.
 */
function representatives(outcomes: readonly Outcome[]): Map<string, Composed> {
  const sortOf = ([key, { manifest }]: [string, Composed]): string =>
    `${manifest.kind} ${key.replace(/\/.*\//s, '/').replace(/\d+/g, '0')}`;
  const resources = new Map<string, Composed>();
  for (const outcome of outcomes) {
    const known = new Set([...resources].map(sortOf));
    for (const entry of outcome.resources) if (!known.has(sortOf(entry))) resources.set(...entry);
  }
  return resources;
}
