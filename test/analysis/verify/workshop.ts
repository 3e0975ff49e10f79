// A hand-written product with one case, and small managed kinds for it to compose.
import { join } from 'node:path';
import { printYaml } from '../../../src/core/manifests/index.js';
import { KIND_FACTS_ANNOTATION } from '../../../src/core/model/conventions.js';
import { scratch } from '../../support/files.js';
import { composition, verified, xrd } from './store.js';

const text = { type: 'string' };
const object = (properties: object) => ({ type: 'object', properties });
const open = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const policy = object({ resolve: text, resolution: text });
const reference = object({ name: text, policy });
const selector = object({ matchControllerRef: { type: 'boolean' }, matchLabels: open, policy });

function crd(kind: string, scope: string, forProvider: object = {}) {
  const spec = object({
    forProvider: object(forProvider),
    managementPolicies: { type: 'array', items: text },
    writeConnectionSecretToRef: open,
  });
  const schema = { openAPIV3Schema: object({ spec, status: open }) };
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.net.example.org` },
    spec: {
      group: 'net.example.org',
      scope,
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, subresources: { status: {} }, schema }],
    },
  };
}

const CRDS = [
  crd('Vpc', 'Namespaced'),
  crd('Zone', 'Cluster'),
  crd('Subnet', 'Namespaced', {
    vpcIdRef: reference,
    vpcIdSelector: selector,
    peerVpcRefs: { type: 'array', items: reference },
    peerVpcSelector: selector,
    tokenSecretRef: open,
  }),
];

const FACTS = JSON.stringify(CRDS.map(({ spec }) => ({ group: spec.group, kind: spec.names.kind, immutable: [] })));

const KEY = 'gotemplating.fn.crossplane.io/composition-resource-name';
export const NAME = '{{ .observed.composite.resource.metadata.name }}';

export function document(value: object): string {
  return `---\n${JSON.stringify(value)}\n`;
}

export function composed(apiVersion: string, kind: string, key: string, { metadata, ...fields }: any = {}): string {
  const annotations = { [KEY]: key, ...metadata?.annotations };
  return document({ apiVersion, kind, ...fields, metadata: { ...metadata, annotations } });
}

export function managed(kind: string, key: string, forProvider = {}, metadata = {}, spec = {}): string {
  return composed('net.example.org/v1', kind, key, { metadata, spec: { forProvider, ...spec } });
}

export type Change = (definition: any, variant: any) => unknown;

/** The findings for a template, but for the warning that function-auto-ready does not show a failure. */
export async function workshop(template: string, change?: Change) {
  const manifests = [xrd('Site', { properties: {} }), composition('Site', 'site', template || '# nothing')];
  const more = change?.(manifests[0], manifests[1]);
  const { metadata } = manifests[1];
  metadata.annotations = { ...metadata.annotations, [KIND_FACTS_ANNOTATION]: FACTS };
  return check([...manifests, ...(Array.isArray(more) ? more : [])]);
}

export async function check(manifests: object[]) {
  const crds = join(scratch({ 'crds/all.yaml': printYaml(CRDS) }), 'crds');
  const result = await verified(manifests, '--crds', crds, '--no-policies');
  const findings = result.findings.filter(({ code }) => code !== 'failure-hidden');
  return { ...result, findings, flags: ['--dist', result.dist, '--crds', crds, '--no-policies'] };
}
