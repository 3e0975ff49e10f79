import { isJsonObject, type Json } from '../../core/model/json.js';
import { identityOf } from './correlation.js';
import type { SchemaNode } from './node.js';
import { fieldLabel } from './problem.js';
import { hasType, reportType } from './types.js';
import { reportDuplicates } from './validator.js';
import type { Walk } from './walk.js';

/**
 * Checks that server-side apply can merge a value: it needs the right shape, and an identity for each item of a set or
 * keyed list. That applies also to the parts that validation never sees.
 */
export function checkMergeable(
  node: SchemaNode | undefined,
  value: Json | undefined,
  step: string | number,
  walk: Walk,
): void {
  if (!node || value === null || value === undefined) return;
  walk.path.push(step);
  if (!hasType(node, value, walk)) {
    const isScalarEnough = node.type === 'int-or-string' || (node.type === 'integer' && typeof value === 'number');
    if (!isScalarEnough) reportType(node, value, walk);
  } else if (Array.isArray(value)) {
    if (node.listType !== 'atomic') reportDuplicates(node, value, walk);
    value.forEach((item, at) => {
      if (
        node.listType === 'atomic' ||
        (item !== null && (node.listType === 'set' || identityOf(node, item) !== '{}'))
      ) {
        checkMergeable(node.items, item, at, walk);
      } else
        walk.report(
          { code: 'missing-field', message: `${fieldLabel([...walk.path, at])} has no key to be merged by.` },
          at,
        );
    });
  } else if (isJsonObject(value)) {
    for (const key of Object.keys(value)) checkMergeable(node.child(key), value[key], key, walk);
  }
  walk.path.pop();
}
