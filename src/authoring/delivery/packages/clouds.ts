// A cluster that offers only some clouds gets no provider of the others, and refuses requests that would need one.
import { NOT_OFFERED_ANNOTATION, VARIANT_LABEL } from '../../../core/model/conventions.js';
import { withValue } from '../../../core/model/json.js';
import { groupOf, type Manifest } from '../../../core/model/objects.js';
import { scopeOf } from '../../../apiserver/schema/derive.js';
import type { CompiledProduct, CompiledVariant } from '../../compile/compiled-product.js';
import { admissionManifests, literal } from '../authority/admission.js';
import type { DeploymentProps } from '../props.js';
import { requestResource } from '../products.js';
import { providerOf, type Needs, type Package } from './resolve.js';

type Offer = Pick<DeploymentProps, 'clouds'>;

const CLOUDS = ['aws', 'azure', 'gcp'];

function lacks({ clouds }: Offer, cloud: string | undefined): boolean {
  return clouds !== undefined && cloud !== undefined && CLOUDS.includes(cloud) && !clouds.some((it) => it === cloud);
}

function cloudOf(group: string): string | undefined {
  return /([^.]+?)(?:\.m)?\.upbound\.io$/.exec(group)?.[1];
}

export function installs(offer: Offer, provider: Package): boolean {
  return !lacks(offer, providerOf(provider));
}

export function needsOf(offer: Offer, needs: Needs): Needs {
  return {
    ...needs,
    providers: needs.providers.filter((provider) => installs(offer, provider)),
    managed: needs.managed.filter(({ group }) => !lacks(offer, cloudOf(group))),
  };
}

/** For each product with a variant that the cluster cannot run, a policy that refuses new requests for that variant. */
export function offerPolicies(offer: Offer, products: readonly CompiledProduct[]): Manifest[] {
  const isLacking = ({ kinds, requiredKinds = [] }: CompiledVariant): boolean =>
    [...kinds, ...requiredKinds].some(({ apiVersion }) => lacks(offer, cloudOf(groupOf(apiVersion))));
  const compositionOf = ({ composition }: CompiledVariant): string => composition.metadata.name;
  return products.flatMap((product) => {
    const lacking = product.variants.filter(isLacking);
    if (lacking.length === 0) return [];
    const offered = product.variants.filter((variant) => !lacking.includes(variant));
    const { metadata, spec } = product.xrd;
    const [names, compositions] = [offered.map(({ name }) => name), offered.map(compositionOf)];
    const enforced = spec.enforcedCompositionRef?.name;
    const chosen =
      `has(variables.choice.compositionRef) ? variables.choice.compositionRef.name in ${literal(compositions)} :\n` +
      `has(variables.choice.compositionSelector) ? variables.choice.compositionSelector.?matchLabels[?${literal(VARIANT_LABEL)}].orValue("") in ${literal(names)} :\n` +
      literal(compositions.includes(spec.defaultCompositionRef?.name ?? ''));
    const isClosed = offered.length === 0 || (enforced !== undefined && !compositions.includes(enforced));
    const validation = isClosed
      ? { expression: 'false', message: `This cluster does not offer a ${spec.names.kind}.` }
      : {
          expression: enforced === undefined ? chosen : 'true',
          message: `This cluster offers a ${spec.names.kind} only as ${names.join(' or ')}. Set the label ${VARIANT_LABEL} in spec.crossplane.compositionSelector.matchLabels.`,
        };
    const machinery = scopeOf(product.xrd) === 'LegacyCluster' ? '.?spec' : '.?spec.?crossplane';
    return admissionManifests({
      name: `clouds.${metadata.name}`,
      resources: [requestResource(product)],
      operations: ['CREATE'],
      variables: { choice: `dyn(object)${machinery}.orValue({})` },
      validations: [validation],
    }).map((manifest) =>
      withValue(manifest, ['metadata', 'annotations', NOT_OFFERED_ANNOTATION], lacking.map(compositionOf).join(',')),
    );
  });
}
