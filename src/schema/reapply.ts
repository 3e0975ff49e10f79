import { isJsonObject, type Json, jsonEqual, type JsonObject, valueAt } from '../model/json.js';
import { predecessors } from './correlation.js';
import type { SchemaNode } from './node.js';
import { subjectOf } from './problem.js';
import type { Walk } from './walk.js';

/**
 * Server-side apply removes what its writer sent before and no longer sends. An object that this empties is left as
 * null, which takes its default or is refused. An emptied set or keyed list goes, with a parent that holds nothing else.
 */
export class Reapply {
  constructor(
    private readonly walk: Walk,
    /** Whether the earlier value is as it was sent. In a stored one, what equals its default is taken to be one. */
    private readonly isAsSent: boolean,
  ) {}

  /** What is left of `value`. */
  object(node: SchemaNode, value: JsonObject, earlier: JsonObject): JsonObject | null {
    if (node.schema['x-kubernetes-map-type'] === 'atomic') return value;
    const keys = Object.keys(value);
    if (keys.length === 0) return this.#emptied(node, earlier);
    let result = value;
    for (const key of keys) {
      const part = value[key];
      if (typeof part !== 'object' || !Object.hasOwn(earlier, key)) continue;
      const left = this.#below(key, node.child(key), part, earlier[key]);
      if (left === part) continue;
      if (result === value) result = { ...value };
      if (left === undefined) delete result[key];
      else result[key] = left;
    }
    return result;
  }

  #list(node: SchemaNode, list: Json[], earlier: Json[]): Json[] {
    const before = predecessors(node, earlier);
    return before ? list.map((item, at) => this.#below(at, node.items, item, before(item)) ?? item) : list;
  }

  #below(
    step: string | number,
    node: SchemaNode | undefined,
    value: Json,
    earlier: Json | undefined,
  ): Json | undefined {
    if (!node || value === earlier) return value;
    if (earlier !== undefined && claimsNothing(node, value) && !claimsNothing(node, earlier)) return undefined;
    if (value === null) return isJsonObject(earlier) && this.#keepsDefault(node, earlier) ? {} : null;
    let left: Json = value;
    this.walk.path.push(step);
    if (Array.isArray(value) && Array.isArray(earlier)) left = this.#list(node, value, earlier);
    else if (isJsonObject(value) && isJsonObject(earlier)) left = this.object(node, value, earlier);
    this.walk.path.pop();
    return left;
  }

  /** A default that the server filled in belongs to no writer, and so stays. */
  #keepsDefault(node: SchemaNode, earlier: JsonObject): boolean {
    const isServers = (key: string): boolean =>
      !Object.hasOwn(earlier, key) ||
      (!this.isAsSent && jsonEqual(valueAt(earlier, [key]), node.field(key)?.schema.default));
    return node.schema['x-kubernetes-map-type'] !== 'atomic' && node.defaultedFields.some(isServers);
  }

  #emptied(node: SchemaNode, earlier: JsonObject): JsonObject | null {
    if (Object.keys(earlier).length === 0 || this.#keepsDefault(node, earlier)) return {};
    if (node.nullable || node.hasDefault || !node.type) return null;
    this.walk.report({
      code: 'emptied-map',
      message: `Server-side apply refuses to change ${subjectOf(this.walk.path)} from a filled object to an empty one.`,
      found: '{}',
      expected: 'at least one key, or no such field',
      fix: 'Leave the field out when it is empty.',
    });
    return {};
  }
}

/** A writer comes to own leaves and empty objects, but not an empty set or keyed list. */
function claimsNothing(node: SchemaNode | undefined, value: Json | undefined): boolean {
  if (!node || typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.length === 0 && node.listType !== 'atomic';
  const keys = node.schema['x-kubernetes-map-type'] === 'atomic' ? [] : Object.keys(value);
  return keys.length > 0 && keys.every((key) => claimsNothing(node.field(key), value[key]));
}
