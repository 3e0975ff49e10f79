import { entryAt } from '../../expr/objects.js';
import type { Finding } from '../../../core/findings/finding.js';
import { factsOf } from '../../../core/kinds/index.js';
import { CONNECTION_KEY } from '../../../core/model/conventions.js';
import { groupOf } from '../../../core/model/objects.js';
import { isNamespaced, keyPattern, publishesDetails, type ResourceModel, type VariantModel } from '../model.js';
import { hasManagementPolicies } from '../passes/retention.js';
import { errorAt, placeOf } from '../sites.js';

export function checkKeys(variant: VariantModel): Finding[] {
  const owners = new Map<string, ResourceModel>();
  return variant.resources.flatMap((resource) => {
    if (resource.id === CONNECTION_KEY && publishesDetails(variant)) return [];
    const key = keyPattern(resource);
    const first = owners.get(key);
    owners.set(key, first ?? resource);
    if (first === undefined) return [];
    return errorAt(placeOf(variant, resource), {
      code: 'duplicate-key',
      message: `Two resources have the key ${JSON.stringify(key)}: ${first.path} and ${resource.path}.`,
      fix: `Give ${resource.id === CONNECTION_KEY ? first.path : 'the newer one'} another id, or another key with pinKey.`,
    });
  });
}

export function checkResourceNames(variant: VariantModel): Finding[] {
  return variant.resources.flatMap((resource) => {
    if (resource.name?.op !== 'literal') return [];
    const name = String(resource.name.value);
    return errorAt(placeOf(variant, resource, 'metadata', 'name'), {
      code: 'fixed-name',
      message: `Every request would claim the one name ${JSON.stringify(name)}.`,
      fix: `Leave the name out, or build it from this.request.name. If there is only ever one, write text\`${name}\`.`,
    });
  });
}

export function checkScopes(variant: VariantModel): Finding[] {
  return variant.resources.flatMap((resource) => {
    if (resource.id === CONNECTION_KEY && publishesDetails(variant)) return [];
    const { kind, namespaced } = resource.type;
    const stated = entryAt(resource.body, ['metadata', 'namespace']) !== undefined;
    const error = (message: string, fix: string): Finding =>
      errorAt(placeOf(variant, resource), { code: 'wrong-scope', message, fix });
    if (isNamespaced(variant) && namespaced === false) {
      return error(
        `${kind} is cluster-scoped, and a namespaced product composes only in its request's namespace.`,
        "Use the kind's namespaced form (for providers, the .m. API group), or give the contract scope: 'Cluster'.",
      );
    }
    if (isNamespaced(variant) && stated) {
      return error(
        `${kind} states a namespace, but a namespaced product composes only in its request's namespace.`,
        "Remove metadata.namespace, or give the contract scope: 'Cluster'.",
      );
    }
    if (namespaced === false && stated)
      return error(`${kind} is cluster-scoped, but states a namespace.`, 'Remove it.');
    if (!isNamespaced(variant) && namespaced === true && !stated) {
      const fix = resource.id === CONNECTION_KEY ? 'Pass { namespace } to setConnection.' : 'Set metadata.namespace.';
      return error(`${kind} is namespaced, and a cluster-scoped request has no namespace to give it.`, fix);
    }
    return [];
  });
}

export function checkRetention(variant: VariantModel): Finding[] {
  return variant.resources.flatMap((resource): Finding | Finding[] => {
    const { apiVersion, kind } = resource.type;
    if (hasManagementPolicies(resource) || !(resource.retired || (variant.retainWhen && !resource.exempt))) return [];
    const facts = factsOf(apiVersion, kind, variant.declaredKinds);
    if (!resource.retired && !facts.holdsData) {
      const isKnown =
        Object.keys(facts).length > 2 || resource.readiness === 'request' || !groupOf(apiVersion).includes('.');
      const message = `retainWhen cannot keep a ${kind}, which has no managementPolicies. Does it hold data?`;
      const fix = "If it does not, declare holdsData: false in the Platform's kinds.";
      const problem = { code: 'cannot-retain', message, fix };
      return isKnown ? [] : [{ ...errorAt(placeOf(variant, resource), problem), severity: 'warning' }];
    }
    return errorAt(placeOf(variant, resource), {
      code: 'cannot-retain',
      message: `${kind} has no managementPolicies, so ${resource.retired ? 'retire' : 'retainWhen'} cannot keep it.`,
      fix: `Compose it through a provider, ${resource.retired ? '' : 'pass it to exemptFromRetention, '}or create it outside the product.`,
    });
  });
}
