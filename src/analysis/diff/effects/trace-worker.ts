// The entry of a thread that `traceAll` starts.
import { helpWith } from '../../shared/threads.js';
import { openBase } from '../base/open.js';
import { platformOf } from '../platforms.js';
import type { RequestPair } from './requests.js';
import type { Assignment } from './trace-all.js';
import { tracer } from './tracer.js';

await helpWith(async ({ origin, installed, pairs }: Assignment) => {
  const platforms = {
    base: await platformOf(installed.base, origin.crds, origin.cwd),
    head: await platformOf(installed.head, origin.crds, origin.cwd),
  };
  const trace = tracer(platforms, () => openBase(origin.base, origin.dist, origin).earlierDists());
  return (job) => trace(pairs[job] as RequestPair);
});
