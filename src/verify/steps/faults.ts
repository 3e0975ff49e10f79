import { READINESS_ANNOTATION, RETIRED_ANNOTATION } from '../../model/conventions.js';
import { formatPath, isJsonObject, valueAt, type FieldPath } from '../../model/json.js';
import { isUsage, type Live, type Reconcile, type Simulation } from '../../simulate/index.js';
import { annotationsOf } from '../../simulate/objects.js';
import { checkNothingDropped } from '../checks/changes.js';
import { isCompiled } from '../checks/results.js';
import { differences } from '../leaves.js';
import type { Trial } from '../trial.js';
import { inspect } from '../watch.js';

/** Past this many resources, the items of one list stand in for each other. */
const MANY_RESOURCES = 24;
const ITEMS_TRIED = 2;

/** For each resource, the values of its status and connection details that the template reads. */
export type Reads = ReadonlyMap<string, readonly FieldPath[]>;

export function readsOf(converged: Simulation, paths: readonly FieldPath[]): Reads {
  const reads = new Map<string, Map<string, FieldPath>>();
  const text = converged.last?.runs.map(({ template }) => template).join() ?? '';
  for (const full of paths) {
    const path = full.slice(full[3] === 'resource' ? 4 : 3);
    const name = path.at(-1);
    if (!(path[0] === 'status' || path[0] === 'connectionDetails') || path.length < 2 || path[1] === 'conditions')
      continue;
    const key = String(full[2]);
    // A list is one value. A template that copies a whole status touches fields that it never names.
    if (
      path.some((step) => typeof step === 'number') ||
      isJsonObject(valueAt(converged.resources.get(key)?.object, path))
    )
      continue;
    if (text.includes(String(name)))
      reads.set(key, (reads.get(key) ?? new Map<string, FieldPath>()).set(path.join(), path));
  }
  return new Map([...reads].map(([key, found]) => [key, [...found.values()]]));
}

/** The resources that get a fault of each kind. */
export function targetsOf(trial: Trial, converged: Simulation): [string, Live][] {
  const all = [...converged.resources].filter(([, { desired }]) => !isUsage(desired));
  if (all.length <= MANY_RESOURCES) return all;
  const counts = new Map<string, number>();
  return all.filter(([key]) => {
    const pattern = trial.pattern(key);
    return (counts.set(pattern, (counts.get(pattern) ?? 0) + 1).get(pattern) ?? 0) <= ITEMS_TRIED;
  });
}

/** Lets each resource of a converged request fail, turn unready, lose its values and disappear, one fault at a time. */
export function tryFaults(trial: Trial, converged: Simulation, reads: Reads): void {
  const after = (label: string, simulation: Simulation): Reconcile => {
    trial.step = { label };
    const reconcile = simulation.reconcile();
    const member = { keys: [], simulation };
    inspect(trial, member, reconcile);
    checkNothingDropped(trial, member, reconcile);
    return reconcile;
  };
  for (const [key, live] of targetsOf(trial, converged)) {
    for (const path of reads.get(key) ?? []) {
      checkValuesKept(trial, after(`${key} loses ${formatPath(path)}`, converged.fork().lose(key, path)));
    }
    if (live.object.status !== undefined) {
      after(`${key} loses its status`, converged.fork().lose(key, ['status']).lose(key, ['connectionDetails']));
    }
    after(`${key} is not observed`, converged.fork().vanish(key));
    if (trial.subject.platform.factsOf(live.desired.apiVersion, live.desired.kind).readiness === 'exists') continue;
    const matters = live.object.status !== undefined && !hasOwnRule(live);
    const staysReady = ({ ready, fatal }: Reconcile): boolean => ready && !fatal && matters;
    const ignored = staysReady(after(`${key} is not ready`, converged.fork().unready(key)));
    if (ignored) {
      const message = `The request is Ready while this ${live.desired.kind} is not.`;
      const fix = "Take each resource's readiness from its conditions, and the request's from theirs.";
      // A template that calls the request Ready whatever happens has one fault, not one for each resource.
      trial.report({ code: 'ready-too-early', key, message, fix, cause: 'unready' });
    }
    if (staysReady(after(`${key} fails`, converged.fork().fail(key))) && !ignored) {
      trial.report({
        code: 'failure-hidden',
        // It is what function-auto-ready does, so most hand-written Compositions have it.
        severity: isCompiled(converged) ? 'error' : 'warning',
        key,
        cause: '',
        message: `The request stays Ready while this ${live.desired.kind} fails: a provider reports that in Synced, and leaves Ready alone.`,
        fix: 'Count a resource as ready only while its Synced condition is not False.',
      });
    }
  }
}

/** Its variant has said when it counts as ready. */
function hasOwnRule({ desired }: Live): boolean {
  return [READINESS_ANNOTATION, RETIRED_ANNOTATION].some((name) => annotationsOf(desired)[name] !== undefined);
}

function checkValuesKept(trial: Trial, { updated, observed, desired }: Reconcile): void {
  for (const key of updated) {
    const [before, after] = [observed.get(key)?.desired, desired.get(key)?.manifest];
    const path = differences(before, after).find((changed) => {
      const value = valueAt(after, changed);
      return value === undefined || value === '';
    });
    if (!path) continue;
    const message = 'This field of a live resource is removed while the value that feeds it is missing.';
    trial.report({
      code: 'value-dropped',
      severity: 'warning',
      key,
      path,
      message,
      cause: trial.pattern(key),
      fix: 'Repeat its observed value.',
    });
  }
}

/** Lets each resource turn Ready before it reports its values: the request must wait for what they hold back. */
export function tryLateValues(trial: Trial, history: readonly Simulation[], converged: Simulation, reads: Reads): void {
  const wanted = [...converged.resources].filter(([, { desired }]) => !isUsage(desired)).map(([key]) => key);
  const missingFrom = ({ resources }: Simulation): string[] => wanted.filter((key) => !resources.has(key));
  const check = (simulation: Simulation): boolean => {
    const [key] = missingFrom(simulation);
    if (key === undefined || !simulation.ready) return key === undefined;
    const message =
      'The request is Ready before this resource exists. Crossplane does not count what a template holds back.';
    const fix = "While anything is held back, set the ready annotation of the request's own document to False.";
    trial.report({ code: 'ready-too-early', key, message, fix, cause: 'withheld' });
    return true;
  };
  trial.step = undefined;
  history.forEach(check);
  for (const [key] of targetsOf(trial, converged)) {
    const start = history.find(({ resources }) => resources.has(key));
    const paths = reads.get(key) ?? [];
    if (!start || paths.length === 0 || missingFrom(start).length === 0) continue;
    trial.step = { label: `${key} is Ready before it has ${paths.map(formatPath).join(', ')}` };
    const simulation = paths.reduce((late, path) => late.lose(key, path), start.fork());
    for (let steps = 0; steps <= history.length; steps++) {
      const { stable, last } = simulation.converge(1);
      inspect(trial, { keys: [], simulation }, last);
      if (check(simulation) || stable) break;
    }
  }
}

/** A template that reads the environment must not answer its loss with deletions. */
export function tryWithoutEnvironment(trial: Trial, converged: Simulation): void {
  if (!converged.last?.runs.some(({ input }) => input.requiredResources !== undefined)) return;
  trial.step = { label: 'the environment is missing' };
  const simulation = converged.fork().usePlatform(trial.subject.bare);
  trial.reconciles++;
  checkNothingDropped(trial, { keys: [], simulation }, simulation.reconcile());
}
