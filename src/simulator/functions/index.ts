import type { Finding } from '../../core/findings/finding.js';
import { memoized } from '../../core/memo.js';
import { HARMLESS_STEPS_ANNOTATION } from '../../core/model/conventions.js';
import type { Composition, PipelineStep } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { autoReady } from './auto-ready.js';
import { environmentConfigs } from './environment-configs.js';
import type { PipelineFunction, PlannedStep } from './function.js';
import { goTemplating } from './go-templating/index.js';
import { emptyFieldWarnings, withoutEmptyFields } from './patch-and-transform/empty-fields.js';
import { patchAndTransform, resourcesModeSteps } from './patch-and-transform/index.js';
import { isResourcesMode } from './patch-and-transform/read.js';
import { recognise, type InstalledFunction } from './recognition.js';
import { runningFunction } from './remote/running-function.js';

/** Every function that the simulator has. */
const FUNCTIONS: readonly PipelineFunction[] = [goTemplating, patchAndTransform, environmentConfigs, autoReady];

const DESCRIPTIONS = FUNCTIONS.map(({ description }) => description);
const expected = `a pipeline of ${DESCRIPTIONS.slice(0, -1).join(', ')}, and ${DESCRIPTIONS.at(-1)}`;

export type { PlannedStep };

/** Pairs each step of a Composition with its function, and reports everything that the simulator cannot run. */
export const planPipeline = memoized(pairSteps);

function pairSteps(
  platform: LoadedPlatform,
  stated: Composition,
): { steps: PlannedStep[]; unsupported: Finding[]; skipped?: PipelineStep[] } {
  const composition = withoutEmptyFields(stated);
  const { metadata, spec } = composition;
  if (isResourcesMode(composition) && spec.resources)
    return { steps: resourcesModeSteps(composition), unsupported: [] };
  const common = { severity: 'error', where: [metadata.name] } as const;
  const { mode = 'Pipeline' } = spec;
  if (mode !== 'Pipeline' || !spec.pipeline?.length) {
    const lack = mode === 'Resources' ? 'but has no resources' : 'which Crossplane does not have';
    const problem = mode === 'Pipeline' ? 'has no pipeline step' : `is in mode ${mode}, ${lack}`;
    const message = `Composition "${metadata.name}" ${problem}.`;
    return { steps: [], unsupported: [{ ...common, code: 'unsupported-mode', message, expected }] };
  }
  const [steps, unsupported]: [PlannedStep[], Finding[]] = [[], []];
  const harmless = metadata.annotations?.[HARMLESS_STEPS_ANNOTATION]?.split(',') ?? [];
  const skipped: PipelineStep[] = [];
  for (const step of spec.pipeline) {
    const { name } = step.functionRef;
    const { fn, source } = functionOf(platform, step);
    const problem = fn
      ? fn.unsupported(step)
      : `uses ${name}${source ? ` (${source})` : ''}, which Airframe cannot run`;
    if (problem !== undefined && harmless.includes(step.step)) {
      skipped.push(step);
      continue;
    }
    if (fn) steps.push({ step, fn });
    if (problem === undefined) continue;
    const fix = `Start the function with --insecure, and pass --function ${name}=HOST:PORT. If the step leaves composed resources alone, declare it harmless.`;
    unsupported.push({
      ...common,
      code: 'unsupported-step',
      message: `Step "${step.step}" ${problem}.`,
      expected,
      fix,
    });
  }
  return { steps, unsupported, skipped };
}

function functionOf(
  { running, functions, installedFunctions }: LoadedPlatform,
  step: PipelineStep,
): ReturnType<typeof recognise> {
  const given = running.find(({ name }) => name === step.functionRef.name);
  const fn = given ? runningFunction(given.name, given.address) : functions.find((it) => it.recognises(step));
  return fn ? { fn } : stockFunctionOf(step, installedFunctions);
}

/** Which of the simulator's own functions runs a step. */
export function stockFunctionOf(
  step: PipelineStep,
  installed: readonly InstalledFunction[],
): ReturnType<typeof recognise> {
  return recognise(step, installed, FUNCTIONS);
}

/** Warns of what is left out: a step that is declared harmless and cannot be run, and an empty field of a base. */
export function skippedSteps(platform: LoadedPlatform, composition: Composition): Finding[] {
  const { name } = composition.metadata;
  const steps = (planPipeline(platform, composition).skipped ?? []).map(({ step, functionRef }): Finding => ({
    code: 'step-skipped',
    severity: 'warning',
    message: `Step "${step}" of ${name} was left out: Airframe cannot run ${functionRef.name}, and the step is declared harmless.`,
  }));
  return [...steps, ...emptyFieldWarnings(composition)];
}
