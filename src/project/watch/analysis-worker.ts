// The entry of the threads of `analyst.ts`.
import { once } from 'node:events';
import { MessageChannel, parentPort, workerData } from 'node:worker_threads';
import { checkRequests, checkVariants } from '../../analysis/check/halves.js';
import { runOpenVariants, type OpenVariants, type Outcomes } from '../../analysis/check/remembered-outcomes.js';
import type { CheckOptions } from '../../analysis/check/steps.js';
import { warmUp } from '../../analysis/check/warm-up.js';
import { isReportedError } from '../../core/findings/errors.js';
import { forgetUnused } from '../../core/run-memory.js';
import type { Reply, ThreadData } from './analyst.js';

const { surroundings, cancelled } = workerData as ThreadData;
const PROGRESS_MS = 100;

const reply = (message: Reply): void => parentPort?.postMessage(message);

let lastProgress = 0;
function onProgress(progress: string): void {
  if (Atomics.load(cancelled, 0) === 1) throw new Error('The run was cancelled.');
  if (Date.now() - lastProgress < PROGRESS_MS) return;
  lastProgress = Date.now();
  reply({ progress });
}

async function askForHelp(open: OpenVariants): Promise<Outcomes> {
  const { port1, port2: answerTo } = new MessageChannel();
  parentPort?.postMessage({ open, answerTo } satisfies Reply, [answerTo]);
  const [outcomes] = (await once(port1, 'message')) as [Outcomes];
  port1.close();
  return outcomes;
}

const host = { ...surroundings, onProgress, askForHelp };

/** A half is a run of its own: what it has not used is forgotten. */
function half<Result>(check: (options: CheckOptions, by: typeof host) => Promise<Result>) {
  return async (options: CheckOptions): Promise<Result> => {
    const result = await check(options, host);
    forgetUnused();
    return result;
  };
}

const TASKS = {
  variants: half(checkVariants),
  requests: half(checkRequests),
  help: (open: OpenVariants) => runOpenVariants(open, onProgress),
  warmUp: (options: CheckOptions) => warmUp(options, surroundings.cwd, onProgress),
};

export type Tasks = typeof TASKS;

async function run([task, input]: [keyof Tasks, never]): Promise<void> {
  try {
    reply({ result: await TASKS[task](input) });
  } catch (error) {
    // A class does not survive the way to another thread.
    reply(isReportedError(error) ? { findings: error.findings, exitCode: error.exitCode } : { error });
  }
}

forgetUnused();
parentPort?.on('message', (order: [keyof Tasks, never]) => void run(order));
