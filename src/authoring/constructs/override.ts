import { refusal } from '../../core/findings/errors.js';
import { formatPath, type FieldPath } from '../../core/model/json.js';
import { deepMerge } from '../expr/collections.js';
import { isExpr, isPlainObject } from '../expr/expr.js';
import type { Input, Ref } from '../expr/types.js';

/** Some of a kind's fields, at any depth. A list is given whole. */
export type FieldOverrides<T> = { readonly [K in keyof T]?: Input<T[K] | undefined> | Nested<NonNullable<T[K]>> };

type Nested<T> = T extends readonly unknown[] ? never : T extends object ? FieldOverrides<T> : never;

/** Lays `over` on `under`. Objects are merged, and anything else replaces what was there. */
export function overlaid(under: unknown, over: unknown, where: string, path: FieldPath = []): unknown {
  if (!isPlainObject(over)) return over;
  if (isExpr(under)) {
    if (!removesField(over)) return deepMerge(under as unknown as Ref<object>, over);
    const message = 'This object is computed in the cluster, so an override cannot remove a field from it.';
    const fix = 'Override the object with an expression, which replaces it whole.';
    throw refusal([where], { code: 'invalid-value', field: formatPath(path), message, fix });
  }
  if (!isPlainObject(under)) return over;
  const merged = Object.entries(over).map(([key, value]) => [
    key,
    overlaid(Object.hasOwn(under, key) ? under[key] : undefined, value, where, [...path, key]),
  ]);
  return { ...under, ...Object.fromEntries(merged) };
}

/** The fields that an override replaces. */
export function overriddenFields(over: unknown, path: FieldPath = []): string[] {
  if (!isPlainObject(over)) return [formatPath(path)];
  return Object.entries(over).flatMap(([key, value]) => overriddenFields(value, [...path, key]));
}

function removesField(value: unknown): boolean {
  return value === undefined || (isPlainObject(value) && Object.values(value).some(removesField));
}
