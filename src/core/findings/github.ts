import type { Finding } from './finding.js';
import { formatFinding, printable } from './text.js';

const MOST_ANNOTATIONS = 10;

/** A finding with the command that shows it again. */
export type Replayable = Finding & { readonly replay?: string };

/** The line with the command that reproduces a finding, or nothing. */
export function replayLine({ replay }: Replayable, label = 'replay:'): string {
  return replay === undefined ? '' : `\n  ${label} ${printable(replay)}`;
}

/** A finding as a workflow command, which GitHub shows as an annotation. */
function formatAnnotation(finding: Replayable): string {
  const { file, line, column, ...rest } = finding;
  const place = file === undefined || file === '<stdin>' ? {} : { file, line, col: column };
  const properties = Object.entries({ ...place, title: finding.code })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  // The command carries the severity, so the text does not repeat it.
  const text = formatFinding({ ...('file' in place ? rest : finding), severity: 'error' });
  return `::${finding.severity} ${properties.join(',')}::${escapeData(text + replayLine(finding))}`;
}

/**
 * Findings for a workflow's log. GitHub shows 10 errors and 10 warnings of a step, and drops the rest without a word.
 * So where there are more, the last annotation counts the others, and those follow as plain text.
 */
export function formatAnnotations(findings: readonly Replayable[]): string[] {
  const hidden = new Set<Replayable>();
  const counts = (['error', 'warning'] as const).flatMap((severity) => {
    const alike = findings.filter((finding) => finding.severity === severity);
    if (alike.length <= MOST_ANNOTATIONS) return [];
    const rest = alike.slice(MOST_ANNOTATIONS - 1);
    for (const finding of rest) hidden.add(finding);
    return [
      { code: 'more-findings', severity, message: `${rest.length} more ${severity}s are in the log of this step.` },
    ];
  });
  return [
    ...[...findings.filter((finding) => !hidden.has(finding)), ...counts].map(formatAnnotation),
    ...Array.from(hidden, (finding) => withoutCommands(formatFinding(finding) + replayLine(finding))),
  ];
}

/** Text for a workflow's log, in which no line can pass for a command. */
export function withoutCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, '$1: ').replaceAll('##[', '## [');
}

function escapeData(text: string): string {
  return text.replaceAll('%', '%25').replaceAll('\r', '%0D').replaceAll('\n', '%0A');
}

function escapeProperty(text: string): string {
  return printable(escapeData(text)).replaceAll(':', '%3A').replaceAll(',', '%2C');
}
