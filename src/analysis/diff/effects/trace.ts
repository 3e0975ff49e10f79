import { canonicalJson, jsonEqual } from '../../../core/model/json.js';
import type { Composition, Manifest } from '../../../core/model/objects.js';
import { patchSources } from '../../../simulator/functions/patch-and-transform/read.js';
import type { Simulation } from '../../../simulator/index.js';
import type { Outcome } from '../report.js';
import { revisionOutcomes } from './binding.js';
import type { Context } from './context.js';
import { changedFields } from '../../../core/model/differences.js';
import { lastingDefaultOutcomes } from './lasting-defaults.js';
import { FAILURES } from './failures.js';
import { endangeredRequest, PAUSED_REQUEST, unprotectedRequest } from './protection.js';
import type { RequestPair } from './requests.js';
import { creationOutcomes, removalOutcomes } from './resources.js';
import type { Revisions } from './revisions.js';
import {
  defaulted,
  fatalIn,
  orFailure,
  refusalAsNew,
  runFromStart,
  settle,
  withNested,
  type Failure,
  type Run,
} from './run.js';
import { compareStates, statusOutcomes } from './states.js';
import { failed, withoutLiveState } from './unknown-base.js';

export interface Trace {
  /** The Composition that the request is bound to, or else will be. */
  readonly composition?: Composition;
  readonly outcomes: readonly Outcome[];
}

/** Converges a request on the base. The caller may only fork the simulation. */
export type RunOnBase = (request: Manifest) => Run | Failure;

/** What the change does to one request: it converges on the base, and goes on from there on the head. */
export function traceRequest(context: Context, pair: RequestPair, revisions: Revisions, runOnBase: RunOnBase): Trace {
  const create = (request: Manifest): Trace | Failure => {
    const run = runFromStart(context.head, request, revisions);
    if (!('simulation' in run)) return run;
    context.secrets.learn(run.simulation);
    context.claim(undefined, run.simulation);
    return (
      fatalIn(run.simulation) ?? {
        composition: run.simulation.composition,
        outcomes: [...endangeredRequest(pair.base, request), ...creationOutcomes(context, run.simulation)],
      }
    );
  };
  if (!pair.base) {
    const creation = create(pair.head);
    return 'outcomes' in creation ? creation : { outcomes: [failed(context, 'The new request fails', creation)] };
  }
  const live = runOnBase(pair.base);
  if (!('simulation' in live)) return withoutLiveState(context, pair, live, create);
  const { simulation } = live;
  context.secrets.learn(simulation);
  const fatal = fatalIn(simulation);
  if (fatal && !leavesResourcesMode(context, simulation))
    return { ...withoutLiveState(context, pair, fatal, create), composition: simulation.composition };
  warnIfUnsettled(context, live);
  const outcomes = headOutcomes(context, pair.base, pair, live);
  const withDefaults = newDefaultOutcomes(context, pair.base, pair, live);
  const known = new Set(withDefaults.length > 0 ? outcomes.map(canonicalJson) : []);
  const later = withDefaults.filter((outcome) => !known.has(canonicalJson(outcome)));
  return { composition: simulation.composition, outcomes: [...outcomes, ...later.map(withNewDefaultNote)] };
}

/** A patch that fails in mode Resources leaves the other resources live, and a template takes those over. */
function leavesResourcesMode({ head }: Context, live: Simulation): boolean {
  return withNested(live).every(([{ last, composition }]) => {
    const successor = head.compositions.find(({ metadata }) => metadata.name === composition?.metadata.name);
    return !last?.fatal && successor !== undefined && patchSources(successor).length === 0;
  });
}

/** What a changed default does once the request is replaced. Until then the API server keeps the stored one. */
function newDefaultOutcomes(context: Context, before: Manifest, pair: RequestPair, live: Run): Outcome[] {
  if (!pair.head || jsonEqual(context.base.xrdOf(before)?.spec.versions, context.head.xrdOf(before)?.spec.versions))
    return [];
  const [old, unmoved, moved] = [
    defaulted(context.base, before),
    defaulted(context.base, pair.head),
    defaulted(context.head, pair.head),
  ];
  if (!old || !unmoved || !moved || changedFields(unmoved, moved).every(({ from }) => from === undefined)) return [];
  const simulation = live.simulation.fork().update(old, { admitted: true });
  return headOutcomes(context, old, { ...pair, base: old, head: moved }, { ...live, simulation });
}

function withNewDefaultNote(outcome: Outcome): Outcome {
  const when = 'This comes with the new default, which a stored request takes when it is replaced.';
  return { ...outcome, message: `${outcome.message ?? ''} ${when}`.trim() };
}

function headOutcomes(
  context: Context,
  before: Manifest,
  { head: after, derived, pauses }: RequestPair,
  live: Run,
): Outcome[] {
  const xrdGoes = context.base.xrdOf(before)?.metadata.name !== context.head.xrdOf(before)?.metadata.name;
  if (xrdGoes || !after) {
    const cause = xrdGoes ? 'The XRD is removed, which deletes the request.' : 'The request is removed.';
    const outcomes = removalOutcomes(context, live.simulation, cause);
    const all: Outcome[] = outcomes.length > 0 ? outcomes : [{ grade: 'deleted', risky: true, message: cause }];
    return all.map((outcome) => ({ ...outcome, removal: true }));
  }
  const simulation = live.simulation.fork();
  simulation.usePlatform(context.head);
  const isEdited = !jsonEqual(before, after);
  const refusal = isEdited ? orFailure(() => void simulation.update(after)) : undefined;
  // The API server lets an unchanged bad value pass, but the request could not be created again.
  const problem = refusal ?? refusalAsNew(context.head, after);
  // A refused request stays as it is stored, and is still reconciled. A derived one only repeats a contract change.
  const refused = problem && !derived ? [refusedOutcome(context, problem)] : [];
  const next = settle(simulation);
  context.claim(live.simulation, simulation);
  context.secrets.learn(simulation);
  const fatal = fatalIn(simulation);
  if (fatal && simulation.last?.fatal) {
    return problem && fatal.code !== 'composition-missing' ? refused : [...refused, fatalOutcome(context, fatal)];
  }
  const changes = compareStates(
    context,
    [live.simulation, simulation],
    [before, refusal ? before : after],
    '',
    next.deleted,
  );
  // A refused change keeps the request from being Ready, and one cause is reported once.
  const unsettled = changes.some(({ grade }) => grade === 'refused') ? [] : settlingOutcomes(live, next);
  return [
    ...refused,
    ...(isEdited && !refusal ? lastingDefaultOutcomes(context, after, simulation.request) : []),
    ...revisionOutcomes(context, live.simulation, simulation),
    ...(fatal ? [fatalOutcome(context, fatal)] : unsettled),
    ...(pauses ? [PAUSED_REQUEST] : []),
    ...(refusal ? [] : unprotectedRequest(context, before, after)),
    ...(isEdited ? endangeredRequest(before, after) : []),
    ...changes,
    ...statusOutcomes(context, live.simulation, simulation),
  ];
}

function refusedOutcome(context: Context, failure: Failure): Outcome {
  const outcome = failed(context, FAILURES.refused, failure);
  const fix = 'Leave the field out when it is empty.';
  return failure.code === 'emptied-map' ? { ...outcome, fix } : outcome;
}

function fatalOutcome(context: Context, failure: Failure): Outcome {
  if (failure.code !== 'composition-missing') return failed(context, FAILURES.fatal, failure);
  const message = `Its Composition is removed or renamed, so Crossplane stops reconciling it. ${failure.message}`;
  return {
    grade: 'stranded',
    risky: true,
    message,
    fix: 'Keep the name of a Composition for as long as a request uses it.',
  };
}

function settlingOutcomes(live: Run, next: Run): Outcome[] {
  const failure = (message: string): Outcome[] => [{ grade: 'failed', risky: true, message }];
  if (live.stable && !next.stable) return failure(FAILURES.unstable);
  return live.simulation.ready && !next.simulation.ready ? failure(FAILURES.neverReady) : [];
}

function warnIfUnsettled(context: Context, { simulation, stable }: Run): void {
  if (stable && simulation.ready) return;
  const problem = stable
    ? 'never becomes Ready in the simulator, so what it still withholds is not compared'
    : 'changes on every reconcile, so some of the reported changes may be chance';
  context.warn({
    code: 'base-not-converged',
    message: `On the base, ${simulation.composition?.metadata.name} ${problem}.`,
    fix: 'Run `airframe verify` on it; a kind without a schema needs --crds.',
  });
}
