import { execFile } from 'node:child_process';
import { InputError } from '../../../core/findings/errors.js';
import type { Host } from '../../../core/host.js';

export interface KubectlOptions extends Pick<Host, 'cwd' | 'env'> {
  readonly context?: string;
  readonly kubeconfig?: string;
}

export interface KubectlResult {
  readonly stdout: string;
  /** What went wrong. There can be output all the same. */
  readonly error?: string;
}

/** Not `--request-timeout`, with which kubectl no longer finds the service account of a pod. */
const TIMEOUT_SECONDS = 60;
const MOST_BYTES = 256 * 1024 * 1024;
const MOST_AT_ONCE = 4;

/** Runs the user's kubectl, without a shell. A value must be joined to its flag with `=`, or be in `input`. */
export class Kubectl {
  readonly #lanes: Promise<unknown>[] = Array.from({ length: MOST_AT_ONCE }, () => Promise.resolve());
  #calls = 0;

  constructor(private readonly options: KubectlOptions) {}

  run(args: readonly string[], input = ''): Promise<KubectlResult> {
    const lane = this.#calls++ % MOST_AT_ONCE;
    const result = Promise.resolve(this.#lanes[lane]).then(() => this.#spawn(args, input));
    this.#lanes[lane] = result.catch(() => undefined);
    return result;
  }

  #spawn(args: readonly string[], input: string): Promise<KubectlResult> {
    const { cwd, env, context, kubeconfig } = this.options;
    const login = Object.entries({ context, kubeconfig }).flatMap(([flag, value]) =>
      value === undefined ? [] : [`--${flag}=${value}`],
    );
    const settings = { cwd, env, timeout: TIMEOUT_SECONDS * 1000, maxBuffer: MOST_BYTES };
    return new Promise((done, fail) => {
      const child = execFile('kubectl', [...args, ...login], settings, (error, stdout, stderr) => {
        if (!error) return done({ stdout });
        if (error.code === 'ENOENT') return fail(notInstalled());
        const silence = error.killed ? [`kubectl did not finish within ${TIMEOUT_SECONDS} seconds.`] : [];
        done({ stdout, error: [...silence, ...errorLines(stderr)].join('\n') || error.message });
      });
      // kubectl can fail before it reads, and then its own error says why.
      child.stdin?.on('error', () => undefined).end(input);
    });
  }
}

/** Leaves out warnings, and the log lines that repeat the error for each attempt. */
function errorLines(stderr: string): string[] {
  const lines = stderr.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('Warning:'));
  const plain = lines.filter((line) => !/^[EWI]\d{4} /.test(line));
  return plain.length > 0 ? plain : lines.slice(-1);
}

function notInstalled(): InputError {
  return new InputError({
    code: 'cluster-unreachable',
    message: 'The cluster is read with kubectl, which is not on the PATH.',
    fix: 'Install kubectl, or read a dump with --from.',
  });
}
