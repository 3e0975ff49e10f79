import { Readable } from 'node:stream';
import { run } from '../../src/cli/program.js';
import { ROOT } from './files.js';

interface Invocation {
  cwd?: string;
  stdin?: string | Uint8Array;
  env?: Record<string, string | undefined>;
  tty?: boolean;
}

/** Runs the command line in this process. */
export async function airframe(args: string[], { cwd = ROOT, stdin = '', env = {}, tty = false }: Invocation = {}) {
  const result = { stdout: '', stderr: '' };
  const io = {
    cwd,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    stdin: Readable.from([Buffer.from(stdin)]),
    stdout: { isTTY: tty, write: (text: string) => (result.stdout += text) },
    stderr: { isTTY: tty, write: (text: string) => (result.stderr += text) },
    exitCode: 0,
  };
  await run(args, io);
  return { ...result, exitCode: io.exitCode };
}
