import { ApiObject, JsonPatch } from 'cdk8s';
import { holdsToken } from '../expr/token-text.js';
import { formatPath, isJsonObject, type FieldPath } from '../../core/model/json.js';
import { plainFields } from './plain-fields.js';
import { refusal } from '../../core/findings/errors.js';

const PATCH_INSTEAD = 'Set the field with addJsonPatch, or use a class from airframe import.';

/**
 * An object's manifest, with tokens in it. The classes that `cdk8s import` generates, cdk8s-plus's too, convert their
 * fields last, and silently drop or garble whatever is not in their types.
 */
export function serialise(object: ApiObject): Record<string, unknown> {
  if (object.toJson === ApiObject.prototype.toJson) {
    return plainFields(object) ?? (object.toJson() as Record<string, unknown>);
  }
  // Patches with an expression wait until after the conversion, and so do those that follow them.
  const { patches } = object as unknown as { readonly patches: JsonPatch[] };
  const first = patches.findIndex((patch) => holdsToken(JSON.stringify(patch)));
  const late = first < 0 ? [] : patches.splice(first);
  try {
    const given: unknown = ApiObject.prototype.toJson.call(object);
    const converted = convert(object, given);
    requireNothingLost(object.kind, given, converted, []);
    return JsonPatch.apply(converted, ...late) as Record<string, unknown>;
  } finally {
    patches.push(...late);
  }
}

function convert(object: ApiObject, given: unknown): unknown {
  try {
    return object.toJson();
  } catch (error) {
    if (!(error instanceof TypeError) || !holdsToken(JSON.stringify(given))) throw error;
    const message = `The class of ${object.kind} cannot carry an expression in place of a whole list (${error.message}).`;
    throw refusal([], { code: 'expression-misuse', message, fix: PATCH_INSTEAD });
  }
}

/**
 * Throws if a generated class dropped or changed a field. It respells keys, so only letters and digits are compared.
 */
function requireNothingLost(kind: string, given: unknown, converted: unknown, path: FieldPath): void {
  const letters = (key: string): string => key.toLowerCase().replace(/[^a-z0-9]/g, '');
  if (typeof given === 'string' && holdsToken(given) && given !== converted) {
    const message = `The class of ${kind} cannot carry an expression in ${formatPath(path)}.`;
    throw refusal([], { code: 'expression-misuse', message, fix: PATCH_INSTEAD });
  }
  if (Array.isArray(given) && Array.isArray(converted)) {
    given.forEach((item, at) => requireNothingLost(kind, item, converted[at], [...path, at]));
  }
  if (!isJsonObject(given) || !isJsonObject(converted)) return;
  for (const [key, value] of Object.entries(given)) {
    const kept = Object.hasOwn(converted, key)
      ? key
      : Object.keys(converted).find((other) => letters(other) === letters(key));
    if (kept === undefined) {
      const message = `The class of ${kind} has no field ${formatPath([...path, key])}, and would drop it.`;
      throw refusal([], { code: 'unknown-field', message, fix: 'Correct the name or remove the field.' });
    }
    requireNothingLost(kind, value, converted[kept], [...path, kept]);
  }
}
