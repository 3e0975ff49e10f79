import { isOwnDist, type Assignment } from '../../analysis/verify/load.js';
import { DEFAULT_CASE_LIMIT } from '../../apiserver/cases/cases.js';
import type { Io } from '../../core/host.js';
import type { Replayable } from '../../core/findings/github.js';
import { count, printable } from '../../core/findings/text.js';
import type { CheckedVariant, VerifyFinding } from '../../analysis/verify/variant-checks.js';
import type { Verification } from '../../analysis/verify/verify.js';
import type { Format } from '../options.js';
import { colorsFor, formatTable, printFindings, type Colors } from './output.js';
import { describeWaived } from '../../analysis/verify/waived.js';

const MOST_BRANCHES_SHOWN = 10;

const NOTES = {
  exhaustive: '',
  classes: 'every combination of classes; optional fields and sets pairwise',
  pairwise: 'pairwise',
};

export function printVerification(io: Io, format: Format, assignment: Assignment, result: Verification): void {
  const { maxCases = DEFAULT_CASE_LIMIT } = assignment.given;
  const findings = withReplays(result.findings, assignment);
  printFindings(io, format, findings, {
    summary: summaryOf(result, maxCases, colorsFor(io)),
    json: { waived: result.waived, checked: result.checked },
  });
}

/** The table of what was checked, and the verdict. */
function summaryOf({ findings, waived, checked }: Verification, limit: number, { bold, green, red }: Colors): string {
  const result = ({ cases, failed }: CheckedVariant): string =>
    cases === 0 ? (failed ? red : String)('not run') : failed ? red('failed') : green('ok');
  const rows = checked.map((row) => [
    printable(row.product),
    printable(row.variant),
    ...[row.cases, row.inFull, `${row.branches.reached}/${row.branches.total}`, row.reconciles, row.policies].map(
      String,
    ),
    result(row),
  ]);
  const notes = checked
    .filter(({ coverage, cases }) => coverage !== 'exhaustive' && cases > 0)
    .map(
      ({ product, coverage }) =>
        `${printable(product)} has more than ${limit} combinations (--max-cases). Checked: ${NOTES[coverage]}.`,
    );
  if (checked.some(({ cases, inFull }) => inFull < cases)) {
    notes.push('Cases not in full had their faults on all resources at once. --thorough tries each by itself.');
  }
  const repeats = checked.reduce((sum, row) => sum + row.repeats, 0);
  if (repeats > 0)
    notes.push(
      `${repeats} of them took the same branches as an earlier case, so their resources only lost their status.`,
    );
  notes.push(...unreachedNotes(checked), ...unappliedNotes(checked));
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const warnings = findings.length - errors;
  const run = checked.filter(({ cases }) => cases > 0);
  const total = run.reduce((sum, { cases }) => sum + cases, 0);
  const verdict = [
    errors > 0 ? red(count(errors, 'error')) : green('no errors'),
    ...(warnings > 0 ? [count(warnings, 'warning')] : []),
    ...(waived.length > 0 ? [`${waived.length} waived`] : []),
  ];
  const table = formatTable([
    ['PRODUCT', 'VARIANT', 'CASES', 'IN FULL', 'BRANCHES', 'RECONCILES', 'POLICIES', 'RESULT'].map(bold),
    ...rows,
  ]);
  const last = `Checked ${count(total, 'case')} on ${count(run.length, 'variant')}: ${verdict.join(', ')}.`;
  return [
    ...(rows.length > 0 ? [table, ''] : []),
    ...new Set(notes),
    ...waived.map((it) => printable(describeWaived(it))),
    last,
  ].join('\n');
}

/** Names the branches that no case reached: with their conditions, or by line alone where there are many. */
function unreachedNotes(checked: readonly CheckedVariant[]): string[] {
  const rows = unreachedRows(checked, ({ line }) => line !== undefined);
  if (rows.length === 0) return [];
  const isLong = rows.flatMap(({ unreached }) => unreached).length > MOST_BRANCHES_SHOWN;
  const lines = rows.flatMap(({ product, variant, unreached }) =>
    isLong
      ? `${product}/${variant}: ${[...new Set(unreached.map(({ line }) => line))].join(', ')}`
      : unreached.map(({ line, branch }) => `${product}/${variant}: ${line}, ${branch}`),
  );
  const hint = isLong ? ' (--format json gives their conditions)' : '';
  const heading = `No case reaches the branches at these lines of the templates, so they were not checked${hint}:`;
  return [heading, ...lines.map((line) => `  ${printable(line)}`)];
}

/** Names the first patch of each variant that no case applied, and counts the others. */
function unappliedNotes(checked: readonly CheckedVariant[]): string[] {
  const lines = unreachedRows(checked, ({ line }) => line === undefined).map(({ product, variant, unreached }) => {
    const more = unreached.length > 1 ? `, and ${unreached.length - 1} more` : '';
    return `  ${printable(`${product}/${variant}: ${unreached[0]?.branch}${more}`)}`;
  });
  const heading =
    'No case gives these patches such a value, so their results were not checked (--format json lists all):';
  return lines.length > 0 ? [heading, ...lines] : [];
}

type Unreached = CheckedVariant['branches']['unreached'][number];

function unreachedRows(
  checked: readonly CheckedVariant[],
  isWanted: (branch: Unreached) => boolean,
): (CheckedVariant & { unreached: Unreached[] })[] {
  return checked
    .map((row) => ({ ...row, unreached: row.branches.unreached.filter(isWanted) }))
    .filter(({ failed, unreached }) => !failed && unreached.length > 0);
}

/** Adds to each finding that has a request the command that replays it. */
export function withReplays(findings: readonly VerifyFinding[], assignment: Assignment): Replayable[] {
  const { dist, crds, environment, function: running = [] } = assignment.given;
  const flags = [
    ...(isOwnDist(assignment) ? [] : ['--dist', dist]),
    ...crds.flatMap((folder) => ['--crds', folder]),
    ...(environment === undefined ? [] : ['--environment', environment]),
    ...running.flatMap(({ name, address }) => ['--function', `${name}=${address}`]),
  ];
  return findings.map((finding) => withReplay(finding, flags));
}

/** A finding with the command that replays its case. `flags` are those that say where the platform is. */
function withReplay(finding: VerifyFinding, flags: readonly string[]): Replayable {
  if (!finding.request) return finding;
  const words = ['airframe', 'render', '-', ...flags].map(quoted).join(' ');
  return { ...finding, replay: `printf %s ${quoted(JSON.stringify(finding.request))} | ${words}` };
}

function quoted(word: string): string {
  return /^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
