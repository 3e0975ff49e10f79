import { stripVTControlCharacters } from 'node:util';
import type { CheckReport } from '../../analysis/check/report.js';
import { nameFirst } from '../../analysis/diff/objects/lists.js';
import type { VerifyArguments } from '../../analysis/verify/load.js';
import { printable } from '../../core/findings/text.js';
import type { Io } from '../../core/host.js';
import { loadOrigins } from '../../project/synth/origins-file.js';
import type { Verdict, WatchListener } from '../../project/watch/index.js';
import { printCheck } from './check.js';
import { reportFailure } from './failure.js';
import { checkWithLines } from './lines.js';
import { colorsFor, progressLine } from './output.js';

/** Shows the runs of `check --watch`. The exit code is that of the verdict that holds, and 1 while none does. */
export function watchPrinter(io: Io, format: 'text' | 'json', given: VerifyArguments): WatchListener {
  const { dim } = colorsFor(io, io.stderr);
  const note = (text: string): unknown => io.stderr.write(`${dim(printable(text))}\n`);
  let progress = progressLine(io);
  io.exitCode = 1;
  note('Checking…');
  return {
    onChange(file) {
      io.exitCode = 1;
      progress.end();
      note(`${file} has changed. Checking…`);
      progress = progressLine(io);
    },
    onProgress: (text) => progress.show(text),
    onVerdict(verdict) {
      progress.end();
      io.exitCode = 0;
      if (format === 'text') io.stdout.clear?.();
      io.stderr.write(stripVTControlCharacters(verdict.printed));
      const target = format === 'json' ? withJsonLine(io, verdict) : io;
      if ('error' in verdict) reportFailure(verdict.error, format, target);
      else printCheck(target, format, given, located(verdict.report, given.dist, io.cwd));
      const cause = verdict.changed.length > 0 ? ` after a change to ${nameFirst(verdict.changed)}` : '';
      note(`\nChecked in ${(verdict.milliseconds / 1000).toFixed(1)} s${cause}. Watching; Ctrl-C ends it.`);
    },
  };
}

function located(report: CheckReport, dist: string, cwd: string): CheckReport {
  return checkWithLines(report, loadOrigins(dist, cwd));
}

/** The same process, in which a JSON value takes one line and names the files that changed. */
function withJsonLine(io: Io, { changed }: Verdict): Io {
  const stdout = { write: (text: string) => io.stdout.write(`${JSON.stringify({ changed, ...JSON.parse(text) })}\n`) };
  return new Proxy(io, { get: (_, name: keyof Io) => (name === 'stdout' ? stdout : io[name]) });
}
