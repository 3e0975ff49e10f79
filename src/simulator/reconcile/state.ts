import type { FieldPath, Json, JsonObject } from '../../core/model/json.js';
import type { Composition, Manifest } from '../../core/model/objects.js';

export interface Condition {
  readonly type: string;
  readonly status: 'True' | 'False' | 'Unknown';
  readonly reason: string;
  readonly message?: string;
}

/** What a provider has said about a resource. */
export interface Report {
  /** The applied manifest that this answers. */
  readonly answers: Manifest;
  readonly status?: JsonObject;
  /** In plain text. */
  readonly connectionDetails?: Readonly<Record<string, string>>;
  readonly externalName?: string;
  /** Its entry in the cloud. */
  readonly cloudKey?: string;
  /** Read from a cluster, so `answers` also holds fields that Crossplane did not write. */
  readonly fromCluster?: boolean;
  /** Why a nested request could not be made or updated. */
  readonly refusal?: string;
  /** Free-form values that were made up because the template reads them. */
  readonly invented?: readonly Invented[];
}

export interface Invented {
  readonly path: readonly string[];
  readonly value: Json;
}

/** A composed resource that exists. */
export interface Live {
  /** As Crossplane applied it. */
  readonly desired: Manifest;
  /** As the API server keeps it: defaulted, with a UID and a generation. */
  readonly stored: Manifest;
  readonly report?: Report;
  /** As the next reconcile sees it: with the provider's status, and with faults. */
  readonly object: Manifest;
  /** In base64, as the template sees them. */
  readonly connectionDetails?: Readonly<Record<string, string>>;
  /** Both of these, as `.observed.resources.<key>`. */
  readonly entry: JsonObject;
}

/** Values to report in place of the simulated provider's. */
export interface Override {
  /** Merged over the status; `null` removes a field. */
  readonly status?: Readonly<Record<string, unknown>>;
  /** In plain text. */
  readonly connectionDetails?: Readonly<Record<string, string>>;
}

export interface Fault {
  readonly failure?: string;
  readonly unready?: boolean;
  readonly lost?: readonly FieldPath[];
  readonly overrides?: readonly Override[];
}

export interface Desired {
  readonly manifest: Manifest;
  readonly ready: boolean;
}

/** What Crossplane makes of one document of a template. */
export interface Composed {
  readonly manifest: Manifest;
  readonly identity: string;
  readonly warnings: readonly Warning[];
}

export interface Warning {
  readonly code:
    | 'duplicate-key'
    | 'duplicate-name'
    | 'namespace-overridden'
    | 'wrong-scope'
    | 'labels-dropped'
    | 'output-dropped'
    | 'kind-changed'
    | 'revision-assumed'
    | 'paused';
  readonly key?: string;
  readonly message: string;
}

/** One execution of a template. */
export interface TemplateRun {
  readonly step: string;
  readonly template: string;
  readonly options: readonly string[];
  readonly delims?: { readonly left?: string; readonly right?: string };
  readonly input: JsonObject;
  /** Absent when the template failed. */
  readonly output?: string;
}

/** Why a reconcile ended without changing anything. */
export class Fatal {
  constructor(
    readonly code: string,
    readonly message: string,
  ) {}
}

export interface Reconcile {
  /** The request afterwards. */
  readonly request: Manifest;
  /** The revision that ran. */
  readonly composition?: Composition;
  readonly ready: boolean;
  readonly fatal?: Fatal;
  /** In the template's order. Empty after a fatal result. */
  readonly desired: ReadonlyMap<string, Desired>;
  /** What existed beforehand. */
  readonly observed: ReadonlyMap<string, Live>;
  readonly created: readonly string[];
  readonly updated: readonly string[];
  readonly deleted: readonly string[];
  /** Keys that now hold another kind: the old object lives on, unmanaged. */
  readonly abandoned: readonly string[];
  /** What the pipeline wants as the request's status. */
  readonly status?: JsonObject;
  /** What a legacy composite resource would publish, in base64, also if it names no Secret. */
  readonly connectionDetails?: Readonly<Record<string, string>>;
  readonly conditions: readonly Condition[];
  readonly warnings: readonly Warning[];
  readonly runs: readonly TemplateRun[];
}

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
