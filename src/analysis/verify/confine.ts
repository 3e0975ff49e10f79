// Policies are the user's code in our process. Whatever they do, verify must end, and must not pass by their ending it.
import { createContext, Script } from 'node:vm';
import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';

/** Names the code that was running: the start of a sentence, and its file if that is known. */
export type Culprit = () => Pick<Finding, 'message' | 'file'>;

const CALL = new Script('work()');
const context = createContext();

/** Runs policies, and stops the command if they call `process.exit` or take longer than `seconds`. */
export function confine<T>(work: () => T, seconds: number, culprit: Culprit): T {
  // oxlint-disable-next-line typescript/unbound-method
  const { exit } = process;
  let exited: InputError | undefined;
  process.exit = () => {
    throw (exited ??= stopped(culprit, 'calls process.exit', 'To fail, return false or throw. To pass, return.'));
  };
  const restoreStdout = divertStdout();
  let result: T;
  try {
    // A time limit of `vm` also ends the functions that the script calls, and no `catch` of theirs sees it.
    result = CALL.runInContext(Object.assign(context, { work }), {
      timeout: seconds * 1000,
      displayErrors: false,
    }) as T;
  } catch (error) {
    const isLate = (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw exited ?? (isLate ? tooLate(culprit, seconds) : error);
  } finally {
    process.exit = exit;
    restoreStdout();
  }
  if (exited) throw exited;
  return result;
}

/** Waits for a file of policies that uses `await`, and stops the command after `seconds`. */
export function withinTime<T>(work: Promise<T>, seconds: number, culprit: Culprit): Promise<T> {
  const restoreStdout = divertStdout();
  return new Promise<T>((resolve, reject) => {
    const timer = setTimeout(() => reject(tooLate(culprit, seconds)), seconds * 1000);
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  }).finally(restoreStdout);
}

/** Sends what policies print to stderr, because stdout holds the report. Returns the function that undoes it. */
function divertStdout(): () => void {
  // oxlint-disable-next-line no-restricted-properties -- Policies print to the real streams, whatever the host is.
  const { stdout, stderr } = process;
  // oxlint-disable-next-line typescript/unbound-method
  const { write } = stdout;
  stdout.write = stderr.write.bind(stderr);
  return () => void (stdout.write = write);
}

function tooLate(culprit: Culprit, seconds: number): InputError {
  return stopped(culprit, `did not end within ${seconds} seconds`, 'Look for a loop or a wait that never ends.');
}

function stopped(culprit: Culprit, what: string, fix: string): InputError {
  const { message, file } = culprit();
  return new InputError({ code: 'policy-stopped', file, message: `${message} ${what}, so nothing was verified.`, fix });
}
