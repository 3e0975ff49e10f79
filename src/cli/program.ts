import type { Command } from 'commander';
import type { Io } from '../core/host.js';
import { programOf, runCommands } from './command-line.js';
import { registerAdopt } from './commands/adopt.js';
import { registerCatalog } from './commands/catalog.js';
import { registerCheck } from './commands/check.js';
import { registerDiff } from './commands/diff.js';
import { registerExplain } from './commands/explain.js';
import { registerImport } from './commands/import.js';
import { registerInit } from './commands/init.js';
import { registerPackage } from './commands/package.js';
import { registerRender } from './commands/render.js';
import { registerSynth } from './commands/synth.js';
import { registerValidate } from './commands/validate.js';
import { registerVerify } from './commands/verify.js';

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
  registerExplain,
  registerCatalog,
  registerPackage,
];

/** The command line with all of its commands. */
export function createProgram(io: Io): Command {
  return programOf(COMMANDS, io);
}

/** Runs one command line and leaves its outcome in `host.exitCode`. */
export function run(args: readonly string[], host: Io): Promise<void> {
  return runCommands(COMMANDS, args, host);
}
