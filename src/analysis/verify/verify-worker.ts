// The entry of a thread that `runVerify` starts.
import { helpWith } from '../shared/threads.js';
import { loadChecks, type Assignment } from './load.js';

await helpWith(async (assignment: Assignment) => {
  const checks = await loadChecks(assignment);
  return (job) => checks.run(job);
});
