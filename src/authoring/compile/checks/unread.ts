import { childrenOf, type Node } from '../../expr/nodes.js';
import type { Finding } from '../../../core/findings/finding.js';
import { formatPath, type FieldPath } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { VariantModel } from '../model.js';
import { errorAt, type ExpressionSite } from '../sites.js';

/** The step into any item of a list. */
const ITEM = 0;
/** A step that no field has: a path that ends in it reads a value, and none of the fields inside. */
const ITSELF = '';

/** Checks that the variant reads every field of the spec: setting an unread field would silently do nothing. */
export function checkSpecIsRead(variant: VariantModel, sites: readonly ExpressionSite[]): Finding[] {
  const lists = new Set(
    variant.resources.flatMap(({ enclosures }) =>
      enclosures.flatMap((each) => (each.kind === 'each' ? [each.list] : [])),
    ),
  );
  const used = [...variant.ignored];
  for (const { node, decides } of sites)
    (decides === 'existence' && lists.has(node) ? addTouched : addRead)(node, used);
  const covers = (path: FieldPath, field: FieldPath): boolean =>
    path.slice(0, field.length).every((step, at) => (typeof step === 'number' ? ITEM : step) === field[at]);
  return leavesOf(variant.contract.specSchema, ['spec'])
    .filter((field) => !used.some((path) => covers(path, field)))
    .map((path) => {
      const inItem = path.lastIndexOf(ITEM);
      const expression = inItem < 0 ? `this.${formatPath(path)}` : formatPath(['item', ...path.slice(inItem + 1)]);
      return errorAt(
        { where: [variant.path], path },
        {
          code: 'unread-field',
          message: `No resource or status of this variant depends on ${formatPath(path).replaceAll('[0]', '[*]')}.`,
          fix: `Use it (a JavaScript "if" does not), or declare this.ignore(${expression}, 'why').`,
        },
      );
    });
}

/** The field of the request that `node` is, also as an item of one of its lists. */
export function requestPathOf(node: Node): FieldPath | undefined {
  if (node.op === 'shared') return requestPathOf(node.value);
  if (node.op === 'filter') return requestPathOf(node.list);
  if (node.op !== 'read') return undefined;
  if (node.source.from === 'request' || node.source.from === 'composite') return node.path;
  const list = node.source.from === 'item' ? requestPathOf(node.source.list) : undefined;
  return list && [...list, ITEM, ...node.path];
}

function addRead(node: Node, used: FieldPath[]): void {
  if (node.op === 'read') {
    const path = requestPathOf(node);
    if (path) used.push(path);
  } else if (node.op === 'map') {
    addTouched(node.list, used);
    addRead(node.body, used);
  } else {
    const onlyTouches = node.op === 'call' && (node.name === 'isPresent' || node.name === 'count');
    for (const child of childrenOf(node)) (onlyTouches ? addTouched : addRead)(child, used);
  }
}

/** Adds the request paths that are used when `node` is only tested, counted or looped over, and none of its fields is read. */
function addTouched(node: Node, used: FieldPath[]): void {
  const path = requestPathOf(node);
  if (path === undefined) addRead(node, used);
  else if (node.op === 'shared') addTouched(node.value, used);
  else if (node.op !== 'filter') used.push([...path, ITSELF]);
  else {
    addTouched(node.list, used);
    addRead(node.body, used);
  }
}

function leavesOf(schema: OpenApiSchema, path: FieldPath): FieldPath[] {
  if (schema.items?.properties) return leavesOf(schema.items, [...path, ITEM]);
  const fields = Object.entries(schema.properties ?? {});
  if (fields.length === 0) return path.length > 1 ? [path] : [];
  return fields.flatMap(([key, field]) => leavesOf(field, [...path, key]));
}
