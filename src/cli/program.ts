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

const COMMANDS = {
  init: registerInit,
  import: registerImport,
  adopt: registerAdopt,
  synth: registerSynth,
  validate: registerValidate,
  render: registerRender,
  verify: registerVerify,
  diff: registerDiff,
  check: registerCheck,
  explain: registerExplain,
  catalog: registerCatalog,
  package: registerPackage,
};

/** The command line with all of its commands. */
export function createProgram(io: Io): Command {
  return programOf(Object.values(COMMANDS), io);
}

/** Runs one command line and leaves its outcome in `host.exitCode`. */
export function run(args: readonly string[], host: Io): Promise<void> {
  const named = Object.entries(COMMANDS).find(([name]) => name === args[0]);
  return runCommands(named ? [named[1]] : Object.values(COMMANDS), args, host);
}
