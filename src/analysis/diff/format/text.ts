import { formatFindings, printable } from '../../../core/findings/text.js';
import { printYaml } from '../../../core/manifests/index.js';
import type { DiffReport, Witness } from '../report.js';
import { acknowledgementEntries } from './blocking.js';
import { clusterHeadline, clusterLines } from './clusters.js';
import {
  allItems,
  contractItems,
  describeHeldBack,
  effectItems,
  explanation,
  objectItems,
  summarizeDiff,
  title,
  type Item,
} from './describe.js';

type Paint = (text: string) => string;
export type Palette = Readonly<Record<'bold' | 'red' | 'yellow' | 'green' | 'dim', Paint>>;

export function formatText(report: DiffReport, colors: Palette): string {
  return `${[...formatSections(report, colors), printable(summarizeDiff(report))].join('\n\n')}\n`;
}

/** The headings and paragraphs of the report, without its summary. */
export function formatSections(report: DiffReport, colors: Palette): string[] {
  const section = (heading: string, blocks: readonly string[]): string[] =>
    blocks.length === 0 ? [] : [colors.bold(heading), ...blocks];
  const show = (items: readonly Item[], cluster?: string): string[] =>
    items.filter((item) => item.cluster === cluster).map((item) => formatItem(item, colors));
  const items = allItems(report);
  const entries = acknowledgementEntries(items);
  const howToAccept = `To accept a change, add its entry to ${printable(report.acknowledgementsFile)} and give the reason:`;
  return [
    ...section('Contracts', show(contractItems(report))),
    ...section('Objects', show(objectItems(report))),
    ...section('Effects', show(effectItems(report))),
    ...report.clusters.flatMap((cluster) =>
      section(printable(clusterHeadline(cluster)), [
        indent(printable(clusterLines(cluster).join('\n')), 2),
        ...show(items, cluster.name),
      ]),
    ),
    ...section(
      'Held back',
      report.heldBack.map((held) => indent(printable(describeHeldBack(held, report)), 2)),
    ),
    ...section(howToAccept, entries.length === 0 ? [] : [entries.join('').trimEnd()]),
    ...section(
      'Errors',
      report.notes.filter(({ severity }) => severity === 'error').map((note) => formatFindings([note])),
    ),
  ];
}

function formatItem(item: Item, colors: Palette): string {
  const isHarmless = item.acknowledged === undefined && item.code !== 'not-judged';
  const paint = item.blocking ? colors.red : isHarmless ? colors.green : colors.yellow;
  const lines = [title(item), ...explanation(item), ...(item.witness ? witnessLines(item.witness) : [])];
  return `  ${paint(item.label)}  ${indent(printable(lines.join('\n')), 4).trimStart()}`;
}

function witnessLines({ request, previous, outcome }: Witness): string[] {
  const yaml = (manifest: unknown): string => indent(printYaml([manifest]).trimEnd(), 2);
  return previous
    ? ['This request:', yaml(previous), 'could be updated to:', yaml(request), outcome]
    : ['This request was valid:', yaml(request), outcome];
}

function indent(text: string, width: number): string {
  return text.replace(/^/gm, ' '.repeat(width));
}
