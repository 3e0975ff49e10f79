import { join, resolve } from 'node:path';
import type { Host } from '../../core/host.js';
import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { undoInterrupted, type FolderChanges } from '../../core/manifests/index.js';
import { groupOfCrd } from './crd.js';
import { importFiles, schemaFile, writeImports, type OutputFolder } from './folder.js';
import { checkedReference, upgradeOf } from './packages.js';
import { planImport, type ImportChoices } from './plan.js';
import { readRecord, RECORD_FILE, type ImportRecord } from './record.js';
import { selectKinds } from './selection.js';
import { loadSources } from './sources/load.js';
import { recordedSource, sourceOf, STDIN, type ImportSource } from './sources/source.js';
import { importWarnings } from './warnings.js';

export interface ImportOptions extends Omit<ImportChoices, 'repeat'> {
  /** Without any, the recorded imports are repeated. */
  readonly sources: readonly string[];
  readonly output: string;
  readonly onProgress?: (text: string) => void;
}

export interface ImportResult {
  /** The names of the CRDs that were read. */
  readonly kinds: readonly string[];
  /** The kinds of the documents that were no CRDs. */
  readonly passedOver: readonly string[];
  readonly files: FolderChanges;
  readonly findings: readonly Finding[];
}

/** Turns CRDs into classes and schemas in the output folder, beside what earlier imports put there. */
export async function importKinds(options: ImportOptions, io: Host): Promise<ImportResult> {
  options.packages.forEach(checkedReference);
  const folder = { path: resolve(io.cwd, options.output), shown: options.output };
  undoInterrupted(folder.path);
  const earlier = readRecord(folder.path, folder.shown);
  const repeat = options.sources.length === 0;
  const sources = repeat
    ? recordedSources(earlier, folder, io.cwd, options.packages)
    : options.sources.map((text) => sourceOf(text, io.cwd, folder.path));

  const loaded = await loadSources(sources, { io, repeat, output: folder.path, onProgress: options.onProgress });
  const plan = planImport(earlier, loaded, { ...options, repeat });
  const files = writeImports(folder, importFiles(plan, folder), earlier);

  const kinds = [...plan.fresh.keys()].sort();
  const changed = kinds.filter((name) => files.changed.includes(schemaFile(name)));
  const findings = [
    ...(repeat ? unrepeatable(earlier) : []),
    ...loaded.flatMap((source) => source.findings),
    ...plan.findings,
    ...importWarnings(earlier, plan, changed, options.packages),
  ];
  return { kinds, passedOver: loaded.flatMap((source) => source.others), files, findings };
}

/** Takes kinds out of the output folder. It reads no source. */
export function removeKinds(selectors: readonly string[], output: string, cwd: string): FolderChanges {
  const folder = { path: resolve(cwd, output), shown: output };
  undoInterrupted(folder.path);
  const earlier = readRecord(folder.path, folder.shown);
  const removed = selectKinds(
    selectors,
    [...earlier.kinds].map(([name, { kind }]) => ({ name, kind })),
    RECORD_FILE,
  );
  const kinds = new Map([...earlier.kinds].filter(([name]) => !removed.has(name)));
  // A source that lost a kind no longer gives all of them, or a repeat would bring the kind back.
  const narrowed = new Set([...removed].map((name) => earlier.kinds.get(name)?.source));
  const sources = new Map(
    [...kinds.values()].map(({ source }) => [
      source,
      { ...earlier.sources.get(source), ...(narrowed.has(source) && { all: false }) },
    ]),
  );
  return writeImports(folder, importFiles({ record: { sources, kinds }, fresh: new Map() }, folder), earlier);
}

function recordedSources(
  record: ImportRecord,
  folder: OutputFolder,
  cwd: string,
  flags: readonly string[],
): ImportSource[] {
  if (record.kinds.size === 0) {
    throw new InputError({
      code: 'nothing-to-import',
      message: `No source was given, and ${join(folder.shown, RECORD_FILE)} records no import to repeat.`,
      fix: 'Name a CRD file, a folder, an https URL or a package, or - for standard input.',
    });
  }
  const texts = [...record.kinds]
    .filter(([, { source }]) => source !== STDIN)
    .map(([name, { source }]) => upgradeOf(source, groupOfCrd(name), flags) ?? source);
  return [...new Set(texts)].map((text) => recordedSource(text, cwd, folder.path));
}

function unrepeatable(record: ImportRecord): Finding[] {
  const names = [...record.kinds].filter(([, { source }]) => source === STDIN).map(([name]) => name);
  if (names.length === 0) return [];
  const message = `Kept as they are, because they came from standard input: ${names.join(', ')}.`;
  return [{ code: 'not-repeated', severity: 'warning', message, fix: 'Pipe them in again to refresh them.' }];
}
