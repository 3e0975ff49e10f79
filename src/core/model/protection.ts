import { InputError } from '../findings/errors.js';
import { PROTECTED_WHEN_ANNOTATION } from './conventions.js';
import { isJsonObject, parseJson, type Json } from './json.js';
import type { Xrd } from './objects.js';

/** Request annotation: `"true"` lifts the protection. Stored state: never rename. */
export const ALLOW_DELETION_ANNOTATION = 'airframe/allow-deletion';

export interface ProtectedValues {
  /** A key of `spec`. */
  readonly field: string;
  readonly values: readonly Json[];
}

/** The spec values that protect a request from deletion, read from the XRD. One match is enough. */
export function protectedWhen({ metadata }: Xrd): ProtectedValues[] {
  const text = metadata.annotations?.[PROTECTED_WHEN_ANNOTATION];
  if (text === undefined) return [];
  const unreadable = new InputError({
    code: 'invalid-annotation',
    where: [metadata.name],
    message: `The annotation ${PROTECTED_WHEN_ANNOTATION} cannot be read.`,
    found: text,
    expected: 'JSON such as {"availability":["production"]}',
  });
  const fields = parseJson(text);
  if (!isJsonObject(fields)) throw unreadable;
  return Object.entries(fields).flatMap(([field, values]) => {
    if (!Array.isArray(values)) throw unreadable;
    return values.length > 0 ? { field, values } : [];
  });
}
