import type { Manifest } from '../../core/model/objects.js';
import type { Fault, Live } from './live.js';
import type { Reconcile } from './result.js';

/** One request and everything below it, at one moment. Never changed, so forks share it. */
export interface State {
  /** As its author wrote it. */
  readonly stated: Manifest;
  /** The composite resource as the API server keeps it. */
  readonly request: Manifest;
  /** What a legacy composite resource publishes, in base64. */
  readonly connectionDetails?: Readonly<Record<string, string>>;
  readonly resources: ReadonlyMap<string, Live>;
  readonly nested: ReadonlyMap<string, State>;
  readonly faults: ReadonlyMap<string, Fault>;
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
  // Every field from the start, so that all states have one shape and are quick to copy.
  const unset = { connectionDetails: undefined, last: undefined, repeats: undefined, probed: undefined };
  return {
    ...unset,
    stated,
    request,
    resources: new Map(),
    nested: new Map(),
    faults: new Map(),
    reconciles: 0,
    deleted: [],
  };
}
