import { isJsonObject, type Json, jsonEqual, type JsonObject, valueAt } from '../../core/model/json.js';
import { identityOf, predecessors } from './correlation.js';
import type { SchemaNode } from './node.js';
import { fieldLabel } from './problem.js';
import type { Walk } from './walk.js';

/**
 * Merges a value into a stored one as server-side apply does: what the writer sent before and no longer sends is
 * removed, and the rest stays. An object that this empties is left as null, which takes its default or is refused.
 * No writer owns a default, so its keys, and the items of a set or keyed list, stay beside what is sent.
 */
export class Reapply {
  constructor(
    private readonly walk: Walk,
    /** Whether the writer's last value is known. If not, the stored one stands in, less what equals its default. */
    private readonly knowsLast: boolean,
  ) {}

  object(node: SchemaNode, value: JsonObject, stored: JsonObject, last: Json | undefined): JsonObject {
    let result = value;
    for (const key of Object.keys(stored)) {
      const sent = Object.hasOwn(value, key) ? value[key] : undefined;
      if (sent !== undefined && typeof sent !== 'object') continue;
      const [child, before, lastPart] = [node.child(key), stored[key], valueAt(last, [key])];
      const isKnown = this.knowsLast || !jsonEqual(before, child?.schema.default);
      const isOwned = isKnown && claims(child, lastPart);
      let merged: Json | undefined;
      if (!isOwned || claims(child, sent))
        merged = sent === undefined ? before : this.#below(key, child, sent, before, isKnown ? lastPart : undefined);
      if (isOwned && !claims(child, merged)) merged = undefined;
      if (merged === sent) continue;
      result = { ...result, [key]: merged ?? null };
      if (merged === undefined) delete result[key];
    }
    return result;
  }

  #below(step: string | number, node: SchemaNode | undefined, value: Json, stored?: Json, last?: Json): Json {
    if (!node || value === stored || node.schema['x-kubernetes-map-type'] === 'atomic') return value;
    this.walk.path.push(step);
    let merged = value;
    if (Array.isArray(value)) {
      const [storedItem, lastItem] = [predecessors(node, stored), predecessors(node, last)];
      if (storedItem)
        merged = value.map((item, at) => this.#below(at, node.items, item, storedItem(item), lastItem?.(item)));
      if (node.listType !== 'atomic' && Array.isArray(stored))
        merged = withUnownedItems(node, merged as Json[], stored, Array.isArray(last) ? last : []);
    } else if (typeof value === 'object' && isJsonObject(stored) && !isEmpty(stored)) {
      merged = this.object(node, value ?? {}, stored, last);
      if (isEmpty(merged)) merged = value && this.#emptied(node);
    }
    this.walk.path.pop();
    return merged;
  }

  #emptied(node: SchemaNode): JsonObject | null {
    if (node.nullable || node.hasDefault || !node.type) return null;
    this.walk.report({
      code: 'emptied-map',
      message: `Server-side apply refuses to change ${fieldLabel(this.walk.path)} from a filled object to an empty one.`,
      found: '{}',
      expected: 'at least one key, or no such field',
      fix: 'Leave the field out when it is empty.',
    });
    return {};
  }
}

/** The sent items in their order, and between them the stored items that the writer has never sent. */
function withUnownedItems(list: SchemaNode, sent: Json[], stored: Json[], last: Json[]): Json[] {
  const [sentIds, storedIds, lastIds] = [sent, stored, last].map((items) =>
    items.map((item) => identityOf(list, item)),
  );
  const owned = new Set([...(sentIds ?? []), ...(lastIds ?? [])]);
  if (!sentIds || !storedIds || storedIds.every((id) => owned.has(id))) return sent;
  const merged: Json[] = [];
  let next = 0;
  const passUntil = (end: string | undefined): void => {
    for (; next < stored.length && storedIds[next] !== end; next++)
      if (!owned.has(storedIds[next] as string)) merged.push(stored[next] as Json);
  };
  for (const [at, item] of sent.entries()) {
    passUntil(sentIds.slice(at).find((id) => storedIds.includes(id)));
    if (storedIds[next] === sentIds[at]) next++;
    merged.push(item);
  }
  passUntil(undefined);
  return merged;
}

const isEmpty = (object: JsonObject): boolean => Object.keys(object).length === 0;

/** Whether a writer comes to own anything by sending this. An empty set or keyed list gives it nothing. */
function claims(node: SchemaNode | undefined, value: Json | undefined): boolean {
  if (!node || typeof value !== 'object' || value === null) return value !== undefined;
  if (Array.isArray(value)) return value.length > 0 || node.listType === 'atomic';
  const keys = node.schema['x-kubernetes-map-type'] === 'atomic' ? [] : Object.keys(value);
  return keys.length === 0 || keys.some((key) => claims(node.field(key), value[key]));
}
