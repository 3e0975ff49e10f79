// `spec.initProvider`, as upjet treats it before its commit f6ae634, which no pinned provider has.
import { isJsonObject, mapOf, valueAt, type FieldPath, type Json } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import { namedField } from '../../core/model/schema-paths.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { LoadedPlatform } from '../platform/platform.js';

/**
 * The fields of `initProvider`, as paths below it, whose object is in `forProvider` too. Terraform holds such an object
 * as a list of one, so upjet's path for the field matches nothing, and it drops the list's length in its place.
 * Maps, such as tags, and real lists may be split.
 */
export function findSplitFields(platform: LoadedPlatform, object: Manifest): FieldPath[] {
  const { initProvider, forProvider } = mapOf(object.spec);
  if (initProvider === undefined) return [];
  const spec = platform.schemas.find(object.apiVersion, object.kind)?.schema.properties?.spec;
  return splitBelow(spec?.properties?.forProvider, initProvider, forProvider, [], false);
}

function splitBelow(
  schema: OpenApiSchema | undefined,
  initial: Json,
  stated: Json | undefined,
  path: FieldPath,
  isInObject: boolean,
): FieldPath[] {
  if (Array.isArray(initial) && Array.isArray(stated)) {
    return initial.flatMap((item, at) => splitBelow(schema?.items, item, stated[at], [...path, at], isInObject));
  }
  if (!schema?.properties || !isJsonObject(initial) || !isJsonObject(stated)) return [];
  const isInside = isInObject || typeof path.at(-1) === 'string';
  return Object.entries(initial).flatMap(([name, value]) => {
    const other = valueAt(stated, [name]);
    if (other === undefined) return isInside && value !== null ? [[...path, name]] : [];
    return splitBelow(namedField(schema, name), value, other, [...path, name], isInside);
  });
}
