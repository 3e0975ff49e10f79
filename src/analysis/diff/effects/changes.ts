// The changed fields of an object, as a reviewer should see them.
import { statementsOf } from '../../../core/kinds/protection/policy.js';
import { changedFields, pairItems, type FieldChange } from '../../../core/model/differences.js';
import { canonicalJson, isJsonObject, mapValues, parseJson, valueAt, type Json } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';

/** `to`, with the items of each set, and of each list that has keys, in the order that they have in `from`. */
export function inOrderOf<T extends Json | undefined>(from: Json | undefined, to: T, schema?: OpenApiSchema): T {
  if (!schema || from === to) return to;
  if (isJsonObject(to)) {
    const others = typeof schema.additionalProperties === 'object' ? schema.additionalProperties : undefined;
    const entries = Object.entries(to).map(([key, member]) => {
      const field = (valueAt(schema.properties, [key]) as OpenApiSchema | undefined) ?? others;
      return [key, inOrderOf(valueAt(from, [key]), member, key === 'managementPolicies' ? A_SET : field)];
    });
    return Object.fromEntries(entries) as T;
  }
  if (!Array.isArray(from) || !Array.isArray(to)) return to;
  const keys = schema['x-kubernetes-list-map-keys'];
  const identify = (item: Json): string => canonicalJson(keys?.map((key) => valueAt(item, [key])) ?? item);
  const isUnordered = keys !== undefined || schema['x-kubernetes-list-type'] === 'set';
  const places = new Map(isUnordered ? from.map((item, at) => [identify(item), at]) : []);
  const isSame = from.length === to.length && to.every((item) => places.has(identify(item)));
  const placeOf = (item: Json): number => places.get(identify(item)) ?? 0;
  const items: Json[] = isSame ? to.toSorted((left, right) => placeOf(left) - placeOf(right)) : to;
  return items.map((item, at) => inOrderOf(from[at], item, schema.items)) as T;
}

const A_SET: OpenApiSchema = { 'x-kubernetes-list-type': 'set' };

/** Splits the change of a JSON text into the changes inside it. In an AWS policy, order and layout are no change. */
export function insideJsonText(change: FieldChange): FieldChange[] {
  const [from, to] = [change.from, change.to].map((text) =>
    typeof text === 'string' && /^\s*[[{]/.test(text) ? parseJson(text) : undefined,
  );
  if (from === undefined || to === undefined) return [change];
  const [old, next] = [statementsOf(from), statementsOf(to)];
  if (!old || !next) {
    const inside = changedFields(from, to, change.path);
    return inside.length > 0 ? inside : [change];
  }
  const [rest, nextRest] = [from, to].map((policy) => ({ ...(policy as object), Statement: null }));
  return [
    ...changedFields(rest, nextRest, change.path),
    ...pairItems(old, next).flatMap(([was, is]) =>
      insideStatement({ path: [...change.path, 'Statement', is === -1 ? was : is], from: old[was], to: next[is] }),
    ),
  ];
}

/** The changed parts of a policy's statement, or all of one that is added or removed. */
export function insideStatement(change: FieldChange): FieldChange[] {
  const { path, from, to } = change;
  return from === undefined || to === undefined ? [change] : changedFields(sorted(from), sorted(to), path);
}

/** In a policy every list is a set, and a list of one equals its item. */
function sorted(value: Json): Json {
  if (isJsonObject(value)) return mapValues(value, sorted);
  if (!Array.isArray(value)) return value;
  return value.length === 1
    ? (value[0] ?? null)
    : value.toSorted((a, b) => (canonicalJson(a) < canonicalJson(b) ? -1 : 1));
}
