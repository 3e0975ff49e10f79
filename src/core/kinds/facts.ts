export type ReadinessRule =
  'ready-condition' | 'deployment-rollout' | 'daemonset-rollout' | 'job-completion' | 'exists';

/** What a cloud service accepts as a name. Generated names are cut to it, so a shipped rule never changes. */
export interface NameRule {
  /** The field that sets the name, such as `spec.forProvider.identifier`. @default the external-name annotation */
  readonly field?: string;
  readonly maxLength: number;
  /** Lower-case letters and digits, with or without single hyphens inside; a letter comes first. */
  readonly alphabet: 'hyphenated' | 'alphanumeric';
  /** The fields that name the parent within which the name must be unique. @default it is unique everywhere */
  readonly uniqueWithin?: readonly string[];
  /** What `verify` lets pass in a name that Airframe did not generate. @default `maxLength`, and any characters */
  readonly accepts?: { readonly maxLength?: number; readonly pattern?: string };
}

/** The changes of a field from any of some values to any of others. */
export interface Transition {
  readonly field: string;
  readonly from: readonly (string | number | boolean)[];
  readonly to: readonly (string | number | boolean)[];
}

/** What no CRD states about a kind. Paths are dotted and start at the object's root. */
export interface KindFacts {
  /** Empty for the core group. */
  readonly group: string;
  readonly kind: string;
  /** @default 'ready-condition' */
  readonly readiness?: ReadinessRule;
  /** Deleting the resource loses data. @default false */
  readonly holdsData?: boolean;
  /** Fields whose change the provider refuses. */
  readonly immutable?: readonly string[];
  /** Fields that the provider can raise but not lower: numbers, versions and quantities. */
  readonly growOnly?: readonly string[];
  /** Changes that the provider refuses in fields that can otherwise change. */
  readonly refusedTransitions?: readonly Transition[];
  /** Changes that the provider carries out by starting again with an empty resource. */
  readonly replacingTransitions?: readonly Transition[];
  readonly name?: NameRule;
  /** The cloud picks the external name, so the resource needs the `LateInitialize` policy to save it. @default false */
  readonly assignsId?: boolean;
  /** The keys that the provider writes to the resource's connection Secret. */
  readonly connectionKeys?: readonly string[];
  /** The field that holds a whole manifest, which the provider applies to another cluster. */
  readonly wraps?: string;
}
