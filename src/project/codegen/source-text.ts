// The only ways in which a CRD's text enters generated code.
import { printable, unicodeEscape } from '../../core/findings/text.js';

/** Line separators, and the marks that reorder what a reviewer sees. */
const UNSEEN = /[\u2028-\u202e\u2066-\u2069]/g;

export function stringLiteral(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'");
  return `'${escaped.replace(UNSEEN, unicodeEscape)}'`;
}

/** Text as it stands between the backticks of a template literal. Its line breaks stay line breaks. */
export function templateText(text: string): string {
  const lines = text.split('\n').map((line) => JSON.stringify(line).slice(1, -1).replaceAll('\\"', '"'));
  return lines
    .join('\n')
    .replace(/`|\$(?=\{)/g, '\\$&')
    .replace(UNSEEN, unicodeEscape);
}

export function propertyKey(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : stringLiteral(name);
}

/** A doc comment and its line break, or nothing. Only `tags` are read as tags. */
export function docComment(
  indent: string,
  paragraphs: readonly (string | undefined)[],
  tags: Readonly<Record<string, string | undefined>> = {},
): string {
  const blocks = paragraphs.flatMap((text) => (text?.trim() ? [commentText(text)] : []));
  for (const [tag, text] of Object.entries(tags)) {
    if (text !== undefined) blocks.push(`@${tag} ${commentText(text)}`);
  }
  const body = blocks.join('\n\n');
  if (body === '') return '';
  if (!body.includes('\n')) return `${indent}/** ${body} */\n`;
  const lines = body.split('\n').map((line) => `${indent} * ${line}`.trimEnd());
  return `${indent}/**\n${lines.join('\n')}\n${indent} */\n`;
}

function commentText(text: string): string {
  return printable(text.trim().replace(/\r\n?/g, '\n'))
    .replace(UNSEEN, unicodeEscape)
    .replaceAll('*/', '*\\/')
    .replace(/(?<!\w)@/g, '\\@');
}
