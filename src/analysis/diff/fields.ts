import { isJsonObject, jsonEqual, valueAt, type FieldPath, type Json } from '../../core/model/json.js';

export interface FieldChange {
  readonly path: FieldPath;
  readonly from?: Json;
  readonly to?: Json;
}

/** The smallest parts in which two values differ. A list of scalars, or one that changes its length, is one part. */
export function changedFields(from: Json | undefined, to: Json | undefined, path: FieldPath = []): FieldChange[] {
  if (jsonEqual(from, to)) return [];
  const keys = memberKeys(from, to);
  const changes = keys.flatMap((key) => changedFields(valueAt(from, [key]), valueAt(to, [key]), [...path, key]));
  return changes.length > 0 ? changes : [{ path, from, to }];
}

function memberKeys(from: Json | undefined, to: Json | undefined): (string | number)[] {
  if (Array.isArray(from) && Array.isArray(to)) {
    return from.length === to.length && from.every(isJsonObject) ? [...from.keys()] : [];
  }
  const objects = [from, to].filter((value) => value !== undefined);
  return objects.every(isJsonObject) ? [...new Set(objects.flatMap((object) => Object.keys(object)))] : [];
}
