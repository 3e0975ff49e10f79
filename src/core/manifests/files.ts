import { closeSync, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync, type Stats } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError, messageOf } from '../findings/errors.js';
import type { Host } from '../host.js';
import { parseDocuments, type Document } from './documents.js';
import { LIMITS } from './limits.js';
import { tooLarge } from './text.js';
import { refuseInterrupted, statIfAny } from './staging.js';

const MANIFEST_FILE = /\.(ya?ml|json)$/i;
const STDIN = '<stdin>';

/** Whether a listing goes into a folder, which is given by its path. */
export type Enters = (folder: string, isLink: boolean) => boolean;

const VISIBLE: Enters = (folder) => !isHidden(basename(folder));

/**
 * The named files, and the files below the named folders whose name matches: sorted, each once however many links
 * lead to it, and by default without `node_modules` and dot folders.
 */
export function listFiles(
  paths: readonly string[],
  cwd: string,
  pattern: RegExp = MANIFEST_FILE,
  enters: Enters = VISIBLE,
): string[] {
  const files: string[] = [];
  const seen = new Set<string>();
  const add = (path: string, real: string, isFolder: boolean): void => {
    if (seen.has(real)) return;
    seen.add(real);
    if (isFolder) addBelow(path, real);
    else files.push(path);
  };
  const visit = (path: string, stats: Stats): void => {
    // A pipe, such as that of `<(command)`, has no real path.
    const real = stats.isFile() || stats.isDirectory() ? realpathSync.native(resolve(cwd, path)) : path;
    add(path, real, stats.isDirectory());
  };
  const addBelow = (path: string, real: string): void => {
    const entries = reading(path, () => readdirSync(real, { withFileTypes: true }));
    // A write is staged in a dot folder.
    if (entries.some(({ name }) => isHidden(name))) refuseInterrupted(real, path);
    for (const entry of entries.sort((left, right) => (left.name < right.name ? -1 : 1))) {
      const wanted = pattern.test(entry.name);
      if (entry.isFile()) {
        if (wanted) add(join(path, entry.name), join(real, entry.name), false);
        continue;
      }
      const child = join(path, entry.name);
      // A broken link matters only if it should have been a manifest.
      const found = wanted && !isHidden(entry.name) ? statOf(child, cwd) : statIfAny(resolve(cwd, child));
      if (found && (found.isDirectory() ? enters(child, entry.isSymbolicLink()) : wanted && found.isFile()))
        visit(child, found);
    }
  };
  for (const path of paths) visit(path, statOf(path, cwd));
  return files;
}

/** Whether `listFiles` finds the file at this path below a folder. */
export function isManifestPath(path: string, enters: Enters = VISIBLE): boolean {
  return (
    MANIFEST_FILE.test(path) &&
    path
      .split('/')
      .slice(0, -1)
      .every((folder) => enters(folder, false))
  );
}

export function isHidden(folder: string): boolean {
  return folder.startsWith('.') || folder === 'node_modules';
}

export function readBytes(file: string, cwd: string): Uint8Array {
  const stats = statOf(file, cwd);
  if (stats.size > LIMITS.fileBytes) throw tooLarge(file);
  const bytes = reading(file, () => (stats.isFile() ? readFileSync(resolve(cwd, file)) : drain(resolve(cwd, file))));
  if (bytes.length > LIMITS.fileBytes) throw tooLarge(file);
  return bytes;
}

/** The documents of files and folders. */
export function readFiles(paths: readonly string[], cwd: string): Document[] {
  return listFiles(paths, cwd).flatMap((file) => parseDocuments(readBytes(file, cwd), file));
}

/** The documents of files and folders, and last those of standard input if `-` is among the paths. */
export async function readDocuments(paths: readonly string[], io: Pick<Host, 'cwd' | 'stdin'>): Promise<Document[]> {
  const documents = readFiles(
    paths.filter((path) => path !== '-'),
    io.cwd,
  );
  if (!paths.includes('-')) return documents;
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of io.stdin) {
    parts.push(typeof part === 'string' ? Buffer.from(part) : part);
    if ((size += part.length) > LIMITS.fileBytes) throw tooLarge(STDIN);
  }
  return documents.concat(parseDocuments(Buffer.concat(parts), STDIN));
}

/** Reads a pipe or device, which states no size, up to just past the limit. */
function drain(path: string): Uint8Array {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(LIMITS.fileBytes + 1);
    let size = 0;
    for (let read = 1; read > 0 && size < buffer.length; size += read) {
      read = readSync(descriptor, buffer, size, buffer.length - size, null);
    }
    return buffer.subarray(0, size);
  } finally {
    closeSync(descriptor);
  }
}

function statOf(path: string, cwd: string): Stats {
  if (path === '') throw new InputError({ code: 'unreadable-input', message: 'A path is empty.' });
  return reading(path, () => statSync(resolve(cwd, path)));
}

function reading<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const missing = ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
    throw new InputError({
      code: 'unreadable-input',
      file,
      message: missing ? 'There is no such file or folder.' : `It cannot be read: ${messageOf(error)}`,
      fix: missing ? 'Check the path.' : 'Check the path and its permissions.',
    });
  }
}
