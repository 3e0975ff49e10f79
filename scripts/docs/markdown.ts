import { readFileSync } from 'node:fs';

const MARKER = '<!-- `npm run docs` generates everything below from the source. -->';

/** The text of a page, with `generated` in place of whatever follows the marker. */
export function regenerated(file: string, generated: string): string {
  const [introduction] = readFileSync(file, 'utf8').split(MARKER);
  return `${introduction}${MARKER}\n\n${generated}\n`;
}

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const cell = (text: string): string => text.replaceAll('|', '\\|').replace(/\s*\n\s*/g, ' ');
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

/** A help text as a sentence of Markdown: with a capital and a full stop, and with its flags as code. */
export function sentence(text: string): string {
  const marked = text
    .replace(/(?<![\w`-])--[a-z][a-z-]*/g, '`$&`')
    .replace(/^[a-z](?=[a-z]*(?:[ ,:]|$))/, (first) => first.toUpperCase());
  return marked === '' || marked.endsWith('.') ? marked : `${marked}.`;
}
