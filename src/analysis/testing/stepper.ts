import { FindingsError, InputError } from '../../core/findings/errors.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { CONNECTION_KEY } from '../../core/model/conventions.js';
import { formatPath, jsonEqual, mapOf, mapValues, merged, valueAt } from '../../core/model/json.js';
import type { FieldPath, JsonObject } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import { builtinStatus } from '../../simulator/providers/builtin-status.js';
import { conditionsOf, requestTree, unstableFinding } from '../../simulator/index.js';
import type { Cloud, Condition, Key, Live, LoadedPlatform, Override, Teardown } from '../../simulator/index.js';
import { fromBase64 } from '../../core/model/encoding.js';
import type { TestPlatform } from './platform.js';
import type { ComposedResource, Rendered, Simulation } from './types.js';
import type { Simulation as Core } from '../../simulator/reconcile/simulation.js';

export const LOADED = new WeakMap<TestPlatform, LoadedPlatform>();

/** The simulator for tests: it hands out copies, and refuses a fault that could not have any effect. */
export class Stepper implements Simulation {
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
  }

  get resources(): Record<string, ComposedResource> {
    return this.#byKey((live) => live.desired);
  }

  get observed(): Record<string, ComposedResource> {
    return this.#byKey((live) => live.object);
  }

  get request(): ComposedResource {
    return copy(this.#core.request);
  }

  get status(): JsonObject {
    const { conditions: _, ...status } = mapOf(this.#core.request.status);
    return structuredClone(status);
  }

  get conditions(): Condition[] {
    return conditionsOf(this.#core.request);
  }

  get ready(): boolean {
    return this.#core.ready;
  }

  get connection(): Record<string, string> | undefined {
    const secret = this.#core.resources.get(CONNECTION_KEY)?.stored;
    const data = secret?.kind === 'Secret' ? mapOf(secret.data) : this.#core.connectionDetails;
    return data && mapValues(data, fromBase64);
  }

  get cloud(): Cloud {
    return this.#core.cloud;
  }

  get error(): string | undefined {
    return this.#core.last?.fatal?.message;
  }

  get deleted(): string[] {
    return requestTree(this.#core).flatMap(({ keys, simulation }) =>
      simulation.deleted.map((key) => [...keys, key].join('/')),
    );
  }

  nested(key: string): Rendered {
    const { nested } = this.#core;
    const child = nested.get(key);
    if (child) return new Stepper(child);
    throw unknownKey('No nested request has', key, [...nested.keys()]);
  }

  reconcile(): this {
    this.#core.reconcile();
    return this;
  }

  step(): this {
    this.#core.step();
    return this;
  }

  converge(): this {
    const { stable, steps } = this.#core.converge();
    if (!stable) throw new FindingsError([unstableFinding(this.#core, steps.length)]);
    return this;
  }

  fail(key: Key, message?: string): this {
    return this.#injectFailure(key, () => this.#core.fail(key, message));
  }

  unready(key: Key): this {
    return this.#injectFailure(key, () => this.#core.unready(key));
  }

  lose(key: Key, path: string | FieldPath): this {
    const steps = typeof path === 'string' ? path.split(/[.[\]]+/).filter((step) => step !== '') : path;
    const live = this.#find(key, true);
    if (
      live &&
      (steps.length === 0 ||
        valueAt({ ...live.object, connectionDetails: live.connectionDetails }, steps) === undefined)
    ) {
      const fix = 'Give a path such as status.atProvider.id or connectionDetails.password.';
      throw new InputError({
        code: 'unknown-field',
        message: `"${String(key)}" never reports ${formatPath(steps)}.`,
        fix,
      });
    }
    this.#core.lose(key, steps);
    return this;
  }

  vanish(key: Key): this {
    return this.#at(key, () => this.#core.vanish(key));
  }

  override(key: Key, values: Override): this {
    return this.#at(key, () => this.#core.override(key, structuredClone(values)));
  }

  heal(key?: Key): this {
    if (key !== undefined) return this.#at(key, () => this.#core.heal(key));
    this.#core.heal();
    return this;
  }

  update(spec: Readonly<Record<string, unknown>>): this {
    const patch = JSON.parse(JSON.stringify({ spec })) as JsonObject;
    this.#core.update(merged(this.#core.stated, patch, true) as Manifest);
    return this;
  }

  upgrade(platform: TestPlatform): this {
    const loaded = LOADED.get(platform);
    if (!loaded)
      throw new InputError({ code: 'invalid-platform', message: '`upgrade` takes what `loadPlatform` returns.' });
    this.#core.usePlatform(loaded);
    return this;
  }

  teardown(): Teardown {
    return this.#core.teardown();
  }

  fork(): Simulation {
    return new Stepper(this.#core.fork());
  }

  #byKey(pick: (live: Live) => Manifest): Record<string, ComposedResource> {
    return Object.fromEntries(Array.from(this.#core.resources, ([key, live]) => [key, copy(pick(live))]));
  }

  #at(key: Key, act: () => unknown): this {
    this.#find(key, false);
    act();
    return this;
  }

  #injectFailure(key: Key, act: () => unknown): this {
    const object = this.#find(key, false)?.object;
    if (object && builtinStatus(object) && jsonEqual(builtinStatus(object), builtinStatus(object, {}))) {
      const message = `"${String(key)}" is a ${object.kind} that is ready as soon as it exists, and cannot fail.`;
      throw new InputError({ code: 'no-effect', message, fix: 'Use `vanish` to take it away.' });
    }
    act();
    return this;
  }

  /** Finds a resource that exists now or once converged. Any other key is refused, or a test would check nothing. */
  #find(key: Key, converged: boolean): Live | undefined {
    const path = typeof key === 'string' ? [key] : key;
    const siblings = (core: Core | undefined): ReadonlyMap<string, Live> =>
      path.slice(0, -1).reduce((outer, step) => outer?.nested.get(step), core)?.resources ?? new Map();
    const own = path.at(-1) ?? '';
    const present = siblings(this.#core).get(own);
    if (present && !converged) return present;
    const future = this.#core.fork().heal();
    const { fatal } = future.converge().last;
    const live = siblings(future).get(own) ?? present;
    // A template that fails on placeholders hides its later keys, and an override may be the cure.
    if (live || fatal) return live;
    throw unknownKey('No composed resource has', path.join('/'), [...siblings(future).keys()]);
  }
}

function copy(object: Manifest): ComposedResource {
  return structuredClone(object) as unknown as ComposedResource;
}

function unknownKey(subject: string, key: string, keys: readonly string[]): InputError {
  const expected = keys.length > 0 ? `one of ${keys.join(', ')}` : undefined;
  return new InputError({
    code: 'unknown-key',
    message: `${subject} the key "${key}".${didYouMean(key, keys)}`,
    expected,
  });
}
