import { valueAt, withValue, type JsonObject } from '../../../core/model/json.js';
import { requestTree, type Member, type Reconcile, type Simulation, type StepRun } from '../../../simulator/index.js';
import { Fatal } from '../../../simulator/reconcile/result.js';
import { differences } from '../../../core/model/differences.js';
import type { Trial } from '../trial.js';

const ATTEMPTS = 8;
/** A little more than a year, a month, a day and an hour, so that every part of a date moves. */
const CLOCK_STEP_MS = 34_567_890_123;

const UNSTABLE = {
  code: 'unstable-output',
  message: 'This changes between equal reconciles, so Crossplane rewrites it for ever.',
  fix: 'Repeat the observed value of anything random or timed, and sort what `keys` and `values` return.',
};

/** Reports what changes when a step that used randomness or the clock runs again with other numbers and times. */
export function checkRepeatable(trial: Trial, member: Member, run: StepRun, { observed }: Reconcile): void {
  const first = partsOf(run.result);
  let state = 1;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const random = (): number => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
    const result = run.repeat({ random, now: () => Date.UTC(2030, 0) + attempt * CLOCK_STEP_MS });
    if (result instanceof Fatal) continue;
    const again = partsOf(result);
    for (const key of new Set([...first.keys(), ...again.keys()])) {
      const [path] = differences(first.get(key), again.get(key));
      if (!path) continue;
      const isComposed = observed.has(key);
      trial.report(
        { ...UNSTABLE, key: isComposed ? key : undefined, path, cause: isComposed ? trial.pattern(key) : '' },
        member,
      );
    }
  }
}

/** Each desired resource by its key, and everything else under the empty key. */
function partsOf(result: StepRun['result']): Map<string, JsonObject> {
  if (result instanceof Fatal) return new Map();
  const { resources, composite: { connectionDetails, ...composite } = {}, conditions, context } = result.desired;
  const rest = {
    ...composite,
    conditions: conditions.map((it) => ({ ...it })),
    data: { ...context, ...connectionDetails },
  };
  return new Map(
    // A live resource keeps its name, whatever the pipeline says.
    Array.from(resources, ([key, { document, ready }]): [string, JsonObject] => [
      key,
      { ...withValue(document, ['metadata', 'name'], undefined), ready },
    ]),
  ).set('', rest);
}

/** Reports what still changes in a request that never becomes stable. */
export function reportUnstable(trial: Trial, simulation: Simulation, steps: number): void {
  if (trial.has('resource-dropped')) return;
  const earlier = simulation.request;
  simulation.step();
  for (const member of requestTree(simulation).reverse()) {
    const { last } = member.simulation;
    if (!last) continue;
    const [coming] = [...last.created, ...last.deleted];
    if (coming !== undefined) {
      const message = `Resources still come and go after ${steps} reconciles.`;
      return trial.report({ code: 'never-converges', key: coming, message, cause: '' }, member);
    }
    for (const key of last.updated) {
      const [path] = differences(last.observed.get(key)?.desired, last.desired.get(key)?.manifest);
      return trial.report({ ...UNSTABLE, key, path, cause: trial.pattern(key) }, member);
    }
  }
  const [path] = differences(valueAt(earlier, ['status']), valueAt(simulation.request, ['status']), ['status']);
  trial.report({ ...UNSTABLE, path, cause: '' });
}
