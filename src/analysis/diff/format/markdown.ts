import { hasErrors } from '../../../core/findings/finding.js';
import { count, formatFinding } from '../../../core/findings/text.js';
import { printYaml } from '../../../core/manifests/index.js';
import { fenced, text as markdownText } from '../../shared/markdown.js';
import type { DiffReport, Witness } from '../report.js';
import { acknowledgementEntries, diffFindings, inertJson } from './blocking.js';
import { clusterHeadline, clusterLines } from './clusters.js';
import { allItems, describeHeldBack, shorten, explanation, summarizeDiff, title, type Item } from './describe.js';
import { formatGraph } from './graphs.js';

/** GitHub takes 65,536 characters. Counting bytes, and less of them, leaves room for what a workflow adds. */
const COMMENT_BYTES = 60_000;
const LONGEST_LINE = 600;
const LONGEST_WITNESS = 3000;
const ACTIVE_ON_GITHUB = /[@#](?=\w)|:(?=\/\/|[\w+\\-]+:)|www(?=\.)|GH(?=-\d)/gi;

export interface Block {
  readonly section: string;
  readonly text: string;
}

/** A pull request comment. What blocks comes first, so that it is the last to be left out. */
export function formatMarkdown(report: DiffReport): string {
  const passes = !hasErrors(diffFindings(report));
  const head = `## airframe diff: ${passes ? 'nothing blocks' : 'blocked'}\n\n${escape(summarizeDiff(report))}\n`;
  return fitMarkdown({ head, blocks: markdownBlocks(report, !passes), foot: markdownFoot(report) });
}

export function markdownFoot(report: DiffReport): string {
  const base = `${escape(report.base.name)}${report.base.commit ? ` (${report.base.commit.slice(0, 12)})` : ''}`;
  return `\n<sub>Base ${base}, dist ${report.head.digest}</sub>\n`;
}

/** The entries of a report, in the order of their importance. Only a blocked pull request gets graphs. */
export function markdownBlocks(report: DiffReport, isBlocked: boolean): Block[] {
  const items = allItems(report);
  const blocking = items.filter((item) => item.blocking);
  const blocks = (section: string, texts: readonly string[]): Block[] => texts.map((text) => ({ section, text }));
  const listed = (keep: (item: Item) => boolean): string[] => items.filter(keep).map(formatItem);
  const howToAccept = `To accept a change, add its entry to ${escape(report.acknowledgementsFile)} and give the reason`;
  const entries = acknowledgementEntries(items);
  return [
    ...blocks('Needs an acknowledgement', blocking.map(formatItem)),
    ...blocks(
      'Clusters',
      report.clusters.map((it) => `- ${[`${clusterHeadline(it)}.`, ...clusterLines(it)].map(escape).join('\\\n  ')}\n`),
    ),
    ...blocks(
      'Not judged',
      listed((item) => item.code === 'not-judged'),
    ),
    ...blocks(
      'Acknowledged',
      listed((item) => item.acknowledged !== undefined),
    ),
    ...blocks(
      'Notes',
      report.notes.map((note) => `- ${escape(formatFinding(note))}\n`),
    ),
    ...blocks(
      'Held back',
      report.heldBack.map((held) => `- ${escape(describeHeldBack(held, report))}\n`),
    ),
    ...blocks(
      howToAccept,
      inChunks(entries, 20).map((chunk) => `${fenced('yaml', chunk.join(''))}\n`),
    ),
    ...blocks(
      'Where the changes land',
      (isBlocked ? report.graphs() : []).map(formatGraph).map((it) => `${escape(it.caption)}\n\n${it.diagram}\n\n`),
    ),
    ...blocks(
      'Other changes',
      listed((item) => !item.blocking && item.acknowledged === undefined && item.code !== 'not-judged'),
    ),
  ];
}

function inChunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

export interface Page {
  readonly head: string;
  readonly blocks: readonly Block[];
  readonly foot: string;
}

/** The page, with as many of its entries as fit into `budget` bytes. */
export function fitMarkdown({ head, blocks, foot }: Page, budget = COMMENT_BYTES): string {
  return head + fit(budget - Buffer.byteLength(head + foot), blocks) + foot;
}

function fit(budget: number, blocks: readonly Block[]): string {
  let [text, bytes] = ['', 0];
  for (const [at, block] of blocks.entries()) {
    const next = `${block.section === blocks[at - 1]?.section ? '' : `\n### ${block.section}\n\n`}${block.text}`;
    bytes += Buffer.byteLength(next);
    if (bytes > budget) {
      return `${text}\n**Truncated:** ${count(blocks.length - at, 'more entry does', 'more entries do')} not fit here. The text and JSON formats list them all.\n`;
    }
    text += next;
  }
  return text;
}

function formatItem(item: Item): string {
  const lines = [`**${item.label}** ${escape(title(item))}`, ...explanation(item).map(escape)];
  return `- ${lines.join('\\\n  ')}\n${item.witness ? formatWitness(item.witness) : ''}`;
}

function formatWitness({ request, previous, outcome }: Witness): string {
  const manifests = previous ? [previous, request] : [request];
  const yaml = printYaml(manifests);
  // JSON is YAML too, and can spell every character that would end the block.
  const text = /[<>`]/.test(yaml) ? manifests.map((manifest) => `${inertJson(manifest, 2)}\n`).join('---\n') : yaml;
  if (text.length > LONGEST_WITNESS) return '';
  const summary = previous ? 'An update that shows it' : 'A request that shows it';
  const details = `<details><summary>${summary}</summary>\n\n${fenced('yaml', text)}\n\n${escape(outcome)}\n\n</details>`;
  return `${details.replace(/^(?=.)/gm, '  ')}\n\n`;
}

/** Escapes one line for a GitHub comment, which would also make links, mentions, issue references and emoji of it. */
export function escape(raw: string): string {
  return markdownText(shorten(raw, LONGEST_LINE)).replace(ACTIVE_ON_GITHUB, '$&&#8203;');
}
