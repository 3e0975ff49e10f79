import { Fault } from './error.js';
import { exceeded, LIMITS } from './limits.js';
import type { Value } from './values/value.js';

export interface ExecuteOptions {
  /** Numbers in [0, 1) for the random functions and the order of `keys` and `values`. @default a fixed seed */
  readonly random?: () => number;
  /** Milliseconds since 1970. @default the start of 2030 */
  readonly now?: () => number;
  /** Told the name of each function that uses randomness or the clock. */
  readonly onImpure?: (name: string) => void;
  /** Told when a map of the data lacks a key that is read, and which keys the read would have followed below it. */
  readonly onMissingKey?: (map: object, key: string, below: readonly string[]) => void;
  /** Told the `id` of each branch that is taken. */
  readonly onBranch?: (id: object) => void;
}

/** Where the run is, for the message of a fault. */
export interface Site {
  readonly line: number;
  readonly calling?: string;
}

/** A read that ended at a key which the data lacks. */
export interface Absence {
  readonly map: object;
  readonly key: string;
  readonly below: readonly string[];
}

/** The state of one execution. */
export class Run {
  /** What has been printed, in parts, and its length. */
  output: string[] = [];
  written = 0;
  steps = 0;
  depth = 0;
  site: Site = { line: 1 };
  /** The latest absence, kept only for `onMissingKey`. */
  absence: Absence | undefined = undefined;
  /** The caller's object behind each copy of one, kept only for `onMissingKey`. */
  originals: Map<object, object> | undefined = undefined;
  /** The absence that each fallback `dict` took the place of, kept only for `onMissingKey`. */
  standIns: Map<object, Absence> | undefined = undefined;

  constructor(
    readonly options: ExecuteOptions,
    readonly random: () => number,
    readonly callTemplate: (name: string, dot: Value) => void,
  ) {}
}

/** The execution in progress. Executions are synchronous, so there is only one. */
export let run = new Run({}, Math.random, () => {});

export function within<T>(next: Run, work: () => T): T {
  const outer = run;
  run = next;
  try {
    return work();
  } finally {
    run = outer;
  }
}

export function spend(steps: number): void {
  if ((run.steps += steps) > LIMITS.steps) exceeded('steps', 'steps in one run; look for a runaway loop');
}

/** A whole number from 0 up to, and without, `bound`. */
export function randomBelow(bound: number): number {
  run.options.onImpure?.(run.site.calling ?? '');
  return Math.floor(run.random() * bound);
}

export function shuffled<T>(items: readonly T[]): T[] {
  const result = [...items];
  for (let at = result.length - 1; at > 0; at--) {
    const other = randomBelow(at + 1);
    [result[at], result[other]] = [result[other] as T, result[at] as T];
  }
  return result;
}

/** For the sprig functions that swallow their errors. Our own refusals still come through. */
export function orElse<T>(attempt: () => T, fallback: T): T {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof Fault) || error.kind !== 'execution') throw error;
    spend(500);
    return fallback;
  }
}
