import { sortedSet, type JsonObject } from '../../core/model/json.js';
import type { CompiledProduct } from '../compile/compiled-product.js';
import { scopeOf } from '../../apiserver/schema/derive.js';

export interface GroupResource {
  readonly group: string;
  readonly plural: string;
}

export function requestResource({ xrd }: CompiledProduct): GroupResource {
  return { group: xrd.spec.group, plural: xrd.spec.names.plural };
}

export function isNamespaced({ xrd }: CompiledProduct): boolean {
  return scopeOf(xrd) === 'Namespaced';
}

/** One RBAC or admission rule for each API group, in a fixed order. */
export function rulesFor(resources: readonly GroupResource[], rest: JsonObject): JsonObject[] {
  return sortedSet(resources.map(({ group }) => group)).map((group) => ({
    apiGroups: [group],
    resources: sortedSet(resources.filter((resource) => resource.group === group).map(({ plural }) => plural)),
    ...rest,
  }));
}
