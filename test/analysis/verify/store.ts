// A sound hand-written product, in which the tests plant faults.
import { join } from 'node:path';
import { printYaml } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';

export const TEMPLATE = `
{{- $xr := .observed.composite.resource }}
{{- $seen := or .observed.resources dict }}
{{- $hash := printf "%s/%s" $xr.metadata.namespace $xr.metadata.name | sha256sum | trunc 8 }}
{{- $name := printf "%s-%s" ($xr.metadata.name | trunc 40) $hash }}
{{- $server := index $seen "server" }}
{{- $address := (((($server).resource).status).atProvider).address }}
{{- $password := (($server).connectionDetails).password }}
{{- $group := ((((index $seen "firewall").resource).status).atProvider).id }}
{{- $rule := (index $seen "rule").resource }}
{{- $secret := (index $seen "connection").resource }}
{{- define "ready" }}
  {{- $ready := "False" }}
  {{- range ((.resource).status).conditions }}{{ if and (eq .type "Ready") (eq .status "True") }}{{ $ready = "True" }}{{ end }}{{ end }}
  {{- range ((.resource).status).conditions }}{{ if and (eq .type "Synced") (eq .status "False") }}{{ $ready = "False" }}{{ end }}{{ end }}
  {{- quote $ready }}
{{- end }}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: SecurityGroup
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: firewall
    gotemplating.fn.crossplane.io/ready: {{ template "ready" (index $seen "firewall") }}
spec:
  forProvider:
    region: eu-west-1
{{- if or $group $rule }}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: SecurityGroupIngressRule
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: rule
    gotemplating.fn.crossplane.io/ready: {{ template "ready" (index $seen "rule") }}
spec:
  forProvider:
    region: eu-west-1
    ipProtocol: tcp
    securityGroupId: {{ or $group $rule.spec.forProvider.securityGroupId }}
{{- end }}
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: server
    gotemplating.fn.crossplane.io/ready: {{ template "ready" $server }}
spec:
  writeConnectionSecretToRef: { name: {{ $name }} }
  forProvider:
    region: eu-west-1
    identifier: {{ $name }}
    instanceClass: {{ index (dict "small" "db.t4g.small" "large" "db.m7g.large") $xr.spec.size }}
    allocatedStorage: 20
    storageEncrypted: true
    multiAz: {{ $xr.spec.standby }}
    backupRetentionPeriod: {{ $xr.spec.backupDays }}
    {{- with $xr.spec.tags }}
    tags: {{ toJson . }}
    {{- end }}
{{- if or $secret (and $address $password) }}
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: connection
    gotemplating.fn.crossplane.io/ready: "True"
data:
  host: {{ if $address }}{{ b64enc $address }}{{ else }}{{ $secret.data.host }}{{ end }}
  password: {{ or $password $secret.data.password }}
{{- end }}
---
apiVersion: {{ $xr.apiVersion }}
kind: {{ $xr.kind }}
{{- if not (and $rule $secret) }}
metadata: { annotations: { gotemplating.fn.crossplane.io/ready: "False" } }
{{- end }}
{{- if $address }}
status: { host: {{ $address }} }
{{- end }}
`;

const SPEC = {
  size: { type: 'string', enum: ['small', 'large'] },
  standby: { type: 'boolean', default: false },
  backupDays: { type: 'integer', minimum: 1, maximum: 35, default: 7 },
  tags: { type: 'object', additionalProperties: { type: 'string' } },
};

export function xrd(kind: string, spec: object, status: object = {}, annotations: object = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const properties = { spec: { type: 'object', ...spec }, status: { type: 'object', properties: status } };
  return {
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${plural}.example.org`, annotations },
    spec: {
      group: 'example.org',
      names: { kind, plural },
      versions: [
        { name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema: { type: 'object', properties } } },
      ],
    },
  };
}

export function composition(kind: string, name: string, template: string, step: object = {}, metadata: object = {}) {
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template },
  };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name, ...metadata },
    spec: {
      compositeTypeRef: { apiVersion: 'example.org/v1', kind },
      mode: 'Pipeline',
      pipeline: [
        { step: 'render', functionRef: { name: 'function-go-templating' }, input, ...step },
        { step: 'ready', functionRef: { name: 'function-auto-ready' } },
      ],
    },
  };
}

export type Edit = [from: string, to: string];

export function edited(text: string, ...edits: Edit[]): string {
  return edits.reduce((result, [from, to]) => {
    if (!result.includes(from)) throw new Error(`nothing to edit: ${from}`);
    return result.replace(from, () => to);
  }, text);
}

export function store(edits: Edit[] = [], fields: object = {}): object[] {
  const spec = { required: ['size'], properties: { ...SPEC, ...fields } };
  return [
    xrd('Store', spec, { host: { type: 'string' } }, { 'airframe/connection-keys': 'host,password' }),
    composition('Store', 'store-aws', edited(TEMPLATE, ...edits)),
  ];
}

export function distOf(manifests: object[]): string {
  return join(scratch({ 'dist/platform.yaml': printYaml(manifests) }), 'dist');
}

export async function verified(manifests: object[], ...flags: string[]) {
  const dist = distOf(manifests);
  const { stdout, exitCode } = await airframe(['verify', '--dist', dist, '--format', 'json', ...flags]);
  const { findings, checked } = JSON.parse(stdout) as { findings: any[]; checked: any[] };
  return { dist, exitCode, findings, checked, codes: findings.map(({ code }) => code) };
}
