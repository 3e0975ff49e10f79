import { setTimeout as sleep } from 'node:timers/promises';
import { isReportedError } from '../../core/findings/errors.js';
import type { Host } from '../../core/host.js';
import type { OnOutput } from '../synth/app-process.js';
import type { AppRun } from '../synth/origins-file.js';
import { collectRun, runApp } from '../synth/run-app.js';
import { afterAbort } from './patience.js';
import { Resident, type Outcome } from './resident.js';

const UNDER_TSX = /^(?:node --import[ =]tsx|(?:npx )?tsx) ([\w./][\w./@-]*)$/;

/** How long a resident app may go on after a save. Ending it is the only way out of a loop, but costs a cold start. */
const PATIENCE_MS = { first: 10_000, least: 2000 };
/** How long nothing is saved before the command of cdk8s.yaml confirms a run. */
const IDLE_MS = 1000;
/** How long the news of a save may take. */
const NEWS_MS = 300;

export interface RunRequest {
  readonly command: string;
  /** Describes the installed packages. */
  readonly stamp: string | undefined;
  /** Aborted once a file has changed. */
  readonly signal: AbortSignal;
  readonly onOutput: OnOutput;
}

/**
 * Runs the app for `check --watch`: in a resident process where it can, or else by its command. The command has the last
 * word. It explains every failure that is not the library's, and confirms every success once there is time.
 */
export class AppRunner {
  #resident?: Resident;
  /** The command, and the packages that it finds. */
  #setup = '';
  /** `suspended` lasts until the command succeeds again, and `lost` until the setup changes. */
  #trust: 'trusted' | 'suspended' | 'lost' = 'trusted';
  #unconfirmed?: { readonly command: string; readonly run: AppRun };
  #patience = PATIENCE_MS.first;

  constructor(
    private readonly io: Host,
    /** Told the files that the app has read. */
    private readonly onSources: (files: readonly string[]) => Promise<void>,
    /** Aborted when the watch ends. */
    private readonly ended: AbortSignal,
  ) {}

  /** Whether the app, which runs under tsx, has turned out to need a new process each time. */
  get isSlowed(): boolean {
    return this.#trust === 'lost';
  }

  async run(request: RunRequest): Promise<AppRun> {
    const { command, signal, onOutput } = request;
    this.#unconfirmed = undefined;
    const setup = `${command}\n${request.stamp}`;
    if (setup !== this.#setup) {
      [this.#setup, this.#trust] = [setup, 'trusted'];
      await this.close();
    }
    const file = this.#trust === 'trusted' ? UNDER_TSX.exec(command)?.[1] : undefined;
    const resident = file === undefined ? undefined : await this.#runResident(file, request);
    if (resident) return (this.#unconfirmed = { command, run: resident }).run;
    signal.throwIfAborted();
    const run = await runApp(command, this.io, onOutput, signal);
    if (this.#trust === 'suspended') this.#trust = 'trusted';
    else if (file !== undefined) await this.#distrust('lost', signal);
    return run;
  }

  /** Whether the command writes what the last run did. If not, the next run is the command's. */
  async confirm(signal: AbortSignal): Promise<boolean> {
    const last = this.#unconfirmed;
    if (!last) return true;
    await sleep(IDLE_MS, undefined, { signal });
    const run = await runApp(last.command, this.io, () => undefined, signal).catch((error: unknown) => {
      if (!isReportedError(error)) throw error;
    });
    if (run && haveSameFiles(run, last.run)) return true;
    await this.#distrust(run ? 'lost' : 'suspended', signal);
    return false;
  }

  async close(): Promise<void> {
    const resident = this.#resident;
    [this.#resident, this.#patience] = [undefined, PATIENCE_MS.first];
    await resident?.close();
  }

  /** A save between two runs explains a difference. */
  async #distrust(trust: 'suspended' | 'lost', signal: AbortSignal): Promise<void> {
    await sleep(NEWS_MS, undefined, { signal });
    this.#trust = trust;
    if (trust === 'lost') await this.close();
  }

  /** Undefined if only the command can tell what the app does. */
  async #runResident(file: string, request: RunRequest, isRetry = false): Promise<AppRun | undefined> {
    const { command, signal, onOutput } = request;
    if (isRetry || !this.#resident?.isAlive) await this.close();
    const resident = (this.#resident ??= new Resident(file, this.io));
    const end = (): void => void resident.close();
    const timers = [afterAbort(signal, this.#patience, end), afterAbort(this.ended, 0, end)];
    const [printed, started] = [[] as string[], Date.now()];
    let outcome: Outcome | undefined;
    try {
      const run = await collectRun(command, this.io, resident.scratch, onOutput, async (variables) => {
        outcome = await resident.run({ variables }, (text) => printed.length < 1000 && printed.push(text));
        await this.onSources(outcome.sources ?? []);
        return { crash: outcome.crash, ending: outcome.ending === 'passed' ? undefined : outcome.ending };
      });
      this.#patience = Math.max(PATIENCE_MS.least, 2 * (Date.now() - started));
      onOutput(printed.join(''));
      return run;
    } catch (error) {
      if (!isReportedError(error)) throw error;
      if (outcome?.crash) {
        onOutput(printed.join(''));
        throw error;
      }
    } finally {
      for (const cancel of timers) cancel();
    }
    return outcome?.ending === 'outdated' && !isRetry ? this.#runResident(file, request, true) : undefined;
  }
}

function haveSameFiles({ written: one }: AppRun, { written: other }: AppRun): boolean {
  const isSame = ([name, content]: [string, Uint8Array]): boolean =>
    other.has(name) && Buffer.compare(content, other.get(name) as Uint8Array) === 0;
  return one.size === other.size && [...one].every(isSame);
}
