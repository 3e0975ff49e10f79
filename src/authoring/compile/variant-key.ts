import type { Waiver } from '../../core/findings/waivers.js';
import { digestOfJson } from '../../core/model/encoding.js';
import { requiredStatusKeys } from '../contract/structural.js';
import { withNumberedItems } from '../expr/collections.js';
import type { VariantModel } from './model.js';

/**
 * Text that two variants share only if they compile alike, by which `check --watch` compiles only those that a save has
 * changed. It has every field of the model, with the large and the zod schemas replaced by what is read of them.
 */
export function variantKey(variant: VariantModel, waivers: readonly Waiver[]): string {
  const { contract } = variant;
  const model = {
    ...variant,
    contract: { ...contract, spec: undefined, status: requiredStatusKeys(contract), _props: undefined },
    environments: [...variant.environments],
    resources: variant.resources.map(({ type: { schema, storedSchema, ...type }, ...resource }) => [
      resource,
      type,
      schema && digestOfJson(schema),
      storedSchema && digestOfJson(storedSchema),
    ]),
    // A fact that is stated as undefined hides the shipped one.
    declaredKinds: variant.declaredKinds.map((facts) => Object.entries(facts)),
  };
  return withNumberedItems(JSON.stringify([model, waivers]));
}
