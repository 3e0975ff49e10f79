// The two threads that check what the app has written.
import type { CheckOptions } from '../../analysis/check/steps.js';
import type { Surroundings } from '../../analysis/diff/snapshots/open.js';
import { Analyst, type CallForHelp, type Result, type Supervision } from './analyst.js';
import type { Stamps } from './stamps.js';

/**
 * One thread verifies variants. The other compares and validates requests, and then takes variants that are left. After
 * a save of the Network on AWS, which others read, that leaves the busier thread a third less to do.
 */
export class Analysts {
  readonly #verifier: Analyst;
  readonly #comparer: Analyst;
  /** Whether it is known that the comparer has loaded no outdated policy. */
  #mayHelp = false;
  #warmingUp?: Promise<unknown>;

  constructor(surroundings: Surroundings) {
    this.#verifier = new Analyst(surroundings);
    this.#comparer = new Analyst(surroundings);
  }

  /** Replaces a thread if a file that it has loaded may have changed. */
  prepare({ variants, requests }: Stamps): void {
    this.#mayHelp = variants !== undefined;
    this.#verifier.prepare(variants);
    this.#comparer.prepare(this.#mayHelp ? `with policies ${variants}` : requests);
  }

  async check(options: CheckOptions, supervision: Supervision): Promise<[Result<'variants'>, Result<'requests'>]> {
    await this.#warmingUp;
    supervision.signal.throwIfAborted();
    const compared = this.#comparer.run('requests', options, supervision);
    let helped: Promise<void> | undefined;
    const onCallForHelp = (call: CallForHelp): void => void (helped = this.#help(call, compared, supervision));
    const halves = [this.#verifier.run('variants', options, { ...supervision, onCallForHelp }), compared] as const;
    // Both threads must be free for the next run.
    await Promise.allSettled(halves);
    await helped;
    return Promise.all(halves);
  }

  /** Uses the time until the signal is aborted, which must be before the next check. */
  warmUp(options: CheckOptions, signal: AbortSignal): void {
    this.#warmingUp = Promise.all([this.#verifier, this.#comparer].map((it) => it.warmUp(options, signal)));
  }

  async close(): Promise<void> {
    await Promise.all([this.#verifier.close(), this.#comparer.close()]);
  }

  /** What the comparer fails to run is left to the verifier, which reports why. */
  async #help({ open, answerTo }: CallForHelp, compared: Promise<unknown>, supervision: Supervision): Promise<void> {
    const help = async (): Promise<Result<'help'> | undefined> => {
      await compared;
      return supervision.signal.aborted ? undefined : this.#comparer.run('help', open, supervision);
    };
    const outcomes = this.#mayHelp ? await help().catch(() => undefined) : undefined;
    answerTo.postMessage(outcomes ?? new Map());
    answerTo.close();
  }
}
