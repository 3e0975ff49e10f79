// What live objects say about themselves.
import { ENVIRONMENT_CONFIG, RESOURCE_KEY_ANNOTATION, USAGE_API_VERSION } from '../../core/model/crossplane.js';
import { isJsonObject, listOf, mapOf, textOf, type JsonObject } from '../../core/model/json.js';
import { annotationsOf, groupOf, namespaceOf, type Manifest } from '../../core/model/objects.js';
import { idFrom, type ObjectId } from './sources/source.js';

const EXTENSIONS = groupOf(ENVIRONMENT_CONFIG.apiVersion);
const PACKAGES = 'pkg.crossplane.io';

export const TYPES = {
  xrd: { group: EXTENSIONS, kind: 'CompositeResourceDefinition' },
  composition: { group: EXTENSIONS, kind: 'Composition' },
  revision: { group: EXTENSIONS, kind: 'CompositionRevision' },
  function: { group: PACKAGES, kind: 'Function' },
  provider: { group: PACKAGES, kind: 'Provider' },
  providerRevision: { group: PACKAGES, kind: 'ProviderRevision' },
  usage: { group: groupOf(USAGE_API_VERSION), kind: 'Usage' },
  clusterUsage: { group: groupOf(USAGE_API_VERSION), kind: 'ClusterUsage' },
  legacyUsage: { group: EXTENSIONS, kind: 'Usage' },
  event: { group: '', kind: 'Event' },
  pod: { group: '', kind: 'Pod' },
  secret: { group: '', kind: 'Secret' },
} as const;

export const COMPOSITION_LABEL = 'crossplane.io/composition-name';

export interface LiveCondition {
  readonly status: string;
  readonly reason: string;
  readonly message: string;
  /** The message, or else the reason. */
  readonly text: string;
  readonly since: string;
  readonly generation?: number;
}

export function conditionOf(object: JsonObject, type: string): LiveCondition | undefined {
  const found = listOf(mapOf(object.status).conditions)
    .map(mapOf)
    .find((condition) => condition.type === type);
  if (!found) return undefined;
  const [reason, message] = [textOf(found.reason), textOf(found.message)];
  const { status, observedGeneration: generation, lastTransitionTime } = found;
  return {
    status: textOf(status),
    reason,
    message,
    text: message || reason,
    since: textOf(lastTransitionTime),
    generation: typeof generation === 'number' && generation > 0 ? generation : undefined,
  };
}

export function isDeleting(object: Manifest): boolean {
  return textOf(mapOf(object.metadata).deletionTimestamp) !== '';
}

export function keyOf(object: Manifest): string | undefined {
  return textOf(annotationsOf(object)[RESOURCE_KEY_ANNOTATION]) || undefined;
}

/** Its owner reference that has `controller: true`, or an empty map. */
export function controllerOf(object: Manifest): JsonObject {
  return mapOf(listOf(mapOf(object.metadata).ownerReferences).find((owner) => mapOf(owner).controller === true));
}

/** The objects that a request which is gone has composed. */
export function remnantsOf(request: ObjectId, objects: readonly Manifest[]): Manifest[] {
  return objects.filter((object) => {
    const { group, kind, name, namespace } = idFrom(controllerOf(object), namespaceOf(object));
    const isBeside = request.namespace === undefined || namespace === request.namespace;
    return group === request.group && kind === request.kind && name === request.name && isBeside;
  });
}

/** Crossplane's own fields of a request. The shape tells where they are, since the XRD may not be readable. */
export function bindingOf({ spec }: Manifest): JsonObject {
  const { crossplane } = mapOf(spec);
  return isJsonObject(crossplane) ? crossplane : mapOf(spec);
}

/** The composite resource of a claim. */
export function compositeOf(request: Manifest): ObjectId | undefined {
  const { crossplane, resourceRef } = mapOf(request.spec);
  const isClaim = crossplane === undefined && namespaceOf(request) !== '' && textOf(mapOf(resourceRef).kind) !== '';
  return isClaim ? idFrom(mapOf(resourceRef), '') : undefined;
}

/** The Functions that a Composition or a revision calls. */
export function functionNamesOf({ spec }: Manifest): string[] {
  const names = listOf(mapOf(spec).pipeline).map((step) => textOf(mapOf(mapOf(step).functionRef).name));
  return names.filter((name) => name !== '');
}

/** What one end of a Usage names. A selector has no name until Crossplane has resolved it. */
export function usageEnd(usage: Manifest, end: 'of' | 'by'): ObjectId | undefined {
  const { resourceRef, ...type } = mapOf(mapOf(usage.spec)[end]);
  const id = idFrom({ ...type, ...mapOf(resourceRef) }, namespaceOf(usage));
  return id.name === '' ? undefined : id;
}
