#!/usr/bin/env node
import type { Io } from '../core/host.js';

let isOutputLost = false;
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, is no failure.
    if (error.code === 'EPIPE' || isOutputLost) return;
    isOutputLost = true;
    process.stderr.write(`The output cannot be written: ${error.message}\n  fix: Check where it is redirected to.\n`);
    // Not at once, which could leave a folder half-written.
    process.once('exit', () => (process.exitCode = 2));
  });
}

const io: Io = {
  cwd: process.cwd(),
  env: process.env,
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  exitCode: 0,
};
const args = process.argv.slice(2);
// These run thousands of small functions for a few seconds, and inlining them costs V8 more time than it saves.
if (args[0] === 'verify' || args[0] === 'diff') {
  process.getBuiltinModule('node:v8').setFlagsFromString('--no-turbo-inlining');
}
const help = args.length === 1 && (args[0] === '--help' || args[0] === '-h') ? builtHelp() : undefined;
if (help === undefined) await (await import('./program.js')).run(args, io);
else io.stdout.write(help);
process.exitCode = io.exitCode;

/** The build saves what the program prints, because loading the commands takes longer than starting Node. */
function builtHelp(): string | undefined {
  const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
  const file = new URL('help.txt', import.meta.url);
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}
