// The entry of a thread that `traceAll` starts.
import { platformOf } from '../../../simulator/platform/load.js';
import { runWorker } from '../../shared/threads.js';
import { openSnapshot } from '../snapshots/open.js';
import type { RequestPair } from './requests.js';
import type { Assignment } from './trace-all.js';
import { tracer } from './tracer.js';

await runWorker(({ origin, installed, pairs }: Assignment) => {
  const platforms = {
    base: platformOf(installed.base, origin),
    head: platformOf(installed.head, origin),
  };
  const trace = tracer(platforms, () => openSnapshot(origin.base, origin.dist, origin).earlierDists());
  return (job) => trace(pairs[job] as RequestPair);
});
