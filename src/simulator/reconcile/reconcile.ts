// One reconcile of Crossplane's composite controller, as a pure function.
import { jsonEqual, listOf, mapOf, withField, type JsonObject } from '../../core/model/json.js';
import { annotationsOf, groupKindOf, nameOf, namespaceOf } from '../../core/model/objects.js';
import type { Composition, Manifest, Xrd } from '../../core/model/objects.js';
import { withoutUnknownFields } from '../../core/model/schema-paths.js';
import { isResourcesMode } from '../functions/patch-and-transform/read.js';
import { bind } from '../platform/binding.js';
import { afterDeleting, type Cloud } from '../providers/cloud.js';
import { compose, ownerOf } from './compose.js';
import {
  AVAILABLE,
  conditionsOf,
  CREATING,
  generationOf,
  isTrue,
  SYNCED,
  unsynced,
  withConditions,
  type Condition,
} from './conditions.js';
import { applied, type Live } from './live.js';
import { isLegacy, withCrossplaneField } from './crossplane-fields.js';
import { runPipeline } from './pipeline.js';
import type { DesiredState, Readiness } from '../functions/function.js';
import { asStored } from './request.js';
import { Fatal, type Desired, type Reconcile } from './result.js';
import type { State } from './state.js';
import { tearDown } from './teardown.js';
import { endOf, isUsage } from './usages.js';
import type { PipelineRun, World } from './world.js';
import { unpublishedDetails } from './unpublished.js';

/** A request's state with the cloud around it. */
export interface Snapshot {
  readonly state: State;
  readonly cloud: Cloud;
}

export interface Reconciled extends Snapshot {
  readonly state: State & { readonly last: Reconcile };
}

type Binding = { xrd: Xrd; composition: Composition; isRebound: boolean };

const NOTHING = { desired: new Map<string, Desired>(), created: [], updated: [], deleted: [], abandoned: [] };
const PAUSED: Condition = { type: 'Synced', status: 'False', reason: 'ReconcilePaused' };
const UNDETERMINED = {
  status: 'Unknown',
  reason: 'FatalError',
  message: 'A fatal error occurred before the status of this condition could be determined.',
} as const;
const NAMES_SHOWN = 3;

export function reconcile(world: World, { state, cloud }: Snapshot): Reconciled {
  const { last, repeats } = state;
  if (last && repeats?.world === world && repeats.request === state.request && repeats.resources === state.resources) {
    return { state: { ...state, last, reconciles: state.reconciles + 1 }, cloud };
  }
  let run: PipelineRun = { world, state, warnings: [], runs: [] };
  if (annotationsOf(state.request)['crossplane.io/paused'] === 'true') {
    run.warnings.push({
      code: 'paused',
      message: 'The request is paused by its annotation, so Crossplane leaves it alone.',
    });
    return { state: withResult(run, withStatus(state.request, mapOf(state.request.status), [PAUSED]), NOTHING), cloud };
  }
  let composition: Composition | undefined;
  try {
    const xrd = world.platform.xrdOf(state.request);
    if (!xrd) throw new Fatal('xrd-missing', `No XRD defines ${state.request.kind} any more.`);
    const bound = bind(world, xrd, state.request, run.warnings);
    ({ composition } = bound);
    if (bound.request !== state.request) run = { ...run, state: { ...state, request: bound.request } };
    const outcome = runPipeline(run, composition);
    // What binding wrote on the request can select another revision next time.
    return applyDesired(run, cloud, { xrd, composition, isRebound: bound.request !== state.request }, outcome);
  } catch (fatal) {
    if (!(fatal instanceof Fatal)) throw fatal;
    const { request } = run.state;
    // Ready keeps its old value.
    const custom = conditionsOf(request).filter(({ type }) => composition && type !== 'Ready' && type !== 'Synced');
    const conditions = custom.map(({ type }): Condition => ({ type, ...UNDETERMINED }));
    const failed = withStatus(request, mapOf(request.status), [unsynced(fatal.message), ...conditions]);
    return { state: withResult(run, failed, { ...NOTHING, composition, fatal }), cloud };
  }
}

/** Deletes, creates and updates the composed resources, and writes the request's status. */
function applyDesired(run: PipelineRun, before: Cloud, binding: Binding, outcome: DesiredState): Reconciled {
  const { xrd, composition, isRebound } = binding;
  const { status, ready, connectionDetails: details } = outcome.composite ?? {};
  const { world, state } = run;
  const owner = ownerOf(world.platform, state.request);
  const desired = compose(run, owner, outcome);
  if (details) run.warnings.push(...unpublishedDetails(xrd, details, desired));
  const deleted = [...state.resources.keys()].filter((key) => !desired.has(key));
  if (deleted.length > 0) refuseDeletingWhatIsUsed(state.resources, desired);

  const { resources, created, updated, abandoned } = applyResources(run, owner, desired);

  const cloud = deleted.length > 0 ? afterDeletions(before, state, desired) : before;
  const left = deleted.length + abandoned.length > 0;
  const kept = ([key]: [string, State]): boolean => desired.has(key) && !abandoned.includes(key);

  const patched = withFields(world, xrd, state.request, outcome.composite?.fields);
  const recorded = left || created.length > 0 ? withReferences(xrd, patched, desired) : patched;
  // A condition that the template writes straight into the status never replaces one that is there.
  const conditions = [...listOf(status?.conditions), ...listOf(mapOf(recorded.status).conditions)];
  // Mode Resources updates the status as a whole, so the API server drops what the XRD does not have.
  const schema =
    isResourcesMode(composition) && world.platform.schemas.find(recorded.apiVersion, recorded.kind)?.schema;
  const stored = schema ? withoutUnknownFields(schema.properties?.status, status ?? {}) : status;
  const request = withStatus(recorded, withField(stored ?? {}, 'conditions', conditions), [
    SYNCED,
    readiness(ready, desired),
    ...outcome.conditions,
  ]);
  const changed = left || created.length + updated.length > 0;
  const published = isLegacy(xrd) ? details : undefined;
  const connectionDetails = mapOf(request.spec).writeConnectionSecretToRef ? published : undefined;
  const isVolatile =
    isRebound || patched !== state.request || world.engine !== undefined || run.runs.some((each) => each.isVolatile);
  const settled = !changed && !isVolatile && jsonEqual(connectionDetails, state.connectionDetails);
  const next: State = {
    ...state,
    resources: changed ? resources : state.resources,
    deleted: left ? [...state.deleted, ...deleted] : state.deleted,
    nested: left ? new Map([...state.nested].filter(kept)) : state.nested,
    connectionDetails,
    repeats: settled ? { world, request, resources: state.resources } : undefined,
  };
  const changes = { composition, desired, created, updated, deleted, abandoned, status, connectionDetails: published };
  return { state: withResult(run, request, changes, next), cloud };
}

type Applied = Pick<Reconcile, 'created' | 'updated' | 'abandoned'> & Pick<State, 'resources'>;

function applyResources(
  { world, state, warnings }: PipelineRun,
  owner: Manifest,
  desired: Reconcile['desired'],
): Applied {
  const resources = new Map<string, Live>();
  const result = { resources, created: [] as string[], updated: [] as string[], abandoned: [] as string[] };
  desired.forEach(({ manifest }, key) => {
    let old = state.resources.get(key);
    if (old?.desired === manifest) return void resources.set(key, old);
    const change = old && identityChange(old.desired, manifest);
    if (change) {
      warnings.push({ code: 'kind-changed', key, message: `"${key}" ${change}. The old object lives on, unmanaged.` });
      result.abandoned.push(key);
      old = undefined;
    }
    (old ? result.updated : result.created).push(key);
    resources.set(key, applied(world.platform, manifest, owner, old, state.faults.get(key)));
  });
  return result;
}

function afterDeletions(before: Cloud, { resources, nested }: State, desired: Reconcile['desired']): Cloud {
  let cloud = before;
  for (const [key, live] of resources) if (!desired.has(key)) cloud = afterDeleting(cloud, live);
  for (const [key, child] of nested) if (!desired.has(key)) ({ cloud } = tearDown(child, cloud));
  return cloud;
}

/** How a key comes to hold another object. Only mode Resources can give it one of another name. */
function identityChange(old: Manifest, next: Manifest): string | undefined {
  if (groupKindOf(old) !== groupKindOf(next)) return `was a ${groupKindOf(old)} and is now a ${groupKindOf(next)}`;
  const [was, is] = [nameOf(old), nameOf(next)];
  return was === is || was === '' ? undefined : `was named "${was}" and is now named "${is}"`;
}

/** The request with what patches wrote outside its status, as far as its schema has those fields. */
function withFields({ platform }: World, xrd: Xrd, request: Manifest, fields: JsonObject | undefined): Manifest {
  const patched = fields && asStored(platform, xrd, { ...request, ...fields }, true);
  return !patched || jsonEqual(patched, request) ? request : patched;
}

/** Fails if a Usage that stays protects a resource that goes. Deletions come before applies, so it does for ever. */
function refuseDeletingWhatIsUsed(resources: ReadonlyMap<string, Live>, desired: ReadonlyMap<string, Desired>): void {
  for (const [key, { stored }] of resources) {
    const used = isUsage(stored) && desired.has(key) ? endOf(stored, 'of', resources) : undefined;
    if (used === undefined || desired.has(used)) continue;
    throw new Fatal(
      'resource-in-use',
      `"${used}" is no longer composed, but Usage "${key}" still is, and refuses its deletion.`,
    );
  }
}

function readiness(ready: Readiness | undefined, desired: ReadonlyMap<string, Desired>): Condition {
  if (ready === 'True' || ready === 'False') return ready === 'True' ? AVAILABLE : CREATING;
  const unready = [...desired].flatMap(([key, resource]) => (resource.ready ? [] : [key])).sort();
  if (unready.length === 0) return AVAILABLE;
  const more = unready.length > NAMES_SHOWN ? `, and ${unready.length - NAMES_SHOWN} more` : '';
  return { ...CREATING, message: `Unready resources: ${unready.slice(0, NAMES_SHOWN).join(', ')}${more}` };
}

function withReferences(xrd: Xrd, request: Manifest, desired: ReadonlyMap<string, Desired>): Manifest {
  const isNamespaced = namespaceOf(request) !== '';
  const sorted = Array.from(desired.values(), ({ manifest }) => {
    const { apiVersion, kind } = manifest;
    const name = nameOf(manifest);
    const namespace = isNamespaced ? '' : namespaceOf(manifest);
    const reference: JsonObject = namespace ? { apiVersion, kind, name, namespace } : { apiVersion, kind, name };
    return { reference, order: `${apiVersion}${kind}${name}` };
  }).sort((left, right) => (left.order < right.order ? -1 : 1));
  const references = sorted.map(({ reference }) => reference);
  return withCrossplaneField(xrd, request, 'resourceRefs', references);
}

/** The request with this status. It stays the same object if nothing changes, which is how convergence is seen. */
function withStatus(request: Manifest, fields: JsonObject, conditions: readonly Condition[]): Manifest {
  const status = withConditions(fields, conditions, generationOf(request));
  return jsonEqual(status, request.status) ? request : withField(request, 'status', status);
}

type Changes = Omit<Reconcile, 'request' | 'ready' | 'observed' | 'conditions' | 'warnings' | 'runs'>;

/** The state after a reconcile, with its result as `last`. */
function withResult(run: PipelineRun, request: Manifest, changes: Changes, next = run.state): Reconciled['state'] {
  const { state, warnings, runs } = run;
  const ready = isTrue(request, 'Ready');
  const conditions = conditionsOf(request);
  const last = { request, ready, observed: state.resources, conditions, warnings, runs, ...changes };
  return { ...next, request, last, reconciles: state.reconciles + 1 };
}
