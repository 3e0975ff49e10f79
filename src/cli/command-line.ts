import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Command, CommanderError } from 'commander';
import { reportFailure } from './print/failure.js';
import { withPrintableOutput } from './print/output.js';
import type { Io } from '../core/host.js';
import { packagePath } from '../core/package-root.js';
import type { RegisterCommand } from './options.js';

const HELP = `
A flag that takes a list takes commas, can be repeated, or both.

Examples:
  airframe synth && airframe check --base main`;

export function programOf(commands: readonly RegisterCommand[], io: Io): Command {
  const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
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
  for (const register of commands) register(program, io);
  return program;
}

/** Runs one command line and leaves its outcome in `host.exitCode`. */
export async function runCommands(
  commands: readonly RegisterCommand[],
  args: readonly string[],
  host: Io,
): Promise<void> {
  const io = withPrintableOutput(host);
  try {
    await programOf(commands, io).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    // Commander stops at the first mistake, which may stand before --format.
    const { values } = parseArgs({ args: [...args], options: { format: { type: 'string' } }, strict: false });
    reportFailure(error, values.format, io);
  }
}
