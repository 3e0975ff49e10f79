import type { FieldPath } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { namedField, valuesOf } from '../../core/model/schema-paths.js';

/** Whether an object of this schema takes keys that it does not name. */
export function isOpen(schema: OpenApiSchema): boolean {
  if (schema['x-kubernetes-preserve-unknown-fields'] === true) return true;
  return schema.properties === undefined || Boolean(schema.additionalProperties);
}

export interface PathDescription {
  /** Undefined inside free-form data. */
  readonly schema?: OpenApiSchema;
  readonly optional: boolean;
  /** Something on the way can be null, which a plain field chain in a template fails on. */
  readonly passesNull: boolean;
  /** The first step that the schema does not have, and the schema that lacks it. */
  readonly unknown?: { readonly step: string | number; readonly parent: OpenApiSchema };
}

export function describePath(root: OpenApiSchema | undefined, path: FieldPath): PathDescription {
  let schema = root;
  let optional = false;
  let passesNull = false;
  for (const step of path) {
    if (schema?.type === undefined) return { optional: true, passesNull: true };
    const parent: OpenApiSchema = schema;
    passesNull ||= parent.nullable === true;
    if (parent.type === 'array' && typeof step === 'number') {
      [schema, optional] = [parent.items, true];
      continue;
    }
    const field = namedField(parent, String(step));
    if (parent.type !== 'object' || (field === undefined && !isOpen(parent))) {
      return { optional: true, passesNull: true, unknown: { step, parent } };
    }
    const present = parent.required?.includes(String(step)) === true || field?.default !== undefined;
    optional ||= !present || field?.nullable === true;
    schema = field ?? valuesOf(parent);
  }
  return { schema, optional, passesNull };
}

export function objectSchema(
  properties: Record<string, OpenApiSchema>,
  required = Object.keys(properties),
): OpenApiSchema {
  return { type: 'object', properties, required };
}

export const STRING: OpenApiSchema = { type: 'string' };
export const STRING_MAP: OpenApiSchema = { type: 'object', additionalProperties: STRING };

/** What a variant may write into a resource's metadata, besides its name. */
export const WRITABLE_METADATA = objectSchema(
  {
    namespace: STRING,
    generateName: STRING,
    labels: STRING_MAP,
    annotations: STRING_MAP,
    finalizers: { type: 'array', items: STRING },
  },
  [],
);
export const ANY_KIND: OpenApiSchema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

/** `schema` with another one at `path`. */
export function withSchemaAt(
  schema: OpenApiSchema | undefined,
  path: readonly string[],
  inner: OpenApiSchema,
): OpenApiSchema {
  const [key, ...rest] = path;
  if (key === undefined) return inner;
  const properties = { ...schema?.properties, [key]: withSchemaAt(schema?.properties?.[key], rest, inner) };
  return { type: 'object', ...schema, properties };
}
