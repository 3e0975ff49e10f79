// The entry of a thread that `runVerify` starts.
import { runWorker } from '../shared/threads.js';
import { loadChecks, type Assignment } from './load.js';

void runWorker(async (assignment: Assignment) => {
  const checks = await loadChecks(assignment);
  return (job) => checks.run(job);
});
