// Changes to a state from outside the simulation.
import { InputError } from '../../core/findings/errors.js';
import { liveOf, type Fault } from './live.js';
import type { State } from './state.js';

/** A composed resource's key. Inside a nested request it is a list, from the outside in. */
export type Key = string | readonly string[];

/** Changes the state of the request that composes `key`. */
export function within(state: State, key: Key, change: (owner: State, key: string) => State): State {
  const [first = '', ...rest] = typeof key === 'string' ? [key] : key;
  if (rest.length === 0) return change(state, first);
  const child = state.nested.get(first);
  if (!child) {
    const fix = 'Step the simulation until that request exists.';
    throw new InputError({ code: 'unknown-key', message: `"${first}" is not the key of a nested request.`, fix });
  }
  return { ...state, nested: new Map(state.nested).set(first, within(child, rest, change)) };
}

/** Changes a request's state and that of every request nested in it. */
export function everywhere(state: State, change: (state: State) => State): State {
  const nested = new Map(Array.from(state.nested, ([key, child]) => [key, everywhere(child, change)]));
  return change({ ...state, nested });
}

/** A fault shows at once, and waits for a resource that does not exist yet. */
export function withFault(state: State, key: string, change: (fault: Fault) => Fault): State {
  const fault = change(state.faults.get(key) ?? {});
  const faults = new Map(state.faults).set(key, fault);
  const live = state.resources.get(key);
  if (!live) return { ...state, faults };
  const resources = new Map(state.resources).set(key, liveOf(live.desired, live.stored, live.report, fault));
  return { ...state, faults, resources };
}

export function keeping(state: State, keep: (key: string) => boolean): State {
  const resources = new Map([...state.resources].filter(([key]) => keep(key)));
  return { ...state, resources, nested: new Map([...state.nested].filter(([key]) => keep(key))) };
}
