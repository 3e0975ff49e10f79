import { isJsonObject, type FieldPath, type Json, type JsonObject } from '../../core/model/json.js';

/** Reports a part of the original that no contract can hold. */
export type LeaveOut = (path: FieldPath, reason: string) => void;

const EMPTY_IS_ABSENT = new Set(['properties', 'required', 'x-kubernetes-validations']);

/** A schema without the keywords that say nothing: those left blank, and empty lists of fields and rules. */
export function tidySchema(schema: JsonObject, path: FieldPath, leaveOut: LeaveOut): JsonObject {
  const inner = (value: Json, at: FieldPath): Json =>
    isJsonObject(value) ? tidySchema(value, [...path, ...at], leaveOut) : value;
  const entries = Object.entries(schema).flatMap(([keyword, value]): [string, Json][] => {
    if (
      value === null ||
      (EMPTY_IS_ABSENT.has(keyword) && typeof value === 'object' && Object.keys(value).length === 0)
    )
      return [];
    if (keyword === 'id' || keyword === '__proto__') {
      leaveOut([...path, keyword], `A Kubernetes schema has no keyword "${keyword}".`);
      return [];
    }
    if (keyword === 'items' || keyword === 'additionalProperties') return [[keyword, inner(value, [keyword])]];
    if (keyword !== 'properties' || !isJsonObject(value)) return [[keyword, value]];
    return [
      [
        keyword,
        Object.fromEntries(Object.entries(value).map(([name, field]) => [name, inner(field ?? {}, [keyword, name])])),
      ],
    ];
  });
  return Object.fromEntries(entries);
}

/** The members that are set: to the API server, a blank one is absent. */
export function withoutBlanks(value: Json | undefined): JsonObject {
  return Object.fromEntries(Object.entries(isJsonObject(value) ? value : {}).filter(([, member]) => member !== null));
}
