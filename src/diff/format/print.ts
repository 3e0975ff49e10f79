import type { Io } from '../../cli/io.js';
import type { Format } from '../../cli/options.js';
import { colorsFor, printFindings, printWarnings } from '../../cli/output.js';
import { hasErrors } from '../../findings/finding.js';
import type { Report } from '../report.js';
import { findingsOf } from './blocking.js';
import { summarise } from './describe.js';
import { formatMarkdown } from './markdown.js';
import { formatText } from './text.js';

export type DiffFormat = Format | 'markdown';

/** Prints the report, and makes what blocks the exit code. */
export function printReport(io: Io, format: DiffFormat, report: Report): void {
  const findings = findingsOf(report);
  const { notes, acknowledgementsFile: _, effects, ...rest } = report;
  if (hasErrors(findings)) io.exitCode = 1;
  if (format !== 'github')
    printWarnings(
      io,
      notes.filter(({ severity }) => severity === 'warning'),
    );
  if (format === 'text') io.stdout.write(formatText(report, colorsFor(io)));
  else if (format === 'markdown') io.stdout.write(formatMarkdown(report));
  else {
    const json = { ...rest, effects: effects.map(({ risky: __, ...effect }) => effect) };
    printFindings(io, format, findings, { summary: summarise(report), json });
  }
}
