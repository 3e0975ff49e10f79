// Reading, writing and merging at a field path, as crossplane-runtime's fieldpath package does. Nothing is changed in place.
import { BoundedCache } from '../../../core/bounded-cache.js';
import { formatFieldPath, parseFieldPath } from '../../../core/model/field-path.js';
import { isJsonObject, jsonEqual, mapOf, valueAt } from '../../../core/model/json.js';
import type { FieldPath, Json, JsonObject } from '../../../core/model/json.js';
import { fail, PatchFailure } from './failure.js';
import type { MergeOptions } from './model.js';

const LARGEST_INDEX = 1024;
const PARSED = new BoundedCache<ReturnType<typeof parseFieldPath>>(5000);

export function pathOf(text: string): FieldPath {
  const path = PARSED.get(text) ?? PARSED.keep(text, parseFieldPath(text));
  return 'problem' in path ? fail(`cannot parse path ${JSON.stringify(text)}: ${path.problem}`) : path;
}

/** The value at a path, or undefined if it is absent. It fails where the path leads through a value of another type. */
export function lookUp(root: Json, path: FieldPath): Json | undefined {
  let value: Json | undefined = path.length === 0 ? null : root;
  for (const [at, step] of path.entries()) {
    if (typeof step === 'number' ? !Array.isArray(value) : value !== null && !isJsonObject(value))
      fail(`${formatFieldPath(path.slice(0, at))}: not an ${typeof step === 'number' ? 'array' : 'object'}`);
    value = valueAt(value, [step]);
    if (value === undefined) return undefined;
  }
  return value;
}

export function notFound(fieldPath: string): never {
  throw new PatchFailure(`${fieldPath} has no value`, true);
}

/** A copy of `root` with the value at a path, or at each path that its wildcards stand for. */
export function written(
  root: JsonObject,
  paths: readonly FieldPath[],
  value: Json,
  options?: MergeOptions,
): JsonObject {
  return paths.reduce((object, path) => {
    const present = options && lookUp(object, path);
    const result = options && present !== undefined ? mergedValues(present, value, options) : value;
    const beyond = path.find((step) => typeof step === 'number' && step > LARGEST_INDEX);
    if (beyond !== undefined) fail(`index ${beyond} is greater than max allowed index ${LARGEST_INDEX}`);
    return path.length === 0 ? object : mapOf(withField(object, path, 0, result));
  }, root);
}

function withField(node: Json | undefined, path: FieldPath, depth: number, value: Json): Json {
  const step = path[depth];
  if (step === undefined) return value;
  const refuse = (type: string): never => {
    const hint = node === null ? ', but null' : '';
    return fail(`${formatFieldPath(path.slice(0, depth))} is not an ${type}${hint}`);
  };
  if (typeof step === 'string') {
    const map = node === undefined ? {} : isJsonObject(node) ? node : refuse('object');
    return { ...map, [step]: withField(valueAt(map, [step]), path, depth + 1, value) };
  }
  const given = node === undefined ? [] : Array.isArray(node) ? node : refuse('array');
  const list = Array.from({ length: Math.max(given.length, step + 1) }, (_, at) => given[at] ?? null);
  // A null in a list gives way to a map or list, and a null in a map does not.
  return list.with(step, withField(list[step] ?? undefined, path, depth + 1, value));
}

/** The paths that exist in `root` and that a path with wildcards stands for. */
export function expandWildcards(root: JsonObject, path: FieldPath, from = 0): FieldPath[] {
  const at = path.indexOf('*', from);
  const around = at < 0 ? path : path.slice(0, at);
  const found = around.length === 0 ? root : lookUp(root, around);
  if (found === undefined) return [];
  if (at < 0) return [path];
  if (found === null) notFound(formatFieldPath(around));
  if (typeof found !== 'object') fail(`"${formatFieldPath(around)}": unexpected wildcard usage`);
  const steps = Array.isArray(found) ? [...found.keys()] : Object.keys(found);
  return steps.flatMap((step) => expandWildcards(root, path.with(at, step), at + 1));
}

/** What a patch with a merge policy leaves where `present` was. */
export function mergedValues(present: Json, incoming: Json, options: MergeOptions): Json {
  if (present === null || incoming === null) return incoming;
  // Only the list at the path itself is kept free of repeats.
  const isAppended = options.appendSlice && Array.isArray(present) && Array.isArray(incoming);
  // Go gets a nil slice from two empty ones.
  if (isAppended && present.length + incoming.length === 0) return null;
  const added = isAppended ? incoming.filter((item) => !present.some((old) => jsonEqual(old, item))) : incoming;
  return mergedEntry(present, added, options) ?? null;
}

/** The rules of the library mergo, for which `false`, `0`, `""` and what has no members count as absent. */
function mergedEntry(present: Json | undefined, incoming: Json, options: MergeOptions): Json | undefined {
  const overwrites = !options.keepMapValues;
  if (incoming === null) return overwrites ? null : present;
  if (Array.isArray(incoming) && options.appendSlice && present !== undefined && present !== null) {
    if (!Array.isArray(present)) fail('failed to merge values: cannot append a list to a value that is no list');
    return isEmpty(present) ? incoming : [...present, ...incoming];
  }
  if (isJsonObject(incoming) && isJsonObject(present)) {
    const entries = new Map(Object.entries(present));
    for (const [key, value] of Object.entries(incoming)) {
      const result = mergedEntry(entries.get(key), value, options);
      if (result !== undefined) entries.set(key, result);
    }
    return entries.size > 0 ? Object.fromEntries(entries) : incoming;
  }
  return overwrites || isEmpty(present) ? incoming : present;
}

function isEmpty(value: Json | undefined): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length === 0 : !value;
}
