// The entry of lib/cli/render-bundle.cjs: `render` alone, with the libraries that every run of it needs.
import type { Io } from '../core/host.js';
import { runCommands } from './command-line.js';
import { registerRender } from './commands/render.js';

export function run(args: readonly string[], host: Io): Promise<void> {
  return runCommands([registerRender], args, host);
}
