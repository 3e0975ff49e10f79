import { FindingsError } from '../findings/errors.js';
import type { Finding } from '../findings/finding.js';
import { isAtOrBelow, isJsonObject, type FieldPath, type Json } from '../model/json.js';
import type { Manifest } from '../model/objects.js';
import { remembered } from '../run-memory.js';
import { ParsedChunk, type Position } from './events.js';
import { LIMITS } from './limits.js';
import { splitStream, type Chunk } from './split.js';
import { decodeText, tooLarge } from './text.js';
import { buildValues, type AliasCost, type BuiltValue } from './values.js';

/** A value that knows where it was written. */
export interface Located<T> {
  readonly value: T;
  readonly file: string;
  /** Duplicate keys. They are for the caller to report, since only it knows which documents matter. */
  readonly findings: readonly Finding[];
  /** The place of a field, or of its nearest ancestor that exists. */
  locate(path?: FieldPath): Position;
}

/** One YAML or JSON document that is not empty, or one item of a List. */
export type Document = Located<Json>;

export function isManifest(value: unknown): value is Manifest {
  return isJsonObject(value) && typeof value.apiVersion === 'string' && typeof value.kind === 'string';
}

/** Reads a YAML or JSON stream as kubectl does. */
export function parseDocuments(content: string | Uint8Array, file: string): Document[] {
  return unparsedDocuments(content, file).flatMap(({ parse }) => parse());
}

/** The text of one document of a stream, for a reader that may not need it. */
export interface UnparsedDocument {
  readonly text: string;
  /** Gives none for an empty document, and several for a List. */
  readonly parse: () => Document[];
}

export function unparsedDocuments(content: string | Uint8Array, file: string): UnparsedDocument[] {
  if (content.length > LIMITS.fileBytes) throw tooLarge(file);
  const cost: AliasCost = { values: 0, characters: 0 };
  return splitStream(typeof content === 'string' ? content : decodeText(content, file)).map((chunk) => {
    let parsed: Document[] | undefined;
    const parse = (): Document[] => {
      const known = remembered(
        () => `document ${file} ${chunk.line()} ${cost.values} ${cost.characters}\n${chunk.text}`,
        () => ({ documents: parseChunk(chunk, file, cost), costAfter: { ...cost } }),
      );
      Object.assign(cost, known.costAfter);
      return known.documents;
    };
    return { text: chunk.text, parse: () => (parsed ??= parse()) };
  });
}

function parseChunk(chunk: Chunk, file: string, cost: AliasCost): Document[] {
  const documents: Document[] = [];
  // Events outweigh values and few documents are ever asked for a position, so those are parsed again.
  let again: ParsedChunk | undefined;
  const add = (value: Json, base: FieldPath, root: number, duplicates: BuiltValue['duplicates']): void => {
    const items = listItems(value);
    const findings = duplicates.filter(({ path }) => isAtOrBelow(path, base));
    if (items) {
      // Two lists that ran together: the first one's items are lost, and no document is left to carry that.
      const own = findings.find(({ path }) => path.length === base.length + 1);
      if (own) throw new FindingsError([own.finding]);
      items.forEach((item, index) => add(item, [...base, 'items', index], root, findings));
    } else if (value !== null) {
      documents.push({
        value,
        file,
        findings: findings.map(({ finding }) => finding),
        locate: (path = []) => (again ??= new ParsedChunk(chunk, file)).locate(root, [...base, ...path]),
      });
    }
  };
  for (const built of buildValues(new ParsedChunk(chunk, file), cost)) {
    add(built.value, [], built.root, built.duplicates);
  }
  return documents;
}

function listItems(value: Json): Json[] | undefined {
  if (!isJsonObject(value) || typeof value.kind !== 'string' || !value.kind.endsWith('List')) return undefined;
  return Array.isArray(value.items) ? value.items : undefined;
}
