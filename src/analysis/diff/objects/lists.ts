import { canonicalJson, listOf, textOf, valueAt, type Json } from '../../../core/model/json.js';

const NAMED_ITEMS = 6;

export function listAt(value: Json | undefined, ...path: string[]): readonly Json[] {
  return listOf(valueAt(value, path));
}

export function textsAt(value: Json | undefined, ...path: string[]): string[] {
  return listAt(value, ...path).filter((item) => typeof item === 'string');
}

export function textAt(value: Json | undefined, ...path: string[]): string {
  return textOf(valueAt(value, path));
}

/** The items that `others` lacks, in whatever order. */
export function without<T>(items: readonly T[], others: readonly T[]): T[] {
  const known = new Set(others.map(canonicalJson));
  return items.filter((item) => !known.has(canonicalJson(item)));
}

/** The first few of a list, for a message. */
export function nameFirst(texts: readonly string[]): string {
  const distinct = [...new Set(texts)];
  const rest = distinct.length - NAMED_ITEMS;
  return `${distinct.slice(0, NAMED_ITEMS).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}
