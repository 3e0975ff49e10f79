import { READINESS_ANNOTATION } from '../../../core/model/conventions.js';
import { jsonEqual } from '../../../core/model/json.js';
import { annotationsOf } from '../../../core/model/objects.js';
import type { Simulation } from '../../../simulator/index.js';
import { meaningOf } from '../../../simulator/providers/awaited.js';
import { describeAwaited } from '../../../simulator/providers/expected.js';
import { otherValues, reporting, type OtherValue } from '../../../simulator/providers/other-values.js';
import { assumedIn, assumption } from '../../../simulator/reconcile/unjudged.js';
import { checkNothingDropped } from '../checks/changes.js';
import { isCompiled, type Trial } from '../trial.js';

/** A value that passes through the request's status takes a second one. */
const RECONCILES = 2;

/**
 * Lets each resource report the other values that the template compares its status with. Nothing may be dropped, and
 * readiness that rests on a made-up value is named. Unless `inFull`, only values that no earlier case got are tried.
 */
export function tryOtherValues(trial: Trial, converged: Simulation, inFull: boolean): void {
  // A template of Airframe's keeps what exists, so only a rule of readiness can depend on such a value.
  const lives = [...converged.resources.values()];
  if (isCompiled(converged) && !lives.some(({ desired }) => READINESS_ANNOTATION in annotationsOf(desired))) return;
  for (const other of otherValues([converged])) {
    if (!trial.notes.isFirst(trial.pattern(other.key) + describeAwaited(other)) && !inFull) continue;
    trial.step = { label: `${other.key} reports ${describeAwaited(other)}` };
    // What such a value adds is not checked, so its branches do not count as reached.
    const simulation = reporting(converged.fork().usePlatform(trial.subject.platform.unwatched), other);
    for (let left = RECONCILES; left > 0; left--) {
      trial.reconciles++;
      checkNothingDropped(trial, { keys: [], simulation }, simulation.reconcile());
    }
    trial.step = undefined;
    const fails = simulation.last?.fatal !== undefined;
    // A resource that the value adds has had no time to become ready.
    const isHeld = !simulation.ready && simulation.resources.size <= converged.resources.size;
    if (converged.ready && (fails || isHeld)) reportLuck(trial, converged, other, fails);
  }
}

/** The request is Ready with the value that was made up, and not with `other`. */
function reportLuck(trial: Trial, converged: Simulation, other: OtherValue, fails: boolean): void {
  const { key, path, present, isNamed, isPresentTested } = other;
  const kind = converged.resources.get(key)?.stored.kind ?? '';
  if (assumedIn(converged).some((it) => it.key === key && jsonEqual(it.path, path))) return;
  if (!isPresentTested && !(isNamed && meaningOf(other) === 'success')) return;
  const symptom = assumption(key, kind, { path, awaited: present });
  const outcome = fails ? 'the template fails' : 'the request is not Ready';
  const message = isPresentTested
    ? symptom.message
    : `Airframe assumes that the ${kind} never reports ${describeAwaited(other)}, with which ${outcome}.`;
  trial.report({ ...symptom, message, cause: `${trial.pattern(key)} ${trial.pattern(message)}` });
}
