// Reads a template's output as Kubernetes' YAML-or-JSON decoder does, traps included.
import { REFUSED_IN_YAML } from '../../../core/findings/text.js';
import { isReportedError, messageOf } from '../../../core/findings/errors.js';
import { ParsedChunk } from '../../../core/manifests/events.js';
import { buildValues } from '../../../core/manifests/values.js';
import { BoundedCache } from '../../../core/bounded-cache.js';
import { isJsonObject, parseJson, type Json, type JsonObject } from '../../../core/model/json.js';
import { hasStrayBytes, joinParts } from '../../../gotemplate/index.js';
import { Fatal, type Warning } from '../../reconcile/result.js';

const LOOK_AHEAD = 1024;
const CACHED_DOCUMENTS = 300;

/** By their text. Most documents repeat from one reconcile to the next, and then stay the same object. */
const JSON_DOCUMENTS = new BoundedCache<Json>(CACHED_DOCUMENTS);
const YAML_DOCUMENTS = new BoundedCache<Json>(CACHED_DOCUMENTS);

/** Reads an output that is given in the parts in which it was printed. */
export function decodeParts(parts: readonly string[], warnings: Warning[]): JsonObject[] {
  // Where each part is one JSON document, the text need not be put together and taken apart again.
  const values: Json[] = [];
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at]!;
    if (part === '\n' && at > 0) continue;
    const value = JSON_DOCUMENTS.get(part) ?? (mayBeDocument(part) ? parseAndKeep(part) : undefined);
    if (!isJsonObject(value)) return decodeOutput(joinParts(parts), warnings);
    values.push(value);
  }
  return values.map(asObject);
}

function mayBeDocument(part: string): boolean {
  return part.startsWith('{') && part.endsWith('}') && !hasStrayBytes(part);
}

export function decodeOutput(output: string, warnings: Warning[]): JsonObject[] {
  const values: Json[] = [];
  const first = output.search(/\S/);
  if (first >= 0 && first < LOOK_AHEAD && output[first] === '{') {
    const stop = readJson(output, values);
    // Only the first two documents can still turn the stream into YAML.
    if (stop !== undefined && values.length > 1) {
      const found = JSON.stringify(output.slice(stop, stop + 60).trim());
      throw undecodable(`document ${values.length + 1} of a JSON stream is not JSON, near ${found}`);
    }
    if (stop !== undefined) readYaml(output.slice(stop).replace(/^[^\S\n]*\n?/, ''), values, warnings);
  } else {
    readYaml(output, values, warnings);
  }
  return values.filter((value) => value !== null).map(asObject);
}

/** Returns where the JSON ends, unless that is the end of the text. */
function readJson(text: string, values: Json[]): number | undefined {
  for (let at = 0, start = 0; ; start = at) {
    while (start < text.length && ' \n\r\t'.includes(text.charAt(start))) start++;
    if (start === text.length) return undefined;
    const lineEnd = text.indexOf('\n', start);
    let source = text.slice(start, lineEnd < 0 ? undefined : lineEnd);
    let value = JSON_DOCUMENTS.get(source);
    // Nearly always the line is one document, and need not be scanned for its end.
    if (value === undefined && source.endsWith('}') && !source.includes('}{')) value = parseAndKeep(source);
    if (value === undefined) {
      source = text.startsWith('null', start) ? 'null' : text.slice(start, endOfFlow(text, start));
      value = JSON_DOCUMENTS.get(source) ?? parseAndKeep(source);
    }
    if (value === undefined) return at;
    values.push(value);
    at = start + source.length;
  }
}

function parseAndKeep(source: string): Json | undefined {
  const value = parseJson(source);
  return value === undefined ? undefined : JSON_DOCUMENTS.keep(source, value);
}

/** The end of the bracketed value that starts at `start`. */
function endOfFlow(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++;
    } else if (char === "'" && /[\s'{[,]/.test(text.charAt(at - 1))) {
      at = Math.max(at, text.indexOf("'", at + 1));
    } else if (char === '{' || char === '[') depth++;
    else if ((char === '}' || char === ']') && --depth <= 0) return at + 1;
  }
  return text.length;
}

function readYaml(text: string, values: Json[], warnings: Warning[]): void {
  const parts = text.split(/(?<=^|\n)---([^\n]*)(?:\n|$)/);
  for (const [at, part] of parts.entries()) {
    if (at % 2 === 0) {
      const source = firstNode(part, warnings);
      values.push(YAML_DOCUMENTS.get(source) ?? YAML_DOCUMENTS.keep(source, parseYaml(source, values.length + 1)));
    } else if (!/^\s*(#|$)/.test(part)) {
      throw undecodable(`invalid YAML document separator: ---${part.slice(0, 60)}`);
    }
  }
}

/** YAML ends a document after a `{…}` at its root or at `...`, and the decoder never asks for what follows. */
function firstNode(document: string, warnings: Warning[]): string {
  const start = document.search(/^[ \t]*[^\s#]/m);
  if (start < 0) return '';
  const isFlow = document.slice(start).trimStart().startsWith('{');
  const end = isFlow ? endOfFlow(document, start) : document.search(/^\.\.\.(\s|$)/m);
  const rest = end < 0 ? '' : document.slice(end);
  // A colon makes the braces a key.
  if (!/^[ \t]*(?!\.\.\.\s*$)[^\s#]/m.test(rest) || /^[ \t]*:/.test(rest)) return document;
  warnings.push({
    code: 'output-dropped',
    message: `The output is read as YAML, where only the first object of a document counts. Dropped without an error: ${JSON.stringify(rest.trim().slice(0, 60))}…`,
  });
  return document.slice(0, end);
}

function parseYaml(source: string, position: number): Json {
  if (REFUSED_IN_YAML.test(source)) throw undecodable(`YAML document ${position}: control characters are not allowed`);
  try {
    const chunk = new ParsedChunk({ text: source.replaceAll('\r\n', '\n'), line: () => 1 }, 'output');
    return buildValues(chunk, { values: 0, characters: 0 })[0]?.value ?? null;
  } catch (error) {
    const finding = isReportedError(error) ? error.findings[0] : undefined;
    const line = source.split('\n')[(finding?.line ?? 0) - 1]?.trim().slice(0, 80);
    const near = line ? `, near ${JSON.stringify(line)}` : '';
    throw undecodable(`YAML document ${position}${near}: ${finding?.message ?? messageOf(error)}`);
  }
}

function asObject(value: Json): JsonObject {
  if (isJsonObject(value) && typeof value.kind === 'string' && value.kind !== '') return value;
  throw undecodable(`${JSON.stringify(value).slice(0, 120)} is no object with a kind`);
}

function undecodable(reason: string): Fatal {
  return new Fatal('invalid-output', `cannot decode manifest: ${reason}`);
}
