import { isJsonObject, valueAt, type FieldPath, type Json } from '../../core/model/json.js';
import type { Xrd } from '../../core/model/objects.js';
import { Place } from './place.js';

/** Where an XRD declares the field of a `Place`, or else the version itself. */
export function pathInVersion(xrd: Xrd, at: number, field: string): FieldPath {
  const version = ['spec', 'versions', at];
  const root = [...version, 'schema', 'openAPIV3Schema'];
  return search(valueAt(xrd, root), new Place([], []), root, field) ?? version;
}

function search(schema: Json | undefined, place: Place, path: FieldPath, field: string): FieldPath | undefined {
  if (!isJsonObject(schema) || !field.startsWith(place.field)) return undefined;
  if (place.field === field) return path;
  const { properties } = schema;
  for (const [name, child] of Object.entries(isJsonObject(properties) ? properties : {})) {
    const found = search(child, place.property(name), [...path, 'properties', name], field);
    if (found) return found;
  }
  const keyword = 'items' in schema ? 'items' : 'additionalProperties';
  return search(schema[keyword], place.entry(), [...path, keyword], field);
}
