import { entryAt } from '../expr/objects.js';
import { CONNECTION_KEY } from '../../core/model/conventions.js';
import type { Analysis } from './analysis.js';
import { isNamespaced, type ResourceModel, type VariantModel } from './model.js';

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
  return analysis
    .dependenciesOf(resource)
    .filter((other) => other.reference?.protect !== false && shareScope(resource, other, analysis.variant));
}
