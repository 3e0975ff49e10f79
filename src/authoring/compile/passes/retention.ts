import { nodeOf } from '../../expr/expr.js';
import { ABSENT, call, childrenOf, literal, mapEntries, type Node } from '../../expr/nodes.js';
import { entryAt, withEntry } from '../../expr/objects.js';
import { RETIRED_ANNOTATION } from '../../../core/model/conventions.js';
import { groupOf } from '../../../core/model/objects.js';
import { mapResources, type ResourceModel, type VariantModel } from '../model.js';
import { MANAGED_FIELD } from '../../../core/kinds/names.js';

const POLICIES = ['spec', 'managementPolicies'];
const EVERYTHING = nodeOf(['*']);
// LateInitialize stays: without it a provider does not save an id that the cloud assigned, and creates again.
const ALL_BUT_DELETE = nodeOf(['Observe', 'Create', 'Update', 'LateInitialize']);

/** Whether it is a managed resource: by its kind's schema, or without one by what the variant wrote. */
export function isManagedResource({ type, body }: ResourceModel): boolean {
  if (type.schema) return type.schema.properties?.spec?.properties?.[MANAGED_FIELD] !== undefined;
  return groupOf(type.apiVersion).includes('.') && hasParameters(entryAt(body, ['spec']));
}

/** Whether `spec.managementPolicies` can be set. A managed resource of unknown schema is taken to have the field. */
export function hasManagementPolicies(resource: ResourceModel): boolean {
  const { schema } = resource.type;
  return schema ? schema.properties?.spec?.properties?.managementPolicies !== undefined : isManagedResource(resource);
}

function hasParameters(spec: Node | undefined): boolean {
  if (spec === undefined) return false;
  return spec.op === 'object' ? entryAt(spec, [MANAGED_FIELD]) !== undefined : childrenOf(spec).some(hasParameters);
}

/** The management policies that a resource states, also in a spec that is computed as a whole. */
function statedPolicies(body: Node): Node {
  const spec = entryAt(body, ['spec']);
  if (spec === undefined || spec.op === 'object') return entryAt(body, POLICIES) ?? EVERYTHING;
  return { op: 'coalesce', value: { op: 'field', of: spec, path: ['managementPolicies'] }, fallback: EVERYTHING };
}

/** The management policies that are written out in a resource, also in the branches of its spec. */
export function ownPolicies(body: Node): Node {
  const within = (spec: Node): Node => {
    if (spec.op === 'when') return { ...spec, value: within(spec.value), otherwise: within(spec.otherwise) };
    if (spec.op === 'match') return { ...spec, cases: mapEntries(spec.cases, within) };
    return (spec.op === 'object' && entryAt(spec, ['managementPolicies'])) || ABSENT;
  };
  return within(entryAt(body, ['spec']) ?? ABSENT);
}

/** The branch of the policies that is taken while `condition` holds, if they are written with that very condition. */
export function whileRetained(policies: Node, condition: Node): Node {
  const isSame = policies.op === 'when' && JSON.stringify(policies.condition) === JSON.stringify(condition);
  return isSame ? policies.value : policies;
}

export function withRetention(variant: VariantModel): VariantModel {
  return mapResources(variant, (resource) => {
    if (!hasManagementPolicies(resource)) return resource;
    if (resource.retired) {
      const marked = withEntry(resource.body, ['metadata', 'annotations', RETIRED_ANNOTATION], literal('true'));
      return { ...resource, body: withEntry(marked, POLICIES, nodeOf(['Observe'])) };
    }
    if (variant.retainWhen === undefined) return resource;
    const stated = statedPolicies(resource.body);
    const policies = resource.exempt ? stated : retained(stated, variant.retainWhen);
    return { ...resource, body: withEntry(resource.body, POLICIES, policies) };
  });
}

function retained(policies: Node, condition: Node): Node {
  const meanwhile = whileRetained(policies, condition);
  const kept = withoutDelete(meanwhile);
  if (JSON.stringify(kept) === JSON.stringify(meanwhile)) return policies;
  const chosen: Node = { op: 'when', condition, value: kept, otherwise: policies };
  return policies === EVERYTHING ? { op: 'shared', name: 'policies', value: chosen } : chosen;
}

function withoutDelete(policies: Node): Node {
  if (policies.op === 'list' && policies.items.every((item) => item.op === 'literal')) {
    if (policies.items.some(({ value }) => value === '*')) return ALL_BUT_DELETE;
    return { op: 'list', items: policies.items.filter(({ value }) => value !== 'Delete') };
  }
  const stated: Node = { op: 'coalesce', value: policies, fallback: EVERYTHING };
  const condition = call('includes', stated, literal('*'));
  return { op: 'when', condition, value: ALL_BUT_DELETE, otherwise: call('without', stated, literal('Delete')) };
}
