import { formatPath } from '../../../core/model/json.js';
import { assumedValues, isUsage, type Simulation } from '../../../simulator/index.js';
import { isFunctionSecret, isPatched } from '../patched-resources.js';
import type { Trial } from '../trial.js';
import { inspect } from '../converge.js';
import type { FaultTarget } from './targets.js';

/**
 * Reports a request that is Ready before all its resources exist: at a step of its `history`, or when one of
 * `targets` turns Ready before it reports its values.
 */
export function tryLateValues(
  trial: Trial,
  history: readonly Simulation[],
  converged: Simulation,
  targets: readonly FaultTarget[],
): void {
  const wanted = [...converged.resources]
    .filter(([key, { desired }]) => !isUsage(desired) && !isFunctionSecret(key, desired))
    .map(([key]) => key);
  const missingFrom = ({ resources }: Simulation): string | undefined => wanted.find((key) => !resources.has(key));
  const waits = (simulation: Simulation): boolean => {
    const key = missingFrom(simulation);
    if (key === undefined || !simulation.ready) return key !== undefined;
    const message =
      'The request is Ready before this resource exists. Crossplane does not count what a template leaves out.';
    const fix = isPatched(trial.subject.composition, key)
      ? 'Give the resource that supplies the value a NonEmpty readiness check on it. A later step of another function can also undo the unreadiness that a Required patch sets.'
      : "While a resource is left out, set the ready annotation of the request's own document to False.";
    trial.report({ code: 'ready-too-early', key, message, fix, cause: 'withheld' });
    return false;
  };
  trial.step = undefined;
  history.forEach(waits);
  // A request that became Ready without an assumed value needs no search for one while it waits.
  const options = { keepsPlaceholders: assumedValues(converged).length === 0 };
  for (const { key, reads } of targets) {
    const start = history.find(({ resources }) => resources.has(key));
    if (!start || reads.length === 0 || missingFrom(start) === undefined) continue;
    trial.step = { label: `${key} is Ready before it has ${reads.map(formatPath).join(', ')}` };
    const simulation = reads.reduce((late, path) => late.lose(key, path), start.fork(options));
    for (let steps = 0; steps <= history.length; steps++) {
      const last = simulation.step();
      inspect(trial, { keys: [], simulation }, last);
      // Only what was just created can still change the request's readiness, unless a nested request is at work.
      if (!waits(simulation) || (last.created.length === 0 && simulation.nested.size === 0)) break;
    }
  }
}
