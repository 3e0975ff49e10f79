import type { JsonObject } from '../../core/model/json.js';
import type { Condition, State, TemplateRun, Warning } from './state.js';
import type { World } from './world.js';

export type Readiness = 'True' | 'False' | 'Unspecified';

export interface Emitted {
  /** As the template printed it. */
  readonly document: JsonObject;
  readonly ready: Readiness;
}

/** What one step hands to the next. */
export interface Outcome {
  readonly resources: ReadonlyMap<string, Emitted>;
  readonly status?: JsonObject;
  readonly ready?: Readiness;
  readonly connectionDetails?: Readonly<Record<string, string>>;
  readonly context: JsonObject;
  readonly conditions: readonly Condition[];
}

/** One run of a pipeline. Its lists are filled as it goes, so they outlive a fatal result. */
export interface PipelineRun {
  readonly world: World;
  readonly state: State;
  readonly warnings: Warning[];
  readonly runs: TemplateRun[];
  /** A template read the request's status, the clock or a random number, so the next run may differ. */
  volatile?: boolean;
}
