export type ReadinessRule = 'ready-condition' | 'deployment-rollout' | 'job-completion' | 'exists';

/** What a cloud service accepts as a name. */
export interface NameRule {
  /** The field that sets the name, such as `spec.forProvider.identifier`. @default the external-name annotation */
  readonly field?: string;
  readonly maxLength: number;
  /** Lower-case letters and digits, with or without single hyphens inside; a letter comes first. */
  readonly alphabet: 'hyphenated' | 'alphanumeric';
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
  /** Fields that the provider can raise but not lower. */
  readonly growOnly?: readonly string[];
  readonly name?: NameRule;
  /** The keys that the provider writes to the resource's connection Secret. */
  readonly connectionKeys?: readonly string[];
}
