import * as fs from 'node:fs';
import { dirname, isAbsolute, join, posix } from 'node:path';
import { InputError, messageOf } from '../findings/errors.js';
import { isHidden } from './files.js';

export interface WriteOptions {
  /** Whether an existing file is the caller's, and so is removed when it is not written again. @default none is */
  readonly owns?: (name: string, read: () => string) => boolean;
  /** Compare only. */
  readonly dryRun?: boolean;
}

export interface FolderChanges {
  readonly added: string[];
  readonly changed: string[];
  readonly removed: string[];
}

type Files = ReadonlyMap<string, string | Uint8Array>;

const STAGING_PREFIX = '.airframe-staging-';

/** Brings a folder in line with `files`. After a failure it is as it was, and no file is ever half-written. */
export function writeFolder(folder: string, files: Files, options: WriteOptions = {}): FolderChanges {
  const changes = compare(folder, files, options);
  if (options.dryRun === true || Object.values(changes).flat().length === 0) return changes;
  try {
    apply(folder, files, changes);
  } catch (error) {
    throw unwritable(folder, `The folder was left as it was, because it cannot be written: ${messageOf(error)}`);
  }
  return changes;
}

function unwritable(file: string, message: string): InputError {
  return new InputError({ code: 'unwritable-output', file, message, fix: 'Check the path and its permissions.' });
}

function compare(folder: string, files: Files, { owns }: WriteOptions): FolderChanges {
  const changes: FolderChanges = { added: [], changed: [], removed: [] };
  const exists = fs.existsSync(folder);
  if (exists && !fs.statSync(folder).isDirectory()) throw unwritable(folder, 'This is a file, not a folder.');
  for (const [name, content] of files) {
    const path = join(folder, name);
    if (isAbsolute(name) || posix.normalize(name) !== name || name.split(/[/\\]/).includes('..')) {
      throw unwritable(folder, `The file name ${JSON.stringify(name)} leads out of the folder.`);
    }
    if (!fs.existsSync(path)) changes.added.push(name);
    else if (fs.statSync(path).isDirectory()) throw unwritable(path, 'A folder is in the place of this file.');
    else if (!sameContent(fs.readFileSync(path), content)) changes.changed.push(name);
  }
  for (const name of owns && exists ? filesBelow(folder, '') : []) {
    if (!files.has(name) && owns?.(name, () => fs.readFileSync(join(folder, name), 'utf8'))) changes.removed.push(name);
  }
  return { added: changes.added.sort(), changed: changes.changed.sort(), removed: changes.removed.sort() };
}

/** Whether a file already has this content. A checkout that turned line ends into CRLF counts as the same. */
function sameContent(existing: Buffer, content: string | Uint8Array): boolean {
  if (typeof content !== 'string') return existing.equals(content);
  const text = existing.toString();
  return text === content || text.replaceAll('\r\n', '\n') === content;
}

/** Lists the files below a folder. Links are not followed, so that nothing outside it is ever removed. */
function filesBelow(folder: string, prefix: string): string[] {
  return fs.readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
    if (entry.isFile()) return [prefix + entry.name];
    const enter = entry.isDirectory() && !isHidden(entry.name);
    return enter ? filesBelow(folder, `${prefix}${entry.name}/`) : [];
  });
}

function apply(folder: string, files: Files, { added, changed, removed }: FolderChanges): void {
  const undo: (() => void)[] = [];
  const makeFolder = (path: string): void => {
    const made = fs.mkdirSync(path, { recursive: true });
    if (made !== undefined) undo.push(() => fs.rmSync(made, { recursive: true }));
  };
  try {
    makeFolder(folder);
    // Inside the folder, so that it is on the same file system and a rename is atomic.
    const staging = fs.mkdtempSync(join(folder, STAGING_PREFIX));
    const clear = (): void => fs.rmSync(staging, { recursive: true, force: true });
    undo.push(clear);
    const written = [...changed, ...added];
    written.forEach((name, at) => fs.writeFileSync(join(staging, `new-${at}`), files.get(name) ?? ''));
    changed.forEach((name, at) => fs.copyFileSync(join(folder, name), join(staging, `old-${at}`)));
    // Removals come first: where the file system ignores case, a removed name may be that of a new file.
    removed.forEach((name, at) => {
      const [path, kept] = [join(folder, name), join(staging, `removed-${at}`)];
      fs.renameSync(path, kept);
      undo.push(() => fs.renameSync(kept, path));
    });
    written.forEach((name, at) => {
      const path = join(folder, name);
      makeFolder(dirname(path));
      fs.renameSync(join(staging, `new-${at}`), path);
      undo.push(() => (at < changed.length ? fs.renameSync(join(staging, `old-${at}`), path) : fs.rmSync(path)));
    });
    clear();
  } catch (error) {
    for (const step of undo.reverse()) step();
    throw error;
  }
  for (const name of removed) removeEmptied(folder, posix.dirname(name));
}

function removeEmptied(folder: string, name: string): void {
  const path = join(folder, name);
  if (name === '.' || !fs.existsSync(path) || fs.readdirSync(path).length > 0) return;
  fs.rmdirSync(path);
  removeEmptied(folder, posix.dirname(name));
}
