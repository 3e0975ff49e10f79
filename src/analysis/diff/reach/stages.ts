// A template can keep what a request at rest has, and still do something else while it is created or a resource fails.
import { changedFields, type FieldChange } from '../../../core/model/differences.js';
import { formatPath, jsonEqual, valueAt, type JsonObject } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { isResourcesMode } from '../../../simulator/functions/patch-and-transform/read.js';
import { Simulation } from '../../../simulator/index.js';
import { conditionsOf } from '../../../simulator/reconcile/conditions.js';
import { Reach } from '../../reach/branches.js';
import { isOrderingUsage } from '../effects/resources.js';
import { fatalIn, orFailure, settle } from '../effects/run.js';
import { declaredStatus } from '../effects/states.js';
import { asStored } from '../effects/update.js';
import type { Sides } from '../sides.js';
import type { Revision } from './taken.js';

const MOST_NAMED = 5;
const MOST_ROUNDS = 12;

/** What is compared of a request: for each part, its name in a message and its content. */
type Parts = ReadonlyMap<string, JsonObject>;

/** Takes requests through the stages of their life, before and after a change, and records the branches on the way. */
export class StageComparison {
  readonly reach: Sides<Reach> = { base: new Reach(), head: new Reach() };
  readonly #revisions: Sides<Revision>;

  constructor({ base, head }: Sides<Revision>) {
    this.#revisions = {
      base: { ...base, platform: this.reach.base.watching(base.platform) },
      head: { ...head, platform: this.reach.head.watching(head.platform) },
    };
  }

  /** Says at which stage the request first differs, and in what. */
  differenceFor(request: Manifest): string | undefined {
    const found = orFailure(() => {
      const { base, head } = this.#revisions;
      const start = (): Simulation =>
        new Simulation(base.platform, request, { variant: base.composition.metadata.name });
      // The head starts where the base is installed too, so that the providers report the same to both.
      const runs = [start(), start().usePlatform(head.platform)];
      const settled = runs.map((run) => settle(run.fork()).simulation);
      // One that cannot be composed on either side has no stages.
      if (settled.every((run) => fatalIn(run))) return undefined;
      return (
        describe('the same request created anew differs', settled) ??
        whileCreated(runs) ??
        afterFault('it differs while its resources fail', settled, (run, key) => run.unready(key).fail(key)) ??
        // Mode Resources keeps whatever it has once written, which no pipeline does.
        (isResourcesMode(this.#revisions.base.composition)
          ? undefined
          : afterFault('it differs while its resources report nothing', settled, (run, key) =>
              run.lose(key, ['status']).lose(key, ['connectionDetails']),
            ))
      );
    });
    return typeof found === 'string' ? found : undefined;
  }

  /** For a request on which the change has an effect: what it still has afterwards, and would not get if it were new. */
  leftOverFor(request: Manifest): string | undefined {
    const found = orFailure(() => {
      const { base, head } = this.#revisions;
      const start = (): Simulation =>
        new Simulation(base.platform, request, { variant: base.composition.metadata.name });
      const [live, anew] = [settle(start()).simulation, start()].map(
        (run) => settle(run.usePlatform(head.platform)).simulation,
      ) as [Simulation, Simulation];
      if (fatalIn(live)) return undefined;
      const named = nameDifferences([live, anew], (_, { to }) => to !== undefined && to !== null);
      return named && `Beyond its effects, a live request keeps what the same request created anew lacks: ${named}.`;
    });
    return typeof found === 'string' ? found : undefined;
  }
}

/** Compares the two after each round of the providers. */
function whileCreated(runs: readonly Simulation[]): string | undefined {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    runs.forEach(catchUp);
    const difference = describe('the same request differs while it is created', runs, onlyReadiness);
    if (difference !== undefined) return difference;
    const before = runs.map(({ resources }) => resources);
    for (const run of runs) run.provide();
    // A nested request takes one step in each round, so the two would only differ in their pace.
    if (runs.some(({ nested }) => nested.size > 0) || runs.every((run, at) => run.resources === before[at])) break;
  }
  for (const run of runs) settle(run);
  return undefined;
}

function afterFault(
  stage: string,
  settled: readonly Simulation[],
  inject: (run: Simulation, key: string) => void,
): string | undefined {
  const faulty = settled.map((run) => {
    const fork = run.fork();
    for (const [key, { desired }] of run.resources) if (!isOrderingUsage(desired)) inject(fork, key);
    catchUp(fork);
    return fork;
  });
  const atRest = settled[1] && partsOf(settled[1]);
  // It does no harm if the head keeps the value that a field has at rest.
  return describe(
    stage,
    faulty,
    (name, { path, to }) => path[0] === 'manifest' && jsonEqual(to, valueAt(atRest?.get(name), path)),
  );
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
