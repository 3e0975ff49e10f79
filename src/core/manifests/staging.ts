// Changes many files of a folder as one. A journal in a staging folder lets a later run undo a change that was cut off.
import * as fs from 'node:fs';
import { dirname, isAbsolute, join, posix } from 'node:path';
import { InputError } from '../findings/errors.js';
import { digest } from '../model/encoding.js';

interface Journal {
  /** The name and the digest of each new file. A file that it replaces is kept as `old-N`. */
  readonly written: readonly (readonly [name: string, digest: string])[];
  /** Each is kept as `removed-N`. */
  readonly removed: readonly string[];
}

const PREFIX = '.airframe-staging-';
const JOURNAL = 'journal';
/** No change takes this long, so past it the process id of a staging folder has gone to another process. */
const LONGEST_CHANGE_MS = 60_000;
const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Writes and removes files below a folder that exists: all of them or none. */
export function changeFiles(
  folder: string,
  written: readonly [string, string | Uint8Array][],
  removed: readonly string[],
): void {
  postponeInterrupts();
  // Inside the folder, so that it is on the same file system and a rename is atomic.
  const staging = fs.mkdtempSync(join(folder, `${PREFIX}${process.pid}-`));
  try {
    written.forEach(([name, content], at) => {
      fs.writeFileSync(join(staging, `new-${at}`), content);
      if (fs.existsSync(join(folder, name))) fs.copyFileSync(join(folder, name), join(staging, `old-${at}`));
    });
    const journal: Journal = { written: written.map(([name, content]) => [name, digest(content)]), removed };
    fs.writeFileSync(join(staging, JOURNAL), JSON.stringify(journal));
    // Removals come first: where the file system ignores case, a removed name may be that of a new file.
    removed.forEach((name, at) => fs.renameSync(join(folder, name), join(staging, `removed-${at}`)));
    written.forEach(([name], at) => move(join(staging, `new-${at}`), join(folder, name)));
    fs.rmSync(join(staging, JOURNAL));
  } finally {
    closeStaging(folder, staging);
  }
  for (const name of removed) removeEmptied(folder, posix.dirname(name));
}

/** Puts back what a killed process had begun to change in a folder, and removes its staging folder. */
export function undoInterrupted(folder: string): void {
  for (const staging of abandonedIn(folder)) closeStaging(folder, staging);
}

/** Refuses a folder that a killed process left with some old files and some new ones. */
export function refuseInterrupted(folder: string, shown: string): void {
  if (!abandonedIn(folder).some(journalOf)) return;
  throw new InputError({
    code: 'interrupted-write',
    file: shown,
    message: 'A command was killed while it wrote this folder, so it may hold a mix of old and new files.',
    fix: 'Run that command again: airframe synth for dist, airframe import for imports.',
  });
}

export function leadsOutOfFolder(name: string): boolean {
  return isAbsolute(name) || posix.normalize(name) !== name || name.split(/[/\\]/).includes('..');
}

/** Undoes what the journal lists, if there still is one. A file that somebody has changed since is left alone. */
function closeStaging(folder: string, staging: string): void {
  const { written = [], removed = [] } = journalOf(staging) ?? {};
  written.forEach(([name, expected], at) => {
    const [path, old] = [join(folder, name), join(staging, `old-${at}`)];
    if (statIfAny(path)?.isFile() && digest(fs.readFileSync(path)) === expected) {
      if (fs.existsSync(old)) fs.renameSync(old, path);
      else fs.rmSync(path);
    }
    removeEmptied(folder, posix.dirname(name));
  });
  removed.forEach((name, at) => {
    const [path, kept] = [join(folder, name), join(staging, `removed-${at}`)];
    if (fs.existsSync(kept) && !fs.existsSync(path)) move(kept, path);
  });
  fs.rmSync(join(staging, JOURNAL), { force: true });
  fs.rmSync(staging, { recursive: true, force: true });
}

/** Nothing is moved before the journal is whole, so one that cannot be read is as good as none. */
function journalOf(staging: string): Journal | undefined {
  try {
    const journal = JSON.parse(fs.readFileSync(join(staging, JOURNAL), 'utf8')) as Journal;
    return [...journal.written.map(([name]) => name), ...journal.removed].some(leadsOutOfFolder) ? undefined : journal;
  } catch {
    return undefined;
  }
}

function abandonedIn(folder: string): string[] {
  const entries = statIfAny(folder)?.isDirectory() ? fs.readdirSync(folder, { withFileTypes: true }) : [];
  return entries.flatMap((entry) => {
    if (!entry.name.startsWith(PREFIX) || !entry.isDirectory()) return [];
    const staging = join(folder, entry.name);
    const owner = Number(/^(\d+)-/.exec(entry.name.slice(PREFIX.length))?.[1]);
    const age = Date.now() - (statIfAny(staging)?.mtimeMs ?? 0);
    return owner !== process.pid && age < LONGEST_CHANGE_MS && isRunning(owner) ? [] : [staging];
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Makes Ctrl-C and its like wait for the synchronous code that follows: a listener runs only after that. */
function postponeInterrupts(): void {
  if (process.listeners('SIGINT').includes(interrupt)) return;
  for (const signal of INTERRUPTS) process.on(signal, interrupt);
  // Signals are delivered between two turns of the event loop.
  setImmediate(() => setImmediate(allowInterrupts));
}

function allowInterrupts(): void {
  for (const signal of INTERRUPTS) process.off(signal, interrupt);
}

function interrupt(signal: NodeJS.Signals): void {
  allowInterrupts();
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

function move(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true });
  fs.renameSync(from, to);
}

function removeEmptied(folder: string, name: string): void {
  const path = join(folder, name);
  if (
    name === '.' ||
    !statIfAny(path)?.isDirectory() ||
    fs.lstatSync(path).isSymbolicLink() ||
    fs.readdirSync(path).length > 0
  )
    return;
  fs.rmdirSync(path);
  removeEmptied(folder, posix.dirname(name));
}

/** The status of a path, or nothing where it leads nowhere. */
export function statIfAny(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path);
  } catch {
    return undefined;
  }
}
