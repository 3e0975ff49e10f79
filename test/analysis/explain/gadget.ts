// A hand-written product whose request says what to compose, and what else the tests of `explain` share.
import { gzipSync } from 'node:zlib';

export const GROUP = 'explain.example.org';
const FREE_FORM = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

export function xrd(kind: string, spec: object = { scope: 'Namespaced' }, version = 'v2'): any {
  const plural = `${kind.toLowerCase()}s`;
  const properties = { resources: FREE_FORM, after: FREE_FORM, fail: { type: 'string' } };
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties } } } };
  return {
    apiVersion: `apiextensions.crossplane.io/${version}`,
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, referenceable: true, schema }],
      ...spec,
    },
  };
}

/** Composes `spec.resources`. A key in `spec.after` waits for the id of another. */
const TEMPLATE = `
{{- $spec := .observed.composite.resource.spec }}
{{- $observed := or .observed.resources dict }}
{{- with $spec.fail }}{{ fail . }}{{ end }}
{{- range $key, $resource := $spec.resources }}
  {{- $live := (or (index $observed $key) dict).resource }}
  {{- $ready := and $live (has $resource.kind (list "ConfigMap" "Secret" "ProviderConfig")) }}
  {{- range ($live.status).conditions }}{{ if eq .type "Ready" }}{{ $ready = eq .status "True" }}{{ end }}{{ end }}
  {{- $other := index (or $spec.after dict) $key }}
  {{- if or $live (not $other) ((((or (index $observed $other) dict).resource).status).atProvider).id }}
    {{- $annotations := dict "gotemplating.fn.crossplane.io/composition-resource-name" $key "gotemplating.fn.crossplane.io/ready" (ternary "True" "False" (not (not $ready))) }}
    {{- toJson (merge (dict "metadata" (dict "annotations" $annotations)) $resource) }}
  {{- end }}
{{- end }}`;

export function composition(name: string, { kind = 'Gadget', fn = 'function-go-templating', labels = {} } = {}): any {
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template: TEMPLATE },
  };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name, labels },
    spec: {
      compositeTypeRef: { apiVersion: `${GROUP}/v1`, kind },
      mode: 'Pipeline',
      pipeline: [{ step: 'compose', functionRef: { name: fn }, input }],
    },
  };
}

export const configMap = (name: string, more: object = {}): any => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...more },
});

export const queue = (name: string, more: object = {}): any => ({
  apiVersion: 'sqs.aws.m.upbound.io/v1beta1',
  kind: 'Queue',
  metadata: { name, ...more },
  spec: { forProvider: { region: 'eu-west-1' } },
});

/** An error as provider-opentofu's `Classify` words it. */
export function tofuError(stderr: string | Buffer, summary = 'Invalid value'): string {
  const encoded = gzipSync(stderr).toString('base64');
  return `OpenTofu encountered an error. Summary: ${summary}. To see the full error run: echo "${encoded}" | base64 -d | gunzip`;
}

/** The failure that the README explains: the instance was never created. */
export const QUOTA_FAULT = {
  failure: 'create failed: InstanceQuotaExceeded: DB Instance quota exceeded',
  unready: true,
  lost: [['status', 'atProvider'], ['connectionDetails']],
};
