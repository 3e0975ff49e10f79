// A composed resource's three layers: what was applied, what its provider reports, and the faults that a test injects.
import { memoized } from '../../core/memo.js';
import { EXTERNAL_NAME_ANNOTATION } from '../../core/model/crossplane.js';
import {
  jsonEqual,
  listOf,
  mapOf,
  mapValues,
  merged,
  textOf,
  valueAt,
  withField,
  withValue,
} from '../../core/model/json.js';
import type { FieldPath, Json, JsonObject } from '../../core/model/json.js';
import { annotationsOf, groupKindOf, nameOf, type Manifest } from '../../core/model/objects.js';
import { applyDefaults } from '../../apiserver/schema/index.js';
import { builtinStatus } from '../providers/builtin-status.js';
import { conditionsOf, EPOCH, generationOf, unsynced, withConditions } from './conditions.js';
import { isRemoteObject } from '../providers/managed.js';
import type { Disagreement } from '../providers/parameters.js';
import { toBase64, uidFrom } from '../../core/model/encoding.js';
import type { LoadedPlatform } from '../platform/platform.js';

/** What a provider has reported about a resource. */
export interface ProviderReport {
  /** The applied manifest that this answers. */
  readonly answers: Manifest;
  readonly status?: JsonObject;
  /** In plain text. */
  readonly connectionDetails?: Readonly<Record<string, string>>;
  readonly externalName?: string;
  /** Its entry in the cloud. */
  readonly cloudKey?: string;
  /** Read from a cluster, so `answers` also holds fields that Crossplane did not write. */
  readonly fromCluster?: boolean;
  /** Why a nested request could not be made or updated. */
  readonly refusal?: string;
  /** The fields that the provider has added to `spec.forProvider`. */
  readonly lateInitialized?: JsonObject;
  readonly disagreements?: readonly Disagreement[];
  /** Free-form values that were made up because the template reads them. */
  readonly invented?: readonly Invented[];
}

export interface Invented {
  readonly path: readonly string[];
  /** At `status.conditions`, those to add. */
  readonly value: Json;
  /** The field of which a step expected it. */
  readonly meets?: string;
  /** What a template waited for. A resource that is not ready does not report it. */
  readonly awaited?: { readonly path: FieldPath; readonly awaited?: Json };
}

/** A composed resource that exists. */
export interface Live {
  /** As Crossplane applied it. */
  readonly desired: Manifest;
  /** As the API server keeps it: defaulted, with a UID and a generation. */
  readonly stored: Manifest;
  readonly report?: ProviderReport;
  /** As the next reconcile sees it: with the provider's status, and with faults. */
  readonly object: Manifest;
  /** In base64, as the template sees them. */
  readonly connectionDetails?: Readonly<Record<string, string>>;
  /** Both of these, as `.observed.resources.<key>`. */
  readonly entry: JsonObject;
}

/** Values to report in place of the simulated provider's. */
export interface Override {
  /** Merged over the status; `null` removes a field. */
  readonly status?: Readonly<Record<string, unknown>>;
  /** In plain text. */
  readonly connectionDetails?: Readonly<Record<string, string>>;
}

export interface InjectedFault {
  readonly failure?: string;
  readonly unready?: boolean;
  readonly lost?: readonly FieldPath[];
  readonly overrides?: readonly Override[];
}

/** A resource after Crossplane has applied a new manifest. `owner` is that of `ownerOf`. */
export const applied = memoized(
  (
    platform: LoadedPlatform,
    desired: Manifest,
    owner: Manifest,
    old: Live | undefined,
    fault: InjectedFault | undefined,
  ): Live => {
    return liveOf(desired, storedObject(platform, owner, desired, old?.stored), old?.report, fault);
  },
);

/** The object that the API server keeps after Crossplane has applied `desired`. */
function storedObject(platform: LoadedPlatform, request: Manifest, desired: Manifest, old?: Manifest): Manifest {
  const schema = platform.schemas.find(desired.apiVersion, desired.kind)?.schema;
  const { apiVersion: _, kind: __, metadata: ___, ...fields } = desired;
  const object = withSecretData(schema ? { ...desired, ...mapOf(applyDefaults(schema, fields)) } : desired);
  const owner = textOf(mapOf(request.metadata).uid);
  const { apiVersion, kind } = request;
  const metadata = merged(mapOf(desired.metadata), {
    uid: mapOf(old?.metadata).uid ?? uidFrom(`${owner}/${groupKindOf(desired)}/${nameOf(desired)}`),
    creationTimestamp: EPOCH,
    generation: old ? generationOf(old) + Number(!jsonEqual(old.spec, object.spec)) : 1,
    ownerReferences: [
      { apiVersion, kind, name: nameOf(request), uid: owner, controller: true, blockOwnerDeletion: true },
    ],
  });
  return withField(object, 'metadata', metadata);
}

/** The API server keeps `stringData` only as `data`. */
export function withSecretData(object: Manifest): Manifest {
  if (groupKindOf(object) !== 'Secret.') return object;
  const { stringData, data: given, ...rest } = object;
  const data = { ...mapOf(given), ...mapValues(mapOf(stringData), (value) => toBase64(textOf(value))) };
  return { type: 'Opaque', ...rest, ...(Object.keys(data).length > 0 && { data }) } as Manifest;
}

export function liveOf(
  desired: Manifest,
  stored: Manifest,
  report: ProviderReport | undefined,
  fault: InjectedFault | undefined,
): Live {
  let object = stored;
  if (report?.externalName !== undefined && !annotationsOf(stored)[EXTERNAL_NAME_ANNOTATION]) {
    object = withValue(object, ['metadata', 'annotations', EXTERNAL_NAME_ANNOTATION], report.externalName);
  }
  if (report?.lateInitialized) {
    const forProvider = { ...report.lateInitialized, ...mapOf(mapOf(stored.spec).forProvider) };
    object = withValue(object, ['spec', 'forProvider'], forProvider);
  }
  // Connection details stand beside the status here, so that one path reaches either.
  let reported: JsonObject = {};
  if (report?.status) reported.status = report.status;
  if (report?.connectionDetails) reported.connectionDetails = report.connectionDetails;
  for (const { path, value, meets, awaited } of report?.invented ?? []) {
    if (awaited && fault?.unready) continue;
    reported = withValue(
      reported,
      path,
      meets === 'conditions' ? [...listOf(valueAt(reported, path)), ...listOf(value)] : value,
    );
  }
  for (const override of (report && fault?.overrides) ?? [])
    reported = merged(reported, JSON.parse(JSON.stringify(override)) as JsonObject, true);
  if (fault?.failure !== undefined || fault?.unready)
    reported = withValue(reported, ['status'], faultyStatus(stored, reported, fault));
  for (const path of fault?.lost ?? []) {
    reported = withValue(reported, path, undefined);
    object = withValue(object, path, undefined);
  }
  const details = reported.connectionDetails;
  const connectionDetails =
    details === undefined ? undefined : mapValues(mapOf(details), (value) => toBase64(textOf(value)));
  if (reported.status !== undefined) object = withField(object, 'status', reported.status);
  const entry = withDetails({ resource: object }, connectionDetails);
  return { desired, stored, report, object, connectionDetails, entry };
}

/** A resource as a function receives it. Protobuf leaves out an empty map. */
export function withDetails(entry: JsonObject, connectionDetails: Live['connectionDetails']): JsonObject {
  return connectionDetails && Object.keys(connectionDetails).length > 0
    ? withField(entry, 'connectionDetails', connectionDetails)
    : entry;
}

const REMOTE = ['atProvider', 'manifest'];

function faultyStatus(
  stored: Manifest,
  reported: JsonObject,
  { failure, unready }: InjectedFault,
): JsonObject | undefined {
  const builtin = builtinStatus(stored, { failure });
  if (builtin) return builtin.status;
  const reason = conditionsOf(reported).length > 0 ? 'Unavailable' : 'Creating';
  // A remote resource is why its Object is unready. A failure is the provider's, and leaves what it last saw.
  const remote =
    unready && isRemoteObject(stored) && builtinStatus(mapOf(valueAt(reported.status, REMOTE)), {})?.status;
  const status = remote ? withValue(mapOf(reported.status), [...REMOTE, 'status'], remote) : mapOf(reported.status);
  return withConditions(status, [
    ...(unready ? [{ type: 'Ready', status: 'False', reason } as const] : []),
    ...(failure === undefined ? [] : [unsynced(failure)]),
  ]);
}
