import { Worker, type MessagePort } from 'node:worker_threads';
import type { OpenVariants } from '../../analysis/check/remembered-outcomes.js';
import type { CheckOptions } from '../../analysis/check/steps.js';
import type { Surroundings } from '../../analysis/diff/snapshots/open.js';
import { FindingsError, InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { packagePath } from '../../core/package-root.js';
import type { Tasks } from './analysis-worker.js';
import { afterAbort } from './patience.js';

const ENTRY = packagePath('lib/cli/analysis-worker.js');

/** A thread notices within one case that it is cancelled, unless a policy does not end. */
const PATIENCE_MS = 3000;

/** A simulation makes many objects that live for one case. Twice the usual room for them saves 12% of its time. */
const HEAP = { maxYoungGenerationSizeMb: 96 };

export interface ThreadData {
  readonly surroundings: Surroundings;
  /** Holds 1 once the result of the present run is no longer wanted. */
  readonly cancelled: Int32Array;
}

/** Variants that another thread may take. Their outcomes must be sent to `answerTo`, even if there are none. */
export interface CallForHelp {
  readonly open: OpenVariants;
  readonly answerTo: MessagePort;
}

export interface Supervision {
  readonly signal: AbortSignal;
  readonly onProgress?: (text: string) => void;
  readonly onCallForHelp?: (call: CallForHelp) => void;
}

export type Result<Task extends keyof Tasks> = Awaited<ReturnType<Tasks[Task]>>;

export type Reply =
  | { readonly progress: string }
  | CallForHelp
  | { readonly result: unknown }
  | { readonly findings: readonly Finding[]; readonly exitCode: 1 | 2 }
  | { readonly error: unknown };

/** Runs one task at a time in a thread that stays, with its compiled code and what it has worked out. */
export class Analyst {
  readonly #data: ThreadData;
  #thread?: { readonly worker: Worker; readonly stamp: string | undefined; isCold: boolean };

  constructor({ cwd, env }: Surroundings) {
    this.#data = { surroundings: { cwd, env: { ...env } }, cancelled: new Int32Array(new SharedArrayBuffer(4)) };
  }

  /** Starts a thread, unless one has loaded the files that `stamp` describes. Without a stamp, that is not known. */
  prepare(stamp: string | undefined): void {
    if (stamp !== undefined && this.#thread?.stamp === stamp) return;
    void this.close();
    this.#start(stamp);
  }

  run<Task extends keyof Tasks>(
    task: Task,
    input: Parameters<Tasks[Task]>[0],
    { signal, onProgress, onCallForHelp }: Supervision,
  ): Promise<Result<Task>> {
    const worker = this.#thread?.worker ?? this.#start(undefined);
    const { cancelled } = this.#data;
    Atomics.store(cancelled, 0, 0);
    const timers = [
      afterAbort(signal, 0, () => Atomics.store(cancelled, 0, 1)),
      afterAbort(signal, PATIENCE_MS, () => void this.close()),
    ];
    return new Promise<Result<Task>>((resolve, reject) => {
      const onMessage = (reply: Reply): void => {
        if ('progress' in reply) return onProgress?.(reply.progress);
        if ('open' in reply) return onCallForHelp?.(reply);
        stopListening();
        if ('result' in reply) resolve(reply.result as Result<Task>);
        else reject('error' in reply ? reply.error : reported(reply.findings, reply.exitCode));
      };
      const onEnd = (cause: unknown): void => {
        stopListening();
        reject(cause instanceof Error ? cause : new Error('The analysis was ended early, such as by a policy.'));
      };
      const stopListening = (): void => {
        worker.off('message', onMessage).off('error', onEnd).off('exit', onEnd);
        for (const cancel of timers) cancel();
      };
      worker.on('message', onMessage).on('error', onEnd).on('exit', onEnd).postMessage([task, input]);
    });
  }

  /** Has a new thread compile the simulator, unless the next run replaces it. Nothing depends on how that ends. */
  async warmUp(options: CheckOptions, signal: AbortSignal): Promise<void> {
    const thread = this.#thread;
    if (!thread?.isCold || thread.stamp === undefined) return;
    thread.isCold = false;
    await this.run('warmUp', options, { signal }).catch(() => undefined);
  }

  async close(): Promise<void> {
    const worker = this.#thread?.worker;
    this.#thread = undefined;
    await worker?.terminate();
  }

  #start(stamp: string | undefined): Worker {
    const worker = new Worker(ENTRY, { workerData: this.#data, resourceLimits: HEAP });
    // Between two runs, a timer of a policy can end it. The next run then starts another.
    const forget = (): void => {
      if (this.#thread?.worker === worker) this.#thread = undefined;
    };
    this.#thread = { worker: worker.on('error', forget).on('exit', forget), stamp, isCold: true };
    return worker;
  }
}

function reported(findings: readonly Finding[], exitCode: 1 | 2): Error {
  return exitCode === 2 && findings[0] ? new InputError(findings[0]) : new FindingsError(findings);
}
