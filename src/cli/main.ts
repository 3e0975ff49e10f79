#!/usr/bin/env node
import type { Io } from '../core/host.js';
import { runRenderBundle } from './render-loader.js';

let isOutputLost = false;
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, is no failure.
    if (error.code === 'EPIPE' || isOutputLost) return;
    isOutputLost = true;
    process.stderr.write(`The output cannot be written: ${error.message}\n  fix: Check where it is redirected to.\n`);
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
// A simulation runs thousands of small functions for a few seconds, and inlining them costs V8 more than it saves.
// The flag saves 11% of the CPU time of `verify --product database`, and 34% of a `diff` of three changed products.
// A watch runs long enough for inlining to pay: from its third edit on, it saves a third of a variant's time.
if (['verify', 'diff', 'check'].includes(args[0] ?? '') && !args.includes('--watch'))
  process.getBuiltinModule('node:v8').setFlagsFromString('--no-turbo-inlining');

// verify runs the user's policies in this process. They can neither choose its exit code nor keep it alive.
const endedEarly = (): void => {
  process.stderr.write('The command was ended early, such as by a policy that calls process.exit.\n');
  process.exitCode = 2;
};
process.on('exit', endedEarly);
if (args[0] !== 'render' || !(await runRenderBundle(args, io))) await (await import('./program.js')).run(args, io);
for (const stream of [process.stdout, process.stderr]) {
  if (stream.writableLength > 0) await new Promise((flushed) => stream.write('', flushed));
}
// One more turn, in which a stream reports a write that failed.
setImmediate(() => {
  process.off('exit', endedEarly).on('exit', () => (process.exitCode = isOutputLost ? 2 : io.exitCode));
  process.exit();
});
