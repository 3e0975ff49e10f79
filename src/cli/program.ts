import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { registerAdopt } from './commands/adopt.js';
import { registerCatalog } from './commands/catalog.js';
import { registerDiff } from './commands/diff.js';
import { registerImport } from './commands/import.js';
import { registerInit } from './commands/init.js';
import { registerRender } from './commands/render.js';
import { registerSynth } from './commands/synth.js';
import { registerValidate } from './commands/validate.js';
import { registerVerify } from './commands/verify.js';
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
  registerCatalog,
];

/** The command line with all of its commands. */
export function createProgram(io: Io): Command {
  const { version } = createRequire(import.meta.url)(packagePath('package.json')) as { version: string };
  const program = new Command('airframe')
    .description('Write Crossplane products in TypeScript, and prove them in the pull request.')
    .version(version)
    .addHelpText('after', '\nExample:\n  airframe synth && airframe verify && airframe diff --base main')
    .showHelpAfterError('Run it with --help for usage and an example.')
    .configureOutput({ writeOut: (text) => io.stdout.write(text), writeErr: (text) => io.stderr.write(text) })
    .exitOverride();
  for (const register of COMMANDS) register(program, io);
  return program;
}

/** Runs one command line and leaves its outcome in `io.exitCode`. */
export async function run(args: readonly string[], io: Io): Promise<void> {
  const program = createProgram(io);
  let format: unknown;
  program.hook('preAction', (_, command) => {
    format = command.getOptionValue('format');
  });
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) io.exitCode = error.exitCode === 0 ? 0 : 2;
    else (await import('./print/failure.js')).reportFailure(error, format, io);
  }
}
