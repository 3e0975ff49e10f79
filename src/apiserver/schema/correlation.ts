import { canonicalJson, isJsonObject, type Json, jsonEqual, valueAt } from '../../core/model/json.js';
import type { SchemaNode } from './node.js';

/** The identity of an item in a set (its value) or in a keyed list (its keys). */
export function identityOf(list: SchemaNode, item: Json): string {
  const keys = list.listType === 'map' ? (list.schema['x-kubernetes-list-map-keys'] ?? []) : undefined;
  const identity = keys ? Object.fromEntries(keys.map((key) => [key, valueAt(item, [key])])) : item;
  return canonicalJson(identity);
}

/** Finds an item's predecessor. Only the items of a keyed list have one. */
export function predecessors(list: SchemaNode, old: Json | undefined): ((item: Json) => Json | undefined) | undefined {
  if (list.listType !== 'map' || !Array.isArray(old)) return undefined;
  const byIdentity = new Map(old.map((item) => [identityOf(list, item), item] as const).reverse());
  return (item) => byIdentity.get(identityOf(list, item));
}

/** Whether an update leaves a value alone, so that the server lets its old faults pass ("ratcheting"). */
export function isUnchanged(node: SchemaNode | undefined, value: Json, old: Json | undefined): boolean {
  // The server cannot compare what has no schema. That includes metadata, and so the object as a whole.
  if (!node) return false;
  if (Array.isArray(value) && Array.isArray(old)) {
    const before = predecessors(node, old);
    if (!before) return jsonEqual(value, old);
    return value.length === old.length && value.every((item) => isUnchanged(node.items, item, before(item)));
  }
  if (!isJsonObject(value) || !isJsonObject(old)) return value === old;
  const entries = Object.entries(value);
  return (
    entries.length === Object.keys(old).length &&
    entries.every(([key, field]) => isUnchanged(node.child(key), field, valueAt(old, [key])))
  );
}
