// The status values that a template waits for: those that the simulator has assumed, and those that it has not.
import { ASSUMED_STATUS_ANNOTATION } from '../../../core/model/conventions.js';
import { formatPath, isAtOrBelow, isJsonObject, jsonEqual, valueAt, type FieldPath } from '../../../core/model/json.js';
import type { Live, Member, Simulation } from '../../../simulator/index.js';
import { statedValues, whyNotAssumed } from '../../../simulator/providers/awaited.js';
import { awaitedBy, describeAwaited, isMadeUp, refusalOf } from '../../../simulator/providers/expected.js';
import { assumedIn } from '../../../simulator/reconcile/unjudged.js';
import { isPatched } from '../patched-resources.js';
import type { Trial } from '../trial.js';

const MOST_NAMED = 4;
const EXAMPLE = `${ASSUMED_STATUS_ANNOTATION}: '{"FIELD": "VALUE"}'`;

export function reportAssumed(trial: Trial, member: Member): void {
  for (const assumed of assumedIn(member.simulation))
    trial.report({ ...assumed, cause: `${trial.pattern(assumed.key)} ${assumed.message}` }, member);
}

/** Names each annotation that gives no value although the request is Ready. Otherwise `never-ready` says so. */
export function reportIgnoredAnnotations(trial: Trial, { platform, resources }: Simulation): void {
  for (const [key, { stored }] of resources) {
    const reasons = statedValues(stored)?.map((wish) => {
      const reason = refusalOf(platform, stored, wish);
      return reason && `${describeAwaited(wish)}, because ${reason}`;
    }) ?? ['the annotation, because it cannot be read'];
    const reason = reasons.find((it) => it !== undefined);
    if (reason === undefined) continue;
    trial.report({
      code: 'readiness-assumed',
      severity: 'warning',
      key,
      path: ['metadata', 'annotations', ASSUMED_STATUS_ANNOTATION],
      message: `Airframe ignores ${reason}.`,
      fix: `Write it as ${EXAMPLE}, with values that only the provider knows, or remove it.`,
    });
  }
}

/** Says what to do if a request may be waiting for a status value. `unready` are the keys of its unready resources. */
export function awaitedValueFix(simulation: Simulation, unready: readonly string[]): string | undefined {
  const { last, composition, resources } = simulation;
  if (!last || !composition || unready.some((key) => isPatched(composition, key))) return undefined;
  const traces = last.runs.map((run) => run.trace());
  const paths = traces.flatMap((trace) => [...(trace?.reads ?? []), ...(trace?.misses ?? [])]);
  const suspects = [...resources]
    .filter(([key]) => unready.length === 0 || unready.includes(key))
    .map(([key, live]) => {
      const own = paths.filter(([, group, name, , part]) => group === 'resources' && name === key && part === 'status');
      return { key, live, reads: own.map((path) => path.slice(4)) };
    });
  const refusals = suspects.flatMap(({ key, live, reads }) => refusalsFor(simulation, key, live, reads));
  const madeUp = suspects.flatMap(({ key, live, reads }) =>
    reads
      .filter((path) => !path.includes('conditions') && typeof (valueAt(live.object, path) ?? {}) !== 'object')
      .filter((path) => isMadeUp(simulation.platform, live.stored, path))
      .map((path) => `${formatPath(path)} of "${key}"`),
  );
  const some = (texts: readonly string[]): string[] => [...new Set(texts)].slice(0, MOST_NAMED);
  const guess = `Airframe makes up ${some(madeUp).join(', ')}, and found no value that brings the request further. If the template waits for one, give the resource the annotation ${EXAMPLE}.`;
  return refusals.length > 0 ? some(refusals).join(' ') : madeUp.length > 0 ? guess : undefined;
}

function refusalsFor({ platform, composition }: Simulation, key: string, live: Live, reads: FieldPath[]): string[] {
  const { stored, object } = live;
  const stated = statedValues(stored);
  if (!stated)
    return [`Write the annotation of "${key}" as ${EXAMPLE}, with fields of its status other than conditions.`];
  const compared = (composition ? awaitedBy(platform, composition) : []).filter(
    ({ path, isFlag, awaited }) => !isFlag && !isJsonObject(awaited) && reads.some((read) => isAtOrBelow(read, path)),
  );
  // One of several values for a field is enough, so another may be there to catch a failure.
  const hopeless = compared.filter(({ path }) =>
    compared.every(
      (other) =>
        !jsonEqual(other.path, path) ||
        (whyNotAssumed(platform, stored, other) !== undefined && valueAt(object, path) !== other.awaited),
    ),
  );
  return [
    ...stated.map((wish) => [wish, refusalOf(platform, stored, wish)] as const),
    ...hopeless.map((wish) => [wish, whyNotAssumed(platform, stored, wish)] as const),
  ].flatMap(([wish, reason]) => {
    if (reason === undefined) return [];
    const way = isMadeUp(platform, stored, wish.path)
      ? reason.includes('schema')
        ? 'Wait for a value that it allows.'
        : `Wait for the value that marks success. If this one does, give the resource the annotation ${EXAMPLE}.`
      : 'Wait for the value that the resource is given, or for its Ready condition.';
    return [`Airframe does not assume ${describeAwaited(wish)} of "${key}", because ${reason}. ${way}`];
  });
}
