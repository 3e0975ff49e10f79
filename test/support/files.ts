import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = resolve(import.meta.dirname, '../..');

/** An optional folder with more input for the cluster tests: upstream's `crds/`, `crds/examples/`, and other people's `xrds/`. */
export const CORPUS = process.env.AIRFRAME_TEST_CORPUS ? resolve(process.env.AIRFRAME_TEST_CORPUS) : undefined;

type Files = Record<string, string | Uint8Array>;

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A folder that holds `files` until the running test ends. */
export function scratch(files: Files = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'airframe-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** A scratch folder in which tsc and tsx find the library's source and this repository's packages. */
export function scratchProject(files: Files = {}): string {
  const { compilerOptions } = JSON.parse(readFileSync(join(ROOT, 'tsconfig.json'), 'utf8'));
  const paths = Object.entries<string[]>(compilerOptions.paths).map(([name, to]) => [name, [join(ROOT, ...to)]]);
  const folder = scratch({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({
      compilerOptions: { ...compilerOptions, paths: Object.fromEntries(paths) },
      include: ['.'],
    }),
    ...files,
  });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}
