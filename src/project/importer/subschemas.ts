import type { FieldPath } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';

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
