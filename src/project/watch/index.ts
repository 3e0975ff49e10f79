// `check --watch`: runs the app and the checks again whenever a file changes.
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CheckReport, Step } from '../../analysis/check/report.js';
import { NO_VARIANTS, runStep, type CheckOptions, type StepResult } from '../../analysis/check/steps.js';
import { toolchainFiles } from '../../analysis/check/toolchain.js';
import { Repository } from '../../analysis/diff/snapshots/repository.js';
import { isReportedError } from '../../core/findings/errors.js';
import { count } from '../../core/findings/text.js';
import type { Host } from '../../core/host.js';
import { statIfAny } from '../../core/manifests/index.js';
import { whyAppIsSkipped } from '../synth/app-config.js';
import { synth } from '../synth/synth.js';
import { Analysts } from './analysts.js';
import { AppRunner } from './app-runner.js';
import { Changes } from './changes.js';
import { stampsOf } from './stamps.js';

/** An editor saves a file in several steps, and "save all" writes several files. */
const SETTLING_MS = 20;
const LONGEST_APP_OUTPUT = 64 * 1024;
/** No save mends these, so they end the watch if its first run finds them. */
const WRONG_FLAGS = ['unknown-base', 'ambiguous-base', 'unknown-cluster', 'invalid-checkout', 'unknown-function'];
/** Stands for the base of a project without a commit. Git does not list an empty folder. */
const NO_COMMIT = '.airframe/no-commit';

export interface WatchOptions extends CheckOptions {
  /** Whether the user has named no base. */
  readonly isDefaultBase: boolean;
}

/** What one run found: a report, or the error that kept it from making one. */
export type Verdict = ({ readonly report: CheckReport } | { readonly error: unknown }) & {
  /** The files whose changes led to the run. */
  readonly changed: readonly string[];
  /** What the app printed. */
  readonly printed: string;
  readonly milliseconds: number;
};

export interface WatchListener {
  /** The last verdict no longer holds. */
  onChange(file: string): void;
  onProgress(text: string): void;
  /** Called only if no file has changed since the run began. */
  onVerdict(verdict: Verdict): void;
}

/** Checks the project now and after each change, until `stop` is aborted. */
export async function watchProject(
  options: WatchOptions,
  io: Host,
  listener: WatchListener,
  stop: AbortSignal,
): Promise<void> {
  const session = new Session(options, io, listener);
  stop.addEventListener('abort', () => session.end());
  try {
    await session.watch();
  } finally {
    await session.close();
  }
}

class Session {
  readonly #ended = new AbortController();
  /** Aborted by the first change since the present run began. */
  #current = new AbortController();
  /** By file, whether it is new since the last verdict. */
  readonly #changed = new Map<string, boolean>();
  #failure?: Error;
  #printed = '';
  readonly #changes: Changes;
  readonly #app: AppRunner;
  readonly #analysts: Analysts;

  constructor(
    private readonly options: WatchOptions,
    private readonly io: Host,
    private readonly listener: WatchListener,
  ) {
    const onChange = (path: string, isNew: boolean): void => {
      const file = relative(io.cwd, path);
      if (this.#changed.size === 0) listener.onChange(file);
      if (!this.#changed.has(file)) this.#changed.set(file, isNew);
      this.#current.abort();
    };
    this.#changes = new Changes(inputsOf(options, io.cwd), io, onChange, (error) => this.end(error));
    this.#app = new AppRunner(io, (files) => this.#changes.add(files), this.#ended.signal);
    this.#analysts = new Analysts(io);
  }

  async watch(): Promise<void> {
    await this.#changes.ready;
    for (let isFirst = true; !this.#ended.signal.aborted; isFirst = false) {
      const { signal } = (this.#current = new AbortController());
      const started = performance.now();
      this.#printed = '';
      const found = await this.#check(signal).then(
        (report) => ({ report }),
        (error: unknown) => ({ error }),
      );
      if (!signal.aborted) {
        if (isFirst && 'error' in found && isWrongFlag(found.error)) throw found.error;
        const milliseconds = performance.now() - started;
        // Some editors save through a file that comes and goes.
        const changed = [...this.#changed].flatMap(([file, isNew]) =>
          isNew && !statIfAny(resolve(this.io.cwd, file)) ? [] : file,
        );
        this.#changed.clear();
        this.listener.onVerdict({ ...found, changed, printed: this.#printed, milliseconds });
        await this.#untilOutdated(signal);
      }
      await sleep(SETTLING_MS);
    }
    if (this.#failure) throw this.#failure;
  }

  end(failure?: Error): void {
    this.#failure ??= failure;
    this.#ended.abort();
    this.#current.abort();
    void this.#analysts.close();
  }

  async close(): Promise<void> {
    await Promise.all([this.#changes, this.#app, this.#analysts].map((part) => part.close()));
  }

  async #untilOutdated(signal: AbortSignal): Promise<void> {
    this.#analysts.warmUp(this.options, signal);
    const holds = await this.#app.confirm(signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (holds && !signal.aborted) await once(signal, 'abort');
    this.#current.abort();
  }

  async #check(signal: AbortSignal): Promise<CheckReport> {
    const stamps = stampsOf(this.options, this.io.cwd);
    await Promise.all([this.#changes.add(stamps.ofPolicies), this.#changes.findRepository()]);
    signal.throwIfAborted();
    this.#analysts.prepare(stamps);
    const written = await runStep('synth', () => this.#synth(stamps.app, signal));
    signal.throwIfAborted();
    if (written.status === 'failed' || written.status === 'unreadable') {
      const summary = `${this.options.dist} is not what the app would write now.`;
      const skipped = (name: Step['name']): Step => ({ name, status: 'skipped', summary, findings: [] });
      return { steps: [written, ...(['validate', 'verify', 'diff'] as const).map(skipped)], ...NO_VARIANTS };
    }
    return this.#analyse(written, signal);
  }

  async #analyse(written: Step, signal: AbortSignal): Promise<CheckReport> {
    const options = { ...this.options, base: this.#base() };
    const onProgress = (text: string): void => this.listener.onProgress(text);
    const [{ step, variants }, { validate, diff, report, folders }] = await this.#analysts.check(options, {
      signal,
      onProgress,
    });
    // A request may have changed before its folder was watched.
    if ((await this.#changes.addFolders(folders)) && !signal.aborted) return this.#analyse(written, signal);
    return { steps: [written, validate, step, diff], ...variants, diff: report && { ...report, graphs: () => [] } };
  }

  async #synth(stamp: string | undefined, signal: AbortSignal): Promise<StepResult> {
    const { io, listener } = this;
    const reason = whyAppIsSkipped(io.cwd, this.options.dist);
    if (reason !== undefined) return { skipped: true, summary: reason };
    const onOutput = (text: string): void => void (this.#printed = (this.#printed + text).slice(-LONGEST_APP_OUTPUT));
    const started = Date.now();
    const clock = setInterval(() => {
      listener.onProgress(`The app has run for ${Math.round((Date.now() - started) / 1000)} s. A save starts it anew.`);
    }, 1000);
    const { output, differing, findings } = await synth(false, io, async (command) => {
      const run = await this.#app.run({ command, stamp, signal, onOutput });
      signal.throwIfAborted();
      return run;
    }).finally(() => clearInterval(clock));
    for (const [name, content] of differing) this.#changes.expect(resolve(io.cwd, output, name), content);
    const state =
      differing.size === 0 ? `${output} is up to date.` : `${count(differing.size, 'file')} in ${output} updated.`;
    return { findings, summary: this.#app.isSlowed ? `${state} This app needs a new process for each run.` : state };
  }

  #base(): string {
    const { base, isDefaultBase } = this.options;
    if (!isDefaultBase) return base;
    const repository = Repository.at(this.io.cwd, this.io.env);
    if (!('missing' in repository) && repository.commitOf(base) !== undefined) return base;
    mkdirSync(join(this.io.cwd, NO_COMMIT), { recursive: true });
    return NO_COMMIT;
  }
}

function isWrongFlag(error: unknown): boolean {
  return isReportedError(error) && error.findings.some(({ code }) => WRONG_FLAGS.includes(code));
}

/** The project, and what flags may name outside of it or in a hidden folder. */
function inputsOf(options: CheckOptions, cwd: string): string[] {
  const { base, dist, requests, crds, acknowledgements, environment = [], policies, checkout = [] } = options;
  const named = [dist, requests, crds, acknowledgements, environment, policies || []].flat();
  const checkouts = checkout.map((pair) => pair.slice(pair.indexOf('=') + 1));
  const existing = [base, ...toolchainFiles(cwd)].filter((path) => statIfAny(resolve(cwd, path)));
  return ['.', ...named, ...checkouts, ...existing];
}
