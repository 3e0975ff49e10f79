import { literal } from '../../expr/nodes.js';
import { withEntry } from '../../expr/objects.js';
import { READINESS_ANNOTATION } from '../../../core/model/conventions.js';
import { mapResources, type VariantModel } from '../model.js';

/** Tells `verify`, and whoever looks at the resource, that its kind's readiness rule does not apply. */
export function withReadinessAnnotations(variant: VariantModel): VariantModel {
  return mapResources(variant, (resource) =>
    resource.readyWhen
      ? {
          ...resource,
          body: withEntry(resource.body, ['metadata', 'annotations', READINESS_ANNOTATION], literal('custom')),
        }
      : resource,
  );
}
