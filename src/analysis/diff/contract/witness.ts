import { casesOf, sampleRequest } from '../../../apiserver/cases/index.js';
import { formatPath, isJsonObject, jsonEqual, type Json, type JsonObject } from '../../../core/model/json.js';
import type { Manifest, Xrd } from '../../../core/model/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import {
  admit,
  applyDefaults,
  checkValue,
  isTransitionRule,
  SchemaRegistry,
  type Problem,
} from '../../../apiserver/schema/index.js';
import { changedFields } from '../../../core/model/differences.js';
import type { Witness } from '../report.js';
import { mentionsIn } from './mentions.js';
import { quote, type Probe } from './difference.js';
import { firstOf, replaceAt, variations } from './values.js';
import { contractSchemas, liveVersions, type VersionedDifference } from './versions.js';

/** Values tried for one difference; pairs of values where a rule compares with the old one. */
const TRIES = { values: 600, pairs: 24, requests: 20, derived: 200 };
/** The changes after which the API server does not know the kind, so that any request shows them. */
const UNKNOWN_AFTERWARDS = ['product-removed', 'version-removed', 'group-changed', 'names-changed'];

/** Finds requests that the base admits and the head refuses or defaults otherwise. Each one is tried on both. */
export function witnessFinder(
  base: Xrd,
  head: Xrd | undefined,
): (difference: VersionedDifference) => Witness | undefined {
  const schemas = contractSchemas(base);
  const [before, after] = [new SchemaRegistry({ xrds: [base] }), new SchemaRegistry({ xrds: head ? [head] : [] })];
  const { group, names } = base.spec;
  const seedOf = byVersion((version) => sampleRequest(base, { version }));
  const derivedOf = byVersion((version) => casesOf(base, { version }).cases.map(({ request }) => request));

  return ({ code, probe, versions, path }) => {
    const version = versions?.base ?? liveVersions(base).find(({ served }) => served)?.name ?? '';
    const root = schemas.get(version);
    const baseKind = before.find(`${group}/${version}`, names.kind);
    if (!root || !baseKind || path?.[0] === 'status') return undefined;
    const headKind = after.find(`${group}/${versions?.head ?? version}`, names.kind);
    const seed = seedOf(version);
    if (!seed) return undefined;

    const tryOnBoth = (request: Manifest, previous?: Manifest): Witness | undefined => {
      const stored = previous && admit(baseKind, previous);
      const admitted = admit(baseKind, request, { old: stored?.object });
      if (admitted.problems.length > 0 || stored?.problems.length) return undefined;
      if (!headKind)
        return { request, outcome: `The API server no longer knows ${request.kind} in ${request.apiVersion}.` };
      const converted = (object: JsonObject): JsonObject => ({ ...object, apiVersion: headKind.apiVersion });
      const now = admit(headKind, converted(request), { old: stored && converted(stored.object) });
      const problems = now.problems.filter(isCertain);
      const problem =
        problems.find((one) => one.path.length === path?.length && one.path.at(-1) === path.at(-1)) ?? problems[0];
      if (problem) return { request, previous, outcome: `It is now refused: ${problem.message}` };
      const [moved] = changedFields(admitted.object.spec, now.object.spec, ['spec']);
      return (
        moved && {
          request,
          outcome: `It now gets ${quote(moved.to)} for ${formatPath(moved.path)}, in place of ${quote(moved.from)}.`,
        }
      );
    };

    if (!probe) return UNKNOWN_AFTERWARDS.includes(code) && !headKind ? tryOnBoth(seed) : undefined;
    const near = (from: Manifest, limit: number): Witness | undefined => {
      let start: Json | undefined;
      replaceAt(root, from, probe.path, (current) => (start = current));
      const requestWith = (value: Json): Manifest => replaceAt(root, from, probe.path, () => value) as Manifest;
      for (const [value, old] of firstOf(affectedValues(probe, start, limit), TRIES.requests)) {
        const witness = tryOnBoth(requestWith(value), old === undefined ? undefined : requestWith(old));
        if (witness) return witness;
      }
      return undefined;
    };
    let witness = near(seed, TRIES.values);
    // Rules further up may allow a value only together with others, which a derived request may have.
    for (const request of witness ? [] : derivedOf(version).slice(0, TRIES.derived)) witness ??= near(request, 1);
    return witness;
  };
}

function byVersion<T>(make: (version: string) => T): (version: string) => T {
  const made = new Map<string, T>();
  return (version) => (made.has(version) ? made : made.set(version, make(version))).get(version) as T;
}

/** Whether a problem is a real refusal, and not a rule that Airframe cannot evaluate. */
function isCertain({ code }: Problem): boolean {
  return code !== 'unsupported-rule' && code !== 'invalid-rule';
}

/** Values of the probed node that its one difference affects, each with the old value where that matters. */
function* affectedValues(
  { before, after }: Probe,
  start: Json | undefined,
  limit: number,
): Generator<[value: Json, old?: Json]> {
  const values = firstOf(variations(before, mentionsIn(after ?? {}), start), limit);
  const refuses = (schema: OpenApiSchema, value: Json, old?: Json): boolean =>
    checkValue(schema, value, { old }).some(isCertain);
  const tried: Json[] = [];
  for (const value of values) {
    if (!after || refuses(after, value) || !jsonEqual(stored(before, value), stored(after, value))) yield [value];
    tried.push(value);
  }
  if (!after?.['x-kubernetes-validations']?.some(isTransitionRule)) return;
  const few = tried.slice(0, TRIES.pairs);
  for (const old of few) {
    for (const value of few) {
      if (refuses(after, value, applyDefaults(before, old))) yield [value, old];
    }
  }
}

function stored(schema: OpenApiSchema, value: Json): Json {
  return isJsonObject(value) || Array.isArray(value) ? applyDefaults(schema, value) : value;
}
