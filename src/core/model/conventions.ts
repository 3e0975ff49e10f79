// The labels, annotations and names that synth writes for the other commands and the cluster. Never rename one.

/** Composition label: the variant's id. A request selects it with `spec.crossplane.compositionSelector`. */
export const VARIANT_LABEL = 'airframe/variant';

/** Composition label, copied to its revisions: which requests a change is rolled out to. */
export const CHANNEL_LABEL = 'airframe/channel';
export const STABLE_CHANNEL = 'stable';

/** XRD annotation: the keys of the connection Secret, separated by commas. */
export const CONNECTION_KEYS_ANNOTATION = 'airframe/connection-keys';

/** XRD annotation: JSON, spec field → values. A request that matches any of them is protected from deletion. */
export const PROTECTED_WHEN_ANNOTATION = 'airframe/protected-when';

/** Composition annotation: a JSON list of the `KindFacts` that the platform declared for kinds this variant composes. */
export const KIND_FACTS_ANNOTATION = 'airframe/kinds';

/** Composition annotation: JSON, EnvironmentConfig name → the structural schema of its `data`. */
export const ENVIRONMENTS_ANNOTATION = 'airframe/environments';

/** Composition annotation: the steps that leave composed resources alone, separated by commas. */
export const HARMLESS_STEPS_ANNOTATION = 'airframe/harmless-steps';

/** Admission policy annotation: the Compositions whose cloud this cluster lacks, separated by commas. */
export const NOT_OFFERED_ANNOTATION = 'airframe/not-offered';

/** Composed resource annotation: the variant gave this resource up on purpose, and it stays in the cloud. */
export const RETIRED_ANNOTATION = 'airframe/retired';

/** The request's own condition. Its message says what the request waits for, or carries a resource's error. */
export const PROGRESS_CONDITION = {
  type: 'ResourcesReady',
  reasons: { ready: 'Available', waiting: 'Waiting', failed: 'Failed' },
} as const;

/** The key of the composed Secret that holds the contract's connection keys. */
export const CONNECTION_KEY = 'connection';

/** The connection Secret of a request is named after it, with this suffix. */
export function connectionSecretSuffix(kind: string): string {
  return `-${kind.toLowerCase()}-connection`;
}

/** The comment on the first line of a file in `dist/`. `airframe synth` removes no file that lacks its own. */
export function writtenMark(chart: string): string {
  return `Airframe writes ${chart}: edit the TypeScript, not this file.`;
}

/** XRD annotation: the status keys that a variant may leave out, separated by commas. */
export const OPTIONAL_STATUS_ANNOTATION = 'airframe/optional-status';

/** Composed resource annotation: `custom` where the variant replaced the readiness rule of the kind. */
export const READINESS_ANNOTATION = 'airframe/readiness';

/** Composed resource annotation: a JSON object of status fields, with the value that a simulated provider reports. */
export const ASSUMED_STATUS_ANNOTATION = 'airframe/assumed-status';

/** XRD and Composition annotation: a JSON list of the findings of `verify` that are accepted, each with its reason. */
export const WAIVERS_ANNOTATION = 'airframe/waivers';
