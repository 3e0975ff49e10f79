import { diffFindings } from '../../analysis/diff/format/blocking.js';
import { summarizeDiff } from '../../analysis/diff/format/describe.js';
import { formatText } from '../../analysis/diff/format/text.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { count, printable } from '../../core/findings/text.js';
import type { Io } from '../../core/host.js';
import { differencesIn } from '../../project/adopt/compare.js';
import type { AdoptResult } from '../../project/adopt/run.js';
import type { Format } from '../options.js';
import { diffAsJson } from './diff.js';
import { colorsFor, printFindings } from './output.js';

const EXTENTS = { whole: '', partial: ', partly converted', none: ', not converted', 'no-patches': ', steps kept' };

/** Prints what was written, and then how it compares with the original. */
export function printAdoption(io: Io, format: Format, result: AdoptResult): void {
  const { modules, variants, main, newFunctions, findings, skipped, diff } = result;
  const adopted = [count(modules.length, 'XRD'), ...(main ? [count(variants.length, 'Composition')] : [])].join(
    ' and ',
  );
  const warnings = findings.filter(({ severity }) => severity === 'warning').length;
  const written = [
    ...modules.map(({ xrd, file, outcome }) => `${xrd} → ${file} (${outcome})`),
    ...variants.map(
      ({ composition, file, outcome, converted }) => `${composition} → ${file} (${outcome}${EXTENTS[converted]})`,
    ),
    ...(main ? [`The app is ${main.file} (${main.outcome}).`] : []),
    `Adopted ${adopted}${warnings > 0 ? `, with ${count(warnings, 'warning')}` : ''}.` +
      (skipped > 0 ? ` Skipped ${count(skipped, 'other document')}.` : ''),
    ...(newFunctions.length > 0
      ? [`The cluster needs these Functions, under these names: ${newFunctions.join(', ')}.`]
      : []),
  ].join('\n');
  const json = { modules, ...(main && { variants, main }) };
  if (!diff) return printFindings(io, format, findings, { summary: printable(written), json });

  const differences = differencesIn(diff);
  const message = `The adopted code does not do the same as the original: diff shows ${count(differences, 'difference')}.`;
  const verdict: Finding[] =
    differences > 0
      ? [
          {
            code: 'conversion-differs',
            severity: 'error',
            message,
            fix: 'Edit the code until airframe diff shows only what you accept.',
          },
        ]
      : [];
  if (format !== 'text') {
    const summary = printable(`${written}\n${summarizeDiff(diff)}`);
    return printFindings(io, format, [...findings, ...diffFindings(diff), ...verdict], {
      summary,
      json: { ...json, diff: diffAsJson(diff) },
    });
  }
  const notes = diff.notes.filter(({ severity }) => severity === 'warning');
  const report = formatText(diff, colorsFor(io)).trimEnd();
  printFindings(io, format, [...findings, ...notes], {
    summary: `${printable(written)}\n\nCompared with the original:\n\n${report}`,
  });
  if (verdict.length > 0) io.stdout.write('\n');
  printFindings(io, format, verdict);
  // The report has shown these.
  if (hasErrors(diff.notes)) io.exitCode = 1;
}
