import { GO_TEMPLATING } from '../../../core/model/crossplane.js';
import { textOf, valueAt, withValue, type JsonObject } from '../../../core/model/json.js';
import { requestTree, type Reconcile, type Simulation, type TemplateRun } from '../../../simulator/index.js';
import { annotationsOf } from '../../../core/model/objects.js';
import { decodeOutput } from '../../../simulator/functions/output-stream.js';
import { Fatal } from '../../../simulator/reconcile/state.js';
import { differences } from '../../../core/model/differences.js';
import { rerun } from '../probe.js';
import type { Member, Trial } from '../trial.js';

const ATTEMPTS = 8;
/** A little more than a year, a month, a day and an hour, so that every part of a date moves. */
const CLOCK_STEP_MS = 34_567_890_123;

const UNSTABLE = {
  code: 'unstable-output',
  message: 'This changes between equal reconciles, so Crossplane rewrites it for ever.',
  fix: 'Repeat the observed value of anything random or timed, and sort what `keys` and `values` return.',
};

/** Runs a template that used chance or the clock again, with others. */
export function checkRepeatable(trial: Trial, member: Member, run: TemplateRun, { observed }: Reconcile): void {
  const first = documentsOf(run.output);
  let state = 1;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const random = (): number => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
    const output = rerun(run, { random, now: () => Date.UTC(2030, 0) + attempt * CLOCK_STEP_MS });
    if (output === undefined || output === run.output) continue;
    const again = documentsOf(output);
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

function documentsOf(output = ''): Map<string, JsonObject> {
  try {
    return new Map(
      decodeOutput(output, []).map((document) => [
        textOf(annotationsOf(document)[GO_TEMPLATING.keyAnnotation]) || textOf(document.kind),
        // A live resource keeps its name, whatever the template says.
        withValue(document, ['metadata', 'name'], undefined),
      ]),
    );
  } catch (error) {
    if (error instanceof Fatal) return new Map();
    throw error;
  }
}

/** Says what still changes in a request that does not settle. */
export function reportRestless(trial: Trial, simulation: Simulation, steps: number): void {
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
