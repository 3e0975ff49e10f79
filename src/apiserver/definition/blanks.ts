import { isJsonObject, type FieldPath, type Json, type JsonObject } from '../../core/model/json.js';

/** Reports a part of a schema that is left out, and why. */
export type LeaveOut = (path: FieldPath, reason: string) => void;

const EMPTY_IS_ABSENT = new Set(['properties', 'required', 'enum', 'x-kubernetes-validations']);
const NESTING = new Set([
  'items',
  'additionalProperties',
  'not',
  'allOf',
  'anyOf',
  'oneOf',
  'x-kubernetes-validations',
]);

/** A schema without the keywords that the API server reads as absent: those left blank, and some empty lists. */
export function tidySchema(schema: JsonObject, path: FieldPath = [], leaveOut?: LeaveOut): JsonObject {
  const inner = (value: Json, ...at: FieldPath): Json => {
    if (Array.isArray(value)) return value.map((item, index) => inner(item, ...at, index));
    return isJsonObject(value) ? tidySchema(value, [...path, ...at], leaveOut) : value;
  };
  const entries = Object.entries(withoutBlanks(schema)).flatMap(([keyword, value]): [string, Json][] => {
    if (EMPTY_IS_ABSENT.has(keyword) && typeof value === 'object' && Object.keys(value ?? {}).length === 0) return [];
    if (keyword === 'id' || keyword === '__proto__') {
      leaveOut?.([...path, keyword], `A Kubernetes schema has no keyword "${keyword}".`);
      return [];
    }
    if (NESTING.has(keyword)) return [[keyword, inner(value, keyword)]];
    if (keyword !== 'properties' || !isJsonObject(value)) return [[keyword, value]];
    const fields = Object.entries(value).map(([name, field]) => [name, inner(field ?? {}, keyword, name)] as const);
    return [[keyword, Object.fromEntries(fields)]];
  });
  return Object.fromEntries(entries);
}

/** The members that are set: to the API server, a blank one is absent. */
export function withoutBlanks(value: Json | undefined): JsonObject {
  return Object.fromEntries(Object.entries(isJsonObject(value) ? value : {}).filter(([, member]) => member !== null));
}
