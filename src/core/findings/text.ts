import type { Finding } from './finding.js';

export interface TextStyle {
  readonly heading: (text: string, severity: Finding['severity']) => string;
  readonly label: (text: string) => string;
}

const PLAIN: TextStyle = { heading: (text) => text, label: (text) => text };

/** Shows control characters, so that users' text cannot drive a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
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
    return value === undefined ? [] : [`${style.label(`${name}:`)} ${printable(value)}`];
  });
  const body = [printable(finding.message), ...details].join('\n').replaceAll('\n', '\n  ');
  const title = style.heading(printable(heading.join('')), finding.severity);
  return place === '' ? `${title}${body}` : `${title}\n  ${body}`;
}

export function formatFindings(findings: readonly Finding[], style: TextStyle = PLAIN): string {
  return findings.map((finding) => formatFinding(finding, style)).join('\n\n');
}

/** `1 request`, `2 requests`. */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}
