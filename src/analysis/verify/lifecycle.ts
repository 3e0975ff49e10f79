import { withLongestName } from '../../apiserver/cases/cases.js';
import type { Case } from '../../apiserver/cases/index.js';
import { requestTree, type Member, type Simulation, type StepTrace } from '../../simulator/index.js';
import { reportIgnoredAnnotations } from './checks/awaited.js';
import { checkNothingDropped } from './checks/changes.js';
import { checkConnection } from './checks/connection.js';
import { checkCloudNames } from './checks/names.js';
import { checkProviderConfigs } from './control-plane.js';
import { checkPolicies } from './checks/policies.js';
import { checkMisses, reportUnknownReads } from './checks/reads.js';
import { noteResults } from './checks/results.js';
import { checkRepeatable } from './checks/stability.js';
import { tryCloudEvents } from './steps/cloud-events.js';
import { bearsLossOfStatus, tryFaults, tryLostReferences, tryWithoutEnvironment } from './steps/faults.js';
import { tryLateValues } from './steps/late-values.js';
import { tryListEdits } from './steps/list-edits.js';
import { tryOtherValues } from './steps/other-values.js';
import { targetsOf } from './steps/targets.js';
import { tryOtherNames } from './steps/name-collisions.js';
import { tryUpdates } from './steps/updates.js';
import { isCompiled, Trial, type VariantNotes, type CheckedComposition } from './trial.js';
import { checkReady, convergeChecked, type Check } from './converge.js';
import { checkComposed } from './checks/composed.js';
import { checkNeverGiven } from './checks/never-given.js';

/**
 * Up to this many cases × variants × resources, each fault is tried by itself in every case. Airframe's templates wait
 * for values in the same way in every case, while a hand-written one can get that wrong in any one.
 */
const MOST_IN_FULL = { compiled: 100, handWritten: 2000 };

/**
 * Checks one case on one variant: its creation, then late values, faults and updates, unless the creation fails.
 * A case that is not tried in full gets all its faults at once, and only the first reconcile of each update.
 * One that takes the way of an earlier case through a template of Airframe's gets a single fault.
 */
export function runLifecycle(subject: CheckedComposition, notes: VariantNotes, given: Case, isLeading: boolean): Trial {
  const trial = new Trial(subject, notes, given);
  const simulation = trial.start();
  const history: Simulation[] = [];
  const { settled, way } = create(trial, simulation, history);
  const compiled = isCompiled(simulation);
  const untraced = targetsOf(trial, simulation, []);
  const isSmall = subject.trials * untraced.length <= MOST_IN_FULL[compiled ? 'compiled' : 'handWritten'];
  const wasInFull = notes.ways.get(way);
  const isKnown = settled && simulation.ready && !isSmall && (isLeading ? wasInFull === true : wasInFull !== undefined);
  trial.isRepeat = isKnown && !given.isFound && bearsLossOfStatus(trial, simulation, untraced);
  // Some branches run only while nothing exists yet.
  if (history[1] && notes.isFirst(`start ${history[1].last?.created.join()}`))
    checkReads(trial, { keys: [], simulation: history[1] }, false);
  const members = requestTree(simulation);
  const examined = isLeading ? members : members.slice(0, trial.isRepeat ? 0 : 1);
  const [traces = []] = examined.map((member) => checkReads(trial, member, settled));
  for (const key of simulation.resources.keys()) notes.composedKeys.add(trial.pattern(key));
  notes.isCompiled ||= compiled;
  if (!settled || !checkComposed(trial, simulation)) return trial;

  for (const member of members) checkCloudNames(trial, member);
  checkProviderConfigs(trial, simulation);
  const hasNewNames = tryOtherNames(trial, simulation);
  // A hand-written template may cut a name to another length in any case, which a short name does not show.
  trial.needsLongestName = !compiled || (hasNewNames && !notes.isFirst('names'));
  if (checkReady(trial, simulation)) {
    noteResults(trial, simulation);
    reportIgnoredAnnotations(trial, simulation);
    for (const member of members) {
      if (!trial.has('unknown-read')) checkConnection(trial, member);
      checkPolicies(trial, member);
    }
  }

  const targets = targetsOf(trial, simulation, traces);
  // The resources, and the values read from them, that no earlier case had together.
  const shape = new Set(targets.map(({ key, reads: paths }) => `${trial.pattern(key)} ${paths.join(' ')}`));
  const isNewShape = examined.length > 0 && notes.isFirst([...shape].join());
  trial.isRepeat &&= !isNewShape;
  trial.isPartial = !(isNewShape || isLeading || isSmall);
  const inFull = !trial.isPartial && !trial.isRepeat;
  // A misspelt field explains other findings, so it has to be seen in each case.
  if (compiled && notes.lap && !trial.has('unknown-read')) notes.ways.set(way, inFull || wasInFull === true);
  tryLateValues(trial, history, simulation, inFull ? targets : []);
  if (!trial.isRepeat) tryFaults(trial, simulation, targets, inFull);
  if (inFull || !compiled) tryOtherValues(trial, simulation, inFull);
  if (!trial.isPartial) {
    tryLostReferences(trial, simulation);
    tryWithoutEnvironment(trial, simulation);
  }
  tryCloudEvents(trial, simulation);
  if (given.isFound) return trial;
  // First, because another update can move an item by chance, and would then give a vaguer finding.
  tryListEdits(trial, simulation);
  tryUpdates(trial, simulation);
  return trial;
}

/** Steps a new request until it is stable. `way` stands for the branches that each of its reconciles took. */
function create(trial: Trial, simulation: Simulation, history: Simulation[]): { settled: boolean; way: string } {
  const { lap } = trial.notes;
  const laps: (string | undefined)[] = [];
  const check: Check = (_, member, reconcile) => {
    laps.push(lap?.());
    checkNothingDropped(trial, member, reconcile);
  };
  lap?.();
  return { settled: convergeChecked(trial, simulation, check, history), way: laps.join() };
}

/** Creates a case again under the longest name and namespace, as only some cases have those. */
export function runWithLongestName({ subject, notes, given }: Trial): Trial | undefined {
  const longest = withLongestName(subject.space, given);
  if (!longest) return undefined;
  const trial = new Trial(subject, notes, longest);
  const simulation = trial.start();
  if (!convergeChecked(trial, simulation, checkNothingDropped)) return trial;
  for (const member of requestTree(simulation)) checkCloudNames(trial, member);
  tryOtherNames(trial, simulation);
  return trial;
}

/** Checks what the steps of the last reconcile read, and returns that. An entry is undefined where it is unknown. */
function checkReads(trial: Trial, member: Member, isSettled: boolean): (StepTrace | undefined)[] {
  const { last } = member.simulation;
  if (!last) return [];
  return last.runs.map((run) => {
    const trace = run.trace();
    if (!trace) reportUnknownReads(trial, member, run);
    const misses = trace?.misses ?? [];
    checkMisses(trial, member, last, misses);
    checkNeverGiven(trial, member, run, misses);
    if (isSettled && run.isImpure) checkRepeatable(trial, member, run, last);
    for (const [root, group, key] of isSettled && member.keys.length === 0 ? misses : []) {
      const isSought =
        root === 'observed' && group === 'resources' && typeof key === 'string' && !last.observed.has(key);
      if (isSought && !trial.notes.soughtKeys.has(key)) trial.notes.soughtKeys.set(key, trial.given);
    }
    return trace;
  });
}
