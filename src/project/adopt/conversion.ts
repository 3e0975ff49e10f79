// Decides which parts of a Composition become TypeScript, and which stay steps of their function.
import { OWN_STEP } from '../../authoring/compile/composition.js';
import { compositeSchema } from '../../authoring/compile/composite.js';
import { scopeOf } from '../../apiserver/schema/index.js';
import type { Finding } from '../../core/findings/finding.js';
import type { Waiver } from '../../core/findings/waivers.js';
import type { Located } from '../../core/manifests/index.js';
import { HARMLESS_STEPS_ANNOTATION } from '../../core/model/conventions.js';
import { formatPath, isAtOrBelow, listOf, mapOf, type FieldPath } from '../../core/model/json.js';
import { groupOf, type Composition, type PipelineStep, type Xrd } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { autoReady } from '../../simulator/functions/auto-ready.js';
import { environmentConfigs } from '../../simulator/functions/environment-configs.js';
import { resourcesModeSteps } from '../../simulator/functions/patch-and-transform/index.js';
import { InvalidInput, type PatchModel, type ResourceTemplate } from '../../simulator/functions/patch-and-transform/model.js';
import { patchSources, type PatchSource } from '../../simulator/functions/patch-and-transform/read.js';
import { recognise } from '../../simulator/functions/recognition.js';
import { parseFieldPath } from '../../core/model/field-path.js';
import { evaluate, Refusal, type Converted } from './patches/evaluate.js';
import { functionInputOf, withoutNames } from './patches/function-input.js';
import { Unconvertible, valueOf } from './patches/value.js';
import type { ClassFinder, KindClass } from './variant/classes.js';

/** What `synth` has refused in an earlier attempt, each with its reason. */
export class Setbacks {
  /** The resources that do not fit their class. */
  readonly untyped = new Map<string, string>();
  /** The resources that stay patches. */
  readonly kept = new Map<string, string>();
  readonly waivers: Waiver[] = [];
  /** Why all of them stay patches. */
  whole?: string;
}

export interface KeptStep {
  readonly name: string;
  /** For `addStep`. */
  readonly props: object;
  /** Whether it can compose resources and write the status. */
  readonly composes: boolean;
  /** Why its patches are not converted. */
  readonly why?: string;
}

export interface Conversion {
  readonly composition: Composition;
  readonly id: string;
  readonly className: string;
  readonly spec: OpenApiSchema;
  readonly composite: OpenApiSchema;
  readonly isNamespaced: boolean;
  readonly converted: Converted;
  readonly classOf: (key: string) => KindClass | undefined;
  readonly steps: readonly KeptStep[];
  readonly waivers: readonly Waiver[];
  /** How much of its patches became TypeScript. */
  readonly extent: 'whole' | 'partial' | 'none' | 'no-patches';
  readonly findings: readonly Finding[];
}

export interface Subject extends Pick<Conversion, 'id' | 'className'> {
  readonly document: Located<Composition>;
  readonly xrd: Xrd;
  readonly setbacks: Setbacks;
}

type Source = PatchSource & { readonly model: PatchModel };

const NOTHING: Converted = { resources: [], status: valueOf({}), connection: valueOf({}), leftOut: [] };
const PATCH_FUNCTION = 'function-patch-and-transform';

export function convert({ document, xrd, setbacks, id, className }: Subject, findClass: ClassFinder): Conversion {
  const composition = document.value;
  const findings: Finding[] = [];
  const warn = (code: string, path: FieldPath, message: string, fix?: string): void => {
    const place = { ...document.locate(path), where: [composition.metadata.name], field: formatPath(path) };
    findings.push({ code, severity: 'warning', ...place, message, ...(fix !== undefined && { fix }) });
  };
  const version = xrd.spec.versions.find(({ referenceable }) => referenceable) ?? xrd.spec.versions[0];
  const part = (name: string): OpenApiSchema => ({ ...version?.schema?.openAPIV3Schema?.properties?.[name], type: 'object' });
  const [spec, scope] = [part('spec'), scopeOf(xrd)];
  const composite = compositeSchema({ scope, specSchema: spec, statusSchema: part('status') });

  const all = patchSources(composition);
  const sources = firstRun(all, composition);
  for (const { root, model } of all.filter((source) => !sources.includes(source as Source))) {
    if (model instanceof InvalidInput) warn('not-converted', [...root, ...model.at], `This ${model.problem}, so its step stays as it is.`);
    else warn('not-converted', root, 'Only the first patches of a pipeline become its template, so this step stays as it is.');
  }
  const [first] = sources;
  const pipeline = first && !first.step ? environmentSteps(composition) : (composition.spec.pipeline ?? []);
  const start = first?.step ? pipeline.indexOf(first.step) : pipeline.length;
  const [before, after] = [pipeline.slice(0, start), pipeline.slice(start + sources.length)];
  const dialect = first?.model.dialect ?? 'function';
  const templates = sources.flatMap(({ root, model }) =>
    model.resources.map((it) => ({ root, template: dialect === 'function' ? it : withoutNames(it) })),
  );
  const environmentPatches = first?.model.environmentPatches ?? [];
  const rootOf = (key: string | undefined): FieldPath => templates.find((it) => it.template.key === key)?.root ?? first?.root ?? [];

  const kept = new Map([...setbacks.kept].map(([key, reason]) => [key, new Unconvertible(reason)]));
  for (const { template } of templates) {
    if (!template.base && !templates.some((other) => other.template.key === template.key && other.template.base))
      kept.set(template.key, new Unconvertible('It patches a resource that another function composes.'));
  }
  let whole = setbacks.whole === undefined ? undefined : new Unconvertible(setbacks.whole);
  let converted = NOTHING;
  while (first && !whole) {
    const own = templates.map(({ template }) => template).filter(({ key }) => !kept.has(key));
    const others = templates.map(({ template }) => template).filter(({ key }) => kept.has(key));
    const isShared = others.length > 0 || [...before, ...after].some(composes);
    try {
      requireSeparable(own, others, { environmentPatches: environmentPatches.length > 0, later: after.some(composes) });
      converted = evaluate(own, environmentPatches, {
        dialect,
        composite,
        isNamespaced: scope === 'Namespaced',
        isLegacy: scope === 'LegacyCluster',
        hasEnvironment: before.length > 0,
        defaultEnvironment: first.model.defaultEnvironment,
        sharesStatus: isShared,
        schemaOf: (apiVersion, kind) => findClass(apiVersion, kind)?.schema,
      });
      break;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.key === undefined) whole = error.cause;
      else kept.set(error.key, error.cause);
    }
  }

  const atOf = (key: string): FieldPath => templates.find((it) => it.template.key === key)?.template.at ?? [];
  for (const [key, { reason, at = atOf(key) }] of kept)
    warn('not-converted', [...rootOf(key), ...at], `${reason} So "${key}" stays in a step of ${PATCH_FUNCTION}.`);
  if (whole) warn('not-converted', [...rootOf(undefined), ...(whole.at ?? [])], `${whole.reason} So all patches stay in a step of ${PATCH_FUNCTION}.`);
  const leftOut = new Map(converted.leftOut.map((it) => [JSON.stringify(it.at), it]));
  for (const { key, at, reason, hadEffect } of leftOut.values()) warn(hadEffect ? 'not-converted' : 'left-out', [...rootOf(key), ...at], reason);
  for (const { key } of converted.resources) {
    const reason = setbacks.untyped.get(key);
    if (reason) warn('class-not-used', [...rootOf(key), ...atOf(key)], `"${key}" does not fit its class, so it is a PlainResource: ${reason}`);
  }
  if (mapOf(composition.spec).publishConnectionDetailsWithStoreConfigRef) {
    const path = ['spec', 'publishConnectionDetailsWithStoreConfigRef'];
    const isDefault = mapOf(mapOf(composition.spec).publishConnectionDetailsWithStoreConfigRef).name === 'default';
    warn(isDefault ? 'left-out' : 'not-converted', path, 'Crossplane v2 has no external secret stores, so this is left out.');
  }

  const why = whole?.reason ?? [...kept].map(([key, { reason }]) => `${key}: ${reason}`).join('\n');
  const leftOver = sources.flatMap((source) => leftOverStep(source, (key) => whole !== undefined || kept.has(key), whole !== undefined));
  const isAlone = [...before, ...leftOver, ...after].every((step) => !composes(step));
  const isRedundant = (step: PipelineStep): boolean => isAlone && isOf(step, autoReady) && converted.resources.every(needsNoAutoReady);
  const harmless = composition.metadata.annotations?.[HARMLESS_STEPS_ANNOTATION]?.split(',') ?? [];
  const names = new Set([OWN_STEP]);
  const steps = [...before, ...leftOver, ...after]
    .filter((step) => !first || !isRedundant(step))
    .map((step): KeptStep => {
      const { step: name, functionRef, ...settings } = step;
      const props = { functionName: functionRef.name, position: after.includes(step) ? 'after' : 'before', ...settings };
      const own = harmless.includes(name) ? { ...props, harmless: true } : props;
      return { name: stepName(name, names), props: own, composes: composes(step), ...(leftOver.includes(step) && { why }) };
    });
  const classOf = (key: string): KindClass | undefined => {
    const resource = converted.resources.find((it) => it.key === key);
    return resource && !setbacks.untyped.has(key) ? findClass(resource.apiVersion, resource.kind) : undefined;
  };
  const isWhole = !findings.some(({ code }) => code === 'not-converted');
  const extent = all.length === 0 ? 'no-patches' : isWhole ? 'whole' : converted.resources.length > 0 ? 'partial' : 'none';
  const isNamespaced = scope === 'Namespaced';
  const waivers = setbacks.waivers.filter(({ resource }) => converted.resources.some(({ key }) => key === resource));
  return { composition, id, className, spec, composite, isNamespaced, converted, classOf, steps, waivers, extent, findings };
}

/** The first step of patches, and those that directly follow it. A variant has one template. */
function firstRun(sources: readonly PatchSource[], { spec }: Composition): Source[] {
  const valid = sources.filter((source): source is Source => !(source.model instanceof InvalidInput));
  const positionOf = ({ step }: PatchSource): number => (step ? (spec.pipeline?.indexOf(step) ?? 0) : 0);
  const start = valid[0] ? positionOf(valid[0]) : 0;
  const gap = valid.findIndex((it, at) => at > 0 && (positionOf(it) !== start + at || it.model.environmentPatches.length > 0));
  return valid.slice(0, gap < 0 ? undefined : gap);
}

/** The step that does what `spec.environment` did in mode Resources. */
function environmentSteps(composition: Composition): PipelineStep[] {
  const type = { apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1', kind: 'Input' };
  return resourcesModeSteps(composition)
    .filter(({ fn }) => fn === environmentConfigs)
    .map(({ step }) => ({ ...step, input: { ...type, ...step.input } }));
}

function isOf(step: PipelineStep, fn: typeof autoReady): boolean {
  return recognise(step, [], [fn]).fn !== undefined;
}

function composes(step: PipelineStep): boolean {
  return !isOf(step, autoReady) && !isOf(step, environmentConfigs);
}

/** function-auto-ready adds nothing where the `Ready` condition decides anyway. It has other rules for kinds of Kubernetes. */
function needsNoAutoReady({ apiVersion, readyWhen }: Converted['resources'][number]): boolean {
  const isOfKubernetes = !groupOf(apiVersion).includes('.') || groupOf(apiVersion).endsWith('.k8s.io');
  return readyWhen ? readyWhen.op === 'literal' : !isOfKubernetes;
}

/** Refuses resources that pass values to another step in a way that a template cannot. */
function requireSeparable(
  own: readonly ResourceTemplate[],
  others: readonly ResourceTemplate[],
  { environmentPatches, later }: { environmentPatches: boolean; later: boolean },
): void {
  const fillsEnvironment = environmentPatches || own.some(({ patches }) => patches.some(({ to }) => to === 'environment'));
  const othersUseIt = others.some(({ patches }) => patches.some(({ from, to }) => from === 'environment' || to === 'environment'));
  if (fillsEnvironment && (later || othersUseIt))
    throw new Refusal(undefined, new Unconvertible('Patches write into the environment, which another step may read.'));
  // Two steps cannot fill one list of the status, and their order decides who wins a field or a connection detail.
  const outputsOf = ({ patches, connectionDetails }: ResourceTemplate): FieldPath[] => [
    ...connectionDetails.map(({ name }) => ['connectionDetails', name]),
    ...patches
      .filter(({ to }) => to === 'composite')
      .map(({ toFieldPath }) => parseFieldPath(toFieldPath.replace(/\[\d.*/, '')))
      .filter((path): path is FieldPath => !('problem' in path)),
  ];
  const taken = others.flatMap(outputsOf);
  const rival = own.find((it) => outputsOf(it).some((path) => taken.some((other) => isAtOrBelow(path, other) || isAtOrBelow(other, path))));
  if (rival) throw new Refusal(rival.key, new Unconvertible('It shares a field of the status, or a connection detail, with a resource that is not converted.'));
}

/** The step with those of a source's resources that stay patches, if any do. */
function leftOverStep({ step, model }: Source, isKept: (key: string) => boolean, isWhole: boolean): PipelineStep[] {
  const resources = model.resources.filter(({ key }) => isKept(key));
  if (resources.length === 0 && !isWhole) return [];
  if (!step) {
    const input = functionInputOf(resources.map(withoutNames), isWhole ? model.environmentPatches : []);
    return [{ step: 'patch-and-transform', functionRef: { name: PATCH_FUNCTION }, input }];
  }
  if (isWhole) return [step];
  const { environment: _, patchSets, ...input } = step.input ?? {};
  const used = resources.flatMap(({ patches }) => patches.map(({ patchSet }) => patchSet));
  const sets = listOf(patchSets).filter((set) => used.some((name) => name === mapOf(set).name) || isEmptyList(mapOf(set).patches));
  const own = listOf(input.resources).filter((resource) => resources.some(({ key }) => key === mapOf(resource).name));
  return [{ ...step, input: { ...input, ...(sets.length > 0 && { patchSets: sets }), resources: own } }];
}

function isEmptyList(value: unknown): boolean {
  return listOf(value).length === 0;
}

/** A name that a variant takes for a step. Nothing in a cluster refers to it. */
function stepName(original: string, taken: Set<string>): string {
  const stem = dnsLabelOf(original, 'step');
  let name = stem;
  for (let turn = 2; taken.has(name); turn++) name = `${stem}-${turn}`;
  taken.add(name);
  return name;
}

export function dnsLabelOf(text: string, fallback: string): string {
  const words = text.replace(/(?<=[a-z\d])(?=[A-Z])/g, '-').toLowerCase().replace(/[^a-z\d]+/g, '-');
  return words.replace(/^[^a-z]+/, '').slice(0, 58).replace(/-$/, '') || fallback;
}
