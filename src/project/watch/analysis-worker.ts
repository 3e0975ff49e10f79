// The entry of the threads of `analyst.ts`.
import { parentPort, workerData } from 'node:worker_threads';
import { HALVES } from '../../analysis/check/halves.js';
import type { CheckOptions } from '../../analysis/check/steps.js';
import { isReportedError } from '../../core/findings/errors.js';
import { forgetUnused } from '../../core/run-memory.js';
import type { Reply, ThreadData } from './analyst.js';

const { half, surroundings, cancelled } = workerData as ThreadData;
const PROGRESS_MS = 100;

const reply = (message: Reply): void => parentPort?.postMessage(message);

let lastProgress = 0;
function onProgress(progress: string): void {
  if (Atomics.load(cancelled, 0) === 1) throw new Error('The run was cancelled.');
  if (Date.now() - lastProgress < PROGRESS_MS) return;
  lastProgress = Date.now();
  reply({ progress });
}

async function run(options: CheckOptions): Promise<void> {
  try {
    reply({ result: await HALVES[half](options, { ...surroundings, onProgress }) });
    forgetUnused();
  } catch (error) {
    // A class does not survive the way to another thread.
    reply(isReportedError(error) ? { findings: error.findings, exitCode: error.exitCode } : { error });
  }
}

forgetUnused();
parentPort?.on('message', (options: CheckOptions) => void run(options));
