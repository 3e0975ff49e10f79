import { sortedSet } from '../../../core/model/json.js';
import { CHANNEL_LABEL, VARIANT_LABEL } from '../../../core/model/conventions.js';
import type { CompiledProduct } from '../../compile/compiled-product.js';
import { scopeOf } from '../../../apiserver/schema/derive.js';
import { requestResource } from '../products.js';
import type { Settings } from '../settings.js';
import { breakGlass, crossplaneUser, literal, userIn, type AdmissionPolicy } from './admission.js';

/** Once Crossplane has written a field it is part of every update, so the test is "unchanged", never "absent". */
const unchanged = (field: string): string => `variables.now.?${field} == variables.before.?${field}`;

/** Binds Argo CD too: what a team commits arrives under its name. */
export function variantLock(product: CompiledProduct, settings: Settings): AdmissionPolicy {
  const lock = settings.policies?.lockVariant;
  const { chooseVariant = false, chooseChannel = false } = typeof lock === 'object' ? lock : {};
  const { metadata, spec } = product.xrd;
  const { kind } = spec.names;
  const compositions = product.variants.map(({ composition }) => composition.metadata);
  const variants = sortedSet(compositions.flatMap(({ labels }) => labels?.[VARIANT_LABEL] ?? []));
  const sameVariant = `${unchanged('compositionRef')} && ${unchanged('compositionSelector')}`;
  // Under a selector that matches several Compositions, Crossplane picks one at random.
  const knownVariant =
    `(!has(variables.now.compositionRef) || variables.now.compositionRef.name in ${literal(compositions.map(({ name }) => name))}) &&\n` +
    `(!has(variables.now.compositionSelector) || variables.now.compositionSelector.?matchLabels[?${literal(VARIANT_LABEL)}].orValue("") in ${literal(variants)})`;
  const updatePolicy = literal(spec.defaultCompositionUpdatePolicy ?? 'Automatic');
  const policyOf = (side: string): string => `variables.${side}.?compositionUpdatePolicy.orValue(${updatePolicy})`;
  // A v1 composite resource has Crossplane's fields directly in its spec.
  const machinery = scopeOf(product.xrd) === 'LegacyCluster' ? '.?spec' : '.?spec.?crossplane';
  return {
    name: `variant.${metadata.name}`,
    resources: [requestResource(product)],
    operations: ['CREATE', 'UPDATE'],
    exempt: [userIn([crossplaneUser(settings)]), ...breakGlass(settings)],
    variables: {
      now: `dyn(object)${machinery}.orValue({})`,
      before: `oldObject == null ? {} : dyn(oldObject)${machinery}.orValue({})`,
    },
    validations: [
      {
        expression: `!has(variables.before.compositionRef) ||\n(${sameVariant})`,
        message: `A live ${kind} cannot move to another variant: that would delete its resources. Leave spec.crossplane.compositionRef and compositionSelector as they are, and request a new ${kind}.`,
      },
      chooseVariant
        ? {
            expression: `(${sameVariant}) ||\n(${knownVariant})`,
            message: `Choose a variant by the label ${VARIANT_LABEL} in spec.crossplane.compositionSelector.matchLabels: ${variants.join(', ')}.`,
          }
        : {
            expression: sameVariant,
            message: `The platform chooses the variant of a ${kind}. Remove spec.crossplane.compositionRef and compositionSelector.`,
          },
      {
        // Crossplane does not check that a pinned revision belongs to the request's Composition.
        expression: `${unchanged('compositionRevisionRef')} && ${unchanged('resourceRefs')}`,
        message: 'Only Crossplane writes spec.crossplane.compositionRevisionRef and resourceRefs.',
      },
      ...(chooseChannel
        ? []
        : [
            {
              expression: `${unchanged('compositionRevisionSelector')} &&\n${policyOf('now')} == ${policyOf('before')}`,
              message: `The platform decides when a ${kind} is updated, and its ${CHANNEL_LABEL}. Leave spec.crossplane.compositionRevisionSelector and compositionUpdatePolicy to it.`,
            },
          ]),
    ],
  };
}
