// The steps of a Composition that stay steps in its variant.
import { OWN_STEP } from '../../authoring/compile/composition.js';
import { HARMLESS_STEPS_ANNOTATION } from '../../core/model/conventions.js';
import { listOf, mapOf } from '../../core/model/json.js';
import { groupOf, type Composition, type PipelineStep } from '../../core/model/objects.js';
import { autoReady } from '../../simulator/functions/auto-ready.js';
import { environmentConfigs } from '../../simulator/functions/environment-configs.js';
import type { PipelineFunction } from '../../simulator/functions/function.js';
import { patchAndTransform, resourcesModeSteps } from '../../simulator/functions/patch-and-transform/index.js';
import { InvalidInput, type PatchModel } from '../../simulator/functions/patch-and-transform/model.js';
import { patchSources, type PatchSource } from '../../simulator/functions/patch-and-transform/read.js';
import { recognise } from '../../simulator/functions/recognition.js';
import { dnsLabelOf, takeLabel } from '../codegen/names.js';
import type { ConvertedResource } from './patches/evaluate.js';
import { functionInputOf, withoutNames } from './patches/function-input.js';

export type ValidSource = PatchSource & { readonly model: PatchModel };

export interface KeptStep {
  readonly name: string;
  /** For `addStep`. */
  readonly props: object;
  /** Whether it can compose resources and write the status. */
  readonly composes: boolean;
  /** Why its patches are not converted. */
  readonly why?: string;
}

/** A pipeline, split around the patches that can become the variant's template. */
export interface SplitPipeline {
  readonly before: readonly PipelineStep[];
  /** The first step of patches, and those that directly follow it. */
  readonly sources: readonly ValidSource[];
  readonly after: readonly PipelineStep[];
  /** Further patches, which are among the steps before or after. */
  readonly others: readonly PatchSource[];
}

export function splitPipeline(composition: Composition): SplitPipeline {
  const all = patchSources(composition);
  const valid = all.filter((source): source is ValidSource => !(source.model instanceof InvalidInput));
  const [first] = valid;
  if (first && !first.step) return { before: environmentSteps(composition), sources: valid, after: [], others: [] };
  const pipeline = composition.spec.pipeline ?? [];
  const start = first?.step ? pipeline.indexOf(first.step) : pipeline.length;
  const gap = valid.findIndex(
    ({ step, model }, at) => at > 0 && (step !== pipeline[start + at] || model.environmentPatches.length > 0),
  );
  const sources = valid.slice(0, gap < 0 ? undefined : gap);
  const others = all.filter((source) => !sources.some((it) => it === source));
  return { before: pipeline.slice(0, start), sources, after: pipeline.slice(start + sources.length), others };
}

/** The step that does what `spec.environment` did in mode Resources. */
function environmentSteps(composition: Composition): PipelineStep[] {
  const type = { apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1', kind: 'Input' };
  return resourcesModeSteps(composition)
    .filter(({ fn }) => fn === environmentConfigs)
    .map(({ step }) => ({ ...step, input: { ...type, ...step.input } }));
}

function isOf(step: PipelineStep, fn: PipelineFunction): boolean {
  return recognise(step, [], [fn]).fn !== undefined;
}

export function composes(step: PipelineStep): boolean {
  return !isOf(step, autoReady) && !isOf(step, environmentConfigs);
}

/** The patches that are not converted: those of the resources with these keys, or all. */
export interface LeftOver {
  readonly keys: ReadonlySet<string> | 'all';
  readonly why: string;
}

export function keptSteps(
  { metadata }: Composition,
  { before, sources, after }: SplitPipeline,
  leftOver: LeftOver,
  converted: readonly ConvertedResource[],
): KeptStep[] {
  const patches = sources.flatMap((source) => leftOverStep(source, leftOver.keys) ?? []);
  const steps = [...before, ...patches, ...after];
  const needsAutoReady = sources.length === 0 || steps.some(composes) || converted.some(isJudgedByAutoReady);
  const harmless = metadata.annotations?.[HARMLESS_STEPS_ANNOTATION]?.split(',') ?? [];
  const names = new Set([OWN_STEP]);
  return steps
    .filter((step) => needsAutoReady || !isOf(step, autoReady))
    .map((step) => {
      const { step: name, functionRef, ...settings } = step;
      const position = after.includes(step) ? 'after' : 'before';
      return {
        // Nothing in a cluster refers to the name of a step.
        name: takeLabel(names, [dnsLabelOf(name) || 'step']),
        props: {
          functionName: functionRef.name,
          position,
          ...(harmless.includes(name) && { harmless: true }),
          ...settings,
        },
        composes: composes(step),
        ...(patches.includes(step) && { why: leftOver.why }),
      };
    });
}

/** function-auto-ready adds nothing where the `Ready` condition decides anyway. It has other rules for kinds of Kubernetes. */
function isJudgedByAutoReady({ apiVersion, readyWhen }: ConvertedResource): boolean {
  if (readyWhen) return readyWhen.op !== 'literal';
  return !groupOf(apiVersion).includes('.') || groupOf(apiVersion).endsWith('.k8s.io');
}

function leftOverStep({ step, model }: ValidSource, keys: LeftOver['keys']): PipelineStep | undefined {
  const resources = model.resources.filter(({ key }) => keys === 'all' || keys.has(key));
  if (resources.length === 0 && keys !== 'all') return undefined;
  if (!step) {
    const input = functionInputOf(resources.map(withoutNames), keys === 'all' ? model.environmentPatches : []);
    return { step: 'patch-and-transform', functionRef: { name: patchAndTransform.packageName }, input };
  }
  if (keys === 'all' || (resources.length === model.resources.length && model.environmentPatches.length === 0))
    return step;
  const { environment: _, patchSets, ...input } = step.input ?? {};
  const own = listOf(input.resources).filter((resource) => resources.some(({ key }) => key === mapOf(resource).name));
  const used = own.flatMap((resource) => listOf(mapOf(resource).patches)).map((patch) => mapOf(patch).patchSetName);
  const sets = listOf(patchSets).filter((set) => used.includes(mapOf(set).name));
  return { ...step, input: { ...input, ...(sets.length > 0 && { patchSets: sets }), resources: own } };
}
