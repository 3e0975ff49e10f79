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

/** The same text for equal values. Acknowledgements store hashes of it, so it must never change. */
export function canonicalJson(root: unknown): string {
  return JSON.stringify(root, (_, value: unknown) =>
    isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}

/** Undefined if the text is not JSON. */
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

/** `spec.rules[0].port`, or `metadata.labels["a.b/c"]` where a key is no plain word. */
export function formatPath(path: FieldPath): string {
  return path
    .map((step, at) => {
      if (typeof step === 'number') return `[${step}]`;
      if (!/^[A-Za-z_][\w-]*$/.test(step)) return `[${JSON.stringify(step)}]`;
      return at === 0 ? step : `.${step}`;
    })
    .join('');
}
