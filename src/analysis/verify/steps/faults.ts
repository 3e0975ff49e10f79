import { READINESS_ANNOTATION, RETIRED_ANNOTATION } from '../../../core/model/conventions.js';
import { formatPath, valueAt } from '../../../core/model/json.js';
import type { Reconcile, Simulation } from '../../../simulator/index.js';
import { patchSources } from '../../../simulator/functions/patch-and-transform/read.js';
import { referencedObjects } from '../../../simulator/reconcile/references.js';
import { annotationsOf } from '../../../core/model/objects.js';
import { checkNothingDropped } from '../checks/changes.js';
import { hasReadinessChecks, isPatched } from '../patched-resources.js';
import { differences } from '../../../core/model/differences.js';
import { isCompiled, Trial } from '../trial.js';
import { inspect } from '../converge.js';
import type { FaultTarget } from './targets.js';

/**
 * Lets the resources of a converged request lose their values, turn unready and fail: all at once, and one at a
 * time if `singly` or if that shows something new.
 */
export function tryFaults(trial: Trial, converged: Simulation, targets: readonly FaultTarget[], singly: boolean): void {
  const together = new Trial(trial.subject, trial.notes, trial.given);

  const isSuspect = !singly && injectAllFaults(together, converged, targets);
  const isNew = [...together.detections.keys()].map((id) => trial.notes.isFirst(`detection ${id}`)).includes(true);
  for (const target of singly || isSuspect || isNew ? targets : []) {
    injectEachFault(trial, converged, target);
  }
  trial.reconciles += together.reconciles;
  for (const [id, detection] of together.detections) if (!trial.detections.has(id)) trial.detections.set(id, detection);
}

/** Whether the request keeps all its resources and their values, with nothing to report, when each loses its status. */
export function bearsLossOfStatus(trial: Trial, converged: Simulation, targets: readonly FaultTarget[]): boolean {
  const aside = new Trial(trial.subject, trial.notes, trial.given);
  const blank = targets.filter(hasStatus).reduce(loseStatus, converged.fork());
  const lost = reconcileChecked(aside, 'every resource loses its status', blank);
  checkValuesKept(aside, lost);
  trial.reconciles += aside.reconciles;
  return lost.fatal === undefined && aside.detections.size === 0;
}

/** Tries all faults at once. Returns whether to try them singly too, as a template that fails hides the rest. */
function injectAllFaults(trial: Trial, converged: Simulation, targets: readonly FaultTarget[]): boolean {
  const [blank, failing] = [converged.fork(), converged.fork()];
  for (const target of targets) {
    if (hasStatus(target)) loseStatus(blank, target);
    if (canFail(trial, target)) failing.unready(target.key).fail(target.key);
  }
  const lost = reconcileChecked(trial, 'every resource loses its status', blank);
  const failed = reconcileChecked(trial, 'every resource fails', failing);
  const counts = targets.some((target) => canFail(trial, target) && !hasOwnRule(trial, target));
  return lost.fatal !== undefined || failed.fatal !== undefined || (counts && failed.ready);
}

/** Tries each fault of one resource in a reconcile of its own. */
function injectEachFault(trial: Trial, converged: Simulation, target: FaultTarget): void {
  const { key, reads } = target;
  // Patches hand a value over in the request's status, so its loss reaches another resource one reconcile later.
  const reconciles = patchSources(trial.subject.composition).length > 0 ? 2 : 1;
  for (const path of reads) {
    const [label, simulation] = [`${key} loses ${formatPath(path)}`, converged.fork().lose(key, path)];
    for (let left = reconciles; left > 0; left--) checkValuesKept(trial, reconcileChecked(trial, label, simulation));
  }
  if (hasStatus(target)) reconcileChecked(trial, `${key} loses its status`, loseStatus(converged.fork(), target));
  reconcileChecked(trial, `${key} is not observed`, converged.fork().vanish(key));
  if (!canFail(trial, target)) return;
  const staysReady = ({ ready, fatal }: Reconcile): boolean => ready && !fatal && !hasOwnRule(trial, target);
  const isIgnored = staysReady(reconcileChecked(trial, `${key} is not ready`, converged.fork().unready(key)));
  if (isIgnored) reportEarly(trial, target);
  const isHidden = staysReady(reconcileChecked(trial, `${key} fails`, converged.fork().fail(key)));
  if (isHidden && !isIgnored) reportHidden(trial, target, isCompiled(converged));
}

/** Takes away the objects that a request reads through a `Reference`. Nothing live may change. */
export function tryLostReferences(trial: Trial, converged: Simulation): void {
  if (!converged.last || referencedObjects(converged.last).length === 0) return;
  const labels = { status: 'what it reads loses its status', object: 'what it reads is missing' } as const;
  for (const what of ['status', 'object'] as const) {
    checkValuesKept(trial, reconcileChecked(trial, labels[what], converged.fork().loseReferences(what)));
  }
}

function hasStatus({ live }: FaultTarget): boolean {
  return live.object.status !== undefined;
}

function canFail({ subject }: Trial, target: FaultTarget): boolean {
  const { apiVersion, kind } = target.live.desired;
  return hasStatus(target) && subject.platform.factsOf(apiVersion, kind).readiness !== 'exists';
}

function loseStatus(simulation: Simulation, { key }: FaultTarget): Simulation {
  return simulation.lose(key, ['status']).lose(key, ['connectionDetails']);
}

function reconcileChecked(trial: Trial, label: string, simulation: Simulation): Reconcile {
  trial.step = { label };
  const reconcile = simulation.reconcile();
  const member = { keys: [], simulation };
  inspect(trial, member, reconcile);
  checkNothingDropped(trial, member, reconcile);
  return reconcile;
}

/** Whether the variant overrides when this resource counts as ready. */
function hasOwnRule({ subject }: Trial, { key, live }: FaultTarget): boolean {
  if (hasReadinessChecks(subject.composition, key)) return true;
  return [READINESS_ANNOTATION, RETIRED_ANNOTATION].some((name) => annotationsOf(live.desired)[name] !== undefined);
}

function reportEarly(trial: Trial, { key, live }: FaultTarget): void {
  const message = `The request is Ready while this ${live.desired.kind} is not.`;
  const fix = "Take each resource's readiness from its conditions, and the request's from theirs.";
  // A template that calls the request Ready whatever happens has one fault, not one for each resource.
  trial.report({ code: 'ready-too-early', key, message, fix, cause: 'unready' });
}

function reportHidden(trial: Trial, { key, live }: FaultTarget, isPromised: boolean): void {
  trial.report({
    code: 'failure-hidden',
    // It is what function-auto-ready does, so most hand-written Compositions have it.
    severity: isPromised ? 'error' : 'warning',
    key,
    cause: '',
    message: `The request stays Ready while this ${live.desired.kind} fails: a provider reports that in Synced, and leaves Ready alone.`,
    fix: isPatched(trial.subject.composition, key)
      ? 'Give it readinessChecks of the type MatchCondition, for Ready and for Synced.'
      : 'Count a resource as ready only while its Synced condition is not False.',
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
    const fix = isPatched(trial.subject.composition, key)
      ? 'A patch cannot keep the value. Use a reference or a selector of the provider, or a template that repeats the observed value.'
      : 'Repeat its observed value.';
    trial.report({ code: 'value-dropped', severity: 'warning', key, path, message, fix, cause: trial.pattern(key) });
  }
}

/** Reports resources that are deleted when the environment that a step requires is missing. */
export function tryWithoutEnvironment(trial: Trial, converged: Simulation): void {
  if (!converged.last?.runs.some(({ input }) => input.requiredResources !== undefined)) return;
  trial.step = { label: 'the environment is missing' };
  const simulation = converged.fork().usePlatform(trial.subject.bare);
  trial.reconciles++;
  checkNothingDropped(trial, { keys: [], simulation }, simulation.reconcile());
}
