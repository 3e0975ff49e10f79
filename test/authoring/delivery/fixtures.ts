import { controlPlaneManifests } from '../../../src/authoring/delivery/manifests.js';
import type { ControlPlaneProps } from '../../../src/authoring/delivery/props.js';
import { checkedSettings } from '../../../src/authoring/delivery/settings.js';
import type { OpenApiSchema } from '../../../src/core/model/openapi.js';
import type { CompiledProduct, ComposedKind } from '../../../src/authoring/compile/compiled-product.js';

const CONTRIB = 'xpkg.crossplane.io/crossplane-contrib';
const kind = (apiVersion: string, name: string, source?: string): ComposedKind => ({
  apiVersion,
  kind: name,
  plural: `${name.toLowerCase()}s`,
  package: source,
});

export const KINDS = {
  rds: kind('rds.aws.m.upbound.io/v1beta1', 'Instance', `${CONTRIB}/provider-aws-rds:v2.6.0`),
  ec2: kind('ec2.aws.m.upbound.io/v1beta1', 'SecurityGroup', `${CONTRIB}/provider-aws-ec2:v2.6.0`),
  sql: kind('sql.gcp.m.upbound.io/v1beta1', 'DatabaseInstance', `${CONTRIB}/provider-gcp-sql:v3.0.0`),
  resourceGroup: kind('azure.m.upbound.io/v1beta1', 'ResourceGroup', `${CONTRIB}/provider-family-azure:v2.7.0`),
  workspace: kind('opentofu.m.upbound.io/v1beta1', 'Workspace', 'xpkg.upbound.io/upbound/provider-opentofu:v1.0.2'),
  object: kind('kubernetes.m.crossplane.io/v1alpha1', 'Object', `${CONTRIB}/provider-kubernetes:v1.2.1`),
  secret: kind('v1', 'Secret'),
  job: kind('batch/v1', 'Job'),
  usage: kind('protection.crossplane.io/v1beta1', 'Usage'),
  store: kind('shop.example.org/v1', 'Store'),
};

const SPEC: OpenApiSchema = {
  type: 'object',
  properties: {
    size: { type: 'string', enum: ['small', 'large'], default: 'small' },
    'up-time': { type: 'string', enum: ['best-effort', 'production', 'critical'] },
    'backup.locked': { type: 'boolean' },
  },
};

/** A product as the compiler hands it over, with the kinds of each variant. */
export function product(
  name: string,
  variants: Record<string, ComposedKind[]>,
  protectedWhen?: object,
): CompiledProduct {
  const [group, plural] = ['shop.example.org', `${name.toLowerCase()}s`];
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec: SPEC } } } as const;
  return {
    name: name.toLowerCase(),
    xrd: {
      apiVersion: 'apiextensions.crossplane.io/v2',
      kind: 'CompositeResourceDefinition',
      metadata: {
        name: `${plural}.${group}`,
        annotations: protectedWhen ? { 'airframe/protected-when': JSON.stringify(protectedWhen) } : {},
      },
      spec: {
        group,
        names: { kind: name, plural },
        scope: 'Namespaced',
        versions: [{ name: 'v1', served: true, referenceable: true, schema }],
      },
    },
    variants: Object.entries(variants).map(([variant, kinds]) => ({
      name: variant,
      kinds,
      composition: {
        apiVersion: 'apiextensions.crossplane.io/v1',
        kind: 'Composition',
        metadata: { name: `${variant}.${plural}.${group}`, labels: { 'airframe/variant': variant } },
        spec: { compositeTypeRef: { apiVersion: `${group}/v1`, kind: name } },
      },
    })),
  };
}

export const REPO = 'https://git.example.org/platform.git';

export const secretRef = { namespace: 'crossplane-system', name: 'cloud', key: 'credentials' };

/** The files of a control plane, and its objects by kind. */
export function controlPlane(products: CompiledProduct[], props: Partial<ControlPlaneProps> = {}) {
  const settings = checkedSettings({ repoUrl: REPO, environments: { staging: { targetRevision: 'main' } }, ...props });
  const files: Map<string, any[]> = controlPlaneManifests(products, settings);
  const all = [...files.values()].flat();
  return { files, all, ofKind: (wanted: string) => all.filter((object) => object.kind === wanted) };
}
