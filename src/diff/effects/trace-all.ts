import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { jsonEqual } from '../../model/json.js';
import type { LoadedPlatform } from '../../simulate/index.js';
import type { Base } from '../base/base.js';
import type { Surroundings } from '../base/open.js';
import { installedOn, type Installed } from '../platforms.js';
import type { Sides } from '../sides.js';
import type { RequestPair } from './requests.js';
import { refusalAsNew } from './run.js';
import { tracer, traceShare, type Traced } from './tracer.js';

const HELPER = new URL('./trace-worker.js', import.meta.url);
/** A thread takes about as long to start and warm up as this many requests take. */
const REQUESTS_PER_THREAD = 250;
/** Each has its own heap, and the memory of a large run is to stay under 1 GB. */
const MOST_THREADS = 3;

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
  readonly next: Int32Array;
}

/** Traces every request that the change can reach, on several threads where there are many. The order is kept. */
export async function traceAll(
  {
    platforms,
    base,
    origin,
  }: { readonly platforms: Sides<LoadedPlatform>; readonly base: Base; readonly origin: Origin },
  all: readonly RequestPair[],
  onProgress: (text: string) => void,
): Promise<Traced[]> {
  const installed = { base: installedOn(platforms.base), head: installedOn(platforms.head) };
  const isIdle = ({ base: before, head: after }: RequestPair): boolean =>
    after !== undefined && jsonEqual(before, after) && !refusalAsNew(platforms.head, after);
  const pairs = jsonEqual(installed.base, installed.head) ? all.filter((pair) => !isIdle(pair)) : all;
  const trace = tracer(platforms, () => base.earlierDists());
  const next = new Int32Array(new SharedArrayBuffer(4));
  const workerData: Assignment = { origin, installed, pairs, next };
  // Run from its TypeScript source, the package has no file that a thread could load.
  const threads = existsSync(HELPER)
    ? Math.min(MOST_THREADS, availableParallelism(), pairs.length / REQUESTS_PER_THREAD)
    : 1;
  const helpers = Array.from({ length: Math.floor(threads) - 1 }, () => new Worker(HELPER, { workerData }));
  const shares = helpers.map(shareOf);
  try {
    const traced = new Map(
      traceShare(pairs, next, trace, (at) => onProgress(`Simulating request ${at + 1} of ${pairs.length}`)),
    );
    for (const share of shares) {
      if (traced.size < pairs.length) for (const [at, result] of await share) traced.set(at, result);
    }
    // What a failed thread took is done again here, where its error can be reported.
    return pairs.map((pair, at) => traced.get(at) ?? trace(pair));
  } finally {
    await Promise.all(helpers.map((helper) => helper.terminate()));
  }
}

function shareOf(helper: Worker): Promise<[number, Traced][]> {
  return new Promise((resolve) => {
    helper.once('message', resolve);
    for (const end of ['error', 'exit']) helper.once(end, () => resolve([]));
  });
}
