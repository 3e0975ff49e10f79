import type { Composition, Xrd } from '../../core/model/objects.js';

/** A kind that a variant composes. */
export interface ComposedKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  /** The Crossplane package that its type was imported from, with its version. */
  readonly package?: string;
}

export interface CompiledVariant {
  readonly name: string;
  readonly composition: Composition;
  /** Every kind that the template can emit, Secrets, Usages and nested requests too. */
  readonly kinds: readonly ComposedKind[];
}

export interface CompiledProduct {
  readonly name: string;
  readonly xrd: Xrd;
  readonly variants: readonly CompiledVariant[];
}
