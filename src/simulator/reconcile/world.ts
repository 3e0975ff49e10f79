import type { FieldPath } from '../../core/model/json.js';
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

/** The simulation of another request. */
interface OtherSimulation {
  readonly request: Manifest;
  readonly stated: Manifest;
  usePlatform(platform: LoadedPlatform): unknown;
  update(stated: Manifest): unknown;
  converge(): unknown;
}

/** The control plane around a request. */
export interface World {
  readonly platform: LoadedPlatform;
  /** Every platform installed so far, the present one last. */
  readonly history: readonly LoadedPlatform[];
  readonly cluster: string;
  /** Starts a request that this one reads. */
  readonly simulate: (platform: LoadedPlatform, request: Manifest, variant?: string) => OtherSimulation;
  /** The EnvironmentConfigs that are composed anywhere in the outermost request. Only nested requests get them. */
  readonly composedConfigs?: readonly Manifest[];
  /** What has gone of each object that a `Reference` reads. */
  readonly lostReferences?: 'object' | 'status';
  /** Providers never report a value just because a template waits for it. */
  readonly keepsPlaceholders?: boolean;
  readonly engine?: TemplateEngine;
  readonly onMissingKey?: (read: MissingRead) => void;
}

/** One run of a pipeline. Its lists are filled as it goes, so they outlive a fatal result. */
export interface PipelineRun {
  readonly world: World;
  readonly state: State;
  readonly warnings: Warning[];
  readonly runs: StepRun[];
  /** The variant of the Composition that runs. */
  readonly variant?: string;
}
