// A template can keep what a request at rest has, and still do something else while it is created or a resource fails.
import { changedFields, type FieldChange } from '../../../core/model/differences.js';
import { formatPath, jsonEqual, valueAt, type JsonObject } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { isResourcesMode } from '../../../simulator/functions/patch-and-transform/read.js';
import { Simulation, type LoadedPlatform } from '../../../simulator/index.js';
import { describeAwaited } from '../../../simulator/providers/expected.js';
import { otherValues, reporting } from '../../../simulator/providers/other-values.js';
import { conditionsOf } from '../../../simulator/reconcile/conditions.js';
import { workOn, type BaseMemory, type OnBase } from '../effects/base-memory.js';
import { isOrderingUsage } from '../effects/resources.js';
import { fatalIn, orFailure, settle } from '../effects/run.js';
import { declaredStatus } from '../effects/states.js';
import { asStored } from '../effects/update.js';
import type { Sides } from '../sides.js';
import type { Side } from '../snapshots/snapshot.js';
import { isConversion } from './same-values.js';
import type { Revision } from './taken.js';

const MOST_NAMED = 5;
const MOST_ROUNDS = 12;

/** What is compared of a request: for each part, its name in a message and its content. */
type Parts = ReadonlyMap<string, JsonObject>;

export interface StageResult {
  readonly difference?: string;
  /** The keys of the branches that were taken on the way. */
  readonly branches: readonly string[];
}

/** Stands for all that the result of `differenceFor` depends on, between two given platforms. */
export function stageKey({ head }: Sides<Revision>, request: Manifest): string {
  return `${head.composition.metadata.name} ${JSON.stringify(request)}`;
}

/** Takes requests through the stages of their life, before and after a change. */
export class StageComparison {
  readonly #taken: Sides<Set<object>> = { base: new Set(), head: new Set() };
  readonly #platforms: Sides<LoadedPlatform>;
  readonly #onBase: OnBase;

  constructor(
    private readonly revisions: Sides<Revision>,
    memory?: BaseMemory,
  ) {
    const watched = (side: Side): LoadedPlatform =>
      revisions[side].platform.watchedBy((id) => this.#taken[side].add(id));
    this.#platforms = { base: watched('base'), head: watched('head') };
    this.#onBase = workOn(this.#platforms.base, memory);
  }

  /** Says at which stage the request first differs, and in what. */
  differenceFor(request: Manifest): StageResult {
    return this.#resultOf(() => {
      const created = this.#created(request);
      const settled = created.after('settled', settle);
      // One that cannot be composed on either side has no stages.
      if (settled.runs.every((run) => fatalIn(run))) return undefined;
      return (
        describe('the same request created anew differs', settled.runs) ??
        whileCreated(created) ??
        afterFault('it differs while its resources fail', settled, (run, key) => run.unready(key).fail(key)) ??
        // Mode Resources keeps whatever it has once written, which no pipeline does.
        (isResourcesMode(this.revisions.base.composition)
          ? undefined
          : afterFault('it differs while its resources report nothing', settled, (run, key) =>
              run.lose(key, ['status']).lose(key, ['connectionDetails']),
            )) ??
        (isConversion(this.revisions) ? undefined : withOtherValues(settled))
      );
    });
  }

  /** For a request on which the change has an effect: what it still has afterwards, and would not get if it were new. */
  leftOverFor(request: Manifest): StageResult {
    return this.#resultOf(() => {
      const [before, anew] = this.#created(request).after('settled', settle).runs;
      const live = settle(before.fork().usePlatform(this.#platforms.head)).simulation;
      if (fatalIn(live)) return undefined;
      const named = nameDifferences([live, anew], (_, { to }) => to !== undefined && to !== null);
      return named && `Beyond its effects, a live request keeps what the same request created anew lacks: ${named}.`;
    });
  }

  #resultOf(compare: () => string | undefined): StageResult {
    const found = orFailure(compare);
    const branches: string[] = [];
    for (const side of ['base', 'head'] as const) {
      for (const [{ id }, key] of this.revisions[side].keys) if (this.#taken[side].has(id)) branches.push(key);
      this.#taken[side].clear();
    }
    return { difference: typeof found === 'string' ? found : undefined, branches };
  }

  #created(request: Manifest): Stage {
    const { base, head } = this.#platforms;
    const start = (platform: LoadedPlatform): Simulation =>
      new Simulation(platform, request, { variant: this.revisions.base.composition.metadata.name });
    const way = JSON.stringify(request);
    // The head starts where the base is installed too, so that the providers report the same to both.
    return new Stage(this.#onBase, way, [this.#onBase(() => way, start), start(base).usePlatform(head)]);
  }
}

/** One request on both sides, after the same steps. */
class Stage {
  /** `way` names the request and those steps. */
  constructor(
    private readonly onBase: OnBase,
    private readonly way: string,
    readonly runs: readonly [base: Simulation, head: Simulation],
  ) {}

  /** The stage that one more step leads to. No other step may have that name. */
  after(name: string, step: (run: Simulation) => unknown): Stage {
    const stepped = (run: Simulation): Simulation => {
      const fork = run.fork();
      step(fork);
      return fork;
    };
    const [way, [base, head]] = [`${this.way}, ${name}`, this.runs];
    const onBase = this.onBase(
      () => way,
      () => stepped(base),
    );
    return new Stage(this.onBase, way, [onBase, stepped(head)]);
  }
}

/** Compares the two after each round of the providers. */
function whileCreated(created: Stage): string | undefined {
  let stage = created;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const reconciled = stage.after('reconciled', catchUp);
    const difference = describe('the same request differs while it is created', reconciled.runs, onlyReadiness);
    if (difference !== undefined) return difference;
    stage = reconciled.after('provided', (run) => run.provide());
    const isAtRest = stage.runs.every((run, at) => run.resources === reconciled.runs[at]?.resources);
    // A nested request takes one step in each round, so the two would only differ in their pace.
    if (isAtRest || stage.runs.some(({ nested }) => nested.size > 0)) break;
  }
  // For the branches on the rest of the way.
  stage.after('settled', settle);
  return undefined;
}

function afterFault(name: string, settled: Stage, inject: (run: Simulation, key: string) => void): string | undefined {
  const faulty = settled.after(name, (run) => {
    for (const [key, { desired }] of run.resources) if (!isOrderingUsage(desired)) inject(run, key);
    catchUp(run);
  });
  let atRest: Parts | undefined;
  // It does no harm if the head keeps the value that a field has at rest.
  const isKept: Excuse = (part, { path, to }) =>
    path[0] === 'manifest' && jsonEqual(to, valueAt((atRest ??= partsOf(settled.runs[1])).get(part), path));
  return describe(name, faulty.runs, isKept);
}

/** A request at rest has one value in each field of a status, and the two may agree on that one alone. */
function withOtherValues(settled: Stage): string | undefined {
  for (const other of otherValues(settled.runs)) {
    const name = `it differs while ${other.key} reports ${describeAwaited(other)},`;
    const step = JSON.stringify([other.key, other.path, other.awaited]);
    const difference = describe(name, settled.after(step, (run) => catchUp(reporting(run, other))).runs);
    if (difference !== undefined) return difference;
  }
  return undefined;
}

/** Reconciles until nothing changes. A value that passes through the request's status takes one more reconcile. */
function catchUp(run: Simulation): void {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { request, resources } = run;
    run.reconcile();
    if (run.request === request && run.resources === resources) return;
  }
}

type Excuse = (part: string, change: FieldChange) => boolean;

/** It does not matter which of the resources is found ready first, as long as the request is ready at the same time. */
const onlyReadiness: Excuse = (_, { path }) => path[0] === 'isReady';

function describe(stage: string, runs: readonly Simulation[], isExcused?: Excuse): string | undefined {
  const named = nameDifferences(runs, isExcused);
  return named && `A live request stays as it is, but ${stage} in ${named}. Compare the output of \`airframe render\`.`;
}

function nameDifferences(runs: readonly Simulation[], isExcused?: Excuse): string | undefined {
  const [before, after] = runs.map(partsOf) as [Parts, Parts];
  const parts = [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [old, next] = [before.get(name), after.get(name)];
    if (!old || !next) return name === READINESS ? [] : [name];
    const [change] = changedFields(old, next).filter((it) => !isExcused?.(name, it));
    if (!change) return [];
    const [part, ...field] = change.path;
    return part === 'manifest'
      ? `${name} (${formatPath(field)})`
      : part === 'isReady'
        ? `the readiness of ${name}`
        : name;
  });
  if (parts.length === 0) return undefined;
  return parts.slice(0, MOST_NAMED).join(', ') + (parts.length > MOST_NAMED ? ' and more' : '');
}

const READINESS = 'its readiness';

function partsOf(run: Simulation): Parts {
  const { platform, request, resources, last, ready } = run;
  const all = Array.from(resources, ([key, { desired }]) => ({
    key,
    desired,
    isReady: last?.desired.get(key)?.ready ?? false,
  }));
  const conditions = conditionsOf(request)
    .filter(({ type }) => type !== 'Ready' && type !== 'Synced')
    .map(({ type, status, reason, message = '' }) => [type, { status, reason, message }] as const);
  // A Usage that one side adds takes a moment to become ready.
  const awaitsUsage = all.some(({ desired, isReady }) => isOrderingUsage(desired) && !isReady);
  const secret = valueAt(request, ['spec', 'writeConnectionSecretToRef']) ?? null;
  return new Map<string, JsonObject>([
    ...(awaitsUsage ? [] : [[READINESS, { ready }] as const]),
    ['whether it can be composed', { fails: last?.fatal !== undefined }],
    ['its status', declaredStatus(run)],
    ['its conditions', Object.fromEntries(conditions)],
    ['its connection details', { secret, details: { ...last?.connectionDetails } }],
    ...all
      .filter(({ desired }) => !isOrderingUsage(desired))
      .map(({ key, desired, isReady }) => [key, { manifest: asStored(platform, desired), isReady }] as const),
  ]);
}
