import { groupOf } from '../../core/model/objects.js';
import { code, fenced, mermaidText, table } from '../shared/markdown.js';
import type { Composed, Simulated } from './simulate.js';

/** The resources of all these results together, as a Mermaid graph and a table. */
export function resourceGraph(results: readonly Simulated[]): string[] {
  const resources = sampleResources(results);
  if (resources.size === 0) return [];
  const ordered = [...resources].sort(([, left], [, right]) => left.round - right.round);
  const ids = new Map(ordered.map(([key], at) => [key, `r${at}`]));
  const always = (key: string): boolean => results.every((result) => result.resources.has(key));

  const node = ([key, { manifest }]: [string, Composed]): string =>
    `  ${ids.get(key)}["${mermaidText(key)}<br>${mermaidText(manifest.kind)}"]${always(key) ? '' : ':::optional'}`;
  const nodes = [...new Set(ordered.map(([, { round }]) => round))].flatMap((round) => [
    `subgraph round${round}["Round ${round}"]`,
    ...ordered.filter(([, composed]) => composed.round === round).map(node),
    'end',
  ]);
  const edges = results
    .flatMap((result) => result.edges)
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
