import { digest } from '../../core/model/encoding.js';
import { isJsonObject, mapOf, textOf, valueAt, withValue } from '../../core/model/json.js';
import type { FieldPath, Json, JsonObject } from '../../core/model/json.js';
import type { PipelineStep } from '../../core/model/objects.js';
import { traced } from '../../core/model/traced.js';
import type { DesiredState, StepContext, StepResult } from '../functions/function.js';
import type { PlannedStep } from '../functions/index.js';
import { EPOCH } from './conditions.js';
import { Fatal } from './result.js';
import type { MissingRead, PipelineRun } from './world.js';
import type { State } from './state.js';

const RECONCILE_INTERVAL_MS = 60_000;

interface StepCall extends PlannedStep, Pick<StepContext, 'input' | 'pipeline'> {
  readonly before: DesiredState;
}

/** What a step read. Paths start at the function's input. */
export interface StepTrace {
  /** The fields of composed resources that it found and used. */
  readonly reads: readonly FieldPath[];
  /** What it looked for and did not find. */
  readonly misses: readonly FieldPath[];
}

/** One call of a pipeline function. It watches what the function uses, and can make the same call again. */
export class StepRun {
  readonly step: PipelineStep;
  /** The RunFunctionRequest, as JSON. */
  readonly input: JsonObject;
  readonly result: StepResult | Fatal;
  /** It used randomness or the clock. */
  isImpure = false;
  #readsStatus = false;
  readonly #call: StepCall;

  constructor(call: StepCall, { world, state, warnings, runs }: PipelineRun) {
    this.#call = call;
    this.step = call.step;
    this.input = call.input;
    const resource = watchingStatus(state.request, () => (this.#readsStatus = true));
    const input = withValue(call.input, ['observed', 'composite', 'resource'], resource);
    const impure = (value: number): number => {
      this.isImpure = true;
      return value;
    };
    const { engine, onMissingKey } = world;
    // Both move with each reconcile, so output that depends on them never looks stable.
    const random = seededRandom(`${textOf(mapOf(state.request.metadata).uid)}/${state.reconciles}/${runs.length}`);
    this.result = this.#run({
      input,
      warnings,
      engine,
      onBranch: world.platform.onBranch,
      random: () => impure(random()),
      now: () => impure(Date.parse(EPOCH) + state.reconciles * RECONCILE_INTERVAL_MS),
      ...(onMissingKey && watched(input, (path) => reportMissing(state, path, onMissingKey))),
    });
  }

  /** Whether the next reconcile can get another result, although only the request's status has changed. */
  get isVolatile(): boolean {
    return this.isImpure || this.#readsStatus || this.#call.fn.isOpaque === true;
  }

  /** Calls the function again to see what it reads. Undefined if that cannot be seen. */
  trace(): StepTrace | undefined {
    if (this.#call.fn.isOpaque) return undefined;
    const [reads, misses]: [FieldPath[], FieldPath[]] = [[], []];
    const onRead = (path: FieldPath, found: unknown): void => {
      if (found !== undefined && path.length > 4 && path[0] === 'observed' && path[1] === 'resources') reads.push(path);
    };
    const result = this.#run(watched(this.input, (path) => misses.push(path), onRead));
    const usesField = result instanceof Fatal ? undefined : result.usesField;
    return { reads: reads.filter((path) => usesField?.(String(path.at(-1))) ?? true), misses };
  }

  /** Calls the function again with other random numbers and another time. */
  repeat(sources: Pick<StepContext, 'random' | 'now'>): StepResult | Fatal {
    return this.#run(sources);
  }

  #run(given: Partial<StepContext>): StepResult | Fatal {
    const { fn, step, pipeline, before } = this.#call;
    const { input = this.input, random = seededRandom(''), now = () => Date.parse(EPOCH) } = given;
    const { warnings = [], engine, onMissingKey, onBranch } = given;
    const read: StepContext['read'] = (path) => readPath(input, path, onMissingKey);
    try {
      return fn.run({ input, pipeline, read, onMissingKey, onBranch, random, now, warnings, engine }, step, before);
    } catch (error) {
      if (error instanceof Fatal) return error;
      throw error;
    }
  }
}

type OnPath = (path: FieldPath, found?: unknown) => void;

/** The parts of a context that report the path of each value that is missing, and of each that is read. */
function watched(root: JsonObject, onMiss: OnPath, onRead: OnPath = () => {}): Partial<StepContext> {
  const { value: input, pathOf } = traced(root, onRead);
  const onMissingKey: StepContext['onMissingKey'] = (map, key, below) => {
    const path = pathOf(map);
    if (path) onMiss([...path, key, ...below]);
  };
  return { input, onMissingKey };
}

/** Reports a missing value of an observed object, with a path that starts at that object. */
function reportMissing({ resources }: State, path: FieldPath, report: (read: MissingRead) => void): void {
  const [root, group, key, part, ...below] = path;
  if (root === 'observed' && group === 'composite' && key === 'resource') report({ key: '', path: path.slice(3) });
  if (root !== 'observed' || group !== 'resources' || typeof key !== 'string' || !resources.has(key)) return;
  if (part === 'resource' || part === 'connectionDetails')
    report({ key, path: part === 'resource' ? below : [part, ...below] });
}

function readPath(root: Json, path: FieldPath, onMissingKey: StepContext['onMissingKey']): Json | undefined {
  let value: Json | undefined = root;
  for (const [at, key] of path.entries()) {
    const parent = value;
    value = valueAt(parent, [key]);
    if (value === undefined && isJsonObject(parent))
      onMissingKey?.(parent, String(key), path.slice(at + 1).map(String));
  }
  return value;
}

const READ_STATUS = Symbol('readStatus');

/** One getter for all requests: V8 keeps a getter, and all that it closes over, until a full collection. */
const WATCHED_STATUS = {
  enumerable: true,
  get(this: { readonly [READ_STATUS]: () => Json }): Json {
    return this[READ_STATUS]();
  },
};

/** The request, with a status that tells when it is read. Few steps read it, and the others need not run again for it. */
function watchingStatus(request: JsonObject, onRead: () => void): JsonObject {
  const { status, ...rest } = request;
  if (status === undefined) {
    onRead();
    return request;
  }
  const read = (): Json => {
    onRead();
    return status;
  };
  return Object.defineProperty(Object.assign(rest, { [READ_STATUS]: read }), 'status', WATCHED_STATUS);
}

function seededRandom(seed: string): () => number {
  let unused = '';
  let block = 0;
  return () => {
    if (unused === '') unused = digest(`${seed}/${block++}`);
    const value = Number.parseInt(unused.slice(0, 8), 16) / 2 ** 32;
    unused = unused.slice(8);
    return value;
  };
}
