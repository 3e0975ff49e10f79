// Starts the user's app in a process group of its own, which does not outlive this process.
import { spawn, type ChildProcess } from 'node:child_process';
import { delimiter, join } from 'node:path';
import type { Host } from '../../core/host.js';

/** Takes what the app prints. */
export type OnOutput = (text: string) => unknown;

const HAS_GROUPS = process.platform !== 'win32';

/** Starts a shell command, or else a program with its arguments and a channel for messages. */
export function startApp(
  command: string | readonly [string, ...string[]],
  io: Pick<Host, 'cwd' | 'env'>,
  scratch: string,
  onOutput: OnOutput,
): ChildProcess {
  const env = {
    ...io.env,
    CDK8S_RECORD_CONSTRUCT_METADATA: 'false',
    PATH: `${join(io.cwd, 'node_modules', '.bin')}${delimiter}${io.env.PATH ?? ''}`,
  };
  const options = { cwd: io.cwd, env, detached: HAS_GROUPS };
  const child: ChildProcess =
    typeof command === 'string'
      ? spawn(command, { ...options, shell: true, stdio: ['ignore', 'pipe', 'pipe'] })
      : spawn(command[0], command.slice(1), { ...options, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
  if (HAS_GROUPS && child.pid !== undefined) child.on('close', endWithThisProcess(child.pid, scratch));
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', onOutput);
  return child;
}

/** Ends the app and all that it has started, at once. */
export function endApp(child: ChildProcess): void {
  try {
    if (child.pid !== undefined) process.kill(HAS_GROUPS ? -child.pid : child.pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
}

/**
 * Ends the app's process group and removes its folder once this process is gone, and returns what cancels that. A shell
 * waits for the end of a pipe, which unlike a signal handler also tells of SIGKILL.
 */
function endWithThisProcess(group: number, scratch: string): () => void {
  const script = 'read -r _ || { kill -s TERM -- "-$1"; sleep 1; kill -s KILL -- "-$1"; rm -rf -- "$2"; }';
  const watcher = spawn('/bin/sh', ['-c', script, 'sh', String(group), scratch], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // The app's result does not depend on it.
  for (const emitter of [watcher, watcher.stdin]) emitter.on('error', () => undefined);
  return () => watcher.stdin.end('\n');
}
