// Everything but Crossplane's composite controller takes its turn: providers, Kubernetes, and nested requests.
import { isReportedError } from '../findings/errors.js';
import { isManaged } from '../kinds/index.js';
import { jsonEqual, type JsonObject } from '../model/json.js';
import type { Manifest } from '../model/objects.js';
import { builtinStatus } from './builtin-status.js';
import { AVAILABLE, generationOf, SYNCED, unsynced, withConditions } from './conditions.js';
import { connectionDetailsOf, writesConnectionSecret } from './connection-details.js';
import { fillFreeForm } from './free-form.js';
import { liveOf } from './live.js';
import { provideManaged } from './managed.js';
import { fromBase64, groupKindOf, mapOf, mapValues, nameOf, namespaceOf, textOf } from './objects.js';
import { filled } from './placeholders.js';
import type { LoadedPlatform } from './platform.js';
import { reconcile, type Moment, type Reconciled } from './reconcile.js';
import { createRequest, updateRequest } from './request.js';
import { initialState, type Live, type Report, type State } from './state.js';
import { endOf, isUsage } from './usages.js';
import type { World } from './world.js';

const DEEPEST_NESTING = 8;
const MOST_NESTED_REQUESTS = 500;

/** How far one step has gone into nested requests. Crossplane itself sets no bound. */
interface Nesting {
  readonly depth: number;
  readonly seen: { count: number };
}

export function step(world: World, moment: Moment, nesting?: Nesting): Reconciled {
  return reconcile(world, provide(world, moment, nesting));
}

export function provide(world: World, moment: Moment, nesting: Nesting = { depth: 0, seen: { count: 0 } }): Moment {
  const { platform } = world;
  const { state } = moment;
  let { cloud } = moment;
  let resources: Map<string, Live> | undefined;
  let nested: Map<string, State> | undefined;
  for (const [key, live] of state.resources) {
    const { desired, stored } = live;
    let { report } = live;
    if (platform.xrdOf(stored)) {
      const turn = nestedTurn(world, live, state.nested.get(key), cloud, nesting);
      if (turn.state) (nested ??= new Map(state.nested)).set(key, turn.state);
      cloud = turn.cloud;
      if (!jsonEqual(turn.report, report)) ({ report } = turn);
    } else if (isManaged(stored)) {
      if (report?.answers !== desired) ({ report, cloud } = provideManaged(platform, state.request, live, cloud));
      // The password can change without the resource, in the Secret that it refers to.
      const connectionDetails = writesConnectionSecret(stored)
        ? connectionDetailsOf(platform, state, live, report)
        : undefined;
      if (!jsonEqual(connectionDetails, report.connectionDetails)) report = { ...report, connectionDetails };
    } else if (report?.answers !== desired || (isUsage(stored) && !report.status)) {
      const status = statusOf(platform, stored, state);
      if (status || report?.answers !== desired) report = { answers: desired, status, invented: report?.invented };
    }
    if (report !== live.report) {
      (resources ??= new Map(state.resources)).set(key, liveOf(desired, stored, report, state.faults.get(key)));
    }
  }
  const next =
    resources || nested ? { ...state, resources: resources ?? state.resources, nested: nested ?? state.nested } : state;
  return { state: fillFreeForm(world, next, resources !== undefined), cloud };
}

function statusOf(platform: LoadedPlatform, object: Manifest, { resources }: State): JsonObject | undefined {
  const builtin = builtinStatus(object);
  if (builtin) return builtin.status;
  const ready = (status: JsonObject): JsonObject => withConditions(status, [SYNCED, AVAILABLE], generationOf(object));
  if (isUsage(object)) {
    // An end that is selected among the siblings must exist. One that is named may be outside the request.
    const waits = (['of', 'by'] as const).some((end) => {
      const { resourceRef, resourceSelector } = mapOf(mapOf(object.spec)[end]);
      return (
        !resourceRef &&
        mapOf(resourceSelector).matchControllerRef === true &&
        endOf(object, end, resources) === undefined
      );
    });
    return waits ? undefined : ready({});
  }
  if (platform.factsOf(object.apiVersion, object.kind).readiness === 'exists') return undefined;
  const kind = platform.schemas.find(object.apiVersion, object.kind);
  const schema = kind ? kind.schema.properties?.status : {};
  if (!schema) return undefined;
  const subject = { name: nameOf(object), seed: `${groupKindOf(object)} ${namespaceOf(object)}/${nameOf(object)}` };
  const status = filled(schema, subject, schema.properties ? { observedGeneration: generationOf(object) } : {});
  return !schema.properties || schema.properties.conditions ? ready(status) : status;
}

function nestedTurn(
  world: World,
  live: Live,
  child: State | undefined,
  cloud: Moment['cloud'],
  { depth, seen }: Nesting,
): Partial<Moment> & Pick<Moment, 'cloud'> & { report: Report } {
  const { desired } = live;
  const refused = (message: string): { report: Report; cloud: Moment['cloud'] } => {
    return {
      cloud,
      report: {
        answers: desired,
        status: withConditions(mapOf(child?.request.status), [unsynced(message)]),
        refusal: message,
      },
    };
  };
  if (depth >= DEEPEST_NESTING) return refused(`Requests nest more than ${DEEPEST_NESTING} deep.`);
  if (++seen.count > MOST_NESTED_REQUESTS)
    return refused(`More than ${MOST_NESTED_REQUESTS} requests are nested in one.`);
  let state: State;
  try {
    if (!child) state = initialState(desired, createRequest(world, desired));
    else if (child.stated === desired) state = child;
    else state = { ...child, stated: desired, request: updateRequest(world, child.request, child.stated, desired) };
  } catch (error) {
    if (!isReportedError(error)) throw error;
    return refused(error.findings.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join(' '));
  }
  const after = step(world, { state, cloud }, { depth: depth + 1, seen });
  const report = {
    answers: desired,
    status: mapOf(after.state.request.status),
    connectionDetails: publishedBy(after.state),
  };
  return { ...after, report };
}

/** A nested request offers the Secret that its own `writeConnectionSecretToRef` names. */
function publishedBy({ request, resources, connectionDetails }: State): Record<string, string> | undefined {
  if (connectionDetails) return mapValues(connectionDetails, fromBase64);
  const name = textOf(mapOf(mapOf(request.spec).writeConnectionSecretToRef).name);
  const secret = [...resources.values()].find(({ stored }) => stored.kind === 'Secret' && nameOf(stored) === name);
  return secret && mapValues(mapOf(secret.stored.data), fromBase64);
}

/** Whether a step changed nothing, in nested requests too. */
export function isUnchanged(before: State, after: State): boolean {
  if (before.request !== after.request || before.resources !== after.resources) return false;
  if (!jsonEqual(before.connectionDetails, after.connectionDetails)) return false;
  return [...after.nested].every(([key, child]) => {
    const earlier = before.nested.get(key);
    return earlier !== undefined && isUnchanged(earlier, child);
  });
}
