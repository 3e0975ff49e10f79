// Why a resource appears when it does. The template is a black box, so things are taken away until it stays out.
import { formatPath, valueAt, type FieldPath } from '../../core/model/json.js';
import type { MissingRead, Simulation } from '../../simulator/index.js';

/** Something without which a resource is not composed. */
export interface Need {
  /** The key of the resource that provides it. */
  readonly key: string;
  /** A field's path, `exists` or `ready`. */
  readonly what: string;
}

/** A need as a clause: `server is ready`. */
export function describeNeed({ key, what }: Need): string {
  if (what === 'exists') return `${key} exists`;
  return what === 'ready' ? `${key} is ready` : `${key} reports ${what}`;
}

/** Each trial is a reconcile. Past this many in one step, needs go unexplained. */
const MOST_TRIALS = 300;

/** The needs of the resources that the next reconcile of `prepared` creates. */
export function needsOf(prepared: Simulation, created: readonly string[]): Map<string, Need[]> {
  const needs = new Map(created.map((key): [string, Need[]] => [key, []]));
  let trials = 0;
  const withheld = (trial: Simulation, among: readonly string[]): string[] => {
    if (++trials > MOST_TRIALS) return [];
    const { desired, fatal } = trial.reconcile();
    return fatal ? [] : among.filter((key) => !desired.has(key));
  };

  for (const [key, { object, connectionDetails }] of created.length > 0 ? prepared.resources : []) {
    const reads = new Map<string, FieldPath>();
    const note = (read: MissingRead): void => {
      if (read.key === key) reads.set(formatPath(read.path), read.path);
    };
    const dependants = withheld(prepared.fork().vanish(key), created);
    if (dependants.length === 0) continue;
    const readers = withheld(
      prepared.fork({ onMissingKey: note }).lose(key, ['status']).lose(key, ['connectionDetails']),
      dependants,
    );
    for (const [, path] of reads) {
      const value = valueAt({ ...object, connectionDetails }, path);
      if (value === undefined || readers.length === 0) continue;
      const affected = withheld(prepared.fork().lose(key, path), readers);
      const what = path.at(-1) === 'conditions' ? 'ready' : formatPath(path);
      for (const reader of affected) needs.get(reader)?.push({ key, what });
    }
    for (const dependant of dependants) {
      const own = needs.get(dependant) ?? [];
      if (!own.some((need) => need.key === key))
        own.push({ key, what: readers.includes(dependant) ? 'status' : 'exists' });
    }
  }
  return new Map(
    Array.from(needs, ([key, own]) => [key, own.filter((need) => !own.some((other) => isWithin(other, need)))]),
  );
}

function isWithin(inner: Need, outer: Need): boolean {
  const path = inner.what === 'ready' ? 'status.conditions' : inner.what;
  return inner.key === outer.key && path.startsWith(`${outer.what}.`);
}
