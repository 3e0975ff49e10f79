import { isJsonObject, mapOf, valueAt, type FieldPath } from '../../../core/model/json.js';
import { isUsage, type Live, type Simulation, type StepTrace } from '../../../simulator/index.js';
import type { Trial } from '../trial.js';

/** A resource that gets faults. */
export interface FaultTarget {
  readonly key: string;
  readonly live: Live;
  /** The values of its status and its connection details that the pipeline reads. */
  readonly reads: readonly FieldPath[];
}

/** Past this many resources, the first items of a list stand in for the rest. */
const MANY_RESOURCES = 24;
const ITEMS_TRIED = 2;

/** The resources that get faults, with what the steps read from each. A step without a trace may have read anything. */
export function targetsOf(
  trial: Trial,
  converged: Simulation,
  traces: readonly (StepTrace | undefined)[],
): FaultTarget[] {
  const all = [...converged.resources].filter(([, { desired }]) => !isUsage(desired));
  const counts = new Map<string, number>();
  const isEarlyItem = ([key]: [string, Live]): boolean => {
    const pattern = trial.pattern(key);
    counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
    return (counts.get(pattern) ?? 0) <= ITEMS_TRIED;
  };
  const reads = traces.flatMap((trace) => trace?.reads ?? []);
  return (all.length <= MANY_RESOURCES ? all : all.filter(isEarlyItem)).map(([key, live]) => {
    const values = reads
      .filter((path) => path[2] === key)
      .map((path): FieldPath => path.slice(path[3] === 'resource' ? 4 : 3))
      .filter((path) => isReportedValue(live, path))
      .concat(traces.includes(undefined) ? reportedParts(live) : []);
    return { key, live, reads: [...new Map(values.map((path) => [path.join(), path])).values()] };
  });
}

/** Whether a provider reports this value. A list is one value, and conditions have faults of their own. */
function isReportedValue({ object }: Live, path: FieldPath): boolean {
  const [root, field] = path;
  if ((root !== 'status' && root !== 'connectionDetails') || field === undefined || field === 'conditions')
    return false;
  return path.every((step) => typeof step === 'string') && !isJsonObject(valueAt(object, path));
}

/** Everything that a resource reports beside its conditions, in a few large parts. */
function reportedParts({ object, connectionDetails }: Live): FieldPath[] {
  const fields = Object.keys(mapOf(object.status)).filter((field) => field !== 'conditions');
  return [...fields.map((field) => ['status', field]), ...(connectionDetails ? [['connectionDetails']] : [])];
}
