import { jsonEqual } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { copyJson } from '../plain-data.js';
import type { Place } from '../../../apiserver/definition/place.js';

const ADDITIVE = new Set(['required', 'allOf', 'x-kubernetes-validations']);

/** Copies the keywords given in `.meta()`. They are checked later, with the whole schema. */
export function applyMetadata(schema: OpenApiSchema, metadata: Readonly<Record<string, unknown>>, place: Place): void {
  const keywords = schema as Record<string, unknown>;
  for (const [keyword, given] of Object.entries(metadata)) {
    // Only so can `airframe adopt` restate a faulty field that has no type.
    if (keyword === 'x-kubernetes-preserve-unknown-fields' && given === undefined) delete keywords[keyword];
    // `id` is zod's own name for a schema.
    if (keyword === 'id' || given === undefined) continue;
    const value = given === null ? null : copyJson(given);
    const current = Object.hasOwn(keywords, keyword) ? keywords[keyword] : undefined;
    if (value === undefined) {
      place.report({ code: 'invalid-keyword', message: `The value of "${keyword}" in .meta() is not JSON.` });
    } else if (ADDITIVE.has(keyword) && Array.isArray(current) && Array.isArray(value)) {
      keywords[keyword] = [...new Set([...current, ...value])];
    } else if (current === undefined || keyword === 'description' || jsonEqual(current, value)) {
      keywords[keyword] = value;
    } else {
      const message = `.meta() sets "${keyword}", which the zod schema already sets to something else.`;
      place.report({
        code: 'invalid-keyword',
        message,
        found: JSON.stringify(value),
        expected: JSON.stringify(current),
      });
    }
  }
}

/** Makes each key of a keyed list required unless it has a default, as the API server demands, in a status too. */
export function requireListKeys({ items, 'x-kubernetes-list-map-keys': keys }: OpenApiSchema): void {
  if (!Array.isArray(keys) || !items?.properties) return;
  for (const key of keys) {
    const isFilled = items.required?.includes(key) || items.properties[key]?.default !== undefined;
    if (!isFilled && Object.hasOwn(items.properties, key)) (items.required ??= []).push(key);
  }
}
