import type { FieldPath } from '../../core/model/json.js';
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

/** The control plane around a request. */
export interface World {
  readonly platform: LoadedPlatform;
  /** Every platform installed so far, the present one last. */
  readonly history: readonly LoadedPlatform[];
  readonly cluster: string;
  readonly engine?: TemplateEngine;
  readonly onMissingKey?: (read: MissingRead) => void;
}

/** One run of a pipeline. Its lists are filled as it goes, so they outlive a fatal result. */
export interface PipelineRun {
  readonly world: World;
  readonly state: State;
  readonly warnings: Warning[];
  readonly runs: StepRun[];
}
