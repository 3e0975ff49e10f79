import { readsIn, type Node } from '../../expr/nodes.js';
import type { Finding } from '../../../core/findings/finding.js';
import { awaitedResource } from '../analysis.js';
import type { VariantModel } from '../model.js';
import { hasManagementPolicies, ownPolicies, whileRetained } from '../passes/retention.js';
import { errorAt, placeOf } from '../sites.js';
import { branchesOf } from './fields.js';

const ACTIONS = ['Observe', 'Create', 'Update', 'Delete', 'LateInitialize'];

/**
 * Checks that no resource asks for the `Delete` that `retainWhen` takes away. A list that also leaves out another action
 * may be written for that reason alone, and one that is computed may never hold `Delete`, so those get a warning.
 */
export function checkStatedPolicies(variant: VariantModel): Finding[] {
  const { retainWhen } = variant;
  if (!retainWhen) return [];
  return variant.resources.flatMap((resource): Finding[] => {
    const stated =
      hasManagementPolicies(resource) && !resource.exempt && !resource.retired && ownPolicies(resource.body);
    if (!stated) return [];
    const lists = listsIn(whileRetained(stated, retainWhen));
    if (lists.every((list) => list && !list.includes('*') && !list.includes('Delete'))) return [];
    const allowsAll =
      lists.length === 1 &&
      lists.some((list) => list?.includes('*') || ACTIONS.every((action) => list?.includes(action)));
    const finding = errorAt(placeOf(variant, resource, 'spec', 'managementPolicies'), {
      code: 'retention-conflict',
      message: `These policies ${lists.includes(undefined) ? 'may allow' : 'allow'} Delete, which retainWhen takes away.`,
      fix: 'To have it deleted, call this.exemptFromRetention(resource). To keep it, remove the policies, or write when(condition, withoutDelete, withDelete) with the condition of retainWhen.',
    });
    return [{ ...finding, severity: allowsAll ? 'error' : 'warning' }];
  });
}

/** Warns of an exempt resource whose values a retained one holds, such as the key of a retained database. */
export function checkExemptions(variant: VariantModel): Finding[] {
  const managed = variant.retainWhen ? variant.resources.filter((it) => hasManagementPolicies(it) && !it.retired) : [];
  return managed.flatMap((resource): Finding[] => {
    if (!resource.exempt) return [];
    const user = managed.find(
      ({ exempt, body }) => !exempt && readsIn(body).some(({ source }) => awaitedResource(source) === resource.id),
    );
    if (!user) return [];
    const finding = errorAt(placeOf(variant, resource), {
      code: 'retention-conflict',
      message: `This is deleted with the request, while ${user.path}, which uses it, stays in the cloud.`,
      fix: `Retain both, or exempt ${user.path} too.`,
    });
    return [{ ...finding, severity: 'warning' }];
  });
}

/** Each list that the value can be, or undefined for one that is computed. */
function listsIn(node: Node): (readonly unknown[] | undefined)[] {
  if (node.op === 'absent') return [];
  if (node.op === 'list' && node.items.every((item) => item.op === 'literal'))
    return [node.items.map(({ value }) => value)];
  return (node.op === 'call' ? undefined : branchesOf(node)?.flatMap(listsIn)) ?? [undefined];
}
