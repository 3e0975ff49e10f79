import { READINESS_ANNOTATION, RETIRED_ANNOTATION } from '../../model/conventions.js';
import { formatPath, valueAt } from '../../model/json.js';
import type { Reconcile, Simulation } from '../../simulate/index.js';
import { annotationsOf } from '../../simulate/objects.js';
import { checkNothingDropped } from '../checks/changes.js';
import { isCompiled } from '../checks/results.js';
import { differences } from '../leaves.js';
import { Trial } from '../trial.js';
import { inspect } from '../watch.js';
import type { Target } from './targets.js';

type Fault = (simulation: Simulation, target: Target) => void;

const losesValues: Fault = (simulation, { key, reads }) => reads.forEach((path) => simulation.lose(key, path));
const losesStatus: Fault = (simulation, { key }) => simulation.lose(key, ['status']).lose(key, ['connectionDetails']);

/**
 * Lets the resources of a converged request lose their values, turn unready and fail: all at once, and one at a
 * time if `singly` or if that shows something new.
 */
export function tryFaults(trial: Trial, converged: Simulation, targets: readonly Target[], singly: boolean): void {
  const together = new Trial(trial.subject, trial.memory, trial.given);
  // A template that fails changes nothing, but it hides what the other faults would do.
  const failed = !singly && inflict(together, converged, targets, 'every resource').some(({ fatal }) => fatal);
  const isNew = [...together.sightings.keys()].map((id) => trial.memory.isFirst(`sighting ${id}`)).includes(true);
  for (const target of singly || failed || isNew ? targets : []) {
    const { key, reads } = target;
    for (const path of reads.length > 1 ? reads : []) {
      const label = `${key} loses ${formatPath(path)}`;
      checkValuesKept(trial, after(trial, label, converged.fork().lose(key, path)));
    }
    inflict(trial, converged, [target], key);
    after(trial, `${key} is not observed`, converged.fork().vanish(key));
  }
  trial.reconciles += together.reconciles;
  for (const [id, sighting] of together.sightings) if (!trial.sightings.has(id)) trial.sightings.set(id, sighting);
}

/** One reconcile for each kind of fault. */
function inflict(trial: Trial, converged: Simulation, targets: readonly Target[], who: string): Reconcile[] {
  const reconciles: Reconcile[] = [];
  const attempt = (label: string, among: readonly Target[], fault: Fault): Reconcile | undefined => {
    if (among.length === 0) return undefined;
    const simulation = converged.fork();
    for (const target of among) fault(simulation, target);
    reconciles.push(after(trial, `${who} ${label}`, simulation));
    return reconciles.at(-1);
  };
  const read = targets.filter(({ reads }) => reads.length > 0);
  const [only, ...more] = read.flatMap(({ reads }) => reads);
  const lost = attempt(`loses ${only && more.length === 0 ? formatPath(only) : 'its values'}`, read, losesValues);
  if (lost) checkValuesKept(trial, lost);
  const reporting = targets.filter(({ live }) => live.object.status !== undefined);
  attempt('loses its status', reporting, losesStatus);

  const { platform } = trial.subject;
  const fallible = reporting.filter(
    ({ live: { desired } }) => platform.factsOf(desired.apiVersion, desired.kind).readiness !== 'exists',
  );
  const unready = attempt('is not ready', fallible, (simulation, { key }) => simulation.unready(key));
  const failing = attempt('fails', fallible, (simulation, { key }) => simulation.fail(key));
  const counted = fallible.find((target) => !hasOwnRule(target));
  if (counted && unready?.ready === true && !unready.fatal) {
    trial.step = { label: `${who} is not ready` };
    reportEarly(trial, counted);
  } else if (counted && failing?.ready === true && !failing.fatal) reportHidden(trial, counted, isCompiled(converged));
  return reconciles;
}

function after(trial: Trial, label: string, simulation: Simulation): Reconcile {
  trial.step = { label };
  const reconcile = simulation.reconcile();
  const member = { keys: [], simulation };
  inspect(trial, member, reconcile);
  checkNothingDropped(trial, member, reconcile);
  return reconcile;
}

/** Its variant has said when it counts as ready. */
function hasOwnRule({ live }: Target): boolean {
  return [READINESS_ANNOTATION, RETIRED_ANNOTATION].some((name) => annotationsOf(live.desired)[name] !== undefined);
}

function reportEarly(trial: Trial, { key, live }: Target): void {
  const message = `The request is Ready while this ${live.desired.kind} is not.`;
  const fix = "Take each resource's readiness from its conditions, and the request's from theirs.";
  // A template that calls the request Ready whatever happens has one fault, not one for each resource.
  trial.report({ code: 'ready-too-early', key, message, fix, cause: 'unready' });
}

function reportHidden(trial: Trial, { key, live }: Target, isPromised: boolean): void {
  trial.report({
    code: 'failure-hidden',
    // It is what function-auto-ready does, so most hand-written Compositions have it.
    severity: isPromised ? 'error' : 'warning',
    key,
    cause: '',
    message: `The request stays Ready while this ${live.desired.kind} fails: a provider reports that in Synced, and leaves Ready alone.`,
    fix: 'Count a resource as ready only while its Synced condition is not False.',
  });
}

function checkValuesKept(trial: Trial, { updated, observed, desired }: Reconcile): void {
  for (const key of updated) {
    const [before, next] = [observed.get(key)?.desired, desired.get(key)?.manifest];
    const path = differences(before, next).find((changed) => {
      const value = valueAt(next, changed);
      return value === undefined || value === '';
    });
    if (!path) continue;
    const message = 'This field of a live resource is removed while the value that feeds it is missing.';
    const fix = 'Repeat its observed value.';
    trial.report({ code: 'value-dropped', severity: 'warning', key, path, message, fix, cause: trial.pattern(key) });
  }
}

/** A template that reads the environment must not answer its loss with deletions. */
export function tryWithoutEnvironment(trial: Trial, converged: Simulation): void {
  if (!converged.last?.runs.some(({ input }) => input.requiredResources !== undefined)) return;
  trial.step = { label: 'the environment is missing' };
  const simulation = converged.fork().usePlatform(trial.subject.bare);
  trial.reconciles++;
  checkNothingDropped(trial, { keys: [], simulation }, simulation.reconcile());
}
