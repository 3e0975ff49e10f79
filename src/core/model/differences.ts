import { isJsonObject, jsonEqual, valueAt, type FieldPath, type Json } from './json.js';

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

/** The outermost fields in which two values differ. A list counts as one field. */
export function differences(left: Json | undefined, right: Json | undefined, path: FieldPath = []): FieldPath[] {
  if (!isJsonObject(left) || !isJsonObject(right)) return jsonEqual(left, right) ? [] : [path];
  return [...new Set([...Object.keys(left), ...Object.keys(right)])].flatMap((key) =>
    differences(valueAt(left, [key]), valueAt(right, [key]), [...path, key]),
  );
}
