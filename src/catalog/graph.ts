import { groupOf } from '../model/objects.js';
import { code, fenced, mermaidText, table } from './markdown.js';
import type { Composed, Outcome } from './outcome.js';

/** The resources of all these outcomes together, as a Mermaid graph and a table. */
export function resourceGraph(outcomes: readonly Outcome[]): string[] {
  const resources = new Map<string, Composed>();
  for (const [key, composed] of outcomes.flatMap((outcome) => [...outcome.resources])) {
    if (composed.round > (resources.get(key)?.round ?? -1)) resources.set(key, composed);
  }
  if (resources.size === 0) return [];
  const ordered = [...resources].sort(([, left], [, right]) => left.round - right.round);
  const ids = new Map(ordered.map(([key], at) => [key, `r${at}`]));
  const always = (key: string): boolean => outcomes.every((outcome) => outcome.resources.has(key));

  const nodes = ordered.map(([key, { manifest }]) => {
    return `${ids.get(key)}["${mermaidText(key)}<br>${mermaidText(manifest.kind)}"]${always(key) ? '' : ':::optional'}`;
  });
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
