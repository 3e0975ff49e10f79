export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

/** The keys and list positions that lead to a value. */
export type FieldPath = readonly (string | number)[];

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at `path`, or undefined. Inherited members such as `constructor` are not values. */
export function valueAt(root: unknown, path: FieldPath): Json | undefined {
  let value = root;
  for (const step of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as Record<string | number, unknown>)[step];
  }
  return value as Json | undefined;
}

/** Equality of JSON values; the order of keys does not count. */
export function jsonEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((item, at) => jsonEqual(item, right[at]));
  }
  if (!isJsonObject(left) || !isJsonObject(right)) return false;
  const keys = Object.keys(left);
  for (const key of keys) if (!jsonEqual(left[key], right[key]) || !Object.hasOwn(right, key)) return false;
  return keys.length === Object.keys(right).length;
}

/** JSON with sorted keys. Acknowledgements store hashes of it, so it must never change. */
export function canonicalJson(root: unknown): string {
  return JSON.stringify(root, (_, value: unknown) =>
    isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}

/** Parses JSON. Undefined if the text is none. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

export function isAtOrBelow(path: FieldPath, outer: FieldPath): boolean {
  return outer.every((step, at) => step === path[at]);
}

export function isBelow(path: FieldPath, outer: FieldPath): boolean {
  return path.length > outer.length && isAtOrBelow(path, outer);
}

/** A path as text: `spec.rules[0].port`, or `metadata.labels["a.b/c"]` where a key is no plain word. */
export function formatPath(path: FieldPath): string {
  return path
    .map((step, at) => {
      if (typeof step === 'number') return `[${step}]`;
      if (!/^[A-Za-z_][\w-]*$/.test(step)) return `[${JSON.stringify(step)}]`;
      return at === 0 ? step : `.${step}`;
    })
    .join('');
}

const EMPTY: JsonObject = Object.freeze({});

/** The value if it is a map, or else an empty one. */
export function mapOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : EMPTY;
}

/** The value if it is a string, or else an empty one. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** The value if it is a list, or else an empty one. */
export function listOf(value: unknown): readonly Json[] {
  return Array.isArray(value) ? (value as Json[]) : [];
}

export function sortedSet(items: readonly string[]): string[] {
  return [...new Set(items)].sort();
}

export function mapValues<T, U>(map: Readonly<Record<string, T>>, change: (value: T) => U): Record<string, U> {
  const result: Record<string, U> = {};
  for (const key of Object.keys(map)) setField(result, key, change(map[key]!));
  return result;
}

/** Gives a new map a field. A plain assignment to `__proto__` would set its prototype. */
export function setField<T>(map: Record<string, T>, key: string, value: T): void {
  if (key !== '__proto__') map[key] = value;
  else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}

/**
 * `{ ...map, [key]: value }`. Where the key is new, Node 20 makes a new hidden class for each result of that spread,
 * which takes ten times as long and slows down every function that reads the result.
 */
export function withField<T extends JsonObject>(map: T, key: string, value: Json): T {
  const copy: JsonObject = Object.hasOwn(map, '__proto__') ? { ...map } : Object.assign({}, map);
  setField(copy, key, value);
  return copy as T;
}

/** A copy with `value` at `path`, or without that field if `value` is undefined. The rest is shared. */
export function withValue<T extends JsonObject>(root: T, path: FieldPath, value: Json | undefined): T {
  return replaced(root, path, 0, value) as T;
}

function replaced(node: Json | undefined, path: FieldPath, depth: number, value: Json | undefined): Json | undefined {
  const step = path[depth];
  if (step === undefined) return value;
  if (Array.isArray(node)) {
    const at = Number(step);
    if (!(at in node)) return node;
    const item = replaced(node[at], path, depth + 1, value);
    return item === undefined ? node.toSpliced(at, 1) : node.with(at, item);
  }
  const map = mapOf(node);
  const old = Object.hasOwn(map, step) ? map[step] : undefined;
  const child = replaced(old, path, depth + 1, value);
  if (child === old) return node;
  if (child !== undefined) return withField(map, String(step), child);
  const { [step]: _, ...rest } = map;
  return rest;
}

/** Maps merge deeply; anything else in `over` replaces. With `nullRemoves` it is a JSON merge patch. */
export function merged(base: JsonObject, over: JsonObject, nullRemoves = false): JsonObject {
  const result = mapValues(base, (value) => value);
  for (const key of Object.keys(over)) {
    const value = over[key] as Json;
    if (value === null && nullRemoves) delete result[key];
    else setField(result, key, isJsonObject(value) ? merged(mapOf(valueAt(base, [key])), value, nullRemoves) : value);
  }
  return result;
}
