import type { JsonObject } from '../../core/model/json.js';
import type { KindNames } from '../../core/model/objects.js';
import type { CelRule } from '../../core/model/openapi.js';
import type { ObjectSchema, Scope } from './contract.js';

/** A column of `kubectl get`. */
export interface Column {
  readonly name: string;
  /** Such as `.spec.size`. */
  readonly jsonPath: string;
  /** @default - the type of the field at `jsonPath` */
  readonly type?: 'string' | 'integer' | 'number' | 'boolean' | 'date' | (string & {});
  readonly description?: string;
  readonly format?: string;
  /** Above 0, the column shows only with `-o wide`. */
  readonly priority?: number;
}

/** The settings that each version can have. A version inherits from the contract those that it leaves out. */
export interface VersionSettings {
  readonly description?: string;
  readonly columns?: readonly Column[];
  /** CEL rules on the whole request, which can read `self.metadata.name`, `self.spec` and `self.status`. */
  readonly rules?: readonly CelRule[];
  /** The longest name that a request may have. @default 63 */
  readonly maxNameLength?: number;
  /** The `scale` subresource, as in the XRD. */
  readonly subresources?: JsonObject;
  /** Further keywords for the root of the schema, as in the XRD. */
  readonly root?: JsonObject;
}

export interface VersionProps extends VersionSettings {
  readonly name: string;
  readonly spec?: ObjectSchema;
  /** `null` for a version without the contract's status. */
  readonly status?: ObjectSchema | null;
  /** The warning that users of this version get, or `true` for the API server's own. */
  readonly deprecated?: boolean | string;
  /** @default true */
  readonly served?: boolean;
}

/** Fields of the XRD that say nothing about a request's shape. They are written as given. */
export interface XrdProps {
  /** @default `<plural>.<group>`, the only name that works */
  readonly name?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly defaultCompositionRef?: { readonly name: string };
  readonly enforcedCompositionRef?: { readonly name: string };
  readonly defaultCompositionUpdatePolicy?: 'Automatic' | 'Manual';
  readonly defaultCompositionRevisionSelector?: JsonObject;
  /** Labels and annotations for the CRD that Crossplane derives. */
  readonly metadata?: JsonObject;
  readonly conversion?: JsonObject;
  /** With scope `LegacyCluster` only. */
  readonly claimNames?: KindNames;
  /** With scope `LegacyCluster` only. */
  readonly connectionSecretKeys?: readonly string[];
  readonly defaultCompositeDeletePolicy?: 'Background' | 'Foreground';
}

/** A finding, by its code and field, that is a warning instead of an error. */
export interface KnownFault {
  readonly code: string;
  readonly field: string;
}

export interface ContractProps<
  Spec extends ObjectSchema = ObjectSchema,
  Status extends ObjectSchema = ObjectSchema,
  ConnectionKey extends string = string,
> extends VersionSettings {
  /** Such as `platform.example.org`. */
  readonly group: string;
  readonly kind: string;
  /** The referenceable version: the one that is stored, and that Compositions target. */
  readonly version: string;
  readonly spec: Spec;
  readonly status?: Status;
  /** The keys of the connection Secret. */
  readonly connection?: readonly ConnectionKey[];
  /** `LegacyCluster` gives a v1 XRD, which can offer a claim. @default 'Namespaced' */
  readonly scope?: Scope;
  /** @default - the English plural of the kind, in lower case */
  readonly plural?: string;
  readonly singular?: string;
  readonly listKind?: string;
  readonly shortNames?: readonly string[];
  readonly categories?: readonly string[];
  /** Further versions, in the XRD's order. List `version` too to place or deprecate it; otherwise it comes first. */
  readonly versions?: readonly (string | VersionProps)[];
  readonly xrd?: XrdProps;
  /** Faults that the API already had when `airframe adopt` read it. The API server may refuse such an XRD. */
  readonly knownFaults?: readonly KnownFault[];
}
