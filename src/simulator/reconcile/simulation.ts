import type { CloudEvent } from '../../core/kinds/index.js';
import { withValue, type FieldPath } from '../../core/model/json.js';
import type { Composition, Manifest } from '../../core/model/objects.js';
import { withVariant } from '../platform/binding.js';
import { Cloud } from '../providers/cloud.js';
import { afterEvent } from '../providers/cloud-events.js';
import { isTrue } from './conditions.js';
import { withObserved } from './observed.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { isUnchanged, provide, step } from '../providers/provide.js';
import { reconcile, type Snapshot, type Reconciled } from './reconcile.js';
import { asStored, createRequest, updateRequest } from './request.js';
import { editAll, editOwner, filterResources, healed, initialState, withAllHealed, withFault } from './state.js';
import type { Key, State } from './state.js';
import type { InjectedFault, Live, Override } from './live.js';
import type { Reconcile } from './result.js';
import { tearDown, type Teardown } from './teardown.js';
import type { MissingRead, World } from './world.js';
import type { TemplateEngine } from '../functions/function.js';

export interface RequestOptions {
  /** A variant's label, a Composition's name, or the value of another of its labels. */
  readonly variant?: string;
  /** The request is already defaulted and valid. @default false */
  readonly admitted?: boolean;
}

export interface SimulationOptions extends RequestOptions {
  /** What the cloud already holds. @default nothing */
  readonly cloud?: Cloud;
  /** Another name is another control plane, with other UIDs, generated names and passwords. */
  readonly cluster?: string;
  readonly overrides?: Readonly<Record<string, Override>>;
  /** Providers never report a value just because a template waits for it. @default false */
  readonly keepsPlaceholders?: boolean;
  /** @default our interpreter */
  readonly engine?: TemplateEngine;
  readonly onMissingKey?: (read: MissingRead) => void;
}

export interface Convergence {
  /** The last step changed nothing. A fatal result that repeats is stable too. */
  readonly stable: boolean;
  readonly steps: readonly Reconcile[];
  readonly last: Reconcile;
}

export interface ConvergeOptions {
  /** Called after each step. A nested request keeps only its last reconcile, so this is the time to look at it. */
  readonly onStep?: (stable: boolean) => void;
  /** Ends the run early, as stable. It is given the request as it was before the step. */
  readonly until?: (before: Manifest) => boolean;
}

const MOST_STEPS = 50;

/** Simulates one request. Each step replaces its state and never changes it, so a fork costs nothing. */
export class Simulation {
  #world: World;
  #snapshot: Snapshot;

  constructor(platform: LoadedPlatform, request: Manifest, options?: SimulationOptions);
  /** @internal */
  constructor(world: World, snapshot: Snapshot);
  constructor(source: LoadedPlatform | World, start: Manifest | Snapshot, options: SimulationOptions = {}) {
    if ('history' in source) {
      [this.#world, this.#snapshot] = [source, start as Snapshot];
      return;
    }
    const {
      cluster = 'default',
      cloud = new Cloud(),
      engine,
      onMissingKey,
      keepsPlaceholders,
      overrides = {},
    } = options;
    const stated = start as Manifest;
    const simulate: World['simulate'] = (platform, other, variant) =>
      new Simulation(platform, other, { cluster, variant, keepsPlaceholders });
    this.#world = { platform: source, history: [source], cluster, simulate, engine, onMissingKey, keepsPlaceholders };
    const request = withVariant(source, createRequest(this.#world, stated, options.admitted), options.variant);
    this.#snapshot = { state: initialState(stated, request), cloud };
    for (const [key, override] of Object.entries(overrides)) this.override(key, override);
  }

  get platform(): LoadedPlatform {
    return this.#world.platform;
  }

  /** As the API server keeps it, with its status. */
  get request(): Manifest {
    return this.#snapshot.state.request;
  }

  /** As its author last wrote it. */
  get stated(): Manifest {
    return this.#snapshot.state.stated;
  }

  get ready(): boolean {
    return isTrue(this.request, 'Ready');
  }

  get resources(): ReadonlyMap<string, Live> {
    return this.#snapshot.state.resources;
  }

  /** What a legacy composite resource publishes, in base64. */
  get connectionDetails(): Readonly<Record<string, string>> | undefined {
    return this.#snapshot.state.connectionDetails;
  }

  /** Every key that a reconcile has deleted so far. */
  get deleted(): readonly string[] {
    return this.#snapshot.state.deleted;
  }

  get cloud(): Cloud {
    return this.#snapshot.cloud;
  }

  get last(): Reconcile | undefined {
    return this.#snapshot.state.last;
  }

  /** The revision that ran last. */
  get composition(): Composition | undefined {
    return this.last?.composition;
  }

  /** Forks of the nested requests' simulations. */
  get nested(): ReadonlyMap<string, Simulation> {
    const { state, cloud } = this.#snapshot;
    return new Map(
      Array.from(state.nested, ([key, child]) => [key, new Simulation(this.#world, { state: child, cloud })]),
    );
  }

  fork(hooks?: Pick<SimulationOptions, 'engine' | 'onMissingKey' | 'keepsPlaceholders'>): Simulation {
    return new Simulation(hooks ? { ...this.#world, ...hooks } : this.#world, this.#snapshot);
  }

  /** Runs Crossplane once: the pipeline, then its deletions and applies. */
  reconcile(): Reconcile {
    return this.#record(reconcile(this.#world, this.#snapshot));
  }

  /** Runs the providers once: whatever was applied turns Ready and reports. Each nested request takes one step. */
  provide(): void {
    this.#snapshot = provide(this.#world, this.#snapshot);
  }

  step(): Reconcile {
    return this.#record(step(this.#world, this.#snapshot));
  }

  /** Steps until a step changes nothing, or for at most 50 steps. */
  converge({ onStep, until }: ConvergeOptions = {}): Convergence {
    const steps: Reconcile[] = [];
    for (;;) {
      const before = this.#snapshot.state;
      const last = this.step();
      steps.push(last);
      const stable = isUnchanged(before, this.#snapshot.state) || until?.(before.request) === true;
      onStep?.(stable);
      if (stable || steps.length >= MOST_STEPS) return { stable, steps, last };
    }
  }

  /** Makes a resource fail: Synced turns False while Ready stays True. A Deployment stalls, and a Job fails. */
  fail(key: Key, message = 'simulated failure'): this {
    return this.#inject(key, (fault) => ({ ...fault, failure: message }));
  }

  unready(key: Key): this {
    return this.#inject(key, (fault) => ({ ...fault, unready: true }));
  }

  /** Removes a value that a resource reports. `path` starts at the object's root, or with `connectionDetails`. */
  lose(key: Key, path: FieldPath): this {
    return this.#inject(key, (fault) => ({ ...fault, lost: [...(fault.lost ?? []), path] }));
  }

  override(key: Key, override: Override): this {
    return this.#inject(key, (fault) => ({ ...fault, overrides: [...(fault.overrides ?? []), override] }));
  }

  /** Ends one resource's faults, or everyone's. Overrides stay. */
  heal(key?: Key): this {
    if (key !== undefined) return this.#inject(key, healed);
    return this.#change(editAll(this.#snapshot.state, withAllHealed));
  }

  /** Lets the cloud change a resource by itself, as one of its kind's facts describes. */
  undergo(key: Key, event: CloudEvent): this {
    this.#snapshot = afterEvent(this.#snapshot, key, event);
    return this;
  }

  /** Removes an object from the cluster, but not from the cloud. The next reconcile may create it again. */
  vanish(key: Key): this {
    return this.#change(
      editOwner(this.#snapshot.state, key, (state, own) => filterResources(state, (other) => other !== own)),
    );
  }

  /** Removes each object that a `Reference` reads, or only its status. Without an argument they come back. */
  loseReferences(lostReferences?: World['lostReferences']): this {
    this.#world = { ...this.#world, lostReferences };
    return this;
  }

  /** Replaces what exists by these objects, as read from a cluster. */
  observe(objects: readonly Manifest[], file?: string): this {
    return this.#change(withObserved(this.#snapshot.state, objects, file));
  }

  /** Takes over the resources and the status of another request, as if they were its own. */
  inherit(other: Simulation): this {
    const { state, cloud } = other.#snapshot;
    const request = withValue(this.request, ['status'], state.request.status);
    this.#snapshot = { state: { ...state, stated: this.stated, request }, cloud };
    return this;
  }

  /** Applies a new manifest of the request. */
  update(stated: Manifest, { admitted, variant }: RequestOptions = {}): this {
    const { state } = this.#snapshot;
    const request = updateRequest(this.#world, state.request, state.stated, stated, admitted);
    return this.#change({
      ...state,
      stated,
      request: variant === undefined ? request : withVariant(this.platform, request, variant),
    });
  }

  /** Installs other XRDs, Compositions and environment. The earlier Compositions stay on as revisions. */
  usePlatform(platform: LoadedPlatform): this {
    this.#world = { ...this.#world, platform, history: [...this.#world.history, platform] };
    return this.#change(
      editAll(this.#snapshot.state, (state) => {
        const xrd = platform.xrdOf(state.request);
        return xrd ? { ...state, request: asStored(platform, xrd, state.request, true) } : state;
      }),
    );
  }

  /** Deletes the request. Only what is stuck remains in `resources`. */
  teardown(): Teardown {
    const { state } = this.#snapshot;
    const { teardown, cloud } = tearDown(state, this.cloud);
    this.#snapshot = { state: filterResources(state, (key) => teardown.stuck.includes(key)), cloud };
    return teardown;
  }

  #record(snapshot: Reconciled): Reconcile {
    this.#snapshot = snapshot;
    return snapshot.state.last;
  }

  #inject(key: Key, change: (fault: InjectedFault) => InjectedFault): this {
    return this.#change(editOwner(this.#snapshot.state, key, (state, own) => withFault(state, own, change)));
  }

  #change(state: State): this {
    this.#snapshot = { state, cloud: this.cloud };
    return this;
  }
}
