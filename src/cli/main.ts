// The process of the command. In the built package, launcher.ts starts it.
import type { Io } from '../core/host.js';
import { run } from './program.js';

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
  // Node opens it when it is first named.
  stdin: { [Symbol.asyncIterator]: () => process.stdin[Symbol.asyncIterator]() },
  stdout: process.stdout,
  stderr: process.stderr,
  exitCode: 0,
};

// verify runs the user's policies in this process. They can neither choose its exit code nor keep it alive.
const endedEarly = (): void => {
  process.stderr.write('The command was ended early, such as by a policy that calls process.exit.\n');
  process.exitCode = 2;
};
process.on('exit', endedEarly);
void run(process.argv.slice(2), io).then(async () => {
  for (const stream of [process.stdout, process.stderr]) {
    if (stream.writableLength > 0) await new Promise((flushed) => stream.write('', flushed));
  }
  // One more turn, in which a stream reports a write that failed.
  setImmediate(() => {
    const code = isOutputLost ? 2 : io.exitCode;
    process.off('exit', endedEarly).on('exit', () => (process.exitCode = code));
    process.exit(code);
  });
});
