import { jsonEqual, type Json } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { howChanged, keywordChange, quote, type Difference, type NodePair } from './difference.js';

/** Formats that refuse no value of their type. */
const HARMLESS_FORMATS = [undefined, 'int64', 'double', 'password'];

export function compareConstraints(pair: NodePair): Difference[] {
  return [compareEnum, comparePattern, compareFormat, compareNullable, compareUniqueness, compareAlternatives].flatMap(
    (compare) => compare(pair),
  );
}

function without<T>(values: readonly T[], others: readonly T[]): T[] {
  return values.filter((value) => !others.some((other) => jsonEqual(value, other)));
}

function compareEnum(pair: NodePair): Difference[] {
  const [from, to] = [pair.base, pair.head].map((schema) =>
    Array.isArray(schema.enum) && schema.enum.length > 0 ? schema.enum : undefined,
  );
  if (!to)
    return from
      ? [keywordChange(pair, ['enum'], 'enum-removed', 'safe', 'The values are no longer limited to a list.')]
      : [];
  const list = (values: Json[]): string => values.map(quote).join(', ');
  if (!from)
    return [keywordChange(pair, ['enum'], 'enum-added', 'breaking', `The values are now limited to ${list(to)}.`)];
  const [removed, added] = [without(from, to), without(to, from)];
  const sentence = (values: Json[], verb: string): string =>
    values.length === 1 ? `The value ${list(values)} was ${verb}.` : `The values ${list(values)} were ${verb}.`;
  return [
    removed.length > 0 && keywordChange(pair, ['enum'], 'enum-value-removed', 'breaking', sentence(removed, 'removed')),
    added.length > 0 && keywordChange(pair, ['enum'], 'enum-value-added', 'safe', sentence(added, 'added')),
  ].filter((difference) => difference !== false);
}

/** A constraint whose forms cannot be ordered: a new one breaks, and a different one is undecided. */
function unordered(pair: NodePair, keyword: keyof OpenApiSchema, had: boolean, has: boolean, what: string): Difference {
  const [code, message] = [keyword.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`), `The ${what}.`];
  if (!has) return keywordChange(pair, [keyword], `${code}-removed`, 'safe', message);
  return had
    ? keywordChange(pair, [keyword], `${code}-changed`, 'undecided', message)
    : keywordChange(pair, [keyword], `${code}-added`, 'breaking', message);
}

function comparePattern(pair: NodePair): Difference[] {
  const [from, to] = [pair.base.pattern || undefined, pair.head.pattern || undefined];
  return from === to ? [] : [unordered(pair, 'pattern', !!from, !!to, `pattern ${howChanged(from, to)}`)];
}

function compareFormat(pair: NodePair): Difference[] {
  const [from, to] = [pair.base.format, pair.head.format];
  const [had, has] = [!HARMLESS_FORMATS.includes(from), !HARMLESS_FORMATS.includes(to)];
  if (from === to) return [];
  const difference = unordered(pair, 'format', had, has, `format ${howChanged(from, to)}`);
  return [has || to === undefined ? difference : { ...difference, code: 'format-changed' }];
}

function compareNullable(pair: NodePair): Difference[] {
  const { base, head, path } = pair;
  if (!base.nullable === !head.nullable) return [];
  if (base.nullable)
    return [keywordChange(pair, ['nullable'], 'nullable-removed', 'breaking', 'It can no longer be null.')];
  if (base.default === undefined || path.length === 0) {
    return [keywordChange(pair, ['nullable'], 'nullable-added', 'safe', 'It can now be null.')];
  }
  const message = `It can now be null, so a null no longer becomes the default ${quote(base.default)}.`;
  const probe = { path, before: { type: base.type, nullable: true } };
  return [{ ...keywordChange(pair, ['nullable'], 'nullable-added', 'breaking', message), probe }];
}

function compareUniqueness(pair: NodePair): Difference[] {
  // What two items may not share: nothing, their whole value, or some keys.
  const identity = (schema: OpenApiSchema): string[] | 'value' | undefined => {
    if (schema['x-kubernetes-list-type'] === 'map') return (schema['x-kubernetes-list-map-keys'] ?? []).toSorted();
    return schema['x-kubernetes-list-type'] === 'set' || schema.uniqueItems ? 'value' : undefined;
  };
  const [from, to] = [identity(pair.base), identity(pair.head)];
  if (jsonEqual(from, to)) return [];
  const looser = to === undefined || (Array.isArray(from) && (to === 'value' || from.every((key) => to.includes(key))));
  const message =
    to === undefined
      ? 'Items no longer have to be unique.'
      : `Items must now be unique${to === 'value' ? '' : ` by ${to.map(quote).join(', ')}`}.`;
  const keywords = ['x-kubernetes-list-type', 'x-kubernetes-list-map-keys', 'uniqueItems'] as const;
  return [keywordChange(pair, keywords, 'list-type-changed', looser ? 'safe' : 'breaking', message)];
}

function compareAlternatives(pair: NodePair): Difference[] {
  return (['allOf', 'anyOf', 'oneOf', 'not'] as const).flatMap((keyword) => {
    const [from, to] = [alternatives(pair.base, keyword), alternatives(pair.head, keyword)];
    const [removed, added] = [without(from, to), without(to, from)];
    if (removed.length + added.length === 0 && (keyword !== 'oneOf' || from.length === to.length)) return [];
    const what = `${keyword} constraint ${howChanged(pair.base[keyword], pair.head[keyword])}`;
    const difference = unordered(pair, keyword, from.length > 0, to.length > 0, what);
    const looser =
      (keyword === 'allOf' && added.length === 0) || (keyword === 'anyOf' && from.length > 0 && removed.length === 0);
    return [looser ? { ...difference, verdict: 'safe' as const } : difference];
  });
}

function alternatives(schema: OpenApiSchema, keyword: 'allOf' | 'anyOf' | 'oneOf' | 'not'): OpenApiSchema[] {
  const branches = [schema[keyword] ?? []].flat();
  // The long spelling of int-or-string adds nothing to the mark.
  const restatesType =
    keyword === 'anyOf' &&
    schema['x-kubernetes-int-or-string'] &&
    jsonEqual(branches, [{ type: 'integer' }, { type: 'string' }]);
  return restatesType ? [] : branches;
}
