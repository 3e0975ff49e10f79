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

/** A change of a field from any value in `from` to any value in `to`. */
export interface Transition {
  readonly field: string;
  readonly from: readonly (string | number | boolean)[];
  readonly to: readonly (string | number | boolean)[];
}

/** A field that protects a resource. `airframe diff` blocks a change that makes it protect less. */
export interface Protection {
  /** A dotted path from the object's root. A list on the way stands for each of its items. */
  readonly field: string;
  readonly guards: 'deletion' | 'backups' | 'encryption' | 'access' | 'availability' | 'management';
  /**
   * Which values protect more. A list gives them from the safest to the weakest, such as `[true, false]`. `higher`
   * and `lower` order numbers, durations and versions. `fewer` is for what is let in, such as address ranges, ports
   * and principals, and `more` for a list that must keep its items. `set` must not be removed, and `same` must not
   * change. `policy` is an AWS policy document. `any` says that the field protects nothing, whatever its name.
   */
  readonly safer:
    readonly (string | number | boolean)[] | 'higher' | 'lower' | 'fewer' | 'more' | 'set' | 'same' | 'policy' | 'any';
  /** What holds while the field is left out; `never` for no expiry. @default unknown, so removing it weakens */
  readonly unset?: string | number | boolean;
  /** The value that stands for "no limit", such as 0 days. */
  readonly unlimited?: string | number;
  /** It counts only while another field, in the same list item, is set, or has one of the values in `is`. */
  readonly when?: { readonly field: string; readonly is?: readonly (string | number | boolean)[] };
  /** An edit of a request may change it, while no Composition or EnvironmentConfig changes. @default false */
  readonly requestMayChange?: boolean;
}

/** Holds while a field is set, or has one of the values in `is`. */
export interface FieldCondition {
  readonly field: string;
  readonly is?: readonly (string | number | boolean)[];
}

/** The value that the cloud gives to a field that is left out, while the field's parent is stated. */
export interface CloudValue {
  /** A list on the way stands for each of its items. */
  readonly field: string;
  /** In a text, `{engineVersion}` stands for that field of `forProvider`, up to its first dot. */
  readonly value: string | number | boolean | readonly (string | number | boolean)[];
  readonly when?: FieldCondition;
  /** The provider takes the value for a difference while the spec lacks it, and never settles. @default false */
  readonly mustBeStated?: boolean;
}

/** Something that the cloud does to a resource by itself. `airframe verify` lets it happen. */
export interface CloudEvent {
  /** Such as `a failover`. */
  readonly name: string;
  /** Fields that rise. List them in `growOnly` too, if they cannot go back. */
  readonly raises?: readonly string[];
  /** Two fields that exchange their values. The provider refuses to change one without the other. */
  readonly swaps?: readonly [string, string];
  readonly when?: FieldCondition;
}

/** Facts about a kind that its CRD does not state. Paths are dotted and start at the object's root. */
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
  /** Fields that the provider changes, adds or removes by starting again with an empty resource. */
  readonly replacing?: readonly string[];
  readonly cloudValues?: readonly CloudValue[];
  readonly cloudEvents?: readonly CloudEvent[];
  /** Fields that late initialisation leaves alone. One below `spec.initProvider` is exempt while it is set there. */
  readonly notLateInitialized?: readonly string[];
  /** The versions of the provider's source with which these facts were compared. */
  readonly checkedAgainst?: string;
  /** The fields that protect the resource. They add to the shipped ones, and replace those for the same field. */
  readonly protections?: readonly Protection[];
  /** Fields that name or hold a program, such as an OpenTofu module, which Airframe does not run. */
  readonly programs?: readonly string[];
  readonly name?: NameRule;
  /** The cloud picks the external name, so the resource needs the `LateInitialize` policy to save it. @default false */
  readonly assignsId?: boolean;
  /** The keys that the provider writes to the resource's connection Secret. */
  readonly connectionKeys?: readonly string[];
  /** The field that holds a whole manifest, which the provider applies to another cluster. */
  readonly wraps?: string;
}
