import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../../core/findings/errors.js';
import { decodeText } from '../../core/manifests/index.js';
import { isJsonObject, type Json, type JsonObject } from '../../core/model/json.js';

export const RECORD_FILE = 'imports.json';
const FORMAT = 1;
const CRD_NAME = /^[a-z0-9]+([-.]+[a-z0-9]+)*$/;

export interface RecordedSource {
  /** Imported without `--kinds`, so a repeat takes the kinds that the source has gained. */
  readonly all?: boolean;
  /** What a package's tag pointed to. */
  readonly digest?: string;
}

export interface RecordedKind {
  readonly kind: string;
  /** A path relative to the record, a URL, a package reference, or `-` for standard input. */
  readonly source: string;
  readonly package?: string;
  /** The API version of the class without a suffix. */
  readonly version?: string;
  readonly descriptions: boolean;
  readonly classes: boolean;
}

/** What was imported into a folder, and from where. Kinds are keyed by the name of their CRD. */
export interface ImportRecord {
  readonly sources: ReadonlyMap<string, RecordedSource>;
  readonly kinds: ReadonlyMap<string, RecordedKind>;
}

export function sortedByKey<T>(entries: Iterable<[string, T]>): [string, T][] {
  return [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
}

export function printRecord({ sources, kinds }: ImportRecord): string {
  const record = {
    format: FORMAT,
    sources: Object.fromEntries(sortedByKey(sources)),
    kinds: Object.fromEntries(sortedByKey(kinds)),
  };
  return `${JSON.stringify(record, null, 2)}\n`;
}

/** The record in `folder`, which messages call `shown`; an empty one if there is none. */
export function readRecord(folder: string, shown: string): ImportRecord {
  const [path, file] = [join(folder, RECORD_FILE), join(shown, RECORD_FILE)];
  if (!existsSync(path)) return { sources: new Map(), kinds: new Map() };
  const damaged = (found: string): InputError =>
    new InputError({
      code: 'invalid-record',
      file,
      message: 'The record of earlier imports cannot be read.',
      found,
      expected: `the JSON that airframe import writes, in format ${FORMAT}`,
      fix: 'Restore it from Git, upgrade Airframe if a newer one wrote it, or import into another folder with --output.',
    });
  const text = decodeText(readFileSync(path), file);
  let record: Json;
  try {
    record = JSON.parse(text) as Json;
  } catch (error) {
    throw damaged(messageOf(error));
  }
  if (!isJsonObject(record) || record.format !== FORMAT) throw damaged('another format');
  const { sources, kinds } = record;
  if (!isJsonObject(sources) || !isJsonObject(kinds)) throw damaged('no map of sources or of kinds');
  for (const [source, entry] of Object.entries(sources)) {
    if (!isJsonObject(entry)) throw damaged(`a malformed entry for ${source}`);
  }
  for (const [name, entry] of Object.entries(kinds)) {
    if (!CRD_NAME.test(name) || !isKindEntry(entry, sources)) throw damaged(`a malformed entry for ${name}`);
  }
  return {
    sources: new Map(Object.entries(sources as Record<string, RecordedSource>)),
    kinds: new Map(Object.entries(kinds as unknown as Record<string, RecordedKind>)),
  };
}

function isKindEntry(entry: Json, sources: JsonObject): boolean {
  return (
    isJsonObject(entry) &&
    typeof entry.source === 'string' &&
    Object.hasOwn(sources, entry.source) &&
    [entry.kind, entry.package ?? '', entry.version ?? ''].every((value) => typeof value === 'string') &&
    [entry.descriptions, entry.classes].every((value) => typeof value === 'boolean')
  );
}
