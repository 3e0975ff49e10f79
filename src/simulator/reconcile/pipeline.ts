import type { Composition } from '../../core/model/objects.js';
import { runGoTemplating } from '../functions/go-templating.js';
import { isHealthy } from '../functions/health.js';
import type { Outcome, PipelineRun } from './pipeline-state.js';
import { Fatal } from './state.js';
import { functionOf, unsupportedParts } from '../functions/steps.js';

const START: Outcome = { resources: new Map(), context: {}, conditions: [] };

/** Runs a Composition's steps in order. It throws a `Fatal` where a function returns one. */
export function runPipeline(run: PipelineRun, composition: Composition): Outcome {
  const [unsupported] = unsupportedParts(composition);
  if (unsupported) throw new Fatal(unsupported.code, unsupported.message);
  let outcome = START;
  for (const step of composition.spec.pipeline ?? []) {
    try {
      outcome = functionOf(step) === 'auto-ready' ? runAutoReady(run, outcome) : runGoTemplating(run, step, outcome);
    } catch (error) {
      if (!(error instanceof Fatal)) throw error;
      throw new Fatal(error.code, `pipeline step "${step.step}" returned a fatal result: ${error.message}`);
    }
  }
  return outcome;
}

function runAutoReady({ state }: PipelineRun, before: Outcome): Outcome {
  const resources = new Map(before.resources);
  for (const [key, { document, ready }] of resources) {
    const live = state.resources.get(key);
    if (ready === 'Unspecified' && live && isHealthy(live.object)) resources.set(key, { document, ready: 'True' });
  }
  return { ...before, resources };
}
