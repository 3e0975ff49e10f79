import { isJsonObject } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';

/** The field that a column's path names: `missing` if there is none, `unknown` past plain steps or our own schema. */
export function schemaAtJsonPath(root: OpenApiSchema, jsonPath: string): OpenApiSchema | 'missing' | 'unknown' {
  if (!/^\.(spec|status)(\.[\w-]+)*$/.test(jsonPath)) return 'unknown';
  let schema = root;
  for (const name of jsonPath.slice(1).split('.')) {
    const field = Object.hasOwn(schema.properties ?? {}, name)
      ? schema.properties?.[name]
      : schema.additionalProperties;
    if (!isJsonObject(field))
      return field === true || schema['x-kubernetes-preserve-unknown-fields'] ? 'unknown' : 'missing';
    schema = field;
  }
  return schema;
}
