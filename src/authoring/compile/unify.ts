import { mapValues, type Json } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { isOpen } from './schema-paths.js';
import { namedField, valuesOf } from '../../core/model/schema-paths.js';

type Schema = OpenApiSchema | undefined;

/** The items of `[]`, or an absent branch: it has no values, so it goes with any schema. */
export const NO_VALUE_SCHEMA: OpenApiSchema = Object.freeze({});

/** One schema for a value that has any of `candidates`; undefined when they have no type in common. */
export function unifySchemas(candidates: readonly Schema[]): Schema {
  const schemas = candidates.filter((schema) => schema !== NO_VALUE_SCHEMA);
  if (schemas.length <= 1) return schemas.length === 0 ? NO_VALUE_SCHEMA : schemas[0];
  if (!schemas.every((schema) => schema !== undefined)) return undefined;
  const type = schemas[0]?.type;
  if (schemas.some((schema) => schema.type !== type))
    return schemas.every((schema) => schema.type === 'integer' || schema.type === 'number')
      ? { type: 'number' }
      : undefined;
  if (type === undefined) return undefined;
  if (type === 'array') return { type, items: unifySchemas(schemas.map((schema) => schema.items)) };
  if (type === 'object') return unifyMaps(schemas);
  const values = new Set<Json>();
  for (const schema of schemas) {
    if (!schema.enum) return { type };
    for (const value of schema.enum) values.add(value);
  }
  return { type, enum: [...values] };
}

/** One schema for an object that has the keys of any of `candidates`. */
export function unifyMaps(candidates: readonly Schema[]): Schema {
  const schemas = candidates.filter((schema) => schema !== NO_VALUE_SCHEMA);
  if (!schemas.every((schema) => schema !== undefined)) return { type: 'object' };
  if (schemas.some(isOpen)) {
    const values = schemas.flatMap((schema) =>
      isOpen(schema) ? [valuesOf(schema)] : Object.values(schema.properties ?? {}),
    );
    return { type: 'object', additionalProperties: unifySchemas(values) };
  }
  const keys = [...new Set(schemas.flatMap((schema) => Object.keys(schema.properties ?? {})))];
  const fieldOf = (key: string): OpenApiSchema =>
    unifySchemas(schemas.map((schema) => namedField(schema, key) ?? NO_VALUE_SCHEMA)) ?? {};
  return {
    type: 'object',
    properties: Object.fromEntries(keys.map((key) => [key, fieldOf(key)])),
    required: keys.filter((key) => schemas.every((schema) => schema.required?.includes(key))),
  };
}

/** The schema of a deep merge of maps with these schemas. */
export function mergeSchemas(maps: readonly Schema[]): Schema {
  const unified = unifyMaps(maps);
  // A map can be absent, which its schema does not show, so no field is certain.
  const loosened = (schema: OpenApiSchema): OpenApiSchema =>
    schema.properties ? { ...schema, properties: mapValues(schema.properties, loosened), required: [] } : schema;
  return unified && loosened(unified);
}
