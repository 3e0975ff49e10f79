// Starts the process of `resident-entry.cts`, and gives it one run at a time.
import type { ChildProcess } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import type { Host } from '../../core/host.js';
import { statIfAny } from '../../core/manifests/index.js';
import { PACKAGE_ROOT, packagePath } from '../../core/package-root.js';
import { IMPORTS } from '../../core/project-paths.js';
import { endApp, startApp, type OnOutput } from '../synth/app-process.js';
import type { Crash } from '../synth/crash.js';

const ENTRY = packagePath('lib/project/watch/resident-entry.cjs');

export interface Order {
  readonly variables: Readonly<Record<string, string>>;
}

export interface Outcome {
  /** `outdated`: the run does not count, and the app needs a new process, as after a change to a module that stays loaded. */
  readonly ending: 'passed' | 'failed' | 'outdated';
  /** The project's modules that the app has loaded, and the other files that it has read. */
  readonly sources?: readonly string[];
  /** Only an error of the library, which the way of loading the app cannot have caused. */
  readonly crash?: Crash;
}

export class Resident {
  /** For the folders of its runs, so that they go when this process is killed. */
  readonly scratch = mkdtempSync(join(tmpdir(), 'airframe-watch-'));
  readonly #child: ChildProcess;
  readonly #closed: Promise<void>;
  #onOutput: OnOutput = () => undefined;
  #onOutcome: (outcome: Outcome) => void = () => undefined;
  isAlive = true;

  constructor(file: string, io: Host) {
    // The library and the generated classes hold no state of a run.
    const copies = [PACKAGE_ROOT, join(io.cwd, 'node_modules/cdk8s-airframe')];
    const lasting = [join(io.cwd, IMPORTS), ...copies.flatMap((root) => [join(root, 'src'), join(root, 'lib')])]
      .filter((folder) => statIfAny(folder))
      .map((folder) => realpathSync(folder) + sep);
    this.#child = startApp([process.execPath, ENTRY, file, ...lasting], io, this.scratch, (it) => this.#onOutput(it));
    this.#child.on('message', (outcome: Outcome) => this.#onOutcome(outcome));
    this.#closed = new Promise((resolve) => {
      const onEnd = (): void => {
        this.isAlive = false;
        this.#onOutcome({ ending: 'failed' });
        resolve();
      };
      this.#child.on('close', onEnd).on('error', onEnd);
    });
  }

  async run(order: Order, onOutput: OnOutput): Promise<Outcome> {
    if (!this.isAlive) return { ending: 'failed' };
    this.#onOutput = onOutput;
    const outcome = await new Promise<Outcome>((resolve) => {
      this.#onOutcome = resolve;
      this.#child.send(order);
    });
    // What it has printed comes through other pipes.
    await new Promise(setImmediate);
    return outcome;
  }

  async close(): Promise<void> {
    if (this.isAlive) endApp(this.#child);
    this.isAlive = false;
    await this.#closed;
    rmSync(this.scratch, { recursive: true, force: true });
  }
}
