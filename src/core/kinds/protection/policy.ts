// AWS policy documents. A policy is no weaker if each Allow was allowed before, and each Deny still holds.
import { pairItems } from '../../model/differences.js';
import { canonicalJson, mapOf, parseJson, valueAt, type Json } from '../../model/json.js';
import type { Loss } from './compare.js';

const PARTS = ['Principal', 'Action', 'Resource'] as const;

/** The statements of a policy, as JSON text or as a value. Undefined if it is no policy. */
export function statementsOf(policy: Json | undefined): Json[] | undefined {
  const statements = valueAt(typeof policy === 'string' ? parseJson(policy) : policy, ['Statement']);
  return statements === undefined ? undefined : [statements].flat();
}

export function weakerPolicy(before: Json | undefined, after: Json | undefined): Loss[] {
  const [old, next] = [statementsOf(before) ?? [], statementsOf(after) ?? []];
  if (after !== undefined && after !== '' && !statementsOf(after))
    return [{ detail: 'It cannot be read as a policy.' }];
  return pairItems(old, next).flatMap(([was, is]): Loss[] => {
    const [from, to] = [old[was], next[is]];
    if (canonicalJson(from) === canonicalJson(to)) return [];
    const place = { within: ['Statement', is === -1 ? was : is], from, to };
    if (to !== undefined && !isDeny(to) && !old.some((other) => !isDeny(other) && includes(other, to))) {
      const gained = (part: string): string[] =>
        namesIn(to, part).filter((name) => isDeny(from) || !matchesAny(namesIn(from, part), name, part));
      const isPublic = namesIn(to, 'Principal').includes('*') || valueAt(to, ['NotPrincipal']) !== undefined;
      const isBroad =
        isPublic || gained('Action').some((name) => name.endsWith('*')) || gained('Resource').includes('*');
      const whom = isPublic ? ' to everyone' : '';
      const detail = `A statement now allows more${whom}${valueAt(to, ['Condition']) ? ', under a condition' : ''}.`;
      return [{ ...place, detail, isGrant: !isBroad && !isDeny(from) }];
    }
    const isLifted =
      from !== undefined && isDeny(from) && !next.some((other) => isDeny(other) && includes(other, from));
    return isLifted ? [{ ...place, detail: 'A Deny statement is gone, or denies less.' }] : [];
  });
}

function isDeny(statement: Json | undefined): boolean {
  return valueAt(statement, ['Effect']) === 'Deny';
}

/** Whether `outer` applies to every call that `inner` applies to. */
function includes(outer: Json, inner: Json): boolean {
  const conditions = new Set(conditionsOf(inner));
  return (
    conditionsOf(outer).every((condition) => conditions.has(condition)) &&
    PARTS.every((part) => {
      const [wide, narrow] = [namesIn(outer, part), namesIn(inner, part)];
      const excepted = namesIn(inner, `Not${part}`);
      if (excepted.length === 0) {
        return narrow.length === 0 ? wide.length === 0 : narrow.every((name) => matchesAny(wide, name, part));
      }
      const others = namesIn(outer, `Not${part}`);
      return wide.includes('*') || (others.length > 0 && others.every((name) => matchesAny(excepted, name, part)));
    })
  );
}

function conditionsOf(statement: Json): string[] {
  return Object.entries(mapOf(valueAt(statement, ['Condition']))).flatMap(([operator, keys]) =>
    Object.entries(mapOf(keys)).map(([key, values]) =>
      canonicalJson([operator, key.toLowerCase(), textsIn(values).toSorted()]),
    ),
  );
}

function namesIn(statement: Json | undefined, part: string): string[] {
  return textsIn(valueAt(statement, [part]));
}

function textsIn(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [String(value)];
}

/** Only a `*` at the end of a pattern is expanded, so a pattern with another wildcard matches only itself. */
function matchesAny(patterns: readonly string[], name: string, part: string): boolean {
  const folded = (text: string): string => (part === 'Action' ? text.toLowerCase() : text);
  return patterns.some((pattern) =>
    pattern.endsWith('*') ? folded(name).startsWith(folded(pattern.slice(0, -1))) : folded(pattern) === folded(name),
  );
}
