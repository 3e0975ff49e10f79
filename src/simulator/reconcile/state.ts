import type { Manifest } from '../../core/model/objects.js';
import { liveOf, type InjectedFault, type Live } from './live.js';
import type { Reconcile } from './result.js';
import { InputError } from '../../core/findings/errors.js';

/** One request and everything nested in it, at one moment. Never changed, so forks share it. */
export interface State {
  /** As its author wrote it. */
  readonly stated: Manifest;
  /** The composite resource as the API server keeps it. */
  readonly request: Manifest;
  /** What a legacy composite resource publishes, in base64. */
  readonly connectionDetails?: Readonly<Record<string, string>>;
  readonly resources: ReadonlyMap<string, Live>;
  readonly nested: ReadonlyMap<string, State>;
  readonly faults: ReadonlyMap<string, InjectedFault>;
  readonly reconciles: number;
  /** Every key that a reconcile has deleted so far. */
  readonly deleted: readonly string[];
  readonly last?: Reconcile;
  /** While these are the same objects, a reconcile would only repeat `last`. */
  readonly repeats?: { readonly world: object; readonly request: Manifest; readonly resources: object };
  /** The spec and platform for which the template's free-form reads were last filled. */
  readonly probed?: { readonly stated: Manifest; readonly platform: object };
}

export function initialState(stated: Manifest, request: Manifest): State {
  // With all of its fields from the start, a state is quick to copy.
  const later = { connectionDetails: undefined, last: undefined, repeats: undefined, probed: undefined };
  return {
    stated,
    request,
    resources: new Map(),
    nested: new Map(),
    faults: new Map(),
    reconciles: 0,
    deleted: [],
    ...later,
  };
}

/** A composed resource's key. Inside a nested request it is a list, from the outside in. */
export type Key = string | readonly string[];

/** Changes the state of the request that composes `key`. */
export function editOwner(state: State, key: Key, change: (owner: State, key: string) => State): State {
  const [first = '', ...rest] = typeof key === 'string' ? [key] : key;
  if (rest.length === 0) return change(state, first);
  const child = state.nested.get(first);
  if (!child) {
    const fix = 'Step the simulation until that request exists.';
    throw new InputError({ code: 'unknown-key', message: `"${first}" is not the key of a nested request.`, fix });
  }
  return { ...state, nested: new Map(state.nested).set(first, editOwner(child, rest, change)) };
}

/** Changes a request's state and that of every request nested in it. */
export function editAll(state: State, change: (state: State) => State): State {
  const nested = new Map(Array.from(state.nested, ([key, child]) => [key, editAll(child, change)]));
  return change({ ...state, nested });
}

/** Changes a resource's fault. It shows at once, or as soon as the resource exists. */
export function withFault(state: State, key: string, change: (fault: InjectedFault) => InjectedFault): State {
  const fault = change(state.faults.get(key) ?? {});
  const faults = new Map(state.faults).set(key, fault);
  const live = state.resources.get(key);
  if (!live) return { ...state, faults };
  const resources = new Map(state.resources).set(key, liveOf(live.desired, live.stored, live.report, fault));
  return { ...state, faults, resources };
}

/** Ends a fault. Its overrides stay. */
export function healed({ overrides }: InjectedFault): InjectedFault {
  return { overrides };
}

/** Ends the faults of a request's own resources. */
export function withAllHealed(state: State): State {
  return [...state.faults.keys()].reduce((next, key) => withFault(next, key, healed), state);
}

export function filterResources(state: State, keep: (key: string) => boolean): State {
  const resources = new Map([...state.resources].filter(([key]) => keep(key)));
  return { ...state, resources, nested: new Map([...state.nested].filter(([key]) => keep(key))) };
}
