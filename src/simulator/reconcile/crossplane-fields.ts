// The fields of a composite resource that Crossplane owns: under `spec.crossplane`, or in `spec` itself on a legacy one.
import { mapOf, withValue, type Json, type JsonObject } from '../../core/model/json.js';
import { referenceableVersion, type Manifest, type Xrd } from '../../core/model/objects.js';
import { scopeOf } from '../../apiserver/schema/index.js';

/** Matches the fields of a request's `spec` that choose its Composition, which are no part of the contract. */
export const CROSSPLANE_FIELD = /^(crossplane|composition[A-Z]\w+)$/;

export function isLegacy(xrd: Xrd): boolean {
  return scopeOf(xrd) === 'LegacyCluster';
}

export function crossplaneFieldsOf(xrd: Xrd, request: JsonObject): JsonObject {
  return isLegacy(xrd) ? mapOf(request.spec) : mapOf(mapOf(request.spec).crossplane);
}

export function withCrossplaneField(xrd: Xrd, request: Manifest, field: string, value: Json | undefined): Manifest {
  return withValue(request, isLegacy(xrd) ? ['spec', field] : ['spec', 'crossplane', field], value);
}

/** The only version that the controller, and so the template, sees. */
export function referenceableApiVersion(xrd: Xrd): string {
  return `${xrd.spec.group}/${(referenceableVersion(xrd) ?? xrd.spec.versions[0])?.name}`;
}
