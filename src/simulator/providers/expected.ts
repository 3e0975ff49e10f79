// Makes the made-up status of a resource meet what the pipeline expects of it, as far as its schema allows.
import { schemaAt } from '../../apiserver/schema/index.js';
import { formatPath, isJsonObject, listOf, mapOf, valueAt, type FieldPath, type Json } from '../../core/model/json.js';
import type { Composition } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { Expectation } from '../functions/function.js';
import { planPipeline } from '../functions/index.js';
import { failureOf } from '../functions/patch-and-transform/failure.js';
import { written } from '../functions/patch-and-transform/field-access.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { liveOf, type Live } from '../reconcile/live.js';
import type { State } from '../reconcile/state.js';
import { builtinStatus } from './builtin-status.js';
import { guessedValue, type Guess } from './guesses.js';

export function expectedValues(platform: LoadedPlatform, composition: Composition, { resources }: State): Guess[] {
  const all = planPipeline(platform, composition).steps.flatMap(({ step, fn }) => fn.expectations?.(step) ?? []);
  return (all.length === 0 ? [] : [...resources]).flatMap(([key, live]) => {
    const { desired, stored, report } = live;
    const own = all.filter((expectation) => expectation.key === key);
    if (own.length === 0 || !report?.status || report.fromCluster) return [];
    if (platform.xrdOf(stored) || builtinStatus(stored)) return [];
    const root = platform.schemas.find(stored.apiVersion, stored.kind)?.schema;
    return valuesFor(liveOf(desired, stored, report, undefined), own, root).map((value) => ({ key, ...value }));
  });
}

function valuesFor(live: Live, expectations: readonly Expectation[], root?: OpenApiSchema): Omit<Guess, 'key'>[] {
  const values: Omit<Guess, 'key'>[] = [];
  let object = mapOf(live.object);
  // A later Composition must do with the value that an earlier one expected, or a wrong expectation would never show.
  const settled = new Set(live.report?.invented?.map(({ meets }) => meets));
  for (const { path, candidates } of expectations) {
    const schema = root ? schemaAt(root, path) : 'free-form';
    if (!schema) continue;
    if (path[1] === 'conditions') {
      const [wanted] = path.length === 2 ? candidates('') : [];
      const has = listOf(valueAt(object, path)).some((it) => mapOf(it).type === mapOf(wanted).type);
      const value = [{ ...mapOf(wanted), reason: 'Simulated' }];
      if (isJsonObject(wanted) && !has && !settled.has('conditions'))
        values.push({ path: ['status', 'conditions'], value, meets: 'conditions' });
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
      values.push({ path: whole, value: valueAt(object, whole) ?? null, meets });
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
  if (schema === 'free-form') return true;
  const type = Array.isArray(value) ? 'array' : typeof value;
  return (schema.type?.replace('integer', 'number') ?? type) === type && (schema.enum?.includes(value) ?? true);
}
