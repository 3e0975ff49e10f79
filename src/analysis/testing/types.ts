import type { JsonObject } from '../../core/model/json.js';
import type { ObjectMeta } from '../../core/model/objects.js';
import type { CloudResource, Condition, Override, Teardown } from '../../simulator/index.js';
import type { TestPlatform } from './platform.js';

export interface ComposedResource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Readonly<ObjectMeta>;
  readonly [field: string]: unknown;
}

/** What exists in the simulated cloud. */
export interface Cloud {
  readonly resources: readonly CloudResource[];
}

export interface SimulateOptions {
  /** @default the one that Crossplane selects */
  readonly variant?: string;
  /** What providers report, by resource key. @default placeholders */
  readonly overrides?: Readonly<Record<string, Override>>;
  /** An earlier simulation's `cloud`. @default an empty one */
  readonly cloud?: Cloud;
  /** Another name is another control plane, with other UIDs, generated names and passwords. */
  readonly cluster?: string;
}

/** A request and what it has become. */
export interface Rendered {
  /** The composed resources by key, as Crossplane applied them. */
  readonly resources: Readonly<Record<string, ComposedResource>>;
  /** The same with the status that their providers report. */
  readonly observed: Readonly<Record<string, ComposedResource>>;
  /** The request as the API server keeps it. */
  readonly request: ComposedResource;
  /** The request's status, without its conditions. */
  readonly status: JsonObject;
  readonly conditions: readonly Condition[];
  readonly ready: boolean;
  /** The connection Secret in plain text, once it exists. */
  readonly connection: Readonly<Record<string, string>> | undefined;
  readonly cloud: Cloud;
  /** The request that is composed under this key. */
  nested(key: string): Rendered;
}

/** A resource's key. Inside a nested request it is a list, such as `['database', 'server']`. */
type Key = string | readonly string[];

/** A simulated request that a test drives step by step. A fault lasts until `heal` is called. */
export interface Simulation extends Rendered {
  /** Why the last reconcile failed, which changed nothing. */
  readonly error: string | undefined;
  /** Every key that a reconcile has deleted so far. */
  readonly deleted: readonly string[];

  /** Crossplane runs once, and providers do nothing. */
  reconcile(): this;
  /** Providers make everything ready that exists, then Crossplane runs once. */
  step(): this;
  /** Steps until nothing changes, and throws if that never happens. */
  converge(): this;

  /** Synced turns False while Ready stays True. */
  fail(key: Key, message?: string): this;
  unready(key: Key): this;
  /** A value is no longer reported, such as `status.atProvider.arn` or `connectionDetails.password`. */
  lose(key: Key, path: string | readonly (string | number)[]): this;
  /** The object leaves the cluster, but not the cloud. */
  vanish(key: Key): this;
  override(key: Key, values: Override): this;
  /** @param key @default every resource */
  heal(key?: Key): this;

  /** Merges into the request's spec, where `null` removes a field. Throws if the API server would refuse it. */
  update(spec: Readonly<Record<string, unknown>>): this;
  /** Installs another platform's XRDs, Compositions and environment under the live request. */
  upgrade(platform: TestPlatform): this;
  /** Deletes the request. */
  teardown(): Teardown;
  /** Returns an independent copy of the simulation. */
  fork(): Simulation;
}
