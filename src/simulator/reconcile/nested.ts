// A composed resource that is itself a request. Its provider is Crossplane.
import { admit } from '../../apiserver/schema/index.js';
import { isReportedError } from '../../core/findings/errors.js';
import { ENVIRONMENT_CONFIG } from '../../core/model/crossplane.js';
import { jsonEqual, mapOf, mapValues, textOf, withValue } from '../../core/model/json.js';
import { nameOf, type Manifest } from '../../core/model/objects.js';
import { isResourcesMode } from '../functions/patch-and-transform/read.js';
import { unsynced, withConditions } from './conditions.js';
import { fromBase64 } from '../../core/model/encoding.js';
import { createRequest, updateRequest } from './request.js';
import { initialState, type State } from './state.js';
import type { Live, ProviderReport } from './live.js';
import type { World } from './world.js';

const DEEPEST = 8;
const MOST_REQUESTS = 200;
const TOO_DEEP = `Requests nest more than ${DEEPEST} deep.`;
const TOO_MANY = `More than ${MOST_REQUESTS} requests are nested in one.`;

/** Whether the simulator stopped nesting requests at this resource. */
export function isEndless({ report }: Live): boolean {
  return report?.refusal === TOO_DEEP || report?.refusal === TOO_MANY;
}

/** How far one step has gone into nested requests. Crossplane itself sets no bound. */
export interface Nesting {
  readonly depth: number;
  readonly seen: { count: number };
}

/** The nested request's state once the API server has taken its manifest, or why it does not. */
export function nestedRequest(
  world: World,
  desired: Manifest,
  child: State | undefined,
  { depth, seen }: Nesting,
  owner: State,
): State | { refusal: string } {
  if (depth >= DEEPEST) return { refusal: TOO_DEEP };
  if (++seen.count > MOST_REQUESTS) return { refusal: TOO_MANY };
  try {
    if (child?.stated === desired) return child;
    const composition = owner.last?.composition;
    const sent = (it: Manifest): Manifest => (composition && isResourcesMode(composition) ? pruned(world, it) : it);
    if (!child) return initialState(desired, createRequest(world, sent(desired)));
    return {
      ...child,
      stated: desired,
      request: updateRequest(world, child.request, sent(child.stated), sent(desired)),
    };
  } catch (error) {
    if (!isReportedError(error)) throw error;
    return {
      refusal: error.findings.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join(' '),
    };
  }
}

/** The world of the requests that are nested in `root`. One of them may select an EnvironmentConfig that another composes. */
export function withComposedConfigs(world: World, root: State): World {
  const configs = configsIn(root);
  const known = WITH_CONFIGS.get(world) ?? world;
  if (jsonEqual(known.composedConfigs ?? [], configs)) return known;
  const next = { ...world, composedConfigs: configs };
  WITH_CONFIGS.set(world, next);
  return next;
}

/** A settled request need not run again while its world stays the same object. */
const WITH_CONFIGS = new WeakMap<World, World>();

function configsIn({ resources, nested }: State): Manifest[] {
  const own = [...resources.values()].flatMap(({ object }) =>
    object.kind === ENVIRONMENT_CONFIG.kind ? [object] : [],
  );
  return [...own, ...[...nested.values()].flatMap(configsIn)];
}

/** Mode Resources does not use server-side apply, so the API server drops unknown fields and refuses none. */
function pruned({ platform }: World, request: Manifest): Manifest {
  const kind = platform.schemas.find(request.apiVersion, request.kind);
  return (kind ? admit(kind, request).problems : [])
    .filter(({ code }) => code === 'unknown-field')
    .reduce((rest, { path }) => withValue(rest, path, undefined), request);
}

/** What its owner observes of a nested request; the same report as before if nothing is new. */
export function nestedReport(live: Live, child: State | undefined, refusal?: string): ProviderReport {
  const own = mapOf(child?.request.status);
  const status = refusal === undefined ? own : withConditions(own, [unsynced(refusal)]);
  const report = { answers: live.desired, status, connectionDetails: child && publishedBy(child), refusal };
  return live.report && jsonEqual(live.report, report) ? live.report : report;
}

/** A nested request offers the Secret that its own `writeConnectionSecretToRef` names. */
function publishedBy({ request, resources, connectionDetails }: State): Record<string, string> | undefined {
  if (connectionDetails) return mapValues(connectionDetails, fromBase64);
  const name = textOf(mapOf(mapOf(request.spec).writeConnectionSecretToRef).name);
  const secret = [...resources.values()].find(({ stored }) => stored.kind === 'Secret' && nameOf(stored) === name);
  return secret && mapValues(mapOf(secret.stored.data), fromBase64);
}
