import * as fs from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../findings/errors.js';
import { isHidden } from './files.js';
import { changeFiles, leadsOutOfFolder, undoInterrupted } from './staging.js';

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

/** Brings a folder in line with `files`. After a failure it is as it was, and no file is ever half-written. */
export function writeFolder(folder: string, files: Files, options: WriteOptions = {}): FolderChanges {
  if (options.dryRun !== true) undoInterrupted(folder);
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
    if (leadsOutOfFolder(name)) {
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
  const made = fs.mkdirSync(folder, { recursive: true });
  try {
    changeFiles(
      folder,
      [...changed, ...added].map((name) => [name, files.get(name) ?? '']),
      removed,
    );
  } catch (error) {
    if (made !== undefined) fs.rmSync(made, { recursive: true });
    throw error;
  }
}
