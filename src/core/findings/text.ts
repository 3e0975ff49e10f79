import type { Finding } from './finding.js';

export interface TextStyle {
  readonly heading: (text: string, severity: Finding['severity']) => string;
  readonly label: (text: string) => string;
}

const PLAIN: TextStyle = { heading: (text) => text, label: (text) => text };

/** Characters that drive a terminal, end a line unseen, or change the direction of the text around them. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\u2028\u2029]/gu;

/** Characters that Go's YAML parser refuses anywhere in a document, unless they are escaped. */
export const REFUSED_IN_YAML = /[^\P{Cc}\t\n\r\u0085]|[\uFFFE\uFFFF]/u;

/** Characters that look like a space or like nothing, as they come with text from a web page. */
export const FALSE_SPACE = /[\u00a0\u1680\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]/g;

/** Writes each character that could disguise a text as `\uXXXX`, which JSON and YAML read back inside double quotes. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, unicodeEscape);
}

/** Printable text that keeps to its line and its column. */
export function printableLine(text: string): string {
  return printable(text).replace(/[\n\t]/g, ' ');
}

/** In a finding, a false space is likely to be the mistake. */
function visible(text: string): string {
  return printable(text).replace(FALSE_SPACE, unicodeEscape);
}

export function unicodeEscape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function formatFinding(finding: Finding, style: TextStyle = PLAIN): string {
  const position = [finding.file, finding.line, finding.column].filter((part) => part !== undefined).join(':');
  const place = [position, ...(finding.where ?? []), finding.field ?? ''].filter((part) => part !== '').join(' › ');
  const heading = [
    finding.severity === 'warning' ? 'warning: ' : '',
    place,
    finding.case ? `   (${finding.case})` : '',
  ];
  const details = (['found', 'expected', 'fix'] as const).flatMap((name) => {
    const value = finding[name];
    return value === undefined ? [] : [`${style.label(`${name}:`)} ${visible(value)}`];
  });
  const body = [visible(finding.message), ...details].join('\n').replaceAll('\n', '\n  ');
  const title = style.heading(visible(heading.join('')), finding.severity);
  return place === '' ? `${title}${body}` : `${title}\n  ${body}`;
}

export function formatFindings(findings: readonly Finding[], style: TextStyle = PLAIN): string {
  return findings.map((finding) => formatFinding(finding, style)).join('\n\n');
}

/** `1 request`, `2 requests`. */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}
