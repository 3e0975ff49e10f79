// What a function of a Composition's pipeline implements. `index.ts` lists the functions.
import type { StepBranch } from '../../core/model/branch.js';
import type { FieldPath, Json, JsonObject } from '../../core/model/json.js';
import type { Manifest, PipelineStep } from '../../core/model/objects.js';
import type { Condition } from '../reconcile/conditions.js';
import type { Warning } from '../reconcile/result.js';

/**
 * One function of a Composition's pipeline, as the simulator runs it.
 *
 * It sees the cluster, randomness and the clock only through its context. That is how the simulator knows what a step
 * read and whether its result can change, and `verify` chooses its faults from that.
 */
export interface PipelineFunction {
  /** Its entry in the list of what Airframe can run, such as `function-auto-ready`. */
  readonly description: string;
  /** The last part of its package's name. A step whose Function has this package is run by it, whatever its name. */
  readonly packageName: string;
  /** It runs in another process, so what it reads is unknown. `verify` says so, and assumes that it reads all. */
  readonly isOpaque?: boolean;
  /** Whether the step's input is meant for it. */
  recognises(step: PipelineStep): boolean;
  /** Why this step cannot be simulated, worded to follow `Step "name"`. Undefined if it can. */
  unsupported(step: PipelineStep): string | undefined;
  /** The parts of the step that only some requests reach. `run` reports those that it takes to `onBranch`. */
  branches?(step: PipelineStep): readonly StepBranch[];
  /** What the step needs of the statuses that it reads. Made-up values are chosen to meet that. */
  expectations?(step: PipelineStep): readonly Expectation[];
  /** What the step only may need: the values that it compares statuses with. Trial runs find those that it waits for. */
  comparisons?(step: PipelineStep): readonly Expectation[];
  /** Throws a `Fatal` where the real function returns one. It changes no argument, as it may be called with them again. */
  run(context: StepContext, step: PipelineStep, before: DesiredState): StepResult;
}

/** What a step needs of one field of a composed resource's status. */
export interface Expectation {
  /** Absent for a template, whose text does not say which resource it means. */
  readonly key?: string;
  /** At `status.conditions`, the one candidate is a condition that must be among them. */
  readonly path: FieldPath;
  readonly accepts: (value: Json) => boolean;
  /** Values that it may accept, the plainest first. `text` is what would otherwise be made up. */
  readonly candidates: (text: string) => Iterable<Json>;
  /** The value that a template compares the field with. It is reported only if the template turns out to wait for it. */
  readonly awaited?: Json;
  /** The template only takes the field for true or false, which any made-up value but a boolean passes. */
  readonly isFlag?: boolean;
  /** `awaited` is a pattern that the template matches the field with, and no value of it. */
  readonly isPattern?: boolean;
  /** `path` is only the name of a field, which may have come from a status by a way that was not followed. */
  readonly isLoose?: boolean;
}

export function exactly(wanted: Json): Pick<Expectation, 'accepts' | 'candidates'> {
  return { accepts: (value) => value === wanted, candidates: () => [wanted] };
}

export interface PlannedStep {
  readonly step: PipelineStep;
  readonly fn: PipelineFunction;
}

export interface StepContext {
  /** The RunFunctionRequest, as JSON. */
  readonly input: JsonObject;
  /** All steps of the Composition. */
  readonly pipeline: readonly PipelineStep[];
  /** Reads a path of `input`, and reports it to `onMissingKey` if there is no value. */
  readonly read: (path: FieldPath) => Json | undefined;
  /**
   * Takes a key that a map of `input` lacks, and the keys that would have been read below it. With these `verify` finds
   * misspelt fields, and a provider without a schema reports what is looked for. Absent while nothing listens.
   */
  readonly onMissingKey?: (map: object, key: string, below: readonly string[]) => void;
  /** Takes the `id` of each branch that the step takes. Absent while nothing listens. */
  readonly onBranch?: (id: object) => void;
  /** A number in [0, 1). */
  readonly random: () => number;
  /** Milliseconds since 1970. */
  readonly now: () => number;
  readonly warnings: Warning[];
  readonly engine?: TemplateEngine;
}

/** Executes a Go template in place of our interpreter, and returns its output. It throws where the template fails. */
export type TemplateEngine = (call: {
  readonly template: string;
  readonly options: readonly string[];
  readonly delims?: { readonly left?: string; readonly right?: string };
  readonly input: JsonObject;
}) => string;

export type Readiness = 'True' | 'False' | 'Unspecified';

export interface DesiredResource {
  readonly document: JsonObject;
  readonly ready: Readiness;
  /** What a live resource becomes, given what was last applied to it. Only mode Resources does not replace that. */
  readonly over?: (applied: Manifest) => JsonObject;
}

/** What one step hands to the next. */
export interface DesiredState {
  /** The request's own part. Absent until a function sets it. */
  readonly composite?: {
    readonly status?: JsonObject;
    readonly ready?: Readiness;
    /** In base64. */
    readonly connectionDetails?: Readonly<Record<string, string>>;
    /** Only mode Resources can write more than the status. */
    readonly fields?: { readonly metadata: JsonObject; readonly spec: JsonObject };
  };
  readonly resources: ReadonlyMap<string, DesiredResource>;
  readonly context: JsonObject;
  readonly conditions: readonly Condition[];
}

export interface StepResult {
  readonly desired: DesiredState;
  /** Selectors, by name, of further resources that it needs. Crossplane fetches them and calls it again. */
  readonly requirements?: Readonly<Record<string, JsonObject>>;
  /** Whether a field that it read can matter, for a function that also reads fields just to copy them. @default yes */
  readonly usesField?: (name: string) => boolean;
}
