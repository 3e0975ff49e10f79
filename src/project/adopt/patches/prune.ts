// Mode Resources lets the API server drop unknown fields. A pipeline applies on the server side, which refuses them.
import type { FieldPath } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { schemaAt, valuesOf } from '../../../core/model/schema-paths.js';
import { read } from './field-paths.js';
import { isCall, isOptional, mapParts, presenceOf, valueOf, when, type Value } from './value.js';

/** `value` without the fields that `schema` does not have. Each of them goes to `onDropped`. */
export function pruned(
  value: Value,
  schema: OpenApiSchema | 'free-form' | undefined,
  onDropped: (path: FieldPath) => void,
  path: FieldPath = [],
): Value {
  if (typeof schema !== 'object') return value;
  if (value.op === 'overlay' || isCall(value, 'coalesce'))
    return mapParts(value, (part) => pruned(part, schema, onDropped, path));
  if (value.op === 'list') return mapParts(value, (item) => pruned(item, schema.items, onDropped, [...path, 0]));
  const isClosed = schema.properties && !schema.additionalProperties && !schema['x-kubernetes-preserve-unknown-fields'];
  if (value.op === 'read' && (value.schema ? hasUnknownField(value.schema, schema) : isClosed)) {
    const entries = Object.keys((value.schema ?? schema).properties ?? {}).map(
      (key) => [key, read(value, [key])] as const,
    );
    const fields = pruned({ op: 'object', entries }, schema, onDropped, path);
    return when(isOptional(value) ? presenceOf(value) : valueOf(true), fields);
  }
  if (value.op !== 'object' || schema.type !== 'object') return value;
  const entries = value.entries.flatMap(([key, member]) => {
    const field = schemaAt(schema, [key]);
    if (field === undefined) onDropped([...path, key]);
    return field === undefined ? [] : [[key, pruned(member, field, onDropped, [...path, key])] as const];
  });
  return { ...value, entries };
}

function hasUnknownField(given: OpenApiSchema | undefined, schema: OpenApiSchema): boolean {
  return Object.entries(given?.properties ?? {}).some(([key, inner]) => {
    const field = schemaAt(schema, [key]);
    return field === undefined || (field !== 'free-form' && hasUnknownField(inner, field));
  });
}

/** Whether the API server may prune a value or fill in a default, so that a patch reads another than was written. */
export function isChangedWhenStored(schema: OpenApiSchema | undefined): boolean {
  if (!schema) return false;
  const isPruned =
    schema.type === 'object' && !schema.additionalProperties && !schema['x-kubernetes-preserve-unknown-fields'];
  const parts = [schema.items, valuesOf(schema), ...Object.values(schema.properties ?? {})];
  return isPruned || schema.default !== undefined || parts.some(isChangedWhenStored);
}
