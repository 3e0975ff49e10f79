import { parseFieldPath } from '../../../core/model/field-path.js';
import { formatPath, listOf, mapOf, type JsonObject } from '../../../core/model/json.js';
import type { Composition, PipelineStep } from '../../../core/model/objects.js';
import { Fatal } from '../../reconcile/result.js';
import { environmentConfigs } from '../environment-configs.js';
import type { PipelineFunction, PlannedStep } from '../function.js';
import { branchesOf } from './branches.js';
import { InvalidInput, type Dialect, type PatchModel } from './model.js';
import { hasPatchInput, readModel } from './read.js';
import { runFunction } from './run-function.js';
import { runResourcesMode } from './run-resources-mode.js';

const NO_INPUT = {};

function patching(
  dialect: Dialect,
  run: typeof runFunction,
): Pick<PipelineFunction, 'unsupported' | 'branches' | 'run'> {
  const modelOf = ({ input = NO_INPUT }: PipelineStep): PatchModel | InvalidInput => readModel(input, dialect);
  return {
    unsupported: () => undefined,
    branches(step) {
      const model = modelOf(step);
      return model instanceof InvalidInput ? [] : branchesOf(model);
    },
    run(context, step, before) {
      const model = modelOf(step);
      if (model instanceof InvalidInput) throw new Fatal('invalid-step', `${formatPath(model.at)} ${model.problem}`);
      return { desired: run(context, model, before), usesField: (name) => fieldsUsedBy(model).has(name) };
    },
  };
}

/** function-patch-and-transform: composes resources from bases and patches. */
export const patchAndTransform: PipelineFunction = {
  description: 'function-patch-and-transform',
  packageName: 'function-patch-and-transform',
  recognises: hasPatchInput,
  ...patching('function', runFunction),
};

/** Crossplane v1's own patches, which the simulator runs as if they were a step. */
const resourcesMode: PipelineFunction = {
  description: 'mode Resources',
  packageName: 'crossplane',
  recognises: () => false,
  ...patching('resources-mode', runResourcesMode),
};

const STEPS = new WeakMap<object, PlannedStep[]>();

/** The steps that stand for a Composition in mode Resources. The same Composition gives the same objects. */
export function resourcesModeSteps({ spec }: Composition): PlannedStep[] {
  const known = STEPS.get(spec);
  if (known) return known;
  const stepOf = (step: string, fn: PipelineFunction, input: JsonObject): PlannedStep => ({
    step: { step, functionRef: { name: fn.packageName }, input },
    fn,
  });
  const environment = mapOf(mapOf(spec).environment);
  const sources = listOf(environment.environmentConfigs);
  const policy = { resolution: mapOf(environment.policy).resolution ?? 'Required' };
  const selection = stepOf('environment', environmentConfigs, { spec: { environmentConfigs: [...sources], policy } });
  const steps = [...(sources.length > 0 ? [selection] : []), stepOf('resources', resourcesMode, mapOf(spec))];
  STEPS.set(spec, steps);
  return steps;
}

const USED = new WeakMap<PatchModel, ReadonlySet<string>>();

/** The names in the paths that values are taken from. A readiness check takes none: `verify` has faults of its own for it. */
function fieldsUsedBy(model: PatchModel): ReadonlySet<string> {
  const known = USED.get(model);
  if (known) return known;
  const names = model.resources.flatMap(({ patches, connectionDetails }) => {
    const sources = patches.flatMap((patch) => (patch.from === 'resource' ? patch.sources : []));
    const texts = [...sources.map(({ fieldPath }) => fieldPath), ...connectionDetails.map(({ source }) => source)];
    return texts.flatMap((text) => {
      const path = parseFieldPath(text);
      return 'problem' in path ? [text] : [text, ...path.map(String)];
    });
  });
  const used = new Set(names);
  USED.set(model, used);
  return used;
}
