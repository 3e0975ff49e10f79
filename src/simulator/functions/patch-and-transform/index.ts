import { parseFieldPath } from '../../../core/model/field-path.js';
import { formatPath, listOf, mapOf, type JsonObject } from '../../../core/model/json.js';
import type { Composition, PipelineStep } from '../../../core/model/objects.js';
import { Fatal } from '../../reconcile/result.js';
import { environmentConfigs } from '../environment-configs.js';
import type { PipelineFunction, PlannedStep } from '../function.js';
import { branchesOf } from './branches.js';
import { expectationsOf } from './expectations.js';
import { InvalidInput, type Dialect, type PatchModel } from './model.js';
import { hasPatchInput, readModel } from './read.js';
import { runFunction } from './run-function.js';
import { runResourcesMode } from './run-resources-mode.js';

const NO_INPUT = {};

function patching(
  dialect: Dialect,
  run: typeof runFunction,
): Pick<PipelineFunction, 'unsupported' | 'branches' | 'expectations' | 'run'> {
  const modelOf = ({ input = NO_INPUT }: PipelineStep): PatchModel | InvalidInput => readModel(input, dialect);
  return {
    unsupported: () => undefined,
    branches(step) {
      const model = modelOf(step);
      return model instanceof InvalidInput ? [] : branchesOf(model);
    },
    expectations(step) {
      const model = modelOf(step);
      return model instanceof InvalidInput ? [] : expectationsIn(model);
    },
    run(context, step, before) {
      const model = modelOf(step);
      if (model instanceof InvalidInput) throw new Fatal('invalid-step', `${formatPath(model.at)} ${model.problem}`);
      const { onBranch, warnings } = context;
      onBranch?.(model);
      const taken: object[] = [];
      const desired = run({ ...context, onBranch: onBranch && ((id) => void taken.push(id)) }, model, before);
      // What a run takes before it fails has no result that could be checked.
      if (!warnings.some(({ code }) => code === 'patch-failed')) for (const id of taken) onBranch?.(id);
      return { desired, usesField: (name) => fieldsUsedBy(model).has(name) };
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

/** The names in the paths that values are taken from. A readiness check takes none: `verify` has faults of its own for it. */
const fieldsUsedBy = perModel(({ resources }) => {
  const texts = resources.flatMap(({ patches, connectionDetails }) => [
    ...patches.flatMap(({ from, sources }) => (from === 'resource' ? sources.map(({ fieldPath }) => fieldPath) : [])),
    ...connectionDetails.map(({ source }) => source),
  ]);
  const paths = texts.map(parseFieldPath).flatMap((path) => ('problem' in path ? [] : path.map(String)));
  return new Set([...texts, ...paths]);
});

const expectationsIn = perModel(expectationsOf);

function perModel<T>(make: (model: PatchModel) => T): (model: PatchModel) => T {
  const known = new WeakMap<PatchModel, T>();
  return (model) => {
    const result = known.get(model) ?? make(model);
    known.set(model, result);
    return result;
  };
}
