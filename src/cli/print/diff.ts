import type { Io } from '../../core/host.js';
import type { Format } from '../options.js';
import { colorsFor, printFindings, printWarnings } from './output.js';
import { hasErrors } from '../../core/findings/finding.js';
import type { DiffReport } from '../../analysis/diff/report.js';
import { diffFindings } from '../../analysis/diff/format/blocking.js';
import { summarizeDiff } from '../../analysis/diff/format/describe.js';
import { formatMarkdown } from '../../analysis/diff/format/markdown.js';
import { formatText } from '../../analysis/diff/format/text.js';

export type DiffFormat = Format | 'markdown';

/** Prints the report, and makes what blocks the exit code. */
export function printReport(io: Io, format: DiffFormat, report: DiffReport): void {
  const findings = diffFindings(report);
  const { notes } = report;
  if (hasErrors(findings)) io.exitCode = 1;
  if (format === 'text' || format === 'markdown')
    printWarnings(
      io,
      notes.filter(({ severity }) => severity === 'warning'),
    );
  if (format === 'text') io.stdout.write(formatText(report, colorsFor(io)));
  else if (format === 'markdown') io.stdout.write(formatMarkdown(report));
  else printFindings(io, format, findings, { summary: summarizeDiff(report), json: diffAsJson(report) });
}

/** The fields that `--format json` prints beside the findings. */
export function diffAsJson(report: DiffReport): object {
  const { notes: _, acknowledgementsFile: __, graphs: ____, effects, ...rest } = report;
  return { ...rest, effects: effects.map(({ risky: ___, ...effect }) => effect) };
}
