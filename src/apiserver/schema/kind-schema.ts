import type { Crd } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';

/** One served version of a kind. */
export interface KindSchema {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly statusSubresource: boolean;
  readonly schema: OpenApiSchema;
  readonly crd: Crd;
}

const ANYTHING: OpenApiSchema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

export function kindSchemasOf(crd: Crd): KindSchema[] {
  const { group, names, scope, versions } = crd.spec;
  return versions
    .filter((version) => version.served)
    .map((version) => ({
      apiVersion: group === '' ? version.name : `${group}/${version.name}`,
      kind: names.kind,
      plural: names.plural,
      namespaced: scope === 'Namespaced',
      statusSubresource: version.subresources?.status !== undefined,
      schema: version.schema?.openAPIV3Schema ?? ANYTHING,
      crd,
    }));
}
