// What the compiler needs to know about the objects that a variant reads and does not compose.
import { call, type Node } from '../expr/nodes.js';
import type { Finding, FindingText } from '../../core/findings/finding.js';
import type { DeclaredReference, ReferencePart } from '../../core/model/references.js';
import type { Analysis } from './analysis.js';
import { conjunctsOf } from './checks/guards.js';
import { requestPathOf } from './checks/unread.js';
import type { RequiredKind } from './compiled-product.js';
import { isNamespaced, type ResourceModel, type VariantModel } from './model.js';
import { errorAt, placeOf } from './sites.js';

export function withoutReferences(variant: VariantModel): VariantModel {
  return { ...variant, resources: variant.resources.filter(({ reference }) => !reference) };
}

export function checkReferences(variant: VariantModel, analysis: Analysis): Finding[] {
  return variant.resources.flatMap((resource) => {
    const problem = problemWith(resource, variant, analysis);
    return problem ? errorAt(placeOf(variant, resource), problem) : [];
  });
}

function problemWith(resource: ResourceModel, variant: VariantModel, analysis: Analysis): FindingText | undefined {
  const { reference, type } = resource;
  if (!reference) return undefined;
  const { name, namespace } = reference;
  if ([name, namespace].some((part) => part && (analysis.describe(part).schema?.type ?? 'string') !== 'string')) {
    return {
      code: 'wrong-type',
      message: 'The name and the namespace of a Reference must be text.',
      fix: 'Use text`…`.',
    };
  }
  if (!type.namespaced && namespace) {
    return {
      code: 'wrong-scope',
      message: `${type.kind} is cluster-scoped, but states a namespace.`,
      fix: 'Remove it.',
    };
  }
  if (type.namespaced && !isNamespaced(variant) && (!namespace || analysis.describe(namespace).optional)) {
    const message = `${type.kind} is namespaced, and a cluster-scoped request has no namespace to look in.`;
    return { code: 'wrong-scope', message, fix: 'Give the Reference a namespace that is never absent.' };
  }
  return undefined;
}

export function requiredKindsOf({ resources }: VariantModel): RequiredKind[] {
  return resources.flatMap(({ reference, type: { apiVersion, kind, plural, package: source } }) =>
    reference ? { apiVersion, kind, plural, package: source, isProtected: reference.protect } : [],
  );
}

/** Says which field of a request names each object, so that `validate` need not run the template. */
export function declaredReferences({ resources }: VariantModel): DeclaredReference[] {
  return resources.flatMap(({ reference, type: { apiVersion, kind }, enclosures }) => {
    if (!reference) return [];
    const [named] = conjunctsOf(call('isPresent', reference.name));
    const isAlwaysRead = enclosures.every((each) =>
      each.kind === 'when'
        ? conjunctsOf(each.condition).every((condition) => condition === named)
        : each.list.op === 'read',
    );
    return {
      apiVersion,
      kind,
      name: partOf(reference.name),
      ...(reference.namespace && { namespace: partOf(reference.namespace) }),
      ...(!isAlwaysRead && { conditional: true }),
    };
  });
}

function partOf(node: Node): ReferencePart {
  if (node.op === 'literal') return { value: String(node.value) };
  const field = requestPathOf(node);
  return field ? { field } : {};
}
