import type { AnyContract } from '../contract/index.js';
import type { Node } from '../expr/nodes.js';
import type { KindFacts, ReadinessRule } from '../../core/kinds/index.js';
import type { FieldPath, JsonObject } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { ComposedKind } from './compiled-product.js';

/** A `When` or an `Each`. `path` is its construct path within the variant. */
export type Enclosure =
  | { readonly kind: 'when'; readonly path: string; readonly condition: Node }
  | { readonly kind: 'each'; readonly path: string; readonly list: Node; readonly item: string; readonly key: Node };

export type EachEnclosure = Enclosure & { readonly kind: 'each' };

export interface ResourceType extends ComposedKind {
  /** Unknown for a kind that was not imported and is not one of Kubernetes' own. */
  readonly namespaced?: boolean;
  readonly schema?: OpenApiSchema;
  /** The API server's own, where `schema` gives types to a part that is free-form there. */
  readonly storedSchema?: OpenApiSchema;
}

export interface ResourceModel {
  /** What expressions call it. */
  readonly id: string;
  /** Its construct path within the variant, for messages. */
  readonly path: string;
  /** The parts of its key, which slashes join. An `Each` stands for the key of its item. */
  readonly key: readonly (string | EachEnclosure)[];
  /** From the outside in. */
  readonly enclosures: readonly Enclosure[];
  readonly type: ResourceType;
  /** The manifest without apiVersion, kind and metadata.name. */
  readonly body: Node;
  /** @default one made from the request's name and the key */
  readonly name?: Node;
  readonly dependsOn: readonly string[];
  readonly readiness: ReadinessRule | 'request' | 'remote';
  readonly readyWhen?: Node;
  readonly createWhen?: Node;
  readonly retired?: boolean;
  /** `retainWhen` does not keep it. */
  readonly exempt?: boolean;
  /** It is only read, and not composed. */
  readonly reference?: { readonly name: Node; readonly namespace?: Node; readonly protect: boolean };
  /** The revision of the code that it runs, which must be a full SHA. */
  readonly commit?: Node;
  /** The keys of its connection details, where they are known. */
  readonly connectionKeys?: readonly string[];
}

/** A step of another function. */
export interface StepModel {
  readonly name: string;
  readonly position: 'before' | 'after';
  readonly functionName: string;
  /** Undefined for a function that is installed by other means. */
  readonly package?: string;
  /** Its `input`, `credentials` and `requirements`. */
  readonly settings: JsonObject;
  readonly harmless: boolean;
}

/** A variant as plain data: all that the compiler knows of it. */
export interface VariantModel {
  /** `database/aws` */
  readonly path: string;
  readonly contract: AnyContract;
  readonly environments: ReadonlyMap<string, OpenApiSchema>;
  readonly resources: readonly ResourceModel[];
  readonly status?: Node;
  readonly connection?: { readonly values: Node; readonly namespace?: Node; readonly isUnpromised?: true };
  /** The template leaves names and readiness to Crossplane, and writes values as they are. */
  readonly isPlain?: boolean;
  readonly retainWhen?: Node;
  readonly steps: readonly StepModel[];
  readonly ignored: readonly FieldPath[];
  readonly declaredKinds: readonly KindFacts[];
}

export function isNamespaced(variant: VariantModel): boolean {
  return variant.contract.scope === 'Namespaced';
}

export function isSecret({ type }: Pick<ResourceModel, 'type'>): boolean {
  return type.apiVersion === 'v1' && type.kind === 'Secret';
}

/** The key with `*` for each item. */
export function keyPattern(resource: ResourceModel): string {
  return resource.key.map((part) => (typeof part === 'string' ? part : '*')).join('/');
}

export function mapResources(variant: VariantModel, change: (resource: ResourceModel) => ResourceModel): VariantModel {
  return { ...variant, resources: variant.resources.map(change) };
}

/** Whether the variant sets the connection details of a v1 composite resource, instead of composing a Secret. */
export function publishesDetails({ contract, connection }: VariantModel): boolean {
  return contract.scope === 'LegacyCluster' && connection !== undefined && connection.namespace === undefined;
}
