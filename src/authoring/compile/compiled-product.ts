import type { Composition, Xrd } from '../../core/model/objects.js';

/** A kind that a variant composes. */
export interface ComposedKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  /** The Crossplane package that its type was imported from, with its version. */
  readonly package?: string;
}

/** A kind that a variant reads through a `Reference`. */
export interface RequiredKind extends ComposedKind {
  /** A Usage protects it, for which Crossplane puts a label on it. */
  readonly isProtected: boolean;
}

export interface CompiledVariant {
  readonly name: string;
  readonly composition: Composition;
  /** Every kind that the template can emit, Secrets, Usages and nested requests too. */
  readonly kinds: readonly ComposedKind[];
  readonly requiredKinds?: readonly RequiredKind[];
  /** The packages of the other functions in its pipeline. */
  readonly functions?: readonly string[];
}

export interface CompiledProduct {
  readonly name: string;
  readonly xrd: Xrd;
  readonly variants: readonly CompiledVariant[];
}
