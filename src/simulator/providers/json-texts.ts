// Some status fields hold JSON as text, which no schema says. Where a pipeline parses one, the made-up text is JSON.
import { digest } from '../../core/model/encoding.js';
import {
  isJsonObject,
  merged,
  parseJson,
  valueAt,
  withValue,
  type Json,
  type JsonObject,
} from '../../core/model/json.js';
import type { Composition } from '../../core/model/objects.js';
import type { Invented, Live } from '../reconcile/live.js';
import { placeholder } from './placeholders.js';

/** By the name of a parsed field, the paths that are then read in its JSON. */
export type ParsedFields = ReadonlyMap<string, readonly (readonly string[])[]>;

const PARSE = /\b(?:mustF|f)rom(?:Json|Yaml)\b/;
const ASSIGNED = /^-?\s*(?:with\s+|if\s+)?(\$\w+)\s*:?=/;
const KNOWN = new WeakMap<Composition, ParsedFields>();

/** Finds the fields that a Composition hands to `fromJson`, directly or through variables. It reads the text of the steps. */
export function parsedFieldsOf(composition: Composition): ParsedFields {
  const known = KNOWN.get(composition);
  if (known) return known;
  const texts = textsIn(composition.spec.pipeline?.map(({ input }) => input ?? null)).map(([text]) => text);
  const actions = texts
    .filter((text) => PARSE.test(text))
    .flatMap((text) =>
      text
        .split('{{')
        .slice(1)
        .map((part) => part.split('}}')[0] ?? ''),
    );
  const fields = new Map<string, string[][]>();
  for (const action of actions.filter((text) => PARSE.test(text))) {
    const [before = '', after = ''] = action.split(PARSE);
    const isPiped = /\|\s*$/.test(before);
    const source = isPiped ? before.replace(ASSIGNED, '') : argumentAtStartOf(after);
    const variable = ASSIGNED.exec(action)?.[1];
    const uses =
      variable === undefined
        ? []
        : actions.filter((other) => other !== action).flatMap((other) => readsOf(variable, other));
    const paths = [...readsAfter(isPiped ? after : after.slice(source.length), before), ...uses];
    for (const name of namesIn(source, actions)) fields.set(name, [...(fields.get(name) ?? []), ...paths]);
  }
  KNOWN.set(composition, fields);
  return fields;
}

/** The text up to the `)` or `|` that ends the command. */
function argumentAtStartOf(text: string): string {
  let depth = 0;
  for (const { 0: char, index } of text.matchAll(/[()|]/g)) {
    if (depth === 0 && char !== '(') return text.slice(0, index);
    if (char !== '|') depth += char === '(' ? 1 : -1;
  }
  return text;
}

/** The field names at which the reads in a piece of template end, also those of the variables that it uses whole. */
function namesIn(source: string, actions: readonly string[], depth = 0): string[] {
  const own = [...source.matchAll(/\.(\w+)(?![\w.])|"([\w.-]+)"(?!\s+"[\w.-]+")/g)].map(
    (match) => match[1] ?? match[2] ?? '',
  );
  const variables: string[] = depth > 2 ? [] : (source.match(/\$\w+(?![\w.])/g) ?? []);
  const assignments = actions.filter((action) => variables.includes(ASSIGNED.exec(action)?.[1] ?? ''));
  return [...own, ...assignments.flatMap((action) => namesIn(action.replace(ASSIGNED, ''), actions, depth + 1))];
}

/** `(… | fromJson).a.b`, `| fromJson | dig "a" "b" ""` and `index (fromJson …) "a"`. */
function readsAfter(after: string, before: string): string[][] {
  const keys = /^\s*\)((?:\.\w+)+|(?:\s+"[^"]*")+)/.exec(after)?.[1];
  const dug =
    /^\s*\|\s*dig((?:\s+[^\s|()]+)+)/.exec(after)?.[1] ?? /\bdig((?:\s+[^\s|()]+)+)\s+\([^(]*$/.exec(before)?.[1];
  return [keysIn(keys), keysIn(dug?.replace(/\s+\S+$/, ''))];
}

/** `$v.a.b`, `index $v "a" "b"` and `dig "a" "b" "" $v`. */
function readsOf(variable: string, action: string): string[][] {
  const direct = new RegExp(String.raw`[$]${variable.slice(1)}((?:\.\w+)+|(?:\s+"[^"]*")+)`, 'g');
  const dug = new RegExp(String.raw`\bdig((?:\s+"[^"]*")+)\s+[^\s|()]+\s+[$]${variable.slice(1)}\b`, 'g');
  return [...action.matchAll(direct), ...action.matchAll(dug)].map((match) => keysIn(match[1]));
}

function keysIn(text = ''): string[] {
  return [...text.matchAll(/"([^"]+)"|\.(\w+)/g)].map((match) => match[1] ?? match[2] ?? '');
}

function textsIn(value: Json | undefined, path: readonly string[] = []): [text: string, path: readonly string[]][] {
  if (typeof value === 'string') return [[value, path]];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([step, member]) => textsIn(member, [...path, step]));
}

/** JSON text with a made-up value at each path. A longer path wins over one that it goes through. */
export function jsonPlaceholder(paths: readonly (readonly string[])[], seed: string): string {
  const ordered = [['id'], ...paths]
    .filter(({ length }) => length > 0)
    .toSorted((left, right) => left.length - right.length);
  const valueFor = (path: readonly string[]): string =>
    placeholder(path.at(-1) ?? '', { name: 'json', seed: digest(seed + path.join('.')) });
  return JSON.stringify(ordered.reduce<JsonObject>((object, path) => withValue(object, path, valueFor(path)), {}));
}

/** The JSON texts that a resource has to report in place of its plain made-up ones. What it was asked for stays. */
export function jsonTextsFor({ object, stored, report }: Live, fields: ParsedFields): Invented[] {
  const invented = new Set(report?.invented?.map(({ path }) => path.join('.')));
  return textsIn(object.status, ['status']).flatMap(([text, path]) => {
    const paths = fields.get(path.findLast((step) => !/^\d+$/.test(step)) ?? '');
    if (!paths || report?.fromCluster || path[1] === 'conditions') return [];
    const current = invented.has(path.join('.')) ? parseJson(text) : undefined;
    if (isJsonObject(current)) {
      // A later Composition can read more of it.
      if (paths.every((keys) => valueAt(current, keys) !== undefined)) return [];
      return { path, value: JSON.stringify(merged(JSON.parse(jsonPlaceholder(paths, text)) as JsonObject, current)) };
    }
    const isAsked = parseJson(text) !== undefined || JSON.stringify(stored).includes(JSON.stringify(text));
    return isAsked ? [] : { path, value: jsonPlaceholder(paths, text) };
  });
}
