import { VARIANT_LABEL } from '../../core/model/conventions.js';
import { jsonEqual, type JsonObject } from '../../core/model/json.js';
import type { Composition, PipelineStep } from '../../core/model/objects.js';
import type { DesiredState } from '../functions/function.js';
import { planPipeline, type PlannedStep } from '../functions/index.js';
import { isResourcesMode } from '../functions/patch-and-transform/read.js';
import { functionInput } from './function-input.js';
import { Fatal } from './result.js';
import { StepRun } from './step-run.js';
import type { PipelineRun } from './world.js';

/** Crossplane calls a function again while it asks for other resources, up to this many times. */
const REQUIREMENT_ROUNDS = 5;

/** Runs a Composition's steps in order. It throws a `Fatal` where a function returns one. */
export function runPipeline(run: PipelineRun, composition: Composition): DesiredState {
  const { steps, unsupported } = planPipeline(run.world.platform, composition);
  if (unsupported[0]) throw new Fatal(unsupported[0].code, unsupported[0].message);
  const pipeline = steps.map(({ step }) => step);
  let desired: DesiredState = { resources: new Map(), context: {}, conditions: [] };
  const { world, state, warnings, runs } = run;
  const own = { world, state, warnings, runs, variant: composition.metadata.labels?.[VARIANT_LABEL] };
  for (const planned of steps) {
    try {
      desired = runStep(own, planned, pipeline, desired);
    } catch (error) {
      if (!(error instanceof Fatal) || isResourcesMode(composition)) throw error;
      throw new Fatal(error.code, `pipeline step "${planned.step.step}" returned a fatal result: ${error.message}`);
    }
  }
  return desired;
}

function runStep(
  run: PipelineRun,
  { step, fn }: PlannedStep,
  pipeline: PipelineStep[],
  start: DesiredState,
): DesiredState {
  const earlierWarnings = run.warnings.length;
  let asked: Readonly<Record<string, JsonObject>> = {};
  let before = start;
  for (let round = 0; round <= REQUIREMENT_ROUNDS; round++) {
    run.warnings.length = earlierWarnings;
    const stepRun = new StepRun({ fn, step, pipeline, before, input: functionInput(run, step, before, asked) }, run);
    run.runs.push(stepRun);
    if (stepRun.result instanceof Fatal) throw stepRun.result;
    const { desired, requirements = {} } = stepRun.result;
    if (jsonEqual(requirements, asked)) return desired;
    [asked, before] = [requirements, { ...start, context: desired.context }];
  }
  throw new Fatal('template-failed', `requirements didn't stabilize after ${REQUIREMENT_ROUNDS} iterations`);
}
