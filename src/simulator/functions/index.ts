import type { Finding } from '../../core/findings/finding.js';
import { HARMLESS_STEPS_ANNOTATION } from '../../core/model/conventions.js';
import type { Composition, PipelineStep } from '../../core/model/objects.js';
import { mapOf, textOf } from '../../core/model/json.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { autoReady } from './auto-ready.js';
import type { PipelineFunction } from './function.js';
import { goTemplating } from './go-templating/index.js';

/** Every function that the simulator has. The first that recognises a step runs it. */
const FUNCTIONS: readonly PipelineFunction[] = [goTemplating, autoReady];

const DESCRIPTIONS = FUNCTIONS.map(({ description }) => description);
const expected = `a pipeline of ${DESCRIPTIONS.slice(0, -1).join(', ')}, and ${DESCRIPTIONS.at(-1)}`;

export interface PlannedStep {
  readonly step: PipelineStep;
  readonly fn: PipelineFunction;
}

/** Pairs each step of a Composition with its function, and reports everything that the simulator cannot run. */
export function planPipeline(
  { functions }: LoadedPlatform,
  { metadata, spec }: Composition,
): { steps: PlannedStep[]; unsupported: Finding[]; skipped?: PipelineStep[] } {
  const common = { severity: 'error', where: [metadata.name] } as const;
  const mode = spec.mode ?? (spec.pipeline ? 'Pipeline' : 'Resources');
  if (mode !== 'Pipeline' || !spec.pipeline?.length) {
    const problem = mode === 'Pipeline' ? 'has no pipeline step' : `is in mode ${mode}, which Airframe cannot run`;
    const message = `Composition "${metadata.name}" ${problem}.`;
    return { steps: [], unsupported: [{ ...common, code: 'unsupported-mode', message, expected }] };
  }
  const [steps, unsupported]: [PlannedStep[], Finding[]] = [[], []];
  const harmless = metadata.annotations?.[HARMLESS_STEPS_ANNOTATION]?.split(',') ?? [];
  const skipped: PipelineStep[] = [];
  for (const step of spec.pipeline) {
    const fn = [...functions, ...FUNCTIONS].find((each) => each.recognises(step));
    const problem = fn
      ? fn.unsupported(step)
      : `uses ${textOf(mapOf(step.functionRef).name)}, which Airframe cannot run`;
    if (problem !== undefined && harmless.includes(step.step)) {
      skipped.push(step);
      continue;
    }
    if (fn) steps.push({ step, fn });
    if (problem === undefined) continue;
    const fix =
      'Render this Composition with the Crossplane CLI, which runs the functions themselves. If the step leaves composed resources alone, declare it harmless.';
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

/** Warns of each step that is left out because it is declared harmless and cannot be run. */
export function skippedSteps(platform: LoadedPlatform, composition: Composition): Finding[] {
  const { name } = composition.metadata;
  return (planPipeline(platform, composition).skipped ?? []).map(({ step, functionRef }) => ({
    code: 'step-skipped',
    severity: 'warning',
    message: `Step "${step}" of ${name} was left out: Airframe cannot run ${functionRef.name}, and the step is declared harmless.`,
  }));
}
