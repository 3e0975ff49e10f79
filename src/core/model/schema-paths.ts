import { isJsonObject, type FieldPath, type JsonObject } from './json.js';
import type { OpenApiSchema } from './openapi.js';

/** The schema of a field that an object declares by name. */
export function namedField(schema: OpenApiSchema, key: string): OpenApiSchema | undefined {
  return schema.properties && Object.hasOwn(schema.properties, key) ? schema.properties[key] : undefined;
}

/** The schema of a map's values. */
export function valuesOf(schema: OpenApiSchema | undefined): OpenApiSchema | undefined {
  return typeof schema?.additionalProperties === 'object' ? schema.additionalProperties : undefined;
}

/** The schema of the value at `path`: `free-form` where any value is allowed, and undefined where none is. */
export function schemaAt(root: OpenApiSchema, path: FieldPath): OpenApiSchema | 'free-form' | undefined {
  let schema = root;
  for (const step of path) {
    const next = typeof step === 'number' ? schema.items : (namedField(schema, step) ?? schema.additionalProperties);
    if (!isJsonObject(next)) return next || schema['x-kubernetes-preserve-unknown-fields'] ? 'free-form' : undefined;
    schema = next;
  }
  return schema;
}

/** An object without the fields that its schema does not have, at any depth outside lists. */
export function withoutUnknownFields(schema: OpenApiSchema | undefined, value: JsonObject): JsonObject {
  if (!schema) return value;
  const entries = Object.entries(value).flatMap(([key, member]) => {
    const field = schemaAt(schema, [key]);
    if (field === undefined) return [];
    return [
      [key, field !== 'free-form' && isJsonObject(member) ? withoutUnknownFields(field, member) : member] as const,
    ];
  });
  return Object.fromEntries(entries);
}

type Change = (child: OpenApiSchema, steps: FieldPath) => OpenApiSchema;

/** A copy of `schema` with each direct subschema changed. Values such as defaults are data, and are not entered. */
export function mapSubschemas(schema: OpenApiSchema, change: Change): OpenApiSchema {
  const copy = { ...schema };
  if (schema.properties) {
    copy.properties = Object.fromEntries(
      Object.entries(schema.properties).map(([name, child]) => [name, change(child, ['properties', name])]),
    );
  }
  for (const keyword of ['items', 'additionalProperties', 'not'] as const) {
    const child = schema[keyword];
    if (typeof child === 'object') copy[keyword] = change(child, [keyword]);
  }
  for (const keyword of ['allOf', 'anyOf', 'oneOf'] as const) {
    if (schema[keyword]) copy[keyword] = schema[keyword].map((child, at) => change(child, [keyword, at]));
  }
  return copy;
}
