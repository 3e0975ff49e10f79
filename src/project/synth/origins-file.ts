// Keeps the app's origins outside dist/, with digests that tell whether they still hold.
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, posix, relative, resolve, sep } from 'node:path';
import { lineOf, type Origin, type Origins } from '../../core/findings/origins.js';
import type { Finding } from '../../core/findings/finding.js';
import type { SourceLine } from '../../core/findings/user-frame.js';
import { digest } from '../../core/model/encoding.js';

const FOLDER = '.airframe';
const FILE = 'origins.json';
const FORMAT = 1;

type Digests = Readonly<Record<string, string | undefined>>;

interface Stored extends Origins {
  readonly format: number;
  readonly output: string;
  /** By name within `output`. */
  readonly written: Digests;
  readonly sources: Digests;
}

/** Gives the line of the app that made a part of `dist/`. */
export type Locator = (place: Pick<Finding, 'where' | 'field' | 'file'>) => SourceLine | undefined;

export interface AppRun {
  readonly written: ReadonlyMap<string, Buffer>;
  readonly origins: Origins;
  /** When the app was started, in milliseconds. */
  readonly started: number;
}

/** Git may check a file out with other line ends. */
function digestOf(bytes: Buffer): string {
  if (!bytes.includes('\r\n')) return digest(bytes);
  return digest(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
}

/** Findings are whole without their lines, so a file that cannot be read or written is no failure. */
function unlessFailing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function filesOf({ at, fields = [], parts = [] }: Origin): string[] {
  return [...(at ? [at.file] : []), ...fields.map(([, { file }]) => file), ...parts.flatMap(filesOf)];
}

export function saveOrigins({ written, origins, started }: AppRun, output: string, cwd: string): void {
  const files = new Set([...origins.owners, ...origins.charts].flatMap(filesOf));
  if (files.size === 0) return;
  const digestOfSource = (path: string): string | undefined => {
    const digest = digestOf(readFileSync(path));
    // The app may have read the text from before that edit.
    return Math.floor(statSync(path).mtimeMs) <= started ? digest : undefined;
  };
  const stored: Stored = {
    format: FORMAT,
    output,
    written: Object.fromEntries(Array.from(written, ([name, content]) => [name, digestOf(content)])),
    sources: Object.fromEntries(Array.from(files, (it) => [it, unlessFailing(() => digestOfSource(join(cwd, it)))])),
    ...origins,
  };
  unlessFailing(() => {
    mkdirSync(join(cwd, FOLDER), { recursive: true });
    // The folder ignores itself, so no project has to.
    writeFileSync(join(cwd, FOLDER, '.gitignore'), '*\n');
    writeFileSync(join(cwd, FOLDER, FILE), JSON.stringify(stored));
  });
}

/** Gives no line unless `dist` is what the app wrote then, and none in a source file that has changed since. */
export function loadOrigins(dist: string, cwd: string): Locator {
  let locate: Locator | undefined;
  return (place) => {
    locate ??= unlessFailing(() => storedLocator(resolve(cwd, dist), cwd)) ?? (() => undefined);
    return unlessFailing(() => locate?.(place));
  };
}

function storedLocator(dist: string, cwd: string): Locator | undefined {
  const stored = JSON.parse(readFileSync(join(cwd, FOLDER, FILE), 'utf8')) as Stored;
  if (stored.format !== FORMAT || resolve(cwd, stored.output) !== dist) return undefined;
  const unchanged = (digests: Digests, folder: string): string[] =>
    Object.keys(digests).filter((it) => unlessFailing(() => digestOf(readFileSync(join(folder, it)))) === digests[it]);
  const written = unchanged(stored.written, dist);
  if (written.length < Object.keys(stored.written).length) return undefined;
  const sources = unchanged(stored.sources, cwd);
  return ({ file, ...place }) => {
    const name = file === undefined ? undefined : relative(dist, resolve(cwd, file)).replaceAll(sep, '/');
    // A request, a policy or a hand-written Composition is its own source.
    if (name !== undefined && !written.includes(name)) return undefined;
    const chart = posix.basename(name ?? '').replace(/^\d{4}-|(\.k8s)?\.ya?ml$/g, '');
    const line = lineOf(stored.owners, place) ?? lineOf(stored.charts, { where: [chart] });
    return line && sources.includes(line.file) ? line : undefined;
  };
}
