// The entry of a thread that `traceAll` starts.
import { runWorker } from '../../shared/threads.js';
import { platformsOf } from '../platforms.js';
import { comparingStages } from '../reach/ahead.js';
import { openSnapshot } from '../snapshots/open.js';
import type { RequestPair } from './requests.js';
import type { Assignment } from './trace-all.js';
import { tracer } from './tracer.js';

void runWorker(({ origin, installed, pairs }: Assignment) => {
  const platforms = platformsOf(installed, origin.crds, origin.cwd);
  const trace = tracer(platforms, () => openSnapshot(origin.base, origin.dist, origin).earlierDists());
  const traceAndCompare = comparingStages(platforms, trace);
  return (job) => traceAndCompare(pairs[job] as RequestPair);
});
