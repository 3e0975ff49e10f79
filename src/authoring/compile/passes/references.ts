import { call } from '../../expr/nodes.js';
import { Analysis } from '../analysis.js';
import { mapResources, type VariantModel } from '../model.js';

/** Puts a reference whose name can be absent under a condition, so that its reads must be guarded as a `When`'s are. */
export function withReferenceNames(variant: VariantModel): VariantModel {
  if (!variant.resources.some(({ reference }) => reference)) return variant;
  const analysis = new Analysis(variant);
  return mapResources(variant, (resource) => {
    if (!resource.reference) return resource;
    const { name } = resource.reference;
    const named = { kind: 'when', path: `${resource.path}.isNamed`, condition: call('isPresent', name) } as const;
    const enclosures = analysis.describe(name).optional ? [...resource.enclosures, named] : resource.enclosures;
    return { ...resource, name, enclosures };
  });
}
