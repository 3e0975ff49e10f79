// Finds the resources that do not exist yet. It runs the request's revision in the simulator, from what is live.
import { SchemaRegistry } from '../../apiserver/schema/index.js';
import { isReportedError, messageOf } from '../../core/findings/errors.js';
import { isManaged } from '../../core/kinds/index.js';
import { formatPath, mapOf, textOf, withValue } from '../../core/model/json.js';
import type { FieldPath, Json, JsonObject } from '../../core/model/json.js';
import { groupOf, labelsOf, nameOf, namespaceOf } from '../../core/model/objects.js';
import type { Composition, Manifest, Xrd } from '../../core/model/objects.js';
import { REFERENCE_PREFIX } from '../../core/model/references.js';
import { LoadedPlatform, Simulation, type Reconcile } from '../../simulator/index.js';
import { functionsIn } from '../../simulator/functions/recognition.js';
import { isRemoteObject } from '../../simulator/providers/managed.js';
import { asAbsent } from '../../simulator/reconcile/references.js';
import { Fatal } from '../../simulator/reconcile/result.js';
import type { Need } from '../render/needs.js';
import { explainSteps } from '../render/story.js';
import { healthOf, PAUSED_ANNOTATION } from './health.js';
import { COMPOSITION_LABEL, functionNamesOf, keyOf, TYPES } from './objects.js';
import type { Lookup, Reader } from './sources/reader.js';
import { describeId, idFrom, idOf, typeOf, uidOf, type ObjectId } from './sources/source.js';

export interface PlannedResource {
  readonly key: string;
  /** With the name that it would get. */
  readonly id: ObjectId;
  /** Those of its needs that the cluster does not meet, or is not known to. */
  readonly needs: readonly Need[];
  /** It stays out for as long as the objects in `references` are as they are. */
  readonly needsReferences: boolean;
  /** The next reconcile creates it. A value that passes through the request holds it up without being among `needs`. */
  readonly isDue: boolean;
}

export interface Forecast {
  readonly planned: readonly PlannedResource[];
  /** The objects that the request reads with a `Reference`. */
  readonly references: readonly ObjectId[];
  /** Why `planned` may be incomplete. */
  readonly problem?: string;
}

interface LiveState {
  readonly xrds: readonly Xrd[];
  readonly revision: Manifest;
  readonly functions: readonly Manifest[];
  readonly request: Manifest;
  readonly existing: readonly Manifest[];
  readonly secrets: readonly Manifest[];
}

/** `others` are Compositions with which to make up a referenced request. */
type Begin = (environment: readonly Manifest[], others?: readonly Manifest[]) => Simulation;

/** A step can ask for more once it has what it asked for first. */
const MOST_ROUNDS = 5;

/** `revision` can also be a Composition, and `existing` are the composed resources that were read. */
export async function forecast(
  reader: Reader,
  request: Manifest,
  revision: Manifest,
  existing: readonly Manifest[],
): Promise<Forecast> {
  const references = new Map<ObjectId, Lookup>();
  const without = (problem: string): Forecast => ({ planned: [], references: [...references.keys()], problem });
  const [xrds = [], secrets, functions] = await Promise.all([
    reader.list(TYPES.xrd),
    readAll(reader, existing.flatMap(connectionSecretOf)),
    readAll(
      reader,
      functionNamesOf(revision).map((name) => ({ ...TYPES.function, name })),
    ),
  ]);
  try {
    const begin = starter({ xrds: xrds as unknown as Xrd[], revision, functions, request, existing, secrets });
    if (!begin) return without('Its XRD was not read.');
    const environment: Manifest[] = [];
    const asked = new Set<string>();
    const asItIs = (): Simulation => begin([...environment, ...[...references].flatMap(standIn)]);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const fresh = requirementsOf(asItIs().converge().steps).filter(([, selector]) => {
        const key = JSON.stringify(selector);
        return !asked.has(key) && asked.add(key);
      });
      if (fresh.length === 0) break;
      const answers = await Promise.all(fresh.map(([, selector]) => select(reader, selector)));
      for (const [at, [name, selector]] of fresh.entries()) {
        const id = idFrom(selector, '');
        if (name.startsWith(REFERENCE_PREFIX)) references.set(id, await reader.get(id));
        else if (answers[at]) environment.push(...answers[at]);
        else return without(`Its pipeline reads ${describeId(id).trim()}, which was not read.`);
      }
    }
    // In place of a referenced object that is missing or not ready, the simulator makes up one that is.
    const sound = [...references.values()].filter(
      (object): object is Manifest =>
        typeof object !== 'string' && healthOf(object, reader.source.isRequest(object)).state === 'ready',
    );
    const compositions = sound.length < references.size ? await reader.list(TYPES.composition) : undefined;
    const isReferenced = ({ spec }: Manifest): boolean => {
      const { group, kind } = typeOf(mapOf(mapOf(spec).compositeTypeRef));
      return [...references.keys()].some((id) => id.group === group && id.kind === kind);
    };
    const live = begin([...environment, ...sound], compositions?.filter(isReferenced));
    const start = live.fork().converge().last.ready ? live : withoutUnready(live, reader);
    const end = start.fork();
    const convergence = end.converge();
    const { fatal } = convergence.last;
    if (fatal) return without(`In the simulator, ${fatal.message}`);
    const reachable = sound.length === references.size ? end.resources : asItIs().converge().last.desired;
    const due = live.fork().reconcile().desired;
    const events = explainSteps(start, convergence, true).flatMap((step) => step.events);
    const planned = [...end.resources]
      .filter(([key]) => !live.resources.has(key))
      .map(([key, { desired }]): PlannedResource => {
        const needs = events.find((event) => event.action === 'create' && event.key === key)?.needs ?? [];
        const unmet = needs.filter((need) => !isMet(need, live, reader));
        return { key, id: idOf(desired), needs: unmet, needsReferences: !reachable.has(key), isDue: due.has(key) };
      });
    const problem = end.ready
      ? undefined
      : 'In the simulator it does not become Ready, even when all that it composes does.';
    return { planned, references: [...references.keys()], problem };
  } catch (error) {
    // The XRD and the revision are other people's, and whatever is wrong with them must not cost the rest of the report.
    return without(isReportedError(error) ? error.findings.map(({ message }) => message).join(' ') : messageOf(error));
  }
}

/** Returns the function that starts a simulation at the live state. Nested requests are plain resources in it. */
function starter(live: LiveState): Begin | undefined {
  const { xrds, revision, functions, request, existing, secrets } = live;
  const { group, kind } = typeOf(request);
  if (!xrds.some(({ spec }) => spec.group === group && spec.names.kind === kind)) return undefined;
  const name = textOf(labelsOf(revision)[COMPOSITION_LABEL]) || nameOf(revision);
  const composition = withValue({ ...revision, kind: 'Composition' }, ['metadata', 'name'], name);
  const schemas = new SchemaRegistry({ withCatalog: true, xrds });
  const installedFunctions = functionsIn(functions.map((value) => ({ value })));
  const resumed = withValue(request, ['metadata', 'annotations', PAUSED_ANNOTATION], undefined);
  const own = { ...request, metadata: { name: nameOf(request), uid: uidOf(request), labels: labelsOf(request) } };
  const composed = existing.filter(keyOf).map((it) => withValue(it, ['metadata', 'ownerReferences'], undefined));
  const overrides = Object.fromEntries(composed.map((it) => [keyOf(it) ?? '', { status: reportedValues(it) }]));
  const observed = [own, ...composed, ...secrets.filter((secret) => !keyOf(secret))];
  return (environment, others = []) => {
    const compositions = [composition, ...others.filter((it) => nameOf(it) !== name)] as unknown as Composition[];
    const defined = xrds.filter(({ spec }) =>
      compositions.some(
        ({ spec: { compositeTypeRef: type } }) =>
          type.kind === spec.names.kind && groupOf(type.apiVersion) === spec.group,
      ),
    );
    const platform = new LoadedPlatform({ xrds: defined, compositions, schemas, installedFunctions, environment });
    return new Simulation(platform, resumed, { admitted: true, overrides, keepsPlaceholders: true }).observe(observed);
  };
}

/** A simulated provider answers only when a resource is written. One that the pipeline leaves alone must be made anew. */
function withoutUnready(live: Simulation, { source }: Reader): Simulation {
  const unready = [...live.resources].filter(
    ([, { object }]) => healthOf(object, source.isRequest(object)).state !== 'ready',
  );
  return unready.reduce((simulation, [key]) => simulation.vanish(key), live.fork());
}

/** What the real provider has reported, which the simulated one must not replace with placeholders. */
function reportedValues(object: Manifest): JsonObject {
  if (!isManaged(object) || isRemoteObject(object)) return {};
  const entries = Object.entries(mapOf(mapOf(object.status).atProvider));
  return { atProvider: Object.fromEntries(entries.filter(([, value]) => isFilled(value))) };
}

function connectionSecretOf(object: Manifest): ObjectId[] {
  const { name, namespace } = idFrom(mapOf(mapOf(object.spec).writeConnectionSecretToRef), namespaceOf(object));
  return name === '' ? [] : [{ ...TYPES.secret, name, namespace }];
}

async function readAll(reader: Reader, ids: readonly ObjectId[]): Promise<Manifest[]> {
  const found = await Promise.all(ids.map((id) => reader.get(id)));
  return [...new Set(found.filter((object) => typeof object !== 'string'))];
}

/** What the steps asked Crossplane for, by name. */
function requirementsOf(steps: readonly Reconcile[]): [string, JsonObject][] {
  return steps
    .flatMap(({ runs }) => runs)
    .flatMap(({ step, result }) => [
      ...(step.requirements?.requiredResources ?? []).map((it): [string, JsonObject] => [
        it.requirementName,
        { ...it },
      ]),
      ...Object.entries(result instanceof Fatal ? {} : (result.requirements ?? {})),
    ]);
}

async function select(reader: Reader, selector: JsonObject): Promise<Manifest[] | undefined> {
  const id = idFrom(selector, '');
  if (id.name === '') return reader.list(id, { namespace: id.namespace, labels: mapOf(selector.matchLabels) });
  const found = await reader.get(id);
  if (found === 'unread') return undefined;
  return found === 'absent' ? [] : [found];
}

/** One that was not read counts as absent here, so that what depends on it shows. */
function standIn([{ group, version, kind, name, namespace = '' }, found]: [ObjectId, Lookup]): Manifest[] {
  if (typeof found !== 'string') return [found];
  const apiVersion = group === '' ? `${version}` : `${group}/${version}`;
  return [asAbsent({ apiVersion, kind, metadata: { name, namespace } })];
}

function isMet({ key, what }: Need, live: Simulation, { source }: Reader): boolean {
  const resource = live.resources.get(key);
  if (!resource || what === 'exists') return resource !== undefined;
  const { object, connectionDetails = {} } = resource;
  if (what === 'ready' || what === 'status') return healthOf(object, source.isRequest(object)).state === 'ready';
  return hasField({ ...object, connectionDetails }, what, []);
}

function hasField(value: Json, field: string, path: FieldPath): boolean {
  const here = formatPath(path);
  if (here === field) return isFilled(value);
  if (!field.startsWith(here) || typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, member]) =>
    hasField(member, field, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

function isFilled(value: Json): boolean {
  return value !== null && value !== '' && !(typeof value === 'object' && Object.keys(value).length === 0);
}
