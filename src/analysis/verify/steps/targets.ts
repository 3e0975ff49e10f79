import { isJsonObject, valueAt, type FieldPath } from '../../../core/model/json.js';
import { isUsage, type Live, type Simulation } from '../../../simulator/index.js';
import type { Trial } from '../trial.js';

/** A resource that gets faults. */
export interface Target {
  readonly key: string;
  readonly live: Live;
  /** The values of its status and its connection details that the template reads. */
  readonly reads: readonly FieldPath[];
}

/** Past this many resources, the first items of a list stand in for the rest. */
const MANY_RESOURCES = 24;
const ITEMS_TRIED = 2;

/** `reads` start at the function's input. */
export function targetsOf(trial: Trial, converged: Simulation, reads: readonly FieldPath[]): Target[] {
  const all = [...converged.resources].filter(([, { desired }]) => !isUsage(desired));
  const counts = new Map<string, number>();
  const isEarlyItem = ([key]: [string, Live]): boolean => {
    const pattern = trial.pattern(key);
    counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
    return (counts.get(pattern) ?? 0) <= ITEMS_TRIED;
  };
  const templates = converged.last?.runs.map(({ template }) => template) ?? [];
  return (all.length <= MANY_RESOURCES ? all : all.filter(isEarlyItem)).map(([key, live]) => {
    const values = reads
      .filter((path) => path[2] === key)
      .map((path) => path.slice(path[3] === 'resource' ? 4 : 3))
      .filter((path) => isReportedValue(live, path))
      // A template that copies a whole status touches fields that it never names.
      .filter((path) => templates.some((text) => text.includes(String(path.at(-1)))));
    return { key, live, reads: [...new Map(values.map((path) => [path.join(), path])).values()] };
  });
}

/** A list is one value. Conditions have faults of their own. */
function isReportedValue({ object }: Live, path: FieldPath): boolean {
  const [root, field] = path;
  if ((root !== 'status' && root !== 'connectionDetails') || field === undefined || field === 'conditions')
    return false;
  return path.every((step) => typeof step === 'string') && !isJsonObject(valueAt(object, path));
}
