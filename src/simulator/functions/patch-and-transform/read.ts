import { didYouMean } from '../../../core/findings/suggest.js';
import { isJsonObject, mapOf, textOf, type FieldPath, type JsonObject } from '../../../core/model/json.js';
import { groupOf, type Composition, type PipelineStep } from '../../../core/model/objects.js';
import { unknownFields } from './fields.js';
import { InvalidInput, type ConnectionDetail, type Dialect, type Patch, type PatchModel } from './model.js';
import type { ReadinessCheck, ResourceTemplate } from './model.js';
import { Part } from './part.js';
import { OF_ENVIRONMENT, OF_RESOURCE, OF_SECRET, readPatch } from './read-patches.js';

const INPUT_GROUP = 'pt.fn.crossplane.io';
const DURATION = /^[+-]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/;

/** Patches somewhere in a Composition. */
export interface PatchSource {
  /** Absent in mode Resources. */
  readonly step?: PipelineStep;
  /** Where the model's paths start in the Composition: `spec`, or the step's `input`. */
  readonly root: FieldPath;
  readonly model: PatchModel | InvalidInput;
}

/** The resources of a Composition in mode Resources, or of each of its function-patch-and-transform steps. */
export function patchSources(composition: Composition): PatchSource[] {
  const { spec } = composition;
  if (isResourcesMode(composition)) return [{ root: ['spec'], model: readModel(mapOf(spec), 'resources-mode') }];
  return (spec.pipeline ?? []).flatMap((step, at) =>
    step.input && hasPatchInput(step)
      ? [{ step, root: ['spec', 'pipeline', at, 'input'], model: readModel(step.input, 'function') }]
      : [],
  );
}

/** All resources that patches make in a Composition, as far as its input is valid. */
export function resourceTemplates(composition: Composition): ResourceTemplate[] {
  return patchSources(composition).flatMap(({ model }) => (model instanceof InvalidInput ? [] : model.resources));
}

/** Without a `mode` it is what Crossplane v1 takes it for, unless it has a pipeline, which is the default of v2. */
export function isResourcesMode({ spec }: Composition): boolean {
  return (spec.mode ?? (spec.pipeline ? 'Pipeline' : 'Resources')) === 'Resources';
}

export function hasPatchInput({ input }: PipelineStep): boolean {
  return input?.kind === 'Resources' && groupOf(textOf(input.apiVersion)) === INPUT_GROUP;
}

const MODELS = new WeakMap<JsonObject, PatchModel | InvalidInput>();

/** Reads the input of a step, or the `spec` of a Composition in mode Resources. The same object gives the same model. */
export function readModel(input: JsonObject, dialect: Dialect): PatchModel | InvalidInput {
  let model = MODELS.get(input);
  try {
    model ??= modelOf(new Part(input, [], dialect));
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    model = error;
  }
  MODELS.set(input, model);
  return model;
}

function modelOf(input: Part): PatchModel {
  const { dialect } = input;
  const dropped = unknownFields(input.value ?? null, dialect);
  if (dropped[0] && dialect === 'function') throw unknownField(dropped[0]);
  const ttl = input.get('ttl');
  if (ttl.text !== '' && !DURATION.test(ttl.text)) ttl.refuse('is no duration, such as 90s or 5m');

  const patchSets = new Map(
    input.get('patchSets').items.map((set) => {
      const patchSet = set.get('name').filled.text;
      return [patchSet, set.get('patches').items.map((patch) => ({ ...readPatch(patch, OF_RESOURCE), patchSet }))];
    }),
  );
  const environmentPatches = input
    .get('environment')
    .get('patches')
    .items.map((patch) => readPatch(patch, OF_ENVIRONMENT));
  const listed = environmentPatches.length > 0 ? input.get('resources') : input.get('resources').filled;
  const resources = listed.items.map((resource, index) => template(resource, index, patchSets));
  if (dialect === 'resources-mode') checkNames(resources);

  const secret = input.get('writeConnectionSecretToRef');
  const connectionSecret = {
    name: secret.get('name').text,
    namespace: secret.get('namespace').text,
    patches: secret.get('patches').items.map((patch) => readPatch(patch, OF_SECRET)),
  };
  const defaultEnvironment = mapOf(input.get('environment').get('defaultData').value);
  return {
    dialect,
    resources,
    environmentPatches,
    defaultEnvironment,
    dropped,
    ...(secret.exists && { connectionSecret }),
  };
}

function unknownField({ at, known }: PatchModel['dropped'][number]): InvalidInput {
  const name = String(at.at(-1));
  const instead = name === 'mergeOptions' ? ' Use `toFieldPath: MergeObjects` or the like.' : didYouMean(name, known);
  return new InvalidInput(at, `is no field of the function's input${instead && `.${instead}`}`);
}

function template(part: Part, index: number, patchSets: ReadonlyMap<string, readonly Patch[]>): ResourceTemplate {
  const isFunction = part.dialect === 'function';
  const name = isFunction ? part.get('name').filled : part.get('name');
  const base = isFunction ? part.get('base') : part.get('base').required;
  if (base.exists && !isJsonObject(base.value)) base.refuse('must be a map');
  if (base.exists && base.get('kind').text === '') base.get('kind').refuse('is required');
  const patches = part.get('patches').items.flatMap((patch) => {
    if (patch.get('type').text !== 'PatchSet') return [readPatch(patch, OF_RESOURCE)];
    const wanted = patch.get('patchSetName').filled;
    const hint = didYouMean(wanted.text, patchSets.keys());
    return patchSets.get(wanted.text) ?? wanted.refuse(`names no patch set: "${wanted.text}"${hint && `.${hint}`}`);
  });
  return {
    key: name.text || `resource ${index + 1}`,
    isNamed: name.text !== '',
    base: isJsonObject(base.value) ? base.value : undefined,
    patches,
    connectionDetails: part.get('connectionDetails').items.map(connectionDetail),
    readinessChecks: part.get('readinessChecks').items.map(readinessCheck),
    at: part.at,
  };
}

function checkNames(resources: readonly ResourceTemplate[]): void {
  const keys = new Set<string>();
  for (const { key, isNamed, at } of resources) {
    if (isNamed !== resources[0]?.isNamed)
      throw new InvalidInput([...at, 'name'], 'must be given for all resources or for none');
    if (keys.has(key)) throw new InvalidInput([...at, 'name'], `is "${key}", as is that of an earlier resource`);
    keys.add(key);
  }
}

const DETAIL_SOURCES = {
  FromValue: 'value',
  FromConnectionSecretKey: 'fromConnectionSecretKey',
  FromFieldPath: 'fromFieldPath',
} as const;

function connectionDetail(part: Part): ConnectionDetail {
  const types = Object.keys(DETAIL_SOURCES) as ConnectionDetail['type'][];
  // Crossplane v1 works out a missing type and name. The function needs both.
  const implied = types.find((each) => part.get(DETAIL_SOURCES[each]).exists) ?? 'FromConnectionSecretKey';
  const type = part.get('type').oneOf(types, part.serverDefault(implied));
  const source = part.get(DETAIL_SOURCES[type]).required.text;
  const takesKey = part.dialect === 'resources-mode' && type === 'FromConnectionSecretKey' && !part.get('name').exists;
  return { name: takesKey ? source : part.get('name').filled.text, type, source, at: part.at };
}

function readinessCheck(part: Part): ReadinessCheck {
  const { at } = part;
  const type = part
    .get('type')
    .oneOf(['None', 'NonEmpty', 'MatchTrue', 'MatchFalse', 'MatchString', 'MatchInteger', 'MatchCondition']);
  if (type === 'None') return { at, type };
  if (type === 'MatchCondition') {
    const wanted = part.get('matchCondition').required;
    const read = (key: string, fallback: string): string =>
      wanted.get(key).text || (part.serverDefault(fallback) ?? wanted.get(key).filled.text);
    return { at, type, condition: read('type', 'Ready'), status: read('status', 'True') };
  }
  const fieldPath = part.get('fieldPath').required.text;
  if (type === 'MatchString') return { at, type, fieldPath, value: part.get('matchString').required.text };
  if (type === 'MatchInteger') return { at, type, fieldPath, value: Number(part.get('matchInteger').required.value) };
  return { at, type, fieldPath };
}
