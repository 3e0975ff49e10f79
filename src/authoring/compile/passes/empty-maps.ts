import { call, mapChildren, mapEntries, type Node } from '../../expr/nodes.js';
import { entryAt, withEntry } from '../../expr/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { canBeAbsent, type Analysis } from '../analysis.js';
import { mapResources, type ResourceModel, type VariantModel } from '../model.js';
import { namedField, valuesOf } from '../../../core/model/schema-paths.js';

/**
 * Leaves out a computed map when it turns out empty, because server-side apply refuses a map that goes from filled to
 * `{}`. A written-out `{}`, a required object and a map inside free-form data are values, and stay.
 */
export function withoutEmptyMaps(variant: VariantModel, analysis: Analysis): VariantModel {
  const within = (node: Node, schema: OpenApiSchema | undefined): Node => {
    if (node.op === 'object') {
      return { op: 'object', entries: mapEntries(node.entries, (value, key) => field(value, key, schema)) };
    }
    if (node.op === 'list') return mapChildren(node, (item) => within(item, schema?.items));
    if (node.op === 'map' || node.op === 'collect') return { ...node, body: within(node.body, schema?.items) };
    if (node.op === 'lookup') return { ...node, body: within(node.body, schema) };
    if (node.op === 'match') {
      const cases = mapEntries(node.cases, (row) => within(row, schema));
      return cases === node.cases ? node : { ...node, cases };
    }
    if (node.op === 'when')
      return { ...node, value: within(node.value, schema), otherwise: within(node.otherwise, schema) };
    const passesOn = node.op === 'held' || node.op === 'coalesce' || isMerge(node);
    return passesOn ? mapChildren(node, (child) => within(child, schema)) : node;
  };
  const field = (value: Node, key: string, parent: OpenApiSchema | undefined): Node => {
    if (value.op === 'literal') return value;
    if (parent?.['x-kubernetes-preserve-unknown-fields'] && !parent['x-kubernetes-embedded-resource']) return value;
    const cleaned = within(value, parent && (namedField(parent, key) ?? valuesOf(parent)));
    return parent?.required?.includes(key) || !canTurnEmpty(cleaned, analysis) ? cleaned : call('nonEmpty', cleaned);
  };
  // The metadata of a composed resource always gets a name and annotations.
  const body = ({ body: node, type }: ResourceModel): Node => {
    const labels = entryAt(node, ['metadata', 'labels']);
    const metadata = entryAt(withEntry(node, ['metadata', 'labels'], labels && field(labels, 'labels', undefined)), [
      'metadata',
    ]);
    const rest = within(withEntry(node, ['metadata'], undefined), type.storedSchema ?? type.schema);
    return metadata && rest.op === 'object'
      ? { op: 'object', entries: [['metadata', metadata], ...rest.entries] }
      : rest;
  };
  const cleaned = mapResources(variant, (resource) => ({ ...resource, body: body(resource) }));
  return { ...cleaned, status: variant.status && within(variant.status, variant.contract.statusSchema) };
}

function canTurnEmpty(node: Node, analysis: Analysis): boolean {
  const any = (nodes: readonly Node[]): boolean => nodes.some((each) => canTurnEmpty(each, analysis));
  if (node.op === 'literal') return false;
  if (node.op === 'object')
    return node.entries.length > 0 && node.entries.every((entry) => canBeAbsent(entry[1], analysis));
  if (node.op === 'when') return any([node.value, node.otherwise]) || emptyBesideFilled([node.value, node.otherwise]);
  if (node.op === 'match') {
    const rows = node.cases.map(([, row]) => row);
    return any(rows) || emptyBesideFilled(rows);
  }
  const { schema } = analysis.describe(node);
  if (node.op === 'call' && isMerge(node)) return node.args.every((arg) => !isFilled(arg, analysis));
  return schema?.type === 'object' && !schema.required?.length;
}

function isMerge(node: Node): boolean {
  return node.op === 'call' && (node.name === 'merge' || node.name === 'deepMerge');
}

function isFilled(node: Node, analysis: Analysis): boolean {
  const { schema, optional } = analysis.describe(node);
  return !optional && Boolean(schema?.required?.length);
}

function emptyBesideFilled(branches: readonly Node[]): boolean {
  const isEmpty = (node: Node): boolean => node.op === 'object' && node.entries.length === 0;
  return branches.some(isEmpty) && branches.some((node) => !isEmpty(node) && node.op !== 'absent');
}
