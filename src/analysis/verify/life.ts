import { withLongestName } from '../../apiserver/cases/cases.js';
import type { Case } from '../../apiserver/cases/index.js';
import { requestTree, type Simulation, type StepTrace } from '../../simulator/index.js';
import { checkNothingDropped } from './checks/changes.js';
import { checkConnection } from './checks/connection.js';
import { checkNames } from './checks/names.js';
import { checkPolicies } from './checks/policies.js';
import { checkMisses, reportUnknownReads } from './checks/reads.js';
import { noteResults } from './checks/results.js';
import { checkRepeatable } from './checks/stability.js';
import { isCompiled } from './compiled.js';
import { tryFaults, tryWithoutEnvironment } from './steps/faults.js';
import { tryLateValues } from './steps/late-values.js';
import { targetsOf } from './steps/targets.js';
import { tryTwins } from './steps/twins.js';
import { tryUpdates } from './steps/updates.js';
import { Trial, type Member, type Memory, type Subject } from './trial.js';
import { checkReady, settle } from './watch.js';

/**
 * Up to this many cases times variants times resources, every case is tried in full. The compiler writes the same gates
 * for every class, while a hand-written template can get them wrong for any one.
 */
const MOST_IN_FULL = { compiled: 100, handWritten: 2000 };

/**
 * Takes one case through its life on one variant. A step that fails ends it, where later ones would only echo that.
 * A case that is not tried in full has its faults all at once, and the first reconcile of each update.
 */
export function live(subject: Subject, memory: Memory, given: Case, isLeading: boolean): Trial {
  const trial = new Trial(subject, memory, given);
  const simulation = trial.start();
  const history: Simulation[] = [];
  const settled = settle(trial, simulation, checkNothingDropped, history);
  // Some branches run only while nothing exists yet.
  if (history[1] && memory.isFirst(`start ${history[1].last?.created.join()}`))
    checkReads(trial, { keys: [], simulation: history[1] }, false);
  const members = requestTree(simulation);
  const examined = isLeading ? members : members.slice(0, 1);
  const [traces = []] = examined.map((member) => checkReads(trial, member, settled));
  for (const key of simulation.resources.keys()) memory.composedKeys.add(trial.pattern(key));
  if (!settled) return trial;

  for (const member of members) checkNames(trial, member);
  const hasNewNames = tryTwins(trial, simulation);
  const compiled = isCompiled(simulation);
  // A hand-written template may cut a name to another length in any case, which a short name does not show.
  trial.needsLongestName = !compiled || (hasNewNames && !memory.isFirst('names'));
  if (checkReady(trial, simulation)) {
    noteResults(trial, simulation);
    for (const member of members) {
      if (!trial.has('unknown-read')) checkConnection(trial, member);
      checkPolicies(trial, member);
    }
  }

  const targets = targetsOf(trial, simulation, traces);
  // The resources, and the values read from them, that no earlier case had together.
  const shape = new Set(targets.map(({ key, reads: paths }) => `${trial.pattern(key)} ${paths.join(' ')}`));
  const isSmall = subject.trials * targets.length <= MOST_IN_FULL[compiled ? 'compiled' : 'handWritten'];
  const inFull = memory.isFirst([...shape].join()) || isLeading || isSmall;
  trial.isPartial = !inFull;
  tryLateValues(trial, history, simulation, inFull ? targets : []);
  tryFaults(trial, simulation, targets, inFull);
  if (inFull) tryWithoutEnvironment(trial, simulation);
  tryUpdates(trial, simulation);
  return trial;
}

/** Creates a case again under the longest name and namespace, which the bounds combine with only some classes. */
export function liveWithLongestName({ subject, memory, given }: Trial): Trial | undefined {
  const longest = withLongestName(subject.space, given);
  if (!longest) return undefined;
  const trial = new Trial(subject, memory, longest);
  const simulation = trial.start();
  if (!settle(trial, simulation, checkNothingDropped)) return trial;
  for (const member of requestTree(simulation)) checkNames(trial, member);
  tryTwins(trial, simulation);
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
    if (isSettled && run.isImpure) checkRepeatable(trial, member, run, last);
    for (const [root, group, key] of isSettled && member.keys.length === 0 ? misses : []) {
      const isSought =
        root === 'observed' && group === 'resources' && typeof key === 'string' && !last.observed.has(key);
      if (isSought && !trial.memory.soughtKeys.has(key)) trial.memory.soughtKeys.set(key, trial.given);
    }
    return trace;
  });
}
