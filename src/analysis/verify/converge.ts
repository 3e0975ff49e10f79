import { READINESS_ANNOTATION } from '../../core/model/conventions.js';
import { annotationsOf, describeObject } from '../../core/model/objects.js';
import { isAssumed, referencedObjects } from '../../simulator/reconcile/references.js';
import { requestTree, type Member, type Reconcile, type Simulation } from '../../simulator/index.js';
import { checkAdmission } from './checks/admission.js';
import { awaitedValueFix, reportAssumed } from './checks/awaited.js';
import { checkChanges } from './checks/changes.js';
import { checkApplied, checkSettled } from './checks/providers.js';
import { reportUnstable } from './checks/stability.js';
import { isCompiled, type Detection, type Trial } from './trial.js';

/** `kind-changed` is reported as a change, and a wait only if it never ends. */
const HARMLESS = ['revision-assumed', 'kind-changed', 'patch-waiting'];

export type Check = (trial: Trial, member: Member, reconcile: Reconcile) => void;

/** Runs the checks that apply to every reconcile. */
export function inspect(trial: Trial, member: Member, reconcile: Reconcile): void {
  trial.reconciles++;
  if (reconcile.fatal?.code === 'unsupported-function') reportFatal(trial, member, reconcile);
  for (const { code, key, path, message } of reconcile.warnings) {
    if (!HARMLESS.includes(code)) trial.report({ code, key, path, message, cause: placeOfPatch(message) }, member);
  }
  checkAdmission(trial, member, reconcile);
  checkApplied(trial, member, reconcile);
}

function placeOfPatch(message: string): string | undefined {
  return /^.*?the patch \S+/s.exec(message)?.[0];
}

function waitingFix(simulation: Simulation): string {
  const { last } = simulation;
  const madeUp = (last ? referencedObjects(last) : []).filter(isAssumed).map((object) => describeObject(object));
  if (madeUp.length === 0) return awaitedValueFix(simulation, []) ?? 'Check what the template waits for.';
  return `Airframe made up ${madeUp.join(' and ')}. If the template reads a key of its data, add an example of that kind with that key to the environment file.`;
}

function unreadyFix(simulation: Simulation, unready: readonly string[]): string {
  const [key = ''] = unready;
  const live = simulation.resources.get(key);
  const hasRule = live !== undefined && annotationsOf(live.desired)[READINESS_ANNOTATION] !== undefined;
  const awaited = awaitedValueFix(simulation, [key]);
  if (hasRule) return awaited ?? 'Its readyWhen never holds. Check the fields and the conditions that it names.';
  if (isCompiled(simulation))
    return "If its kind has no Ready condition, use readyWhen, or declare its `readiness` in the Platform's kinds.";
  const mark = 'Mark each resource ready: by its annotation, or by function-auto-ready if it has a Ready condition.';
  if (awaited === undefined) return mark;
  // A template that says False has a rule of its own. One that says nothing may only have forgotten to.
  const result = simulation.last?.runs.at(-1)?.result;
  const isJudged = result && 'desired' in result && result.desired.resources.get(key)?.ready === 'False';
  return isJudged ? awaited : `${mark} ${awaited}`;
}

export function reportFatal(trial: Trial, member: Member, { fatal }: Reconcile): void {
  if (!fatal) return;
  // The place in the template is the cause. The rest of the message may hold the case's values.
  const cause =
    /^.*?template: \S+/s.exec(fatal.message)?.[0] ?? placeOfPatch(fatal.message) ?? trial.pattern(fatal.message);
  trial.report({ code: fatal.code, message: fatal.message, cause }, member);
}

/**
 * Steps a request until it is stable, and checks each reconcile. Returns whether it got there without an error.
 * `history` receives the simulation as it was before each step.
 */
export function convergeChecked(trial: Trial, simulation: Simulation, check: Check, history?: Simulation[]): boolean {
  history?.push(simulation.fork());
  const onStep = (stable: boolean): void => {
    for (const member of requestTree(simulation)) {
      const { last } = member.simulation;
      if (!last) continue;
      inspect(trial, member, last);
      check(trial, member, last);
      checkChanges(trial, member, last);
      if (!stable) continue;
      reportFatal(trial, member, last);
      checkSettled(trial, member);
      reportAssumed(trial, member);
    }
    if (!stable) history?.push(simulation.fork());
  };
  const { stable, steps } = simulation.converge({ onStep });
  if (!stable) reportUnstable(trial, simulation, steps.length);
  return stable && requestTree(simulation).every((member) => !member.simulation.last?.fatal);
}

/** Reports a settled request that is not Ready, unless an earlier finding says why. */
export function checkReady(trial: Trial, simulation: Simulation): boolean {
  if (simulation.ready) return true;
  if (
    trial.has(
      'unknown-read',
      'change-refused',
      'change-defeated',
      'no-schema',
      'patch-failed',
      'readiness-check-failed',
    )
  )
    return false;
  const member = requestTree(simulation).findLast((it) => !it.simulation.ready) ?? { keys: [], simulation };
  const { last, resources } = member.simulation;
  const unready = [...(last?.desired ?? [])].filter(([, { ready }]) => !ready).map(([key]) => key);
  const [refused, live] = [...resources].find(([, { report }]) => report?.refusal !== undefined) ?? [];
  if ([...trial.detections.values()].some(({ finding }) => finding.where?.at(-1) === refused)) return false;
  const isUnresolved = ({ finding: { code, severity, where } }: Detection): boolean =>
    code === 'unresolved-reference' && severity === 'error' && unready.includes(where?.at(-1) ?? '');
  if ([...trial.detections.values()].some(isUnresolved)) return false;
  const said = last?.conditions.findLast(({ status, message }) => status !== 'True' && message)?.message;
  const wait = last?.warnings.find(({ code }) => code === 'patch-waiting');
  const symptom = {
    code: 'never-ready',
    message: 'The request settles without becoming Ready, although every provider has done its part.',
    found: live?.report?.refusal ?? said,
    fix: unready.length === 0 ? waitingFix(member.simulation) : unreadyFix(member.simulation, unready),
  };
  const waiting = wait && {
    key: wait.key,
    found: wait.message,
    fix: 'See that the field always gets a value, or make the patch Optional.',
  };
  trial.report({ ...symptom, key: unready[0], ...waiting }, member);
  return false;
}
