// The files that decide which Airframe runs, and how the app and the policies are loaded.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve, sep } from 'node:path';
import { statIfAny } from '../../core/manifests/index.js';
import { packagePath } from '../../core/package-root.js';
import { pathInside } from '../diff/snapshots/repository.js';

const NAMES = ['package.json', 'package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

/** Those of the project and of a workspace above it. They need not exist. */
export function toolchainFiles(cwd: string): string[] {
  const folders = foldersUpToRoot(cwd);
  const configs = new Set(folders.map((folder) => join(folder, 'tsconfig.json')));
  for (const config of configs) for (const base of extendedBy(config)) configs.add(base);
  return [...folders.flatMap((folder) => NAMES.map((name) => join(folder, name))), ...configs];
}

/** What a tsconfig.json extends, unless the lock file decides that. It may have comments, so it is not parsed. */
function extendedBy(config: string): string[] {
  if (!statIfAny(config)?.isFile()) return [];
  const value = /^(?!\s*\/\/).*?"extends"\s*:\s*("[^"]*"|\[[^\]]*\])/m.exec(readFileSync(config, 'utf8'))?.[1] ?? '';
  return Array.from(value.matchAll(/"([^"]+)"/g)).flatMap(([, name = '']) => {
    const folders = name.startsWith('.') ? [dirname(config)] : (createRequire(config).resolve.paths(name) ?? []);
    const file = folders
      .flatMap((folder) => ['', '.json', '/tsconfig.json'].map((ending) => resolve(folder, name + ending)))
      .find((it) => statIfAny(it)?.isFile());
    const target = file && realpathSync(file);
    return target && !target.split(sep).includes('node_modules') ? [target] : [];
  });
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
