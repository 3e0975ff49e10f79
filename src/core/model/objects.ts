import { mapOf, textOf, type Json, type JsonObject } from './json.js';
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

/** The version that the API server stores, and so the only one that a Composition sees. A valid XRD has one. */
export function referenceableVersion({ spec }: Xrd): XrdVersion | undefined {
  return spec.versions.find(({ referenceable }) => referenceable);
}

/** The API group of an `apiVersion`; empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

export function versionOf(apiVersion: string): string {
  return apiVersion.slice(apiVersion.indexOf('/') + 1);
}

export function nameOf(object: JsonObject): string {
  return textOf(mapOf(object.metadata).name);
}

export function namespaceOf(object: JsonObject): string {
  return textOf(mapOf(object.metadata).namespace);
}

export function labelsOf(object: JsonObject | Composition): JsonObject {
  return mapOf(mapOf(object.metadata).labels);
}

export function annotationsOf(object: JsonObject): JsonObject {
  return mapOf(mapOf(object.metadata).annotations);
}

export function hasLabels(object: JsonObject | Composition, wanted: JsonObject): boolean {
  const labels = labelsOf(object);
  return Object.entries(wanted).every(([name, value]) => labels[name] === value);
}

/** `Instance.rds.aws.m.upbound.io`, or `Secret.` in the core group: a kind in all its versions. */
export function groupKindOf(object: JsonObject): string {
  return `${textOf(object.kind)}.${groupOf(textOf(object.apiVersion))}`;
}

/** What makes an object one object in a cluster, whatever its version. */
export function identityOf(object: JsonObject): string {
  return `${groupKindOf(object)} ${namespaceOf(object)}/${nameOf(object)}`;
}

/** Names an object in a message: `Database maps/places`. */
export function describeObject(object: Manifest): string {
  const namespace = namespaceOf(object);
  const name = nameOf(object);
  return name === '' ? object.kind : `${object.kind} ${namespace && `${namespace}/`}${name}`;
}
