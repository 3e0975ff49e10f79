import { mapChildren, mapEntries, type Node } from '../../expr/nodes.js';
import type { FieldPath } from '../../../core/model/json.js';
import { canBePending } from '../analysis.js';
import { mapResources, type VariantModel } from '../model.js';

/**
 * Makes each field that waits for another resource keep its observed value meanwhile. This is done for whole output
 * fields, not their inputs: an ARN cannot be recovered from "<arn>/*". Inside a list or a computed map a field has no
 * fixed path, so the outermost of those is kept whole.
 */
export function withHeldFields(variant: VariantModel): VariantModel {
  const held = mapResources(variant, (resource) => ({ ...resource, body: hold(resource.body, []) }));
  return { ...held, status: variant.status && hold(blanksAsValues(variant.status), ['status']) };
}

function hold(node: Node, path: FieldPath): Node {
  if (node.op === 'object')
    return { op: 'object', entries: mapEntries(node.entries, (value, key) => hold(value, [...path, key])) };
  return canBePending(node) ? { op: 'held', path, value: node } : node;
}

/** Lets a status field that copies another resource's status show an empty string. A resource waits instead. */
function blanksAsValues(node: Node): Node {
  if (node.op === 'object') return mapChildren(node, blanksAsValues);
  if (node.op !== 'read' || node.source.from !== 'observed') return node;
  return { ...node, source: { ...node.source, emptyIsValue: true } };
}
