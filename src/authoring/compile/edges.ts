import { readsIn } from '../expr/nodes.js';
import { entryAt } from '../expr/objects.js';
import { CONNECTION_KEY } from '../../core/model/conventions.js';
import { awaitedResource, type Analysis } from './analysis.js';
import { isNamespaced, type ResourceModel, type VariantModel } from './model.js';

/** The resources that must come before `resource`: those that it reads, and those that it depends on. */
export function dependenciesOf(resource: ResourceModel, analysis: Analysis): ResourceModel[] {
  const ids = new Set<string | undefined>(resource.dependsOn);
  for (const { source } of readsIn(resource.body)) ids.add(awaitedResource(source));
  return analysis.variant.resources.filter(({ id }) => ids.has(id));
}

/** Whether both resources are namespaced or both cluster-scoped. No kind of Usage ties one sort to the other. */
export function shareScope(by: ResourceModel, of: ResourceModel, variant: VariantModel): boolean {
  const statesNamespace = ({ body }: ResourceModel): boolean => entryAt(body, ['metadata', 'namespace']) !== undefined;
  if (of.reference) return (isNamespaced(variant) || statesNamespace(by)) === of.type.namespaced;
  return statesNamespace(by) === statesNamespace(of);
}

/** The resources that a Usage keeps alive until `resource` has gone. */
export function usedBy(resource: ResourceModel, analysis: Analysis): ResourceModel[] {
  // Nothing in the cloud stands behind the connection Secret, so it need not hold up a deletion.
  if (resource.id === CONNECTION_KEY || resource.retired || resource.reference) return [];
  return dependenciesOf(resource, analysis).filter(
    (other) => other.reference?.protect !== false && shareScope(resource, other, analysis.variant),
  );
}
