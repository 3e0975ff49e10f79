// The files that decide which Airframe runs, and how the app and the policies are loaded.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packagePath } from '../../core/package-root.js';
import { pathInside } from '../diff/snapshots/repository.js';

const NAMES = ['package.json', 'package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'tsconfig.json'];

/** Those of the project and of a workspace above it. They need not exist. */
export function toolchainFiles(cwd: string): string[] {
  return foldersUpToRoot(cwd).flatMap((folder) => NAMES.map((name) => join(folder, name)));
}

/** Airframe's own sources, where the repository holds them. */
export function vendoredSources(cwd: string): string[] {
  const inside = pathInside(realpathSync(foldersUpToRoot(cwd).at(-1) ?? cwd), packagePath('src'));
  return inside === undefined || inside.includes('node_modules') ? [] : [packagePath('src')];
}

function foldersUpToRoot(cwd: string): string[] {
  const above = [cwd];
  for (let folder = cwd; !existsSync(join(folder, '.git')) && dirname(folder) !== folder; folder = dirname(folder)) {
    above.push(dirname(folder));
  }
  return existsSync(join(above.at(-1) ?? cwd, '.git')) ? above : [cwd];
}
