import type { Finding } from '../../core/findings/finding.js';
import { GO_TEMPLATING } from '../../core/model/crossplane.js';
import { groupOf, type Composition, type PipelineStep } from '../../core/model/objects.js';
import { mapOf, textOf } from '../../core/model/json.js';

export type StepFunction = 'go-templating' | 'auto-ready';

/** A Function object can have any name, so the step's input says more than its `functionRef`. */
export function functionOf(step: PipelineStep): StepFunction | undefined {
  const group = groupOf(textOf(step.input?.apiVersion));
  if (group === groupOf(GO_TEMPLATING.inputApiVersion)) return 'go-templating';
  if (group === 'autoready.fn.crossplane.io') return 'auto-ready';
  const name = textOf(mapOf(step.functionRef).name);
  if (/auto-?ready/.test(name)) return 'auto-ready';
  return group === '' && name.includes('go-templat') ? 'go-templating' : undefined;
}

const CHECKED = new WeakMap<Composition, Finding[]>();

/** Everything in a Composition that the simulator cannot run. */
export function unsupportedParts(composition: Composition): Finding[] {
  let findings = CHECKED.get(composition);
  if (!findings) CHECKED.set(composition, (findings = check(composition)));
  return findings;
}

function check({ metadata, spec }: Composition): Finding[] {
  const common = { severity: 'error', where: [metadata.name] } as const;
  const expected = 'a pipeline of function-go-templating steps with inline templates, and function-auto-ready';
  const mode = spec.mode ?? (spec.pipeline ? 'Pipeline' : 'Resources');
  if (mode !== 'Pipeline' || !spec.pipeline?.length) {
    const problem = mode === 'Pipeline' ? 'has no pipeline step' : `is in mode ${mode}, which Airframe cannot run`;
    return [{ ...common, code: 'unsupported-mode', message: `Composition "${metadata.name}" ${problem}.`, expected }];
  }
  return spec.pipeline.flatMap((step) => {
    const problem = stepProblem(step);
    if (problem === undefined) return [];
    const fix = 'Render this Composition with the Crossplane CLI, which runs the functions themselves.';
    return [{ ...common, code: 'unsupported-step', message: `Step "${step.step}" ${problem}.`, expected, fix }];
  });
}

function stepProblem(step: PipelineStep): string | undefined {
  const input = step.input ?? {};
  switch (functionOf(step)) {
    case 'go-templating':
      return (input.source ?? 'FileSystem') === 'FileSystem'
        ? "reads its templates from the function's own file system, which Airframe cannot see"
        : undefined;
    case 'auto-ready':
      return Object.keys(input).some((field) => field.startsWith('celHealthCheck'))
        ? 'customises health checks with CEL, which Airframe cannot run'
        : undefined;
    default:
      return `uses ${textOf(mapOf(step.functionRef).name)}, which Airframe cannot run`;
  }
}
