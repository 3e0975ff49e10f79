import type { Dist } from '../../core/manifests/index.js';
import { shareWork } from '../shared/threads.js';
import { loadChecks, type Assignment } from './load.js';
import { verify, type Verification } from './verify.js';

/** Verifies the platform that the arguments name, on several threads if it has many variants. */
export async function runVerify(
  assignment: Assignment,
  onProgress?: (text: string) => void,
  read?: Dist,
): Promise<Verification> {
  const checks = await loadChecks(assignment, onProgress, read);
  const outcomes = await shareWork({
    jobs: checks.jobs.length,
    jobsPerThread: 3,
    entry: new URL('./verify-worker.js', import.meta.url),
    data: { ...assignment, environment: checks.platform.environment },
    run: (job) => checks.run(job),
  });
  return verify(checks, outcomes);
}
