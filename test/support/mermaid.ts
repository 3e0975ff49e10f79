import { flowchart } from '@mermaid-js/diagram-flowchart';
import { expect } from 'vitest';

/** What Mermaid's own parser reads in a flowchart: each box's lines and classes by its first line, and the arrows. */
export function readFlowchart(text: string) {
  const { model, diagnostics }: any = flowchart.parse(text, { config: {} } as any);
  expect(diagnostics).toEqual([]);
  const linesOf = (id: string): string[] =>
    model.vertices
      .find((vertex) => vertex.id === id)
      .text.split('<br>')
      .map((line) => line.replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(Number(code))));
  const keyOf = (id: string) => linesOf(id)[0]!;
  return {
    boxes: Object.fromEntries(
      model.vertices.map(({ id, classes }) => [keyOf(id), [...linesOf(id).slice(1), ...classes]]),
    ),
    rounds: model.subgraphs.map(({ nodes }) => nodes.map(keyOf)) as string[][],
    arrows: model.edges.map(
      ({ start, end, stroke }) => `${keyOf(start)} ${stroke === 'dotted' ? '..' : '>'} ${keyOf(end)}`,
    ) as string[],
  };
}

export function flowchartsIn(markdown: string) {
  return Array.from(markdown.matchAll(/^```mermaid\n(.*?)^```$/gms), ([, text]) => readFlowchart(text!));
}
