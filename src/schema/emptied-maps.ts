import { isJsonObject, type Json, jsonEqual, valueAt } from '../model/json.js';
import { predecessors } from './correlation.js';
import type { SchemaNode } from './node.js';
import { subjectOf } from './problem.js';
import type { Walk } from './walk.js';

/**
 * Server-side apply removes the fields that its writer no longer sends. Where that leaves nothing of an object it
 * leaves null, which validation refuses. The writer is taken to own all of `old` but its defaults.
 */
export function checkEmptiedMaps(node: SchemaNode | undefined, value: Json, old: Json | undefined, walk: Walk): void {
  if (!node || typeof value !== 'object' || typeof old !== 'object' || value === old) return;
  const descend = (
    step: string | number,
    child: SchemaNode | undefined,
    part: Json,
    before: Json | undefined,
  ): void => {
    walk.path.push(step);
    checkEmptiedMaps(child, part, before, walk);
    walk.path.pop();
  };
  if (Array.isArray(value)) {
    const before = predecessors(node, old);
    if (before) value.forEach((item, at) => descend(at, node.items, item, before(item)));
    return;
  }
  if (value === null || !isJsonObject(old) || node.schema['x-kubernetes-map-type'] === 'atomic') return;
  const keys = Object.keys(value);
  for (const key of keys) {
    const part = value[key] ?? null;
    if (typeof part === 'object' && Object.hasOwn(old, key)) descend(key, node.child(key), part, old[key]);
  }
  if (keys.length > 0 || Object.keys(old).length === 0 || node.nullable || node.hasDefault || !node.type) return;
  if (node.defaultedFields.some((key) => jsonEqual(valueAt(old, [key]), node.field(key)?.schema.default))) return;
  walk.report({
    code: 'emptied-map',
    message: `Server-side apply refuses to change ${subjectOf(walk.path)} from a filled object to an empty one.`,
    found: '{}',
    expected: 'at least one key, or no such field',
    fix: 'Leave the field out when it is empty.',
  });
}
