import { formatCheckMarkdown, passes, SUMMARY_BYTES } from '../../analysis/check/markdown.js';
import type { CheckReport, Step } from '../../analysis/check/report.js';
import { formatSections } from '../../analysis/diff/format/text.js';
import type { Assignment, VerifyArguments } from '../../analysis/verify/load.js';
import type { Finding } from '../../core/findings/finding.js';
import { printable } from '../../core/findings/text.js';
import type { Io } from '../../core/host.js';
import { writeFolder } from '../../core/manifests/index.js';
import { diffAsJson, type DiffFormat } from './diff.js';
import { colorsFor, formatTable, printFindings, type Colors } from './output.js';
import { withReplays } from './verify.js';

/** Prints the report, and makes its worst step the exit code. */
export function printCheck(io: Io, format: DiffFormat, given: VerifyArguments, report: CheckReport): void {
  const assignment = { given, cwd: io.cwd };
  const colors = colorsFor(io);
  if (format === 'markdown') io.stdout.write(formatCheckMarkdown(report));
  else if (format === 'json') printFindings(io, format, findingsIn(report.steps, assignment), { json: asJson(report) });
  else {
    // As text, the sections of the diff show its errors better than findings do.
    const shown = report.steps.map((step) =>
      format === 'text' && step.name === 'diff' && report.diff
        ? { ...step, findings: step.findings.filter(({ severity }) => severity === 'warning') }
        : step,
    );
    const sections = report.diff ? formatSections(report.diff, colors) : [];
    const summary = [...sections, verdictOf(report, colors)].join('\n\n');
    printFindings(io, format, findingsIn(shown, assignment), { summary });
  }
  if (!passes(report)) io.exitCode = report.steps.some(({ status }) => status === 'unreadable') ? 2 : 1;
}

/** Saves the report in the three forms that a workflow needs. */
export function writeCheck(folder: string, assignment: Assignment, report: CheckReport): void {
  const json = { findings: findingsIn(report.steps, assignment), ...asJson(report) };
  const files = new Map([
    ['report.json', `${JSON.stringify(json, null, 2)}\n`],
    ['comment.md', formatCheckMarkdown(report)],
    ['summary.md', formatCheckMarkdown(report, SUMMARY_BYTES)],
  ]);
  writeFolder(folder, files, {});
}

function findingsIn(steps: readonly Step[], assignment: Assignment): (Finding & { step: string })[] {
  return steps.flatMap(({ name, findings }) => withReplays(findings, assignment).map((it) => ({ ...it, step: name })));
}

function asJson({ steps, verified, skipped, waived, diff }: CheckReport): object {
  const results = steps.map(({ name, status, summary }) => ({ name, status, summary }));
  return { steps: results, verified, skipped, waived, diff: diff && diffAsJson(diff) };
}

function verdictOf(report: CheckReport, { bold, green, red, yellow }: Colors): string {
  const paints = { passed: green, failed: red, unreadable: red, skipped: yellow };
  const rows = report.steps.map(({ name, status, summary }) => [
    bold(name),
    paints[status](status),
    printable(summary),
  ]);
  return `${formatTable(rows)}\n\n${passes(report) ? green('Nothing blocks.') : red('Blocked.')}`;
}
