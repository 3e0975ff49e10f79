import { ENVIRONMENT_CONFIG, ENVIRONMENT_KEY } from '../../core/model/crossplane.js';
import { parseFieldPath } from '../../core/model/field-path.js';
import { formatPath, isJsonObject, jsonEqual, listOf, mapOf, merged, textOf, valueAt } from '../../core/model/json.js';
import type { FieldPath, Json, JsonObject } from '../../core/model/json.js';
import { groupOf, nameOf } from '../../core/model/objects.js';
import { Fatal, type Warning } from '../reconcile/result.js';
import type { PipelineFunction, StepContext } from './function.js';
import { InvalidInput, unknownFieldsIn, type Fields } from './input-fields.js';

const LABEL: Fields = {
  type: 'text',
  key: 'text',
  valueFromFieldPath: 'text',
  fromFieldPathPolicy: 'text',
  value: 'text',
};
const SELECTOR: Fields = {
  mode: 'text',
  maxMatch: 'a whole number',
  minMatch: 'a whole number',
  sortByFieldPath: 'text',
  matchLabels: [LABEL],
};
const INPUT: Fields = {
  apiVersion: 'text',
  kind: 'text',
  metadata: { '*': 'any' },
  ttl: 'text',
  spec: {
    defaultData: { '*': 'any' },
    environmentConfigs: [{ type: 'text', ref: { name: 'text' }, selector: SELECTOR, toFieldPath: 'text' }],
    policy: { resolution: 'text' },
  },
};

const ENVIRONMENT_TYPE = { apiVersion: 'internal.crossplane.io/v1alpha1', kind: 'Environment' };
const LARGEST_INDEX = 1024;

/** function-environment-configs: selects EnvironmentConfigs, and merges their data into the context's environment. */
export const environmentConfigs: PipelineFunction = {
  description: 'function-environment-configs',
  packageName: 'function-environment-configs',
  recognises: ({ input }) => groupOf(textOf(input?.apiVersion)) === 'environmentconfigs.fn.crossplane.io',
  unsupported: () => undefined,
  run(context, { input = {} }, before) {
    checkInput(input);
    const spec = mapOf(input.spec);
    if (!spec.environmentConfigs) return { desired: before };
    const sources = listOf(spec.environmentConfigs).map(mapOf);
    const earlier = mapOf(before.context[ENVIRONMENT_KEY]);
    const requirements = requirementsOf(sources, earlier, context);
    const { requiredResources } = context.input;
    // So a step that selects nothing does not even set its default data.
    if (!requiredResources) return { desired: before, requirements };

    const selected = selectedData(sources, mapOf(requiredResources), mapOf(spec.policy).resolution === 'Optional');
    const data = merged(mapOf(spec.defaultData), merged(earlier, mergedInAnyOrder(selected, context.warnings)));
    const environment = textOf(data.apiVersion) || textOf(data.kind) ? data : { ...data, ...ENVIRONMENT_TYPE };
    return {
      desired: { ...before, context: { ...before.context, [ENVIRONMENT_KEY]: environment } },
      // A selector can use a value that an earlier source has just brought.
      requirements: requirementsOf(sources, environment, context),
    };
  },
};

function checkInput(input: JsonObject): void {
  try {
    const [unknown] = unknownFieldsIn(input, INPUT);
    if (unknown) throw new InvalidInput(unknown.at, `is unknown. The fields there are ${unknown.known.join(', ')}`);
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    throw new Fatal('invalid-step', `cannot get Function input: ${formatPath(error.at)} ${error.problem}`);
  }
}

function requirementName(at: number): string {
  return `environment-config-${at}`;
}

function requirementsOf(
  sources: readonly JsonObject[],
  environment: JsonObject,
  { read }: StepContext,
): Record<string, JsonObject> {
  const readers: Readers = {
    composite: (path) => read(['observed', 'composite', 'resource', ...path]),
    environment: (path) => valueAt(environment, path),
  };
  const entries = sources.flatMap((source, at): [string, JsonObject][] => {
    const type = textOf(source.type) || 'Reference';
    if (type === 'Reference') {
      const name = textOf(mapOf(needed(source, 'ref', at)).name);
      if (name === '') throw new Fatal('invalid-step', `environmentConfigs[${at}] has no ref.name`);
      return [[requirementName(at), { ...ENVIRONMENT_CONFIG, name }]];
    }
    if (type !== 'Selector') return [];
    const matchers = listOf(mapOf(needed(source, 'selector', at)).matchLabels).map(mapOf);
    const labels = matchers.flatMap((matcher) => labelOf(matcher, readers, at));
    if (labels.length === 0) return [];
    return [[requirementName(at), { ...ENVIRONMENT_CONFIG, matchLabels: Object.fromEntries(labels) }]];
  });
  return Object.fromEntries(entries);
}

type Readers = Readonly<Record<'composite' | 'environment', (path: FieldPath) => Json | undefined>>;

function labelOf(matcher: JsonObject, readers: Readers, at: number): [key: string, value: string][] {
  const [key, type] = [textOf(matcher.key), textOf(matcher.type) || 'FromCompositeFieldPath'];
  if (type === 'Value') return [[key, textOf(needed(matcher, 'value', at))]];
  if (type !== 'FromCompositeFieldPath' && type !== 'FromEnvironmentFieldPath') return [];
  const from = type === 'FromCompositeFieldPath' ? 'composite' : 'environment';
  const text = textOf(needed(matcher, 'valueFromFieldPath', at));
  const path = parseFieldPath(text);
  const value = 'problem' in path ? undefined : readers[from](path);
  if (typeof value === 'string') return [[key, value]];
  if (matcher.fromFieldPathPolicy === 'Optional') return [];
  const problem = 'problem' in path ? path.problem : value === undefined ? 'no such field' : 'not a string';
  throw failure(`cannot get value from ${from} field path "${text}": ${problem}`);
}

/** The function crashes where one of these is missing. */
function needed(part: JsonObject, field: string, at: number): Json {
  const value = part[field] ?? undefined;
  if (value === undefined) throw new Fatal('invalid-step', `environmentConfigs[${at}] lacks "${field}"`);
  return value;
}

/** The data of the selected EnvironmentConfigs in their order, by `toFieldPath`. */
function selectedData(
  sources: readonly JsonObject[],
  required: JsonObject,
  isOptional: boolean,
): Map<string, JsonObject[]> {
  const byPath = new Map<string, JsonObject[]>();
  for (const [at, source] of sources.entries()) {
    const entry = required[requirementName(at)];
    if (entry === undefined) continue;
    const found = listOf(mapOf(entry).items).map((item) => mapOf(mapOf(item).resource));
    if (source.type !== 'Selector' && found.length === 0 && !isOptional)
      throw failure(`Required environment config "${textOf(mapOf(source.ref).name)}" not found`);
    const configs = source.type === 'Selector' ? matching(mapOf(source.selector), found, at) : found;
    const path = textOf(source.toFieldPath);
    byPath.set(path, [...(byPath.get(path) ?? []), ...configs.map((config) => dataOf(config, path))]);
  }
  return byPath;
}

function matching(selector: JsonObject, found: readonly JsonObject[], at: number): readonly JsonObject[] {
  const { minMatch, maxMatch, sortByFieldPath } = selector;
  const mode = textOf(selector.mode) || 'Single';
  const subject = `the selector of environmentConfigs[${at}]`;
  if (mode !== 'Single' && mode !== 'Multiple')
    throw new Fatal('invalid-step', `${subject} has the unknown mode "${mode}"`);
  if (mode === 'Single' ? found.length !== 1 : found.length < Number(minMatch ?? 0)) {
    const wanted = mode === 'Single' ? 'exactly one' : `at least ${Number(minMatch)}`;
    throw failure(`${subject} must match ${wanted} of the EnvironmentConfigs, and matches ${found.length}`);
  }
  if (mode === 'Single') return found;
  return sortedBy(found, textOf(sortByFieldPath) || 'metadata.name').slice(0, Number(maxMatch ?? Infinity));
}

function sortedBy(configs: readonly JsonObject[], text: string): readonly JsonObject[] {
  const keyed = configs.map((config) => ({ config, key: sortKey(config, text) }));
  const types = new Set(keyed.flatMap(({ key }) => (key === undefined ? [] : [typeof key])));
  if (types.size > 1) throw failure(`cannot sort by "${text}": its values have different types`);
  if (types.size === 0 || configs.length < 2) return configs;
  if (!types.has('string') && !types.has('number')) throw failure(`cannot sort by "${text}": it is no text or number`);
  const order = types.has('number')
    ? (left?: Json, right?: Json): number => Number(left ?? 0) - Number(right ?? 0)
    : (left?: Json, right?: Json): number => Buffer.compare(Buffer.from(textOf(left)), Buffer.from(textOf(right)));
  return keyed.sort((left, right) => order(left.key, right.key)).map(({ config }) => config);
}

/** A missing field sorts as zero or as the empty text. A path that leads through another type of value is an error. */
function sortKey(config: JsonObject, text: string): Json | undefined {
  let value: Json | undefined = config;
  for (const step of pathOf(text)) {
    if (value === undefined) break;
    if (typeof step === 'number' ? !Array.isArray(value) : !isJsonObject(value))
      throw failure(`cannot sort by "${text}": in "${nameOf(config)}", that path leads through another type of value`);
    value = valueAt(value, [step]) ?? undefined;
  }
  return value;
}

function dataOf(config: JsonObject, toFieldPath: string): JsonObject {
  const { data } = config;
  if (toFieldPath === '') {
    if (data === undefined) throw failure(`cannot get data from environment config "${nameOf(config)}"`);
    return mapOf(data);
  }
  const placed = pathOf(toFieldPath).reduceRight<Json>((value, step) => {
    if (typeof step === 'string') return { [step]: value };
    if (step > LARGEST_INDEX) throw new Fatal('invalid-step', `the index in "${toFieldPath}" is too large`);
    return [...Array<Json>(step).fill(null), value];
  }, data ?? null);
  if (isJsonObject(placed)) return placed;
  throw new Fatal('invalid-step', `toFieldPath "${toFieldPath}" must start with a field`);
}

function pathOf(text: string): FieldPath {
  const path = parseFieldPath(text);
  if ('problem' in path) throw new Fatal('invalid-step', `cannot parse path "${text}": ${path.problem}`);
  return path;
}

/** The function merges the sources of one `toFieldPath` in their order, but takes the paths in a random one. */
function mergedInAnyOrder(byPath: ReadonlyMap<string, readonly JsonObject[]>, warnings: Warning[]): JsonObject {
  const groups = [...byPath.values()];
  const mergeAll = (order: typeof groups): JsonObject => order.flat().reduce((all, data) => merged(all, data), {});
  const result = mergeAll(groups);
  const other = groups
    .slice(0, -1)
    .findIndex((last) => !jsonEqual(mergeAll([...groups.filter((it) => it !== last), last]), result));
  if (other >= 0) {
    const message = `The EnvironmentConfigs with the toFieldPath "${[...byPath.keys()][other]}" and those with another set the same field, and which of them wins is random in each reconcile.`;
    warnings.push({ code: 'unstable-environment', message });
  }
  return result;
}

function failure(message: string): Fatal {
  return new Fatal('environment-failed', message);
}
