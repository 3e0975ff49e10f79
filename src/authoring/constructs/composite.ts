// The type of `variant.composite`. `compile/composite.ts` has the same as a schema.
import type { AnyContract, SpecOf, StatusOf } from '../contract/index.js';
import type { ObservedMetadata, Optional } from './resource.js';

interface Selection {
  readonly compositionRef?: { readonly name: string };
  readonly compositionRevisionRef?: { readonly name: string };
  readonly compositionSelector?: { readonly matchLabels: Readonly<Record<string, string>> };
  readonly compositionRevisionSelector?: { readonly matchLabels: Readonly<Record<string, string>> };
  readonly compositionUpdatePolicy?: string;
}

/** A `LegacyCluster` request has Crossplane's fields directly in its spec, and any other has them under `crossplane`. */
interface CrossplaneFields extends Selection {
  readonly claimRef?: Readonly<Record<'apiVersion' | 'kind' | 'name' | 'namespace', string>>;
  readonly writeConnectionSecretToRef?: Readonly<Record<'name' | 'namespace', string>>;
  readonly crossplane?: Selection;
}

/** A request as the cluster holds it. */
export interface Composite<C extends AnyContract> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: ObservedMetadata;
  readonly spec: SpecOf<C> & CrossplaneFields;
  readonly status?: Optional<StatusOf<C>>;
}
