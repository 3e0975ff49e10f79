import { jsonEqual, valueAt, type Json } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { applyDefaults, checkValue } from '../../../apiserver/schema/index.js';
import { defaultProblems } from '../../../apiserver/definition/rules-and-defaults.js';
import { isWellFormed } from '../../../apiserver/definition/structure.js';
import type { Place } from '../../../apiserver/definition/place.js';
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

/** The default of an object that can be left out: nothing in it must be written, and something in it has a default. */
export function impliedDefault(schema: OpenApiSchema): Json | undefined {
  const hasDefaults = Object.values(schema.properties ?? {}).some((field) => valueAt(field, ['default']) !== undefined);
  if (!hasDefaults || schema.default !== undefined || schema.required !== undefined) return undefined;
  return validForm(schema, {});
}

export function fillDefault(schema: OpenApiSchema, value: Json): Json {
  return validForm(schema, value) ?? value;
}

/**
 * A form of a default that the API server accepts. The server checks a default before it applies the defaults inside
 * it, so `{}` fails a rule that reads them. Such a default is written out in full.
 */
function validForm(schema: OpenApiSchema, value: Json): Json | undefined {
  // Validators are kept for each schema object, and this one is not finished.
  const snapshot = typeof value === 'object' ? structuredClone(schema) : undefined;
  if (!snapshot || !isWellFormed(snapshot)) return value;
  // Filling in also prunes, which would hide a misspelt field.
  if (checkValue(snapshot, value).length > 0) return undefined;
  return [value, applyDefaults(snapshot, value)].find((form) => defaultProblems(snapshot, form).length === 0);
}
