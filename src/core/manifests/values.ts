import { EVENT_ID, getScalarValue, SCALAR_STYLE, type AliasEvent, type Event, type ScalarEvent } from 'js-yaml';
import { InputError } from '../findings/errors.js';
import type { Finding } from '../findings/finding.js';
import { formatPath, isJsonObject, type FieldPath, type Json, type JsonObject } from '../model/json.js';
import { tooDeep, type ParsedChunk } from './events.js';
import { LIMITS, mebibytes } from './limits.js';
import { resolvePlainScalar } from './scalars.js';

/** What the aliases of a file have added to it so far. */
export interface AliasCost {
  values: number;
  characters: number;
}

export interface BuiltValue {
  readonly value: Json;
  /** The event at which the value starts. */
  readonly root: number;
  readonly duplicates: readonly { readonly path: FieldPath; readonly finding: Finding }[];
}

const MAX_DUPLICATES = 100;

const TAGGED_TYPES = new Map([
  ['!!int', 'number'],
  ['!!float', 'number'],
  ['!!bool', 'boolean'],
  ['!!null', 'object'],
]);

/** Turns events into the JSON that kubectl sends. js-yaml's own constructor differs in words, numbers and merges. */
export function buildValues(chunk: ParsedChunk, cost: AliasCost): BuiltValue[] {
  const { events, text } = chunk;
  const anchors = new Map<string, Json>();
  const path: (string | number)[] = [];
  let duplicates: BuiltValue['duplicates'][number][] = [];
  let at = 0;

  function refuse(event: number, message: string, fix: string, code = 'invalid-yaml'): never {
    throw new InputError({ code, ...chunk.positionOf(event), message, fix });
  }

  function node(): Json {
    const event = events[at++] as Exclude<Event, { type: typeof EVENT_ID.POP | typeof EVENT_ID.DOCUMENT }>;
    if (event.type === EVENT_ID.ALIAS) return alias(event);
    const value = event.type === EVENT_ID.SCALAR ? scalar(event) : event.type === EVENT_ID.MAPPING ? map() : list();
    if (event.anchorStart >= 0) anchors.set(text.slice(event.anchorStart, event.anchorEnd), value);
    return value;
  }

  function scalar(event: ScalarEvent): Json {
    const source = getScalarValue(text, event);
    const tag = event.tagStart < 0 ? undefined : text.slice(event.tagStart, event.tagEnd);
    if (tag === '!!binary') return Buffer.from(source, 'base64').toString();
    if (tag === undefined ? event.style !== SCALAR_STYLE.PLAIN : !TAGGED_TYPES.has(tag)) return source;
    const value = resolvePlainScalar(source);
    if (typeof value === 'number' && !Number.isFinite(value)) {
      refuse(at - 1, `${source} is a number that JSON cannot hold.`, 'Quote it if it is text.');
    }
    if (tag !== undefined && typeof value !== TAGGED_TYPES.get(tag)) {
      refuse(at - 1, `${JSON.stringify(source)} is no ${tag}.`, 'Remove the tag.');
    }
    return value;
  }

  function alias(event: AliasEvent): Json {
    const name = text.slice(event.anchorStart, event.anchorEnd);
    const value = anchors.get(name);
    if (value !== undefined) return copy(value, path.length);
    return refuse(at - 1, `The alias *${name} has no anchor before it.`, `Define &${name} earlier in this document.`);
  }

  /** Each alias gets its own copy, so that a later change to one place leaves the others alone. */
  function copy(value: Json, depth: number): Json {
    if (depth > LIMITS.depth) throw tooDeep(chunk.positionOf(at - 1));
    if (typeof value === 'string') cost.characters += value.length;
    if (++cost.values > LIMITS.aliasedValues || cost.characters > LIMITS.aliasedCharacters) {
      const limit = `${LIMITS.aliasedValues} values or ${mebibytes(LIMITS.aliasedCharacters)} of text`;
      refuse(at - 1, `The aliases of this file expand past the limit of ${limit}.`, 'Use fewer.', 'input-too-large');
    }
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    if (!isJsonObject(value)) return value;
    const result: JsonObject = {};
    for (const [key, child] of Object.entries(value)) {
      cost.characters += key.length;
      put(result, key, copy(child, depth + 1));
    }
    return result;
  }

  function below(step: string | number): Json {
    path.push(step);
    const value = node();
    path.pop();
    return value;
  }

  function list(): Json[] {
    const items: Json[] = [];
    while (events[at]?.type !== EVENT_ID.POP) items.push(below(items.length));
    at++;
    return items;
  }

  function map(): JsonObject {
    const result: JsonObject = {};
    let merged: Set<string> | undefined;
    while (events[at]?.type !== EVENT_ID.POP) {
      const keyAt = at;
      const event = events[at];
      const key = node();
      if (key === '<<' && event?.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN) {
        merge(result, (merged ??= new Set()), keyAt);
        continue;
      }
      if (typeof key === 'object') {
        refuse(keyAt, 'A key must be text, a number or a boolean.', 'Quote the key, or a value that starts with "{{".');
      }
      const name = String(key);
      if (Object.hasOwn(result, name) && merged?.delete(name) !== true) noteDuplicate(name, keyAt);
      put(result, name, below(name));
    }
    at++;
    return result;
  }

  /** As in kubectl, and against the YAML specification, a merge overwrites the keys above it. */
  function merge(target: JsonObject, merged: Set<string>, keyAt: number): void {
    const value = node();
    for (const source of Array.isArray(value) ? value.toReversed() : [value]) {
      if (!isJsonObject(source)) refuse(keyAt, '"<<" merges maps only.', 'Give it a map or a list of maps.');
      for (const [key, child] of Object.entries(source)) {
        if (!Object.hasOwn(target, key)) merged.add(key);
        put(target, key, child);
      }
    }
  }

  function noteDuplicate(name: string, keyAt: number): void {
    if (duplicates.length >= MAX_DUPLICATES) return;
    const finding: Finding = {
      code: 'duplicate-key',
      severity: 'error',
      ...chunk.positionOf(keyAt),
      field: formatPath([...path, name]),
      message: `The key ${JSON.stringify(name)} is given twice, and only the last one counts.`,
      fix: 'Remove one of them. If two objects ran together, put a line of `---` between them.',
    };
    duplicates.push({ path: [...path, name], finding });
  }

  const built: BuiltValue[] = [];
  // Each document is a DOCUMENT event, one node and a POP.
  for (; at < events.length; at++) {
    const root = ++at;
    anchors.clear();
    duplicates = [];
    built.push({ root, value: node(), duplicates });
  }
  return built;
}

function put(target: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}
