import { DEFAULT_CASE_LIMIT } from '../cases/cases.js';
import type { Io } from '../cli/io.js';
import { colorsFor, printFindings, startProgress } from '../cli/output.js';
import { shareWork } from '../simulate/threads.js';
import { isOwnDist, loadChecks, type VerifyArguments } from './load.js';
import { summaryOf, withReplay } from './report.js';
import { conclude, type Verification } from './verify.js';

/** `airframe verify`. */
export async function runVerify(given: VerifyArguments, io: Io): Promise<void> {
  const assignment = { given, cwd: io.cwd };
  const { crds, environment, format, maxCases = DEFAULT_CASE_LIMIT } = given;
  const progress = startProgress(io);
  let result: Verification;
  try {
    const checks = await loadChecks(assignment, (text) => progress.update(text));
    const outcomes = await shareWork({
      jobs: checks.jobs.length,
      jobsPerThread: 3,
      entry: new URL('./verify-worker.js', import.meta.url),
      data: { ...assignment, environment: checks.platform.environment },
      run: (job) => checks.run(job),
    });
    result = conclude(checks, outcomes);
  } finally {
    progress.done();
  }

  const flags = [
    ...(isOwnDist(assignment) ? [] : ['--dist', given.dist]),
    ...crds.flatMap((folder) => ['--crds', folder]),
    ...(environment === undefined ? [] : ['--environment', environment]),
  ];
  printFindings(
    io,
    format,
    result.findings.map((finding) => withReplay(finding, flags)),
    {
      summary: summaryOf(result, maxCases, colorsFor(io)),
      json: { checked: result.checked },
    },
  );
}
