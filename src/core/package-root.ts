import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder of this package. This file lies two folders below it: in src/core, in lib/core, and bundled in lib/cli and lib/authoring. */
export const PACKAGE_ROOT = fileURLToPath(new URL('../..', import.meta.url)).replace(/[\\/]$/, '');

/** The path of a file that this package ships. */
export function packagePath(name: string): string {
  return join(PACKAGE_ROOT, name);
}
