import { canonicalJson, isJsonObject, jsonEqual, valueAt, type FieldPath, type Json } from './json.js';

/** What Go prints for a value that is not there. */
const HOLE = /<no value>|%![a-z]\(<nil>\)|<nil>/;

export function isHole(value: Json | undefined): boolean {
  return typeof value === 'string' && HOLE.test(value);
}

/** The paths of the texts that hold a hole. */
export function holesIn(value: Json | undefined, path: FieldPath = []): FieldPath[] {
  if (typeof value !== 'object' || value === null) return isHole(value) ? [path] : [];
  return Object.entries(value).flatMap(([step, child]) =>
    holesIn(child, [...path, Array.isArray(value) ? Number(step) : step]),
  );
}

export interface FieldChange {
  readonly path: FieldPath;
  readonly from?: Json;
  readonly to?: Json;
}

/** The smallest parts in which two values differ. A list of scalars, or one that changes its length, is one part. */
export function changedFields(from?: Json, to?: Json, path: FieldPath = [], keysOf = memberKeys): FieldChange[] {
  if (jsonEqual(from, to)) return [];
  const inside = (key: string | number): FieldChange[] =>
    changedFields(valueAt(from, [key]), valueAt(to, [key]), [...path, key], keysOf);
  const changes = keysOf(from, to).flatMap(inside);
  return changes.length > 0 ? changes : [{ path, from, to }];
}

/** The paths of the outermost fields in which two values differ. A list counts as one field. */
export function differences(left?: Json, right?: Json, path: FieldPath = []): FieldPath[] {
  const keysOf: typeof memberKeys = (from, to) => (isJsonObject(from) && isJsonObject(to) ? memberKeys(from, to) : []);
  return changedFields(left, right, path, keysOf).map((change) => change.path);
}

function memberKeys(from: Json = {}, to: Json = {}): (string | number)[] {
  if (isJsonObject(from) && isJsonObject(to)) return Object.keys({ ...from, ...to });
  const sameLength = Array.isArray(from) && Array.isArray(to) && from.length === to.length;
  return sameLength && from.every(isJsonObject) ? [...from.keys()] : [];
}

/** Pairs the positions of two lists' items: equal ones, then those of one name, then the rest in order. -1 is none. */
export function pairItems(old: readonly Json[], next: readonly Json[]): [number, number][] {
  const pairs: [number, number][] = [];
  const [unpaired, added] = [new Set(old.keys()), new Set(next.keys())];
  const nameOf = (item?: Json): Json =>
    ['Sid', 'id', 'name', 'key'].map((key) => valueAt(item, [key])).find((name) => name !== undefined) ?? null;
  for (const identify of [(item?: Json) => item, nameOf, () => null]) {
    const waiting = new Map<string, number[]>();
    for (const at of [...unpaired].toReversed()) {
      const identity = canonicalJson(identify(old[at]));
      if (!waiting.get(identity)?.push(at)) waiting.set(identity, [at]);
    }
    for (const at of added) {
      const was = waiting.get(canonicalJson(identify(next[at])))?.pop();
      if (was !== undefined && unpaired.delete(was) && added.delete(at)) pairs.push([was, at]);
    }
  }
  for (const at of unpaired) pairs.push([at, -1]);
  for (const at of added) pairs.push([-1, at]);
  return pairs;
}
