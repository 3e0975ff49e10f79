// The objects that a request reads and does not compose, as they would be in a cluster.
import { sampleRequest } from '../../apiserver/cases/requests.js';
import { isReportedError } from '../../core/findings/errors.js';
import { VARIANT_LABEL } from '../../core/model/conventions.js';
import { jsonEqual, listOf, mapOf, merged, textOf, withValue, type JsonObject } from '../../core/model/json.js';
import { annotationsOf, identityOf, type Manifest } from '../../core/model/objects.js';
import { REFERENCE_PREFIX } from '../../core/model/references.js';
import { isRemembering, remembered as fromEarlierRun } from '../../core/run-memory.js';
import { digestOfProduct } from '../platform/variant-inputs.js';
import { builtinStatus } from '../providers/builtin-status.js';
import { filled } from '../providers/placeholders.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { AVAILABLE, SYNCED, withConditions } from './conditions.js';
import type { Reconcile } from './result.js';
import type { World } from './world.js';

/** Annotation of an object that the simulator made up. */
const ASSUMED = 'airframe/assumed';
/** Annotation of an object in the environment that stands for its own absence, so that none is made up. */
const ABSENT = 'airframe/absent';

export function asAbsent(object: Manifest): Manifest {
  return withValue(object, ['metadata', 'annotations', ABSENT], 'true');
}

export function isAbsent(object: Manifest): boolean {
  return annotationsOf(object)[ABSENT] === 'true';
}

/** What is known after a sequence of platforms. Requests that read the same object share its simulation, whoever watches them. */
interface Memo {
  readonly after: WeakMap<LoadedPlatform, Memo>;
  readonly objects: Map<string, Manifest | undefined>;
}

const emptyMemo = (): Memo => ({ after: new WeakMap(), objects: new Map() });
const START = emptyMemo();

function remembered({ history }: World, id: string, make: () => Manifest | undefined): Manifest | undefined {
  const { objects } = history.reduce((memo, { unwatched }) => {
    if (!memo.after.has(unwatched)) memo.after.set(unwatched, emptyMemo());
    return memo.after.get(unwatched) as Memo;
  }, START);
  // Of two requests that read each other, the inner read finds nothing.
  if (!objects.has(id)) objects.set(id, undefined).set(id, make());
  return objects.get(id);
}

/** An object of the environment. A request without a status gets the one that it comes to have. */
export function withSimulatedStatus(world: World, object: Manifest): Manifest {
  if (object.status !== undefined || !world.platform.xrdOf(object)) return object;
  const identity = identityOf(object);
  const stated = ({ environment }: LoadedPlatform): Manifest | undefined =>
    environment.find((other) => identityOf(other) === identity && !isAbsent(other));
  return remembered(world, identity, () => converged(world, stated, undefined)) ?? object;
}

/**
 * Stands in for an object that nothing describes. For a product it is the smallest valid request, on the reader's variant
 * if there is one of that name. Whatever is still missing gets a placeholder.
 */
export function assumedObject(world: World, selector: JsonObject, variant: string | undefined): Manifest | undefined {
  const [apiVersion, kind] = [textOf(selector.apiVersion), textOf(selector.kind)];
  const [name, namespace] = [textOf(selector.name), textOf(selector.namespace)];
  const metadata = { name, ...(namespace && { namespace }) };
  const bare: Manifest = { apiVersion, kind, metadata };
  const seed = identityOf(bare);
  return remembered(world, `assumed ${seed} ${variant}`, () => {
    // It is one request throughout, so that a change of its contract does not look like an edit.
    const first = world.history.flatMap((platform) => platform.xrdOf(bare) ?? [])[0];
    const sample = first && sampleRequest(first);
    const request = sample && { ...sample, metadata };
    const known = request && converged(world, (platform) => platform.xrdOf(bare) && request, variant);
    const schema = world.platform.schemas.find(apiVersion, kind)?.schema ?? {};
    const object = merged(filled(schema, { name, seed }, {}), { ...known, ...exampleData(world, bare), ...bare });
    const status = withConditions(builtinStatus(object)?.status ?? mapOf(object.status), [SYNCED, AVAILABLE], 1);
    return { ...object, ...bare, metadata: { ...metadata, generation: 1, annotations: { [ASSUMED]: 'true' } }, status };
  });
}

/** No schema has the keys of a Secret or a ConfigMap, so one that is made up gets those of the others in the environment. */
function exampleData({ platform }: World, { apiVersion, kind }: Manifest): JsonObject {
  const examples = platform.environment.filter(
    (other) => apiVersion === 'v1' && other.kind === kind && !isAbsent(other),
  );
  const entries = examples.flatMap(({ data }) => Object.entries(mapOf(data)));
  return entries.length > 0 ? { data: Object.fromEntries(entries) } : {};
}

/** An edit of the reader leaves what it reads as it is, so `check --watch` keeps that. */
function converged(
  world: World,
  statedOn: (platform: LoadedPlatform) => Manifest | undefined,
  variant: string | undefined,
): Manifest | undefined {
  const make = (): Manifest | undefined => simulated(world, statedOn, variant);
  if (!isRemembering()) return make();
  const inputs = world.history.map(({ unwatched: platform }) => {
    const request = statedOn(platform);
    const xrd = request && platform.xrdOf(request);
    return { request, product: xrd ? digestOfProduct(platform, xrd) : '' };
  });
  if (inputs.some(({ product }) => product === undefined)) return make();
  return fromEarlierRun(() => `read ${JSON.stringify([world.cluster, variant, inputs])}`, make);
}

/** Takes a request through each platform that has been installed, as the reader has been. */
function simulated(
  world: World,
  statedOn: (platform: LoadedPlatform) => Manifest | undefined,
  variant: string | undefined,
): Manifest | undefined {
  let simulation: ReturnType<World['simulate']> | undefined;
  // Nothing checks or compares this request, so the branches that it takes do not count as reached.
  for (const { unwatched: platform } of world.history) {
    const request = statedOn(platform);
    const xrd = request && platform.xrdOf(request);
    if (!xrd) continue;
    const hasVariant = platform
      .compositionsOf(xrd)
      .some(({ metadata }) => metadata.labels?.[VARIANT_LABEL] === variant);
    try {
      if (simulation) simulation.usePlatform(platform);
      else simulation = world.simulate(platform, request, hasVariant ? variant : undefined);
      if (!jsonEqual(simulation.stated, request)) simulation.update(request);
    } catch (error) {
      // The API server refuses it, so what was there before stays. The checks of that request report why.
      if (!isReportedError(error)) throw error;
    }
    simulation?.converge();
  }
  return simulation?.request;
}

/** The objects that a reconcile read through a `Reference`, and found. */
export function referencedObjects({ runs }: Reconcile): Manifest[] {
  const entries = runs.flatMap(({ input }) => Object.entries(mapOf(input.requiredResources)));
  return [...new Map(entries)]
    .filter(([name]) => name.startsWith(REFERENCE_PREFIX))
    .flatMap(([, entry]) => listOf(mapOf(entry).items).map((item) => mapOf(item).resource as Manifest));
}

export function isAssumed(object: JsonObject): boolean {
  return annotationsOf(object)[ASSUMED] === 'true';
}
