// The simulated provider of a managed resource: it creates, adopts or updates something in the cloud, and reports it.
import type { KindFacts } from '../../core/kinds/index.js';
import { memoized } from '../../core/memo.js';
import { EXTERNAL_NAME_ANNOTATION } from '../../core/model/crossplane.js';
import { formatPath, mapOf, textOf, withValue, type JsonObject } from '../../core/model/json.js';
import { annotationsOf, groupKindOf, type Manifest } from '../../core/model/objects.js';
import { builtinStatus } from './builtin-status.js';
import { cloudKeyOf, cloudNameOf, isNameTaken, type Cloud, type CloudResource } from './cloud.js';
import { AVAILABLE, generationOf, SYNCED, unsynced, withConditions } from '../reconcile/conditions.js';
import { digest } from '../../core/model/encoding.js';
import { applyParameters } from './parameters.js';
import { filled, type PlaceholderOwner } from './placeholders.js';
import type { LoadedPlatform } from '../platform/platform.js';
import type { Live, ProviderReport } from '../reconcile/live.js';

const CREATING = { type: 'Ready', status: 'False', reason: 'Creating' } as const;

export function provideManaged(
  platform: LoadedPlatform,
  request: Manifest,
  live: Live,
  before: Cloud,
): { report: ProviderReport; cloud: Cloud } {
  const { stored, desired } = live;
  const facts = platform.factsOf(stored.apiVersion, stored.kind);
  const { id, cloudKey } = identify(request, live, facts, before);
  const existing = before.get(cloudKey);
  if (!existing && isNameTaken(before, stored, facts)) {
    const failure = unsynced(`create failed: ${stored.kind} ${cloudNameOf(stored, facts)} already exists`);
    const status = withConditions({}, [failure, CREATING], generationOf(stored));
    return { report: { answers: desired, status }, cloud: before };
  }
  const { report, resource } = provided(platform, live, existing, id, cloudKey);
  return { report, cloud: resource === existing ? before : before.with(cloudKey, resource) };
}

const provided = memoized(createOrUpdate);

function createOrUpdate(
  platform: LoadedPlatform,
  live: Live,
  existing: CloudResource | undefined,
  id: string,
  cloudKey: string,
): { report: ProviderReport; resource: CloudResource } {
  const { stored, desired } = live;
  const facts = platform.factsOf(stored.apiVersion, stored.kind);
  const { parameters, lateInitialized, disagreements } = applyParameters(platform, live, existing?.parameters);
  const resource: CloudResource =
    parameters === existing?.parameters
      ? existing
      : { ...existing, group: facts.group, kind: stored.kind, name: cloudNameOf(stored, facts), id, parameters };

  const observed = observation(platform, stored, parameters, subjectOf(stored, resource.name, cloudKey), id);
  const atProvider = withoutAbsentObjects(facts, parameters, observed);
  const refusals = disagreements.filter(({ outcome }) => outcome === 'refused');
  const why = refusals.map(({ path, reason }) => `${formatPath(path)} ${reason}`).join('; ');
  const conditions = [refusals.length === 0 ? SYNCED : unsynced(`update failed: ${why}`), AVAILABLE];
  const status = withConditions({ atProvider }, conditions, generationOf(stored));
  const { invented } = live.report ?? {};
  return {
    report: { answers: desired, status, externalName: id, cloudKey, invented, lateInitialized, disagreements },
    resource,
  };
}

/** A template may repeat what the cloud reports in an object that it must state whole, so that is not made up. */
function withoutAbsentObjects(
  { cloudValues = [] }: KindFacts,
  parameters: JsonObject,
  observed: JsonObject,
): JsonObject {
  return cloudValues.reduce((all, { field, mustBeStated }) => {
    const [, , name = ''] = field.split('.');
    return mustBeStated && parameters[name] === undefined ? withValue(all, [name], undefined) : all;
  }, observed);
}

function identify(request: Manifest, live: Live, facts: KindFacts, cloud: Cloud): { id: string; cloudKey: string } {
  const { stored, report } = live;
  const stated = textOf(annotationsOf(stored)[EXTERNAL_NAME_ANNOTATION]) || report?.externalName;
  if (stated !== undefined && stated === report?.externalName && report.cloudKey !== undefined) {
    return { id: stated, cloudKey: report.cloudKey };
  }
  const at = (id: string): { id: string; cloudKey: string } => ({
    id,
    cloudKey: cloudKeyOf(stored, id, facts, request),
  });
  if (stated !== undefined || !facts.assignsId) return at(stated ?? cloudNameOf(stored, facts));
  // The provider cannot find what it has no id for, so it creates another.
  const prefix = stored.kind.replace(/[^A-Z]/g, '').toLowerCase();
  for (let attempt = 0; ; attempt++) {
    const fresh = at(`${prefix}-${digest(`${textOf(mapOf(stored.metadata).uid)}/${attempt}`).slice(0, 17)}`);
    if (!cloud.get(fresh.cloudKey)) return fresh;
  }
}

const PORTS: readonly (readonly [RegExp, number])[] = [
  [/mysql|maria/i, 3306],
  [/redis|valkey|cache/i, 6379],
  [/postgres|\.rds\.|\.sql\./i, 5432],
];

export function subjectOf(object: Manifest, name: string, seed: string): PlaceholderOwner {
  const { engine, databaseVersion } = mapOf(mapOf(object.spec).forProvider);
  const hints = `${textOf(engine ?? databaseVersion)} ${groupKindOf(object)}`;
  return { name, seed, port: PORTS.find(([pattern]) => pattern.test(hints))?.[1] };
}

function observation(
  platform: LoadedPlatform,
  stored: Manifest,
  known: JsonObject,
  subject: PlaceholderOwner,
  id: string,
): JsonObject {
  if (isRemoteObject(stored)) {
    const remote = withValue(mapOf(known.manifest), ['metadata', 'generation'], generationOf(stored));
    return { manifest: withValue(remote, ['status'], builtinStatus(remote)?.status) };
  }
  // An Azure id is a path, which also tells two resources of one name apart.
  const isAzure = stored.apiVersion.includes('.azure.');
  const path = isAzure ? `/subscriptions/${digest(subject.seed).slice(0, 8)}/providers/${stored.kind}/${id}` : id;
  const schema = platform.schemas.find(stored.apiVersion, stored.kind)?.schema.properties?.status?.properties
    ?.atProvider;
  return filled(schema ?? {}, subject, {
    ...known,
    id: path,
    ...(schema?.properties?.resourceId && { resourceId: id }),
  });
}

/** Where an Object of provider-kubernetes reports the status of its remote resource. */
export const REMOTE_STATUS: readonly string[] = ['status', 'atProvider', 'manifest', 'status'];

/** An Object of provider-kubernetes. */
export function isRemoteObject(object: Manifest): boolean {
  return object.kind === 'Object' && /^kubernetes(\.m)?\.crossplane\.io\//.test(object.apiVersion);
}
