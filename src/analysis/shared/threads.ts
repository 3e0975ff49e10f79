import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parentPort, Worker, workerData } from 'node:worker_threads';

/** Each has its own heap, and the memory of a large run is to stay under 1 GB. */
const MOST_THREADS = 3;

interface Shared<Data> {
  readonly data: Data;
  readonly jobs: number;
  /** How many jobs have been taken: in all, from the first on, and from the last back. */
  readonly taken: Int32Array;
}

const [ALL, FIRST, LAST] = [0, 1, 2];

export interface Work<Data, Result> {
  readonly jobs: number;
  /** About as many jobs as it takes a thread to start and warm up. */
  readonly jobsPerThread: number;
  /** `before` counts the jobs that all threads have started before this one. */
  readonly run: (job: number, before: number) => Result;
  /** A module that calls `runWorker`, and what it needs to run the same jobs. */
  readonly entry: URL;
  readonly data: Data;
}

/** Runs numbered jobs, on several threads where there are many. The results are those of one thread, in order. */
export async function shareWork<Data, Result>({
  jobs,
  jobsPerThread,
  run,
  entry,
  data,
}: Work<Data, Result>): Promise<Result[]> {
  const shared: Shared<Data> = { data, jobs, taken: new Int32Array(new SharedArrayBuffer(12)) };
  // Run from its TypeScript source, the package has no file that a thread could load.
  const threads = existsSync(entry) ? Math.min(MOST_THREADS, availableParallelism(), jobs / jobsPerThread) : 1;
  const workers = Array.from({ length: Math.floor(threads) - 1 }, () => new Worker(entry, { workerData: shared }));
  const shares = workers.map((worker) => shareOf<Result>(worker));
  try {
    const results = new Map(takeJobs(shared, FIRST, run));
    for (const share of shares) {
      if (results.size < jobs) for (const [job, result] of await share) results.set(job, result);
    }
    // What a failed thread took is done again here, where its error can be reported.
    return Array.from({ length: jobs }, (_, job) => results.get(job) ?? run(job, job));
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

type RunJob = (job: number) => unknown;

/** Runs jobs of `shareWork` in a thread that it started, and sends back their results. */
export async function runWorker<Data>(prepare: (data: Data) => RunJob | Promise<RunJob>): Promise<void> {
  const shared = workerData as Shared<Data>;
  parentPort?.postMessage(takeJobs(shared, LAST, await prepare(shared.data)));
}

/** Neighbouring jobs need the same schemas, cases and templates, so the threads start at opposite ends. */
function takeJobs<Result>(
  { jobs, taken }: Shared<unknown>,
  end: number,
  run: Work<unknown, Result>['run'],
): [number, Result][] {
  const share: [number, Result][] = [];
  for (let before = Atomics.add(taken, ALL, 1); before < jobs; before = Atomics.add(taken, ALL, 1)) {
    const nth = Atomics.add(taken, end, 1);
    const job = end === FIRST ? nth : jobs - 1 - nth;
    share.push([job, run(job, before)]);
  }
  return share;
}

function shareOf<Result>(worker: Worker): Promise<[number, Result][]> {
  return new Promise((resolve) => {
    worker.once('message', resolve);
    for (const end of ['error', 'exit']) worker.once(end, () => resolve([]));
  });
}
