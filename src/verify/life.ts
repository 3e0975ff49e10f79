import type { Case } from '../cases/index.js';
import type { FieldPath } from '../model/json.js';
import { family, Simulation } from '../simulate/index.js';
import { checkNothingDropped } from './checks/changes.js';
import { checkNames } from './checks/names.js';
import { checkPolicies } from './checks/policies.js';
import { checkMisses } from './checks/reads.js';
import { checkConnection, noteStatus } from './checks/results.js';
import { checkRepeatable } from './checks/stability.js';
import { probe } from './probe.js';
import { readsOf, tryFaults, tryLateValues, tryWithoutEnvironment } from './steps/faults.js';
import { tryTwins } from './steps/twins.js';
import { tryUpdates } from './steps/updates.js';
import { Trial, type Member, type Memory, type Subject } from './trial.js';
import { checkReady, settle } from './watch.js';

/** Takes one case through its life on one variant. A step that fails ends it, where later ones would only echo that. */
export function live(subject: Subject, memory: Memory, given: Case): Trial {
  const trial = new Trial(subject, memory, given);
  const simulation = new Simulation(subject.platform, given.admitted, {
    variant: subject.composition.metadata.name,
    admitted: true,
  });
  const history: Simulation[] = [];
  const settled = settle(trial, simulation, checkNothingDropped, () => history.push(simulation.fork()));
  // Some branches run only while nothing exists yet.
  if (history[1]) examine(trial, { keys: [], simulation: history[1] }, false);
  const members = family(simulation);
  const [reads = []] = members.map((member) => examine(trial, member, settled));
  for (const key of simulation.resources.keys()) memory.composedKeys.add(trial.pattern(key));
  if (!settled) return trial;

  for (const member of members) checkNames(trial, member);
  tryTwins(trial, simulation);
  if (!checkReady(trial, simulation)) return trial;
  memory.firstReady ??= given;
  noteStatus(memory.filledStatus, simulation.request.status);
  for (const member of members) {
    if (!trial.has('unknown-read')) checkConnection(trial, member);
    checkPolicies(trial, member);
  }

  const values = readsOf(simulation, reads);
  tryLateValues(trial, history, simulation, values);
  tryFaults(trial, simulation, values);
  tryWithoutEnvironment(trial, simulation);
  tryUpdates(trial, simulation);
  return trial;
}

/** Watches the templates of the last reconcile, and returns what they read from composed resources. */
function examine(trial: Trial, member: Member, isSettled: boolean): FieldPath[] {
  const { last } = member.simulation;
  if (!last) return [];
  return last.runs.flatMap((run) => {
    const { reads, misses, isImpure } = probe(run);
    checkMisses(trial, member, last, misses);
    if (isSettled && isImpure) checkRepeatable(trial, member, run, last);
    for (const [root, group, key] of isSettled && member.keys.length === 0 ? misses : []) {
      const isSought =
        root === 'observed' && group === 'resources' && typeof key === 'string' && !last.observed.has(key);
      if (isSought && !trial.memory.soughtKeys.has(key)) trial.memory.soughtKeys.set(key, trial.given);
    }
    return reads;
  });
}
