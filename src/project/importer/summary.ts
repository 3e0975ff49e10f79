import { join } from 'node:path';
import { count, printable } from '../../core/findings/text.js';
import type { FolderChanges } from '../../core/manifests/index.js';
import type { ImportResult } from './index.js';

const CHANGES = ['added', 'changed', 'removed'] as const;

export function describeImport({ kinds, passedOver, files }: ImportResult, output: string): string {
  const others = [...new Set(passedOver)].sort();
  const examples = `${others.slice(0, 5).join(', ')}${others.length > 5 ? ', …' : ''}`;
  const note = others.length > 0 ? `Skipped ${count(passedOver.length, 'other document')} (${examples}).\n` : '';
  return printable(
    `${modules(files, output)}${note}Imported ${count(kinds.length, 'kind')} into ${output}: ${totals(files)}.`,
  );
}

export function describeRemoval(files: FolderChanges, output: string): string {
  return printable(`${modules(files, output)}Updated ${output}: ${totals(files)}.`);
}

function modules(files: FolderChanges, output: string): string {
  return CHANGES.flatMap((change) =>
    files[change].filter((name) => name.endsWith('.ts')).map((name) => `${change.padEnd(8)}${join(output, name)}\n`),
  ).join('');
}

function totals(files: FolderChanges): string {
  const made = CHANGES.filter((change) => files[change].length > 0);
  return made.map((change) => `${count(files[change].length, 'file')} ${change}`).join(', ') || 'no change';
}
