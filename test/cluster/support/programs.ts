import { spawn } from 'node:child_process';
import { accessSync, closeSync, constants, openSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { basename, delimiter, join, resolve } from 'node:path';

/** Where .ci/install-programs puts what it installs. */
export const TOOLS = resolve(import.meta.dirname, '../../../.tools');

/** The path of a real program. A test that lacks one fails: a skipped oracle proves nothing. */
export function program(name: string): string {
  for (const folder of [join(TOOLS, 'bin'), ...(process.env.PATH ?? '').split(delimiter)]) {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return resolve(folder, name);
    } catch {
      continue;
    }
  }
  throw new Error(`${name} is neither in .tools/bin nor on PATH. Install it with .ci/install-programs.`);
}

// The shell holds a pipe from this process. The pipe closes however this process ends, even by SIGKILL, and the shell
// then kills its child by id.
const SUPERVISOR = `
exec 3<&0
"$@" </dev/null & child=$!
(read -r _ <&3; kill -KILL "$child") & watcher=$!
wait "$child"
kill "$watcher" 2>/dev/null`;

export interface Daemon {
  /** Throws, with the end of its log, if it has ended. */
  assertRunning(): void;
  readonly ended: Promise<unknown>;
  stop(): Promise<void>;
}

export interface DaemonOptions {
  /** Names its log. @default the program's name */
  name?: string;
  /** @default this process's */
  env?: NodeJS.ProcessEnv;
}

/** Runs a program in `folder` until `stop`, or until this process ends. */
export function startDaemon(path: string, args: string[], folder: string, options: DaemonOptions = {}): Daemon {
  const { name = basename(path), env } = options;
  const logFile = join(folder, `${name}.log`);
  const log = openSync(logFile, 'w');
  // In a session of its own, as a service is, so that a terminal's signals reach only this process.
  const child = spawn('sh', ['-c', SUPERVISOR, 'sh', path, ...args], {
    cwd: folder,
    env,
    detached: true,
    stdio: ['pipe', log, log],
  });
  closeSync(log);
  const ended = new Promise((done) => child.once('exit', done));
  return {
    ended,
    assertRunning() {
      if (child.exitCode === null && child.signalCode === null) return;
      throw new Error(`${name} ended:\n${readFileSync(logFile, 'utf8').slice(-2000)}`);
    },
    async stop() {
      child.stdin?.destroy();
      await ended;
    },
  };
}

/** Distinct loopback ports that were free a moment ago. */
export async function freePorts(count: number): Promise<number[]> {
  const listen = () =>
    new Promise<Server>((done) => {
      const server = createServer().listen(0, '127.0.0.1', () => done(server));
    });
  const servers = await Promise.all(Array.from({ length: count }, listen));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => new Promise((done) => server.close(done))));
  return ports;
}

/** Polls until `check` holds. */
export async function eventually(check: () => boolean | Promise<boolean>, what: string, seconds = 180): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  while (!(await check())) {
    if (Date.now() > deadline) throw new Error(`Waited ${seconds} s for ${what}.`);
    await new Promise((done) => setTimeout(done, 100));
  }
}
