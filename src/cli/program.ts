import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { Command, CommanderError } from 'commander';
import { registerAdopt } from './commands/adopt.js';
import { registerCatalog } from './commands/catalog.js';
import { registerCheck } from './commands/check.js';
import { registerDiff } from './commands/diff.js';
import { registerImport } from './commands/import.js';
import { registerInit } from './commands/init.js';
import { registerRender } from './commands/render.js';
import { registerSynth } from './commands/synth.js';
import { registerValidate } from './commands/validate.js';
import { registerVerify } from './commands/verify.js';
import { reportFailure } from './print/failure.js';
import { withPrintableOutput } from './print/output.js';
import type { Io } from '../core/host.js';
import { packagePath } from '../core/package-root.js';

const COMMANDS = [
  registerInit,
  registerImport,
  registerAdopt,
  registerSynth,
  registerValidate,
  registerRender,
  registerVerify,
  registerDiff,
  registerCheck,
  registerCatalog,
];

const HELP = `
A flag that takes a list takes commas, can be repeated, or both.

Examples:
  airframe synth && airframe check --base main`;

/** The command line with all of its commands. */
export function createProgram(io: Io): Command {
  const { version } = createRequire(import.meta.url)(packagePath('package.json')) as { version: string };
  const program = new Command('airframe')
    .description('Write Crossplane products in TypeScript, and prove them in the pull request.')
    .version(version)
    .addHelpText('after', HELP)
    // `run` reports wrong usage like any other failure.
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      outputError: () => undefined,
    })
    .exitOverride();
  for (const register of COMMANDS) register(program, io);
  return program;
}

/** Runs one command line and leaves its outcome in `host.exitCode`. */
export async function run(args: readonly string[], host: Io): Promise<void> {
  const io = withPrintableOutput(host);
  try {
    await createProgram(io).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    // Commander stops at the first mistake, which may stand before --format.
    const { values } = parseArgs({ args: [...args], options: { format: { type: 'string' } }, strict: false });
    reportFailure(error, values.format, io);
  }
}
