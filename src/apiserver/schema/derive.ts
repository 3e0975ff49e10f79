import { listOf } from '../../core/model/json.js';
import {
  type Crd,
  type CrdVersion,
  type KindNames,
  type PrinterColumn,
  versionOf,
  type Xrd,
  type XrdVersion,
} from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import {
  claimColumns,
  claimSpecFields,
  compositeColumns,
  compositeSpecFields,
  statusFields,
} from './crossplane-fields.js';

const LONGEST_NAME = 63;
// The keywords that Crossplane copies from the top two levels of an XRD's schema, besides their fields.
export const KEPT_ON_ROOT = ['description', 'x-kubernetes-validations'] as const;
export const KEPT_ON_STATUS = [...KEPT_ON_ROOT, 'required', 'oneOf'] as const;
export const KEPT_ON_SPEC = [...KEPT_ON_STATUS, 'x-kubernetes-preserve-unknown-fields'] as const;

interface Additions {
  readonly spec: OpenApiSchema['properties'];
  readonly status: OpenApiSchema['properties'];
  readonly columns: PrinterColumn[];
}

/** An XRD's scope, with the default of its API version. */
export function scopeOf(xrd: Xrd): NonNullable<Xrd['spec']['scope']> {
  return xrd.spec.scope ?? (versionOf(xrd.apiVersion) === 'v1' ? 'LegacyCluster' : 'Namespaced');
}

/** The CRD that Crossplane derives from an XRD. Requests are validated against this, never against the XRD's own schema. */
export function crdFromXrd(xrd: Xrd): Crd {
  const scope = scopeOf(xrd);
  const isLegacy = scope === 'LegacyCluster';
  return derive(xrd, xrd.metadata.name, categorized(xrd.spec.names, 'composite'), scope === 'Namespaced', {
    spec: compositeSpecFields(scope, xrd.spec.defaultCompositionUpdatePolicy),
    status: statusFields(isLegacy),
    columns: compositeColumns(isLegacy),
  });
}

/** The CRD of the claim that a legacy XRD offers. */
export function claimCrdFromXrd(xrd: Xrd): Crd | undefined {
  const { claimNames, group, defaultCompositeDeletePolicy } = xrd.spec;
  if (!claimNames || scopeOf(xrd) !== 'LegacyCluster') return undefined;
  return derive(xrd, `${claimNames.plural}.${group}`, categorized(claimNames, 'claim'), true, {
    spec: claimSpecFields(defaultCompositeDeletePolicy),
    status: statusFields(true),
    columns: claimColumns(),
  });
}

/** Whether Crossplane derived this CRD from an XRD. */
export function isDerivedFromXrd({ spec }: Crd): boolean {
  return listOf(spec.names.categories).some((category) => category === 'composite' || category === 'claim');
}

function categorized(names: KindNames, category: string): KindNames {
  return { ...names, categories: [...(names.categories ?? []), category] };
}

function derive(xrd: Xrd, name: string, names: KindNames, namespaced: boolean, additions: Additions): Crd {
  const labels = { ...xrd.metadata.labels, ...xrd.spec.metadata?.labels };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name, ...(Object.keys(labels).length > 0 && { labels }), ...pick(xrd.spec.metadata, ['annotations']) },
    spec: {
      group: xrd.spec.group,
      names,
      scope: namespaced ? 'Namespaced' : 'Cluster',
      versions: xrd.spec.versions.map((version) => deriveVersion(version, additions)),
      ...pick(xrd.spec, ['conversion']),
    },
  };
}

function deriveVersion(version: XrdVersion, additions: Additions): CrdVersion {
  const root = version.schema?.openAPIV3Schema;
  const { metadata, spec, status } = root?.properties ?? {};
  const maxLength = Math.min(LONGEST_NAME, metadata?.properties?.name?.maxLength ?? LONGEST_NAME);
  const openAPIV3Schema: OpenApiSchema = {
    type: 'object',
    ...pick(root, KEPT_ON_ROOT),
    required: ['spec'],
    properties: {
      apiVersion: { type: 'string' },
      kind: { type: 'string' },
      metadata: { type: 'object', properties: { name: { type: 'string', maxLength } } },
      spec: { type: 'object', ...pick(spec, KEPT_ON_SPEC), properties: { ...spec?.properties, ...additions.spec } },
      status: {
        type: 'object',
        ...pick(status, KEPT_ON_STATUS),
        properties: { ...status?.properties, ...additions.status },
      },
    },
  };
  return {
    name: version.name,
    served: version.served,
    storage: version.referenceable,
    ...pick(version, ['deprecated', 'deprecationWarning']),
    schema: { openAPIV3Schema },
    subresources: { status: {}, ...pick(version.subresources, ['scale']) },
    additionalPrinterColumns: [...(version.additionalPrinterColumns ?? []), ...additions.columns],
  };
}

function pick<T extends object, K extends keyof T>(source: T | undefined, keys: readonly K[]): Pick<T, K> {
  const entries = keys.map((key) => [key, source?.[key]] as const).filter(([, value]) => value != null);
  return Object.fromEntries(entries) as Pick<T, K>;
}
