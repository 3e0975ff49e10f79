import { sampleValue } from '../../../apiserver/cases/index.js';
import { isJsonObject, valueAt, type Json, type JsonObject } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { celFieldName, checkValue } from '../../../apiserver/schema/index.js';
import { mentionsIn, joinMentions, type Mentions } from './mentions.js';
import { EACH, type SchemaPath } from './difference.js';
import { scalarsOf, sizesNear } from './scalars.js';
import { fieldOf, otherKeys } from './schema.js';

const MOST = { perField: 12, combinations: 400, repairs: 4, depth: 6 };
const NO_MENTIONS = mentionsIn({});

export function* firstOf<T>(values: Iterable<T>, limit: number): Generator<T> {
  let left = limit;
  for (const value of values) {
    yield value;
    if (--left <= 0) return;
  }
}

/** Different valid values of a schema, the plainest first: near `start`, and near what the mentions mention. */
export function* variations(
  schema: OpenApiSchema,
  mentions: Mentions,
  start = sampleValue(schema),
  depth = 0,
): Generator<Json> {
  const seen = new Set<string>();
  for (const value of candidates(schema, joinMentions(mentions, mentionsIn(schema)), start, depth)) {
    const text = JSON.stringify(value);
    if (!seen.has(text) && checkValue(schema, value).length === 0) yield value;
    seen.add(text);
  }
}

function* candidates(
  schema: OpenApiSchema,
  mentions: Mentions,
  start: Json | undefined,
  depth: number,
): Generator<Json> {
  if (start !== undefined) yield start;
  if (schema.nullable && depth === 0) yield null;
  if (depth > MOST.depth) return;
  if (Array.isArray(schema.enum)) yield* schema.enum;
  else if (schema.type === 'object') yield* objects(schema, mentions, isJsonObject(start) ? start : {}, depth);
  else if (schema.type === 'array') yield* lists(schema, mentions, depth);
  else yield* scalarsOf(schema, mentions, start);
}

function* lists(schema: OpenApiSchema, mentions: Mentions, depth: number): Generator<Json[]> {
  const sizes = sizesNear(mentions);
  const items = [
    ...firstOf(variations(schema.items ?? {}, mentions, undefined, depth + 1), Math.max(MOST.perField, ...sizes)),
  ];
  const few = items.slice(0, MOST.perField);
  if (items.length === 0) return;
  const ofSize = (size: number, from: number): Json[] =>
    Array.from({ length: size }, (_, at) => items[(from + at) % items.length] ?? null);
  for (const size of sizes) yield ofSize(size, 0);
  for (const at of few.keys()) yield ofSize(Math.max(1, schema.minItems ?? 0), at);
  for (const item of few) yield [items[0] ?? null, item, ...ofSize(Math.max(0, (schema.minItems ?? 0) - 2), 2)];
}

function withField(object: JsonObject, name: string, value: Json | undefined): JsonObject {
  const { [name]: _, ...rest } = object;
  return value === undefined ? rest : { ...object, [name]: value };
}

/** What a field can be instead: absent, or one of its first few values. */
function optionsOf(
  schema: OpenApiSchema,
  name: string,
  mentions: Mentions,
  object: JsonObject,
  depth: number,
): (Json | undefined)[] {
  const field = fieldOf(schema, name) ?? {};
  return [...firstOf(variations(field, mentions, valueAt(object, [name]), depth + 1), MOST.perField), undefined];
}

function mentioned(schema: OpenApiSchema, mentions: Mentions): string[] {
  return Object.keys(schema.properties ?? {}).filter(
    (name) => mentions.words.has(name) || mentions.words.has(celFieldName(name) ?? name),
  );
}

function* objects(schema: OpenApiSchema, mentions: Mentions, start: JsonObject, depth: number): Generator<JsonObject> {
  const names = mentioned(schema, mentions);
  let combinations = [start];
  for (const name of names) {
    const options = optionsOf(schema, name, mentions, start, depth);
    for (const option of options) yield repaired(schema, withField(start, name, option), name);
    combinations = options
      .flatMap((option) => combinations.map((object) => withField(object, name, option)))
      .slice(0, MOST.combinations);
  }
  yield* combinations;
  for (const name of Object.keys(start)) yield withField(start, name, undefined);
  const others = otherKeys(schema);
  if (others) {
    const values = [...firstOf(variations(others, mentions, undefined, depth + 1), MOST.perField)];
    const entries = (size: number): JsonObject =>
      Object.fromEntries(Array.from({ length: size }, (_, at) => [`key${at}`, values[0] ?? null]));
    for (const size of sizesNear(mentions)) yield { ...start, ...entries(size) };
    for (const value of values) yield { ...start, key: value };
    for (const key of [...mentions.texts, 'Key', '-', 'k'.repeat(300)]) yield withField(start, key, values[0]);
  }
  let full = start;
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    for (const value of firstOf(variations(field, NO_MENTIONS, undefined, depth + 1), 2))
      yield withField(start, name, value);
    yield (full = withField(full, name, valueAt(start, [name]) ?? sampleValue(field)));
  }
}

/** Sets the other fields that the object's own rules ask for, now that `changed` is what it is. */
function repaired(schema: OpenApiSchema, object: JsonObject, changed: string): JsonObject {
  const mentions = mentionsIn(schema);
  const faults = (value: JsonObject): number => checkValue(schema, value).length;
  let best = object;
  for (let round = 0, left = faults(best); round < MOST.repairs && left > 0; round++, left = faults(best)) {
    const from = best;
    const better = mentioned(schema, mentions)
      .filter((name) => name !== changed)
      .flatMap((name) =>
        optionsOf(schema, name, mentions, from, MOST.depth - 2).map((option) => withField(from, name, option)),
      )
      .find((value) => faults(value) < left);
    if (!better) break;
    best = better;
  }
  return best;
}

/** `value` with what `replace` makes of the part at `path`. What leads there is made up where it is missing. */
export function replaceAt(
  schema: OpenApiSchema,
  value: Json | undefined,
  [step, ...rest]: SchemaPath,
  replace: (current: Json | undefined) => Json | undefined,
): Json | undefined {
  const current = value ?? sampleValue(schema);
  if (step === undefined) return replace(current);
  if (schema.type === 'array') {
    const [first, ...others] = Array.isArray(current) ? current : [];
    return [replaceAt(schema.items ?? {}, first, rest, replace) ?? null, ...others];
  }
  const object = isJsonObject(current) ? current : {};
  const name = step === EACH ? (Object.keys(object).find((key) => !fieldOf(schema, key)) ?? 'key') : step;
  const field = fieldOf(schema, name) ?? otherKeys(schema) ?? {};
  return repaired(schema, withField(object, name, replaceAt(field, valueAt(object, [name]), rest, replace)), name);
}
