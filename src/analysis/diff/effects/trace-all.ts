import { jsonEqual } from '../../../core/model/json.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { shareWork } from '../../shared/threads.js';
import type { Snapshot } from '../snapshots/snapshot.js';
import type { Surroundings } from '../snapshots/open.js';
import type { Installed } from '../../../simulator/platform/load.js';
import { installedOn } from '../platforms.js';
import { comparingStages } from '../reach/ahead.js';
import type { Sides } from '../sides.js';
import { BaseMemory } from './base-memory.js';
import { withConflicts } from './claims.js';
import { compositionIfNew } from './binding.js';
import { traceRemembering } from './remembered.js';
import type { RequestPair } from './requests.js';
import { refusalAsNew } from './run.js';
import { tracer, type Traced, type Tracer } from './tracer.js';

const REQUESTS_PER_THREAD = 250;

/** Where another thread finds the schemas and the base's history. */
export interface Origin extends Surroundings {
  readonly base: string;
  readonly dist: string;
  readonly crds: readonly string[];
}

export interface Assignment {
  readonly origin: Origin;
  readonly installed: Sides<Installed>;
  readonly pairs: readonly RequestPair[];
}

/** Traces every request that the change can reach, on several threads where there are many. The order is kept. */
export async function traceAll(
  {
    platforms,
    base,
    origin,
    skipped,
  }: {
    readonly platforms: Sides<LoadedPlatform>;
    readonly base: Snapshot;
    readonly origin: Origin;
    /** The Compositions whose unchanged requests need not run. */
    readonly skipped: ReadonlySet<string>;
  },
  all: readonly RequestPair[],
  onProgress: (text: string) => void,
): Promise<Traced[]> {
  const installed = { base: installedOn(platforms.base), head: installedOn(platforms.head) };
  const isUnaffected = ({ base: before, head: after, pauses }: RequestPair): boolean =>
    after !== undefined && !pauses && jsonEqual(before, after) && !refusalAsNew(platforms.head, after);
  const isSame = jsonEqual(installed.base, installed.head);
  const runsTheSame = ({ head }: RequestPair): boolean =>
    isSame || (skipped.size > 0 && head !== undefined && skipped.has(compositionIfNew(platforms.head, head) ?? ''));
  const pairs = all.filter((pair) => !runsTheSame(pair) || !isUnaffected(pair));
  // A request may run an earlier state of the base, so its name counts.
  const memory = BaseMemory.of(platforms, `runs on ${origin.base}`);
  const run = traceRemembering(platforms, origin.base, (jobs) => {
    const makeTracer = (): Tracer => {
      const plain = tracer(platforms, () => base.earlierDists(), memory);
      return jobs.length < 2 * REQUESTS_PER_THREAD ? plain : comparingStages(platforms, plain);
    };
    // Made once the other threads have started.
    let trace: Tracer | undefined;
    return shareWork<Assignment, Traced>({
      jobs: jobs.length,
      jobsPerThread: REQUESTS_PER_THREAD,
      entry: new URL('./trace-worker.js', import.meta.url),
      data: { origin, installed, pairs: jobs },
      run: (job, before) => {
        onProgress(`Simulating request ${before + 1} of ${jobs.length}`);
        trace ??= makeTracer();
        return trace(jobs[job] as RequestPair);
      },
    });
  });
  const traced = await run(pairs);
  if (!traced.some(({ claims }) => claims.some(({ isNew }) => isNew))) return traced;
  // A request that does not change may already write what another one comes to write.
  const reached = new Set(pairs);
  const others = all.flatMap((pair) => (reached.has(pair) || !pair.head ? [] : { name: pair.name, head: pair.head }));
  const asLive = ({ claims, ...rest }: Traced): Traced => ({
    ...rest,
    claims: claims.map((it) => ({ ...it, isNew: false })),
  });
  return withConflicts(traced, (await run(others)).map(asLive));
}
