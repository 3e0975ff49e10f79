import { isAtOrBelow, type FieldPath } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { isCall, partsOf, type Value } from '../patches/value.js';

/** The outermost fields of the spec of which nothing is read. A variant must declare those. */
export function unreadFields(spec: OpenApiSchema, values: readonly Value[]): FieldPath[] {
  const readsIn = (value: Value): FieldPath[] => {
    if (value.op === 'read' && value.root.from === 'composite')
      return [value.path.map((step) => (typeof step === 'number' ? 0 : step))];
    // Testing that an object is there reads none of its fields.
    const [tested] = isCall(value, 'isPresent') ? value.args : [];
    return tested?.op === 'read' ? readsIn(tested).map((path) => [...path, '']) : partsOf(value).flatMap(readsIn);
  };
  const reads = values.flatMap(readsIn);
  const within = (schema: OpenApiSchema, path: FieldPath): FieldPath[] => {
    if (reads.some((read) => isAtOrBelow(path, read))) return [];
    if (!reads.some((read) => isAtOrBelow(read, path))) return path.length > 1 || schema.properties ? [path] : [];
    if (schema.items?.properties) return within(schema.items, [...path, 0]);
    return Object.entries(schema.properties ?? {}).flatMap(([key, field]) => within(field, [...path, key]));
  };
  return within(spec, ['spec']);
}
