// A request at rest has one made-up value in each field of a status. A real provider goes through others.
import { formatPath, isJsonObject, jsonEqual, listOf, mapOf, textOf, valueAt } from '../../core/model/json.js';
import type { FieldPath, Json } from '../../core/model/json.js';
import { exactly, type Expectation } from '../functions/function.js';
import { written } from '../functions/patch-and-transform/field-access.js';
import type { LoadedPlatform } from '../platform/platform.js';
import type { Live } from '../reconcile/live.js';
import type { Simulation } from '../reconcile/simulation.js';
import { comparedBy, forSchemaOf, refusalOf, schemaOf } from './expected.js';

/** For one request. */
const MOST_VALUES = 200;

/** A value that one resource does not report now, and that a template may tell from the present one. */
export interface OtherValue {
  readonly key: string;
  readonly path: FieldPath;
  /** At `status.conditions`, one condition. */
  readonly awaited: Json;
  readonly present: Json | undefined;
  /** A template names this very value. */
  readonly isNamed: boolean;
  /** A template names the present value, or tests it as a number or a boolean. */
  readonly isPresentTested: boolean;
}

/** The other values of each made-up field that the templates of these runs of one request read and compare. */
export function otherValues(runs: readonly Simulation[]): OtherValue[] {
  const compared = runs.flatMap(({ platform, composition }) => (composition ? comparedBy(platform, composition) : []));
  const [first] = runs;
  if (!first) return [];
  const found = [...first.resources].flatMap(([key, live]) =>
    testedFields(live, compared).flatMap(({ path, tests }) =>
      valuesFor(first.platform, live, path, tests).map((value) => ({ key, path, ...value })),
    ),
  );
  if (found.length === 0) return [];
  const reads = statusReads(runs);
  const isRead = ({ key, path }: OtherValue): boolean => reads.has(`${key} ${formatPath(path)}`);
  // If there are too many, those that a template names go first.
  return found
    .filter(isRead)
    .sort((a, b) => Number(b.isNamed) - Number(a.isNamed))
    .slice(0, MOST_VALUES);
}

/** Makes the resource report the value from now on. */
export function reporting(run: Simulation, { key, path, awaited }: OtherValue): Simulation {
  const object = run.resources.get(key)?.object;
  if (!object) return run;
  const value = isJsonObject(awaited)
    ? [...listOf(valueAt(object, path)).filter((it) => mapOf(it).type !== awaited.type), awaited]
    : awaited;
  return run.override(key, { status: mapOf(written({ status: object.status ?? {} }, [path], value).status) });
}

/** `KEY FIELD` for each field of a composed resource that the last reconciles looked for, and for all above it. */
function statusReads(runs: readonly Simulation[]): Set<string> {
  const reads = new Set<string>();
  for (const trace of runs.flatMap(({ last }) => last?.runs.map((run) => run.trace()) ?? []))
    for (const [, group, key, , ...path] of [...(trace?.reads ?? []), ...(trace?.misses ?? [])])
      for (let end = group === 'resources' && path[0] === 'status' ? path.length : 0; end > 1; end--)
        reads.add(`${key} ${formatPath(path.slice(0, end))}`);
  return reads;
}

interface TestedField {
  readonly path: FieldPath;
  readonly tests: Expectation[];
}

function testedFields({ object }: Live, compared: readonly Expectation[]): TestedField[] {
  const fields = new Map<string, TestedField>();
  for (const test of compared.flatMap((it) => (it.isPattern ? wordsOf(it) : [it]))) {
    const paths = test.isLoose
      ? [['status', 'atProvider'], ['status']].map((it) => [...it, ...test.path])
      : [test.path];
    for (const path of paths) {
      const present = valueAt(object, path);
      if (present === undefined || (test.isFlag && typeof present !== 'boolean')) continue;
      if (typeof present === 'object' && !isJsonObject(test.awaited)) continue;
      const name = formatPath(path);
      fields.set(name, { path, tests: [...(fields.get(name)?.tests ?? []), { ...test, path }] });
    }
  }
  return [...fields.values()];
}

/** The words of a pattern stand for the texts that it matches. */
function wordsOf(pattern: Expectation): Expectation[] {
  const words = textOf(pattern.awaited).match(/(?<!\\)[a-z][\w-]+/gi) ?? [];
  return words.map((awaited) => ({ ...pattern, awaited, ...exactly(awaited) }));
}

function valuesFor(
  platform: LoadedPlatform,
  { stored, object }: Live,
  path: FieldPath,
  tests: readonly Expectation[],
): Omit<OtherValue, 'key' | 'path'>[] {
  const present = valueAt(object, path);
  const named = tests.map((test) => forSchemaOf(platform, stored, test).awaited ?? null);
  const schema = schemaOf(platform, stored, path);
  const allowed = typeof schema === 'object' ? (schema.enum ?? []) : [];
  const isPresent = (value: Json): boolean =>
    isJsonObject(value)
      ? listOf(present).some((it) => mapOf(it).type === value.type && mapOf(it).status === value.status)
      : jsonEqual(value, present);
  const isPresentTested = typeof present === 'number' || typeof present === 'boolean' || named.includes(present ?? '');
  return [...new Set([...named, ...allowed, ...named.flatMap(neighboursOf)])]
    .filter((awaited) => !isPresent(awaited) && !refusalOf(platform, stored, { path, awaited, ...exactly(awaited) }))
    .map((awaited) => ({ awaited, present, isNamed: named.includes(awaited), isPresentTested }));
}

/** The values that tell equality from a bound, a prefix, a suffix, or a comparison that ignores case. */
function neighboursOf(value: Json): Json[] {
  if (typeof value === 'number') return [value + 1, value - 1].filter((it) => it >= 0 || value < 0);
  if (typeof value === 'boolean') return [!value];
  return typeof value === 'string' ? [`${value}-x`, `x-${value}`, value.toLowerCase(), value.toUpperCase()] : [];
}
