// Makes the made-up status of a resource meet what the pipeline expects of it, as far as its schema allows.
import { checkValue, schemaAt } from '../../apiserver/schema/index.js';
import { closest } from '../../core/findings/suggest.js';
import { memoized } from '../../core/memo.js';
import {
  formatPath,
  isBelow,
  isJsonObject,
  listOf,
  mapOf,
  parseJson,
  textOf,
  valueAt,
  type FieldPath,
  type Json,
} from '../../core/model/json.js';
import type { Composition, Manifest } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { exactly, type Expectation } from '../functions/function.js';
import { planPipeline } from '../functions/index.js';
import { failureOf } from '../functions/patch-and-transform/failure.js';
import { written } from '../functions/patch-and-transform/field-access.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { liveOf, type Live } from '../reconcile/live.js';
import type { State } from '../reconcile/state.js';
import { isUsage } from '../reconcile/usages.js';
import type { World } from '../reconcile/world.js';
import { builtinStatus } from './builtin-status.js';
import { guessedValue, type Guess } from './guesses.js';
import { isRemoteObject, REMOTE_STATUS } from './managed.js';

/** A provider does not change with the Composition, so it also reports what the first revision expected of it. */
export function revisionsOf(
  { platform, history }: World,
  ran: Composition,
): [first: Composition, present?: Composition] & Composition[] {
  const isNamed = ({ metadata }: Composition): boolean => metadata.name === ran.metadata.name;
  const present = platform.compositions.find(isNamed) ?? ran;
  const first = history[0]?.compositions.find(isNamed) ?? present;
  return first === present ? [present] : [first, present];
}

/** All that the steps of a Composition are known to need of a status. */
export function expectedBy(platform: LoadedPlatform, composition: Composition): Expectation[] {
  return planPipeline(platform, composition).steps.flatMap(({ step, fn }) => fn.expectations?.(step) ?? []);
}

export function expectedValues(platform: LoadedPlatform, composition: Composition, { resources }: State): Guess[] {
  const all = expectedBy(platform, composition);
  return (all.length === 0 ? [] : [...resources]).flatMap(([key, live]) => {
    const own = all.filter((expectation) => expectation.key === key);
    return own.length === 0 ? [] : meeting(platform, key, live, own, false);
  });
}

/** All that the templates of a Composition may be comparing a status with. */
export const comparedBy = memoized((platform: LoadedPlatform, composition: Composition) =>
  planPipeline(platform, composition).steps.flatMap(({ step, fn }) => fn.comparisons?.(step) ?? []),
);

/** The values that they may be waiting for. */
export const awaitedBy = memoized((platform: LoadedPlatform, composition: Composition) =>
  comparedBy(platform, composition).filter(({ isPattern, isLoose }) => !isPattern && !isLoose),
);

/** What a resource has yet to report to meet these expectations. `mayReplace` lets an awaited value follow another. */
export function meeting(
  platform: LoadedPlatform,
  key: string,
  { desired, stored, report }: Live,
  expectations: readonly Expectation[],
  mayReplace: boolean,
): Guess[] {
  if (!report?.status || report.fromCluster || platform.xrdOf(stored) || builtinStatus(stored)) return [];
  const root = platform.schemas.find(stored.apiVersion, stored.kind)?.schema;
  // A later Composition must do with the value that an earlier one expected, or a wrong expectation would never show.
  const settled = new Set(report.invented?.filter(({ awaited }) => !mayReplace || !awaited).map(({ meets }) => meets));
  const values = valuesFor(liveOf(desired, stored, report, undefined), expectations, settled, root);
  return values.map((value) => ({ key, ...value }));
}

function valuesFor(
  live: Live,
  expectations: readonly Expectation[],
  settled: ReadonlySet<string | undefined>,
  root?: OpenApiSchema,
): Omit<Guess, 'key'>[] {
  const values: Omit<Guess, 'key'>[] = [];
  let object = mapOf(live.object);
  for (const expectation of expectations) {
    const { path, candidates } = expectation;
    const awaited = expectation.awaited === undefined ? undefined : { path, awaited: expectation.awaited };
    const schema = root ? schemaAt(root, path) : 'free-form';
    if (!schema) continue;
    if (path[1] === 'conditions' || isJsonObject(awaited?.awaited)) {
      const [wanted] = path.at(-1) === 'conditions' ? candidates('') : [];
      const has = listOf(valueAt(object, path)).some((it) => mapOf(it).type === mapOf(wanted).type);
      const value = [{ ...mapOf(wanted), reason: 'Simulated' }];
      if (isJsonObject(wanted) && !has && (awaited || !settled.has('conditions')))
        values.push({ path: path.map(String), value, meets: 'conditions', awaited });
      continue;
    }
    const meets = formatPath(path);
    const suits = (value: Json): boolean =>
      expectations.every((other) => formatPath(other.path) !== meets || other.accepts(value));
    const present = valueAt(object, path);
    if (settled.has(meets) || (present !== undefined && (suits(present) || isAsked(live, path)))) continue;

    const inList = path.findIndex((step) => typeof step === 'number');
    const names = path.filter((step) => typeof step === 'string');
    const guess = guessedValue(live, [...names.slice(0, -1), meets, ...names.slice(-1)]);
    // A plain field that is absent is made up anyway, with the type of the field in which it lands.
    if (present === undefined && inList < 0 && suits(guess)) continue;
    const [text] = [guess].flat().map((part) => JSON.stringify(part).replaceAll('"', ''));
    for (const value of candidates(text ?? '')) {
      if (!fits(schema, value) || !suits(value)) continue;
      if (failureOf(() => void (object = written(object, [path], value)))) break;
      const whole = (inList < 0 ? path : path.slice(0, inList)).map(String);
      values.push({ path: whole, value: valueAt(object, whole) ?? null, meets, awaited });
      break;
    }
  }
  return values;
}

/** Whether the provider only repeats a parameter there. */
function isAsked({ stored }: Live, [, part, ...below]: FieldPath): boolean {
  return part === 'atProvider' && valueAt(stored, ['spec', 'forProvider', ...below]) !== undefined;
}

function fits(schema: OpenApiSchema | 'free-form', value: Json): boolean {
  return schema === 'free-form' || checkValue(schema, value).length === 0;
}

export function schemaOf(
  platform: LoadedPlatform,
  { apiVersion, kind }: Manifest,
  path: FieldPath,
): ReturnType<typeof schemaAt> {
  const root = platform.schemas.find(apiVersion, kind)?.schema;
  return root ? schemaAt(root, path) : 'free-form';
}

/** Whether the simulator has nothing to go by for this field: it is no parameter, and not Kubernetes' own. */
export function isMadeUp(platform: LoadedPlatform, stored: Manifest, path: FieldPath): boolean {
  if (platform.xrdOf(stored) || builtinStatus(stored) || isUsage(stored)) return false;
  const [, part, ...below] = path;
  if (part !== 'atProvider') return true;
  if (isRemoteObject(stored))
    return isBelow(path, REMOTE_STATUS) && !builtinStatus(mapOf(valueAt(stored, ['spec', 'forProvider', 'manifest'])));
  const parameter = ['spec', 'forProvider', ...below];
  return valueAt(stored, parameter) === undefined && typeof schemaOf(platform, stored, parameter) !== 'object';
}

/** Why a resource cannot report an awaited value. Worded to follow "because". */
export function refusalOf(platform: LoadedPlatform, stored: Manifest, wish: Expectation): string | undefined {
  const { path, awaited = null, isFlag } = wish;
  const schema = schemaOf(platform, stored, path);
  if (!schema) return `the schema of ${stored.kind} has no such field`;
  if (isFlag && (schema === 'free-form' || schema.type !== 'boolean')) return 'any value passes';
  if (!isMadeUp(platform, stored, path)) return 'that field follows from what the resource is given';
  if (!isJsonObject(awaited))
    return fits(schema, awaited) ? undefined : `the schema of ${stored.kind} does not allow it`;
  const meant = closest(textOf(awaited.type), ['Ready', 'Synced']);
  return meant && `it is most likely a misspelling of ${meant}`;
}

/** A template may turn a number or a boolean into text before it compares it. */
export function forSchemaOf(platform: LoadedPlatform, stored: Manifest, wish: Expectation): Expectation {
  const awaited = typeof wish.awaited === 'string' ? parseJson(wish.awaited) : undefined;
  if (awaited === undefined || typeof awaited === 'object') return wish;
  const schema = schemaOf(platform, stored, wish.path);
  return typeof schema === 'object' && !fits(schema, wish.awaited ?? null) && fits(schema, awaited)
    ? { ...wish, awaited, ...exactly(awaited) }
    : wish;
}

/** `"ACTIVE" in status.atProvider.state`, or `the condition Healthy=True`. */
export function describeAwaited({ path, awaited }: Pick<Expectation, 'path' | 'awaited'>): string {
  return isJsonObject(awaited)
    ? `the condition ${textOf(awaited.type)}=${textOf(awaited.status)}`
    : `${JSON.stringify(awaited)} in ${formatPath(path)}`;
}
