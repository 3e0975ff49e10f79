import type { FieldPath, JsonObject } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../platform/platform.js';
import type { State } from './state.js';
import type { Warning } from './result.js';
import type { TemplateEngine } from '../functions/function.js';
import type { StepRun } from './step-run.js';

/** A step read something that the composed resource `key` lacks, or the request if that is empty. */
export interface MissingRead {
  readonly key: string;
  /** From the object's root, or `connectionDetails` and a key. */
  readonly path: FieldPath;
}

/** What Crossplane makes of one desired resource. */
export interface Composed {
  readonly manifest: Manifest;
  readonly identity: string;
  readonly warnings: readonly Warning[];
}

/** The control plane around a request. */
export interface World {
  readonly platform: LoadedPlatform;
  /** Every platform installed so far, the present one last. */
  readonly history: readonly LoadedPlatform[];
  readonly cluster: string;
  readonly engine?: TemplateEngine;
  readonly onMissingKey?: (read: MissingRead) => void;
  /**
   * A document that repeats for the same live resource gives the same manifest. Each simulation has its own, because
   * what a long-lived WeakMap holds survives until a full collection.
   */
  readonly composed: WeakMap<Manifest, WeakMap<JsonObject, Composed>>;
}

/** One run of a pipeline. Its lists are filled as it goes, so they outlive a fatal result. */
export interface PipelineRun {
  readonly world: World;
  readonly state: State;
  readonly warnings: Warning[];
  readonly runs: StepRun[];
}
