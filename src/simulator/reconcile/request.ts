import { FindingsError } from '../../core/findings/errors.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { COMPOSITE_LABEL } from '../../core/model/crossplane.js';
import { isJsonObject, jsonEqual, mapOf, textOf, withValue, type JsonObject } from '../../core/model/json.js';
import { describeObject, groupKindOf, labelsOf, nameOf, namespaceOf } from '../../core/model/objects.js';
import type { Manifest, Xrd } from '../../core/model/objects.js';
import { admit, asRead, type AdmitOptions, problemToFinding, scopeOf } from '../../apiserver/schema/index.js';
import { referenceableApiVersion } from './crossplane-fields.js';
import { digest, uidFrom } from '../../core/model/encoding.js';
import { EPOCH } from './conditions.js';
import type { LoadedPlatform } from '../platform/platform.js';
import type { World } from './world.js';
import type { Finding } from '../../core/findings/finding.js';

export const CLAIM_LABELS = ['crossplane.io/claim-name', 'crossplane.io/claim-namespace'] as const;

export function xrdFor(platform: LoadedPlatform, request: Manifest): Xrd {
  const xrd = platform.xrdOf(request);
  if (xrd) return xrd;
  const kinds = platform.xrds.map(({ spec }) => spec.names.kind);
  const hint = kinds.includes(request.kind) ? '' : didYouMean(request.kind, kinds);
  throw requestError(request, 'unknown-kind', `No XRD defines ${request.kind} in ${request.apiVersion}.${hint}`, {
    expected: platform.xrds.map((known) => `${known.spec.names.kind} in ${referenceableApiVersion(known)}`).join(', '),
  });
}

/** The composite resource that the API server keeps for a new request. A claim gives the one that Crossplane makes. */
export function createRequest(world: World, stated: Manifest, admitted = false): Manifest {
  const { platform, cluster } = world;
  const xrd = xrdFor(platform, stated);
  const composite = toComposite(world, xrd, admitted ? stated : accepted(platform, stated));
  const { namespace, ...metadata } = mapOf(composite.metadata);
  const scope = scopeOf(xrd) === 'Namespaced' ? textOf(namespace) || 'default' : undefined;
  const name = nameOf(composite) || `${textOf(metadata.generateName)}${digest(cluster).slice(0, 5)}`;
  const { status: _, ...rest } = composite;
  return asStored(platform, xrd, {
    ...rest,
    metadata: {
      uid: uidFrom(`${cluster}/${groupKindOf(composite)}/${scope}/${name}`),
      creationTimestamp: EPOCH,
      ...metadata,
      name,
      ...(scope && { namespace: scope }),
      generation: 1,
      labels: { [COMPOSITE_LABEL]: name, ...labelsOf(composite) },
    },
  } as Manifest);
}

/** Applies a new manifest as server-side apply does: what its author never stated, such as a default, stays. */
export function updateRequest(
  world: World,
  stored: Manifest,
  before: Manifest,
  after: Manifest,
  admitted = false,
): Manifest {
  const { platform } = world;
  const xrd = xrdFor(platform, after);
  const identity = (request: Manifest): string =>
    `${groupKindOf(request)} ${namespaceOf(request) || 'default'} ${nameOf(request)}`;
  if (identity(before) !== identity(after)) {
    throw requestError(
      after,
      'request-renamed',
      `${describeObject(after)} is another request than ${describeObject(before)}.`,
      {
        fix: 'An update keeps the kind, the namespace and the name.',
      },
    );
  }
  const isClaim = after.kind !== stored.kind;
  if (isClaim && !admitted) accepted(platform, after);
  const [old, next] = [toComposite(world, xrd, before), toComposite(world, xrd, after)];
  const authored = (request: JsonObject): JsonObject => {
    const { status: _, metadata, ...fields } = request;
    const { labels = {}, annotations } = mapOf(metadata);
    return { ...fields, metadata: { labels, ...(annotations !== undefined && { annotations }) } };
  };
  const applied = threeWay(stored, authored(old), authored(next)) as Manifest;
  const update = { apply: true, old: { ...stored, apiVersion: applied.apiVersion }, lastApplied: old };
  const valid = admitted ? applied : accepted(platform, withStatedSpec(applied, next), update);
  const updated = asStored(platform, xrd, valid);
  if (jsonEqual(updated.spec, stored.spec)) return updated;
  return withValue(updated, ['metadata', 'generation'], Number(mapOf(stored.metadata).generation) + 1);
}

/** The `spec` that the author sends, for the API server to merge. It keeps what Crossplane wrote in `spec.crossplane`. */
function withStatedSpec(applied: Manifest, stated: Manifest): Manifest {
  if (!isJsonObject(stated.spec)) return applied;
  const { crossplane } = mapOf(applied.spec);
  const isFilled = Object.keys(mapOf(crossplane)).length > 0;
  const { crossplane: _, ...spec } = stated.spec;
  return { ...applied, spec: isFilled ? { ...spec, crossplane: mapOf(crossplane) } : spec };
}

/** Converts a request to the referenceable version, which prunes it and gives it that version's defaults. */
export function asStored(platform: LoadedPlatform, xrd: Xrd, request: Manifest, reread = false): Manifest {
  const apiVersion = referenceableApiVersion(xrd);
  if (request.apiVersion === apiVersion && !reread) return request;
  const kind = platform.schemas.find(apiVersion, request.kind);
  const converted = { ...request, apiVersion };
  const spec = kind && asRead(kind, converted).spec;
  return spec === undefined ? converted : { ...converted, spec };
}

function accepted(platform: LoadedPlatform, request: Manifest, update?: AdmitOptions): Manifest {
  const kind = platform.schemas.find(request.apiVersion, request.kind);
  if (!kind) {
    const served = xrdFor(platform, request).spec.versions.filter((version) => version.served);
    throw requestError(request, 'unknown-version', `${request.kind} is not served as ${request.apiVersion}.`, {
      expected: served.map((version) => version.name).join(', '),
    });
  }
  const { object, problems } = admit(kind, request, update);
  if (problems.length === 0) return object as Manifest;
  throw new FindingsError(problems.map((problem) => problemToFinding(problem, { where: [describeObject(request)] })));
}

function toComposite({ platform, cluster }: World, xrd: Xrd, request: Manifest): Manifest {
  if (request.kind === xrd.spec.names.kind) return request;
  return asStored(platform, xrd, compositeOfClaim(xrd, request, cluster), true);
}

/** The composite resource that Crossplane makes of a claim. */
export function compositeOfClaim(xrd: Xrd, request: Manifest, cluster = 'default'): Manifest {
  const { apiVersion, kind } = request;
  const [name, namespace] = [nameOf(request), namespaceOf(request) || 'default'];
  const { writeConnectionSecretToRef: _, compositeDeletePolicy: __, resourceRef, ...spec } = mapOf(request.spec);
  const { annotations } = mapOf(request.metadata);
  const generated = `${name.slice(0, 57)}-${digest(`${cluster}/${namespace}/${name}`).slice(0, 5)}`;
  return {
    apiVersion,
    kind: xrd.spec.names.kind,
    metadata: {
      name: textOf(mapOf(resourceRef).name) || generated,
      labels: { ...withoutReserved(labelsOf(request)), [CLAIM_LABELS[0]]: name, [CLAIM_LABELS[1]]: namespace },
      ...(annotations !== undefined && { annotations: withoutReserved(mapOf(annotations)) }),
    },
    spec: { ...spec, claimRef: { apiVersion, kind, name, namespace } },
  };
}

/** Labels and annotations of Kubernetes' own domains stay on the claim. */
function withoutReserved(entries: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(entries).filter(([name]) => !/^[^/]*(kubernetes|k8s)\.io(\/|$)/.test(name)));
}

function threeWay(stored: JsonObject, before: JsonObject, after: JsonObject): JsonObject {
  const entries = new Map(Object.entries(stored));
  for (const [key, value] of Object.entries(before)) {
    if (Object.hasOwn(after, key)) continue;
    // Crossplane's own fields stay when their neighbours go.
    if (key === 'crossplane') entries.set(key, threeWay(mapOf(stored[key]), mapOf(value), {}));
    else entries.delete(key);
  }
  for (const [key, value] of Object.entries(after)) {
    const old = entries.get(key);
    entries.set(key, isJsonObject(value) && isJsonObject(old) ? threeWay(old, mapOf(before[key]), value) : value);
  }
  return Object.fromEntries(entries);
}

function requestError(request: Manifest, code: string, message: string, help: Partial<Finding>): FindingsError {
  const [where, expected] = [[describeObject(request)], help.expected || undefined];
  return new FindingsError([{ code, severity: 'error', where, message, expected, fix: help.fix }]);
}
