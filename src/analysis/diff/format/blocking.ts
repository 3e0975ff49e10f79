// What blocks, as entries to paste and as findings.
import type { Finding } from '../../../core/findings/finding.js';
import { unicodeEscape } from '../../../core/findings/text.js';
import type { DiffReport } from '../report.js';
import { allItems, shorten, title, type Item } from './describe.js';

/** The entries to paste, one for each id that blocks. */
export function acknowledgementEntries(items: readonly Item[]): string[] {
  return [...new Set(items.filter(({ blocking }) => blocking).map(acknowledgementEntry))];
}

/** Quoted so that no text can end the string, a code fence or an HTML element. */
function acknowledgementEntry(item: Item): string {
  const change = item.change ?? `${item.label}: ${title(item)}${item.reach === undefined ? '' : ` (${item.reach})`}`;
  return `- id: ${item.id}\n  change: ${inertJson(shorten(change, 300).replace(/<([^<>]*)>/g, '($1)'))}\n  reason: ""\n`;
}

export function inertJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(/[<>`\x7f-\x9f\u2028\u2029\ufffe\uffff]/g, unicodeEscape);
}

/** The report as findings: an error for each change that blocks, and the notes. */
export function diffFindings(report: DiffReport): Finding[] {
  const accept = (item: Item): string =>
    `To accept it, add this to ${report.acknowledgementsFile}, with a reason:\n${acknowledgementEntry(item).trimEnd()}`;
  const changes = allItems(report)
    .filter(({ blocking }) => blocking)
    .map((item): Finding => ({
      code: item.code,
      severity: 'error',
      ...item.source,
      message: [`${item.label}: ${title(item)}`, ...item.details, item.reach ?? []].flat().join('\n'),
      fix: `${item.fix ?? ''} ${accept(item)}`.trim(),
    }));
  return [...changes, ...report.notes];
}
