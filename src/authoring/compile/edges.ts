import { readsIn } from '../expr/nodes.js';
import { entryAt } from '../expr/objects.js';
import { CONNECTION_KEY } from '../../core/model/conventions.js';
import { awaitedResource, type Analysis } from './analysis.js';
import type { ResourceModel } from './model.js';

/** The resources that must come before `resource`: those that it reads, and those that it depends on. */
export function dependenciesOf(resource: ResourceModel, analysis: Analysis): ResourceModel[] {
  const ids = new Set<string | undefined>(resource.dependsOn);
  for (const { source } of readsIn(resource.body)) ids.add(awaitedResource(source));
  return analysis.variant.resources.filter(({ id }) => ids.has(id));
}

/** Whether both resources are namespaced or both cluster-scoped. No kind of Usage ties one sort to the other. */
export function shareScope(by: ResourceModel, of: ResourceModel): boolean {
  const statesNamespace = ({ body }: ResourceModel): boolean => entryAt(body, ['metadata', 'namespace']) !== undefined;
  return statesNamespace(by) === statesNamespace(of);
}

/** The resources that a Usage keeps alive until `resource` has gone. */
export function usedBy(resource: ResourceModel, analysis: Analysis): ResourceModel[] {
  // Nothing in the cloud stands behind the connection Secret, so it need not hold up a deletion.
  if (resource.id === CONNECTION_KEY || resource.retired) return [];
  return dependenciesOf(resource, analysis).filter((other) => shareScope(resource, other));
}
