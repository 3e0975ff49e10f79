// What one reconcile did.
import type { FieldPath, JsonObject } from '../../core/model/json.js';
import type { Composition, Manifest } from '../../core/model/objects.js';
import type { Condition } from './conditions.js';
import type { Live } from './live.js';
import type { StepRun } from './step-run.js';

export interface Reconcile {
  /** The request afterwards. */
  readonly request: Manifest;
  /** The revision that ran. */
  readonly composition?: Composition;
  readonly ready: boolean;
  readonly fatal?: Fatal;
  /** In the pipeline's order. Empty after a fatal result. */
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
  /** Each call of a function, up to the one that failed. A step that asks for more resources has several. */
  readonly runs: readonly StepRun[];
}

export interface Desired {
  readonly manifest: Manifest;
  readonly ready: boolean;
  /** As the pipeline gives them, or empty. The manifest of a live resource keeps its old ones. */
  readonly stated: { readonly name: string; readonly namespace: string };
}

export interface Warning {
  readonly code:
    | 'duplicate-key'
    | 'duplicate-name'
    | 'namespace-overridden'
    | 'wrong-scope'
    | 'labels-dropped'
    | 'output-dropped'
    | 'write-ignored'
    | 'bad-format'
    | 'patch-failed'
    | 'patch-waiting'
    | 'readiness-check-failed'
    | 'kind-changed'
    | 'revision-assumed'
    | 'function-warning'
    | 'unstable-environment'
    | 'paused';
  readonly key?: string;
  readonly path?: FieldPath;
  readonly message: string;
}

/** Why a reconcile ended without changing anything. */
export class Fatal {
  constructor(
    readonly code: string,
    readonly message: string,
  ) {}
}
