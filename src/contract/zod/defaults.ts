import { jsonEqual, type Json } from '../../model/json.js';
import type { OpenApiSchema } from '../../model/openapi.js';
import type { Place } from '../place.js';
import { copyJson } from '../plain-data.js';

/** The value of `.default()` or `.prefault()`, which may come from a function. */
export function readDefault(definition: { readonly defaultValue: unknown }, place: Place): Json | undefined {
  const value = copyJson(definition.defaultValue);
  if (value !== undefined && value !== null && jsonEqual(value, copyJson(definition.defaultValue))) return value;
  const problem = value === null ? 'is null' : value === undefined ? 'is not JSON' : 'differs from call to call';
  const fix = 'Give one fixed value, or make the field .optional() and choose in the variant.';
  place.report({ code: 'unenforceable', message: `Kubernetes cannot apply a default that ${problem}.`, fix });
  return undefined;
}

/** Whether an object can be left out: nothing in it must be written, and something in it has a default. */
export function defaultsItself(schema: OpenApiSchema): boolean {
  const hasDefaults = Object.values(schema.properties ?? {}).some((field) => field.default !== undefined);
  return hasDefaults && schema.default === undefined && schema.required === undefined;
}

export function fillDefault(_schema: OpenApiSchema, value: Json): Json {
  return value;
}
