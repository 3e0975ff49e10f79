import type { Json, JsonObject } from './json.js';
import type { OpenApiSchema } from './openapi.js';

export interface ObjectMeta {
  name: string;
  namespace?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

/** A Kubernetes object of any kind. */
export interface Manifest extends JsonObject {
  apiVersion: string;
  kind: string;
}

export interface KindNames {
  kind: string;
  plural: string;
  singular?: string;
  listKind?: string;
  shortNames?: string[];
  categories?: string[];
}

export interface PrinterColumn {
  name: string;
  type: string;
  jsonPath: string;
  description?: string;
  format?: string;
  priority?: number;
}

interface ApiVersion {
  name: string;
  served: boolean;
  deprecated?: boolean;
  deprecationWarning?: string;
  schema?: { openAPIV3Schema: OpenApiSchema };
  additionalPrinterColumns?: PrinterColumn[];
  subresources?: JsonObject;
}

export interface CrdVersion extends ApiVersion {
  storage: boolean;
}

export interface Crd {
  apiVersion: string;
  kind: 'CustomResourceDefinition';
  metadata: ObjectMeta;
  spec: { group: string; names: KindNames; scope: 'Namespaced' | 'Cluster'; versions: CrdVersion[] };
}

export interface XrdVersion extends ApiVersion {
  referenceable: boolean;
}

/** A CompositeResourceDefinition, v1 or v2. */
export interface Xrd {
  apiVersion: string;
  kind: 'CompositeResourceDefinition';
  metadata: ObjectMeta;
  spec: {
    group: string;
    names: KindNames;
    scope?: 'Namespaced' | 'Cluster' | 'LegacyCluster';
    versions: XrdVersion[];
    claimNames?: KindNames;
    connectionSecretKeys?: string[];
    defaultCompositeDeletePolicy?: string;
    defaultCompositionRef?: { name: string };
    enforcedCompositionRef?: { name: string };
    defaultCompositionUpdatePolicy?: 'Automatic' | 'Manual';
    defaultCompositionRevisionSelector?: { matchLabels?: Record<string, string> };
    conversion?: JsonObject;
    metadata?: { labels?: Record<string, string>; annotations?: Record<string, string> };
  };
}

export interface RequiredResource {
  requirementName: string;
  apiVersion: string;
  kind: string;
  name?: string;
  namespace?: string;
  matchLabels?: Record<string, string>;
}

export interface PipelineStep {
  step: string;
  functionRef: { name: string };
  input?: JsonObject;
  requirements?: { requiredResources?: RequiredResource[] };
}

export interface Composition {
  apiVersion: string;
  kind: 'Composition';
  metadata: ObjectMeta;
  spec: {
    compositeTypeRef: { apiVersion: string; kind: string };
    mode?: string;
    pipeline?: PipelineStep[];
    resources?: Json[];
  };
}

/** The API group of an `apiVersion`; empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

export function versionOf(apiVersion: string): string {
  return apiVersion.slice(apiVersion.indexOf('/') + 1);
}
