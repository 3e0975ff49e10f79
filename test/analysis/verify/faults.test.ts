import { describe, expect, it } from 'vitest';
import { PROGRESS_CONDITION } from '../../../src/core/model/conventions.js';
import { airframe } from '../../support/cli.js';
import { composition, store, verified, xrd, type Edit } from './store.js';

const SERVER = '    allocatedStorage: 20\n';
const adding = (line: string): Edit => [SERVER, `${SERVER}    ${line}\n`];
const named = (name: string): Edit => ['identifier: {{ $name }}', `identifier: ${name}`];
const HOLD = 'metadata: { annotations: { gotemplating.fn.crossplane.io/ready: "False" } }';
const GROW_ONLY = [{ rule: "oldSelf == 'small' || self == 'large'" }];

const MANY = Object.fromEntries(['a', 'b', 'c'].map((name) => [name, { type: 'boolean', default: false }]));
const RARE = 'and $xr.spec.a $xr.spec.b (not $xr.spec.c) (not $xr.spec.standby)';
const AS_COMPILED: Edit = [
  '---\napiVersion: {{ $xr.apiVersion }}',
  `---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ClaimConditions
conditions: [{ type: ${PROGRESS_CONDITION.type}, status: "True", reason: Available }]
---\napiVersion: {{ $xr.apiVersion }}`,
];

interface Planted {
  edits: Edit[];
  fields?: object;
  /** Every finding, in order. */
  finds: object[];
}

const PLANTED: Record<string, Planted> = {
  'an unknown field, in one combination of classes': {
    edits: [adding('{{ if and (eq $xr.spec.size "large") $xr.spec.standby }}storageTyp: gp3{{ end }}')],
    finds: [
      {
        code: 'unknown-field',
        where: ['store/store-aws', 'server'],
        field: 'spec.forProvider.storageTyp',
        case: 'size=large, standby=true',
        message: expect.stringContaining('Did you mean "storageType"?'),
      },
    ],
  },
  'a field that a CEL rule requires': {
    edits: [['    ipProtocol: tcp\n', '']],
    finds: [{ code: 'rule-failed', message: expect.stringContaining('ipProtocol'), case: 'size=small' }],
  },
  'required fields that are misspelt': {
    edits: [
      ['ipProtocol:', 'ipProtocl:'],
      ['    region: eu-west-1\n    identifier', '    regoin: eu-west-1\n    identifier'],
    ],
    finds: [
      { code: 'unknown-field', field: 'spec.forProvider.regoin' },
      { code: 'unknown-field', field: 'spec.forProvider.ipProtocl' },
    ],
  },
  'a wrong type at an upper bound': {
    edits: [adding('{{ if gt (int $xr.spec.backupDays) 34 }}iops: many{{ else }}iops: 0{{ end }}')],
    finds: [{ code: 'wrong-type', case: 'size=small, backupDays=35' }],
  },
  'null for an absent optional field': {
    edits: [
      [
        '{{- with $xr.spec.tags }}\n    tags: {{ toJson . }}\n    {{- end }}',
        'tags: {{ toJson (or $xr.spec.tags nil) }}',
      ],
    ],
    finds: [{ code: 'null-value', field: 'spec.forProvider.tags', case: 'size=small' }],
  },
  'a map that an update empties': {
    edits: [
      [
        '{{- with $xr.spec.tags }}\n    tags: {{ toJson . }}\n    {{- end }}',
        'tags: {{ toJson (or $xr.spec.tags dict) }}',
      ],
    ],
    finds: [{ code: 'emptied-map', case: 'size=small, tags=(1 item); then an update to tags=(unset)' }],
  },
  'a kind with no schema': {
    edits: [['kind: SecurityGroupIngressRule', 'kind: Doorway']],
    finds: [{ code: 'no-schema', where: ['store/store-aws', 'rule'] }],
  },
  'a version that is not served': {
    edits: [['rds.aws.m.upbound.io/v1beta1', 'rds.aws.m.upbound.io/v1beta9']],
    finds: [{ code: 'no-schema', expected: 'v1beta1' }],
  },
  'a misspelt status read': {
    edits: [['.atProvider).address', '.atProvider).adress']],
    finds: [
      { code: 'unknown-read', field: 'status.atProvider.adress', message: expect.stringContaining('"address"?') },
    ],
  },
  'a misspelt read of the request behind a fallback': {
    edits: [['{{ $xr.spec.backupDays }}', '{{ $xr.spec.backupDay | default 7 }}']],
    finds: [{ code: 'unknown-read', field: 'spec.backupDay', where: ['store/store-aws'] }],
  },
  'a connection detail that the provider does not publish': {
    edits: [['connectionDetails).password', 'connectionDetails).pasword']],
    finds: [{ code: 'unknown-read', field: 'connectionDetails.pasword' }],
  },
  'connection details that nobody writes': {
    edits: [['  writeConnectionSecretToRef: { name: {{ $name }} }\n', '']],
    finds: [{ code: 'unknown-read', fix: expect.stringContaining('writeConnectionSecretToRef') }],
  },
  'a misspelt resource key': {
    edits: [['(index $seen "firewall").resource).status', '(index $seen "firewal").resource).status']],
    finds: [{ code: 'never-ready' }, { code: 'unknown-key', message: expect.stringContaining('"firewall"?') }],
  },
  'a gate without a latch': {
    edits: [['if or $group $rule', 'if $group']],
    finds: [
      {
        code: 'resource-dropped',
        where: ['store/store-aws', 'rule'],
        case: 'size=small; then firewall loses status.atProvider.id',
      },
    ],
  },
  'a latch that one class lacks': {
    edits: [['if or $group $rule', 'if or $group (and $rule (or (eq $xr.spec.size "small") (not $xr.spec.standby)))']],
    finds: [{ code: 'resource-dropped', case: 'size=large, standby=true; then firewall loses status.atProvider.id' }],
  },
  'a gate on readiness': {
    edits: [['if or $group $rule', 'if and (or $group $rule) (eq (include "ready" $server) (quote "True"))']],
    finds: [{ code: 'resource-dropped', where: ['store/store-aws', 'rule'] }],
  },
  'a resource that goes once it exists': {
    edits: [['if or $group $rule', 'if and $group (not $rule)']],
    finds: [{ code: 'resource-dropped', case: 'size=small' }],
  },
  'a key that never stays the same': {
    edits: [['composition-resource-name: rule', 'composition-resource-name: rule-{{ randNumeric 6 }}']],
    finds: [{ code: 'resource-dropped' }],
  },
  'a resource that is never marked ready': {
    edits: [['gotemplating.fn.crossplane.io/ready: "True"', 'gotemplating.fn.crossplane.io/ready: "False"']],
    finds: [{ code: 'never-ready', where: ['store/store-aws', 'connection'] }],
  },
  'Ready while a resource is held back': {
    edits: [[HOLD, '']],
    finds: [{ code: 'ready-too-early', case: 'size=small; then firewall is Ready before it has status.atProvider.id' }],
  },
  'a resource that counts as ready at once': {
    edits: [['{{ template "ready" $server }}', '"True"']],
    finds: [{ code: 'ready-too-early', case: 'size=small; then server is not ready' }],
  },
  'a failure that the request hides': {
    edits: [['(eq .type "Synced")', '(eq .type "Other")']],
    finds: [{ code: 'failure-hidden', severity: 'warning' }],
  },
  'a value that is blanked while its source is away': {
    edits: [['{{ or $password $secret.data.password }}', '"{{ or $password "" }}"']],
    finds: [{ code: 'value-dropped', severity: 'warning', field: 'data.password' }],
  },
  'a status key that is never filled': {
    edits: [['status: { host: {{ $address }} }', '']],
    finds: [{ code: 'status-unfilled', field: 'status.host' }],
  },
  'a status that its schema refuses': {
    edits: [['status: { host: {{ $address }} }', 'status: { host: {{ $address }}, port: 5432 }']],
    finds: [{ code: 'unknown-field', field: 'status.port' }],
  },
  'a connection key that is missing': {
    edits: [['  password: {{ or $password $secret.data.password }}\n', '']],
    finds: [{ code: 'connection-key-unfilled', field: 'data.password' }],
  },
  'a key of a Secret that is always empty': {
    edits: [['data:\n  host:', 'data:\n  port: ""\n  host:']],
    finds: [{ code: 'connection-key-unfilled', field: 'data.port' }],
  },
  'a missing value in a text': {
    edits: [adding('dbName: db{{ $xr.spec.suffix }}')],
    fields: { suffix: { type: 'string', 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] } },
    finds: [{ code: 'no-value', case: 'size=small' }, { code: 'change-refused' }],
  },
  'a random value': {
    edits: [adding('finalSnapshotIdentifier: s{{ randAlpha 8 }}')],
    finds: [{ code: 'unstable-output', field: 'spec.forProvider.finalSnapshotIdentifier' }],
  },
  'a value that changes only from day to day': {
    edits: [adding('finalSnapshotIdentifier: s{{ now | date "20060102" }}')],
    finds: [{ code: 'unstable-output', field: 'spec.forProvider.finalSnapshotIdentifier' }],
  },
  'the order of a map': {
    edits: [adding('enabledCloudwatchLogsExports: {{ or $xr.spec.tags dict | keys | concat (list "x") | toJson }}')],
    finds: [{ code: 'unstable-output', case: 'size=small, tags=(2 items)' }],
  },
  'a cloud name without the namespace': {
    edits: [named('{{ $xr.metadata.name }}')],
    finds: [{ code: 'name-collision', field: 'spec.forProvider.identifier', case: 'size=small' }],
  },
  'cloud names that a cut makes equal': {
    edits: [named('{{ printf "%s-%s" $xr.metadata.namespace $xr.metadata.name | trunc 62 | trimSuffix "-" }}')],
    finds: [
      { code: 'name-ambiguous', severity: 'warning' },
      { code: 'name-collision', case: expect.stringContaining('(63 characters)') },
    ],
  },
  'a cloud name that is too long': {
    edits: [named('{{ $xr.metadata.name }}-{{ $hash }}')],
    finds: [{ code: 'name-too-long', case: 'metadata.name=(63 characters), size=small', expected: 'at most 63' }],
  },
  'a cloud name with characters that the service refuses': {
    edits: [named('db_{{ $hash }}')],
    finds: [{ code: 'name-invalid' }],
  },
  'one Kubernetes name for every request': {
    edits: [['kind: Secret\nmetadata:', 'kind: Secret\nmetadata:\n  name: credentials']],
    finds: [{ code: 'name-collision', where: ['store/store-aws', 'connection'], field: 'metadata.name' }],
  },
  'a class that changes an immutable field': {
    edits: [['storageEncrypted: true', 'storageEncrypted: {{ $xr.spec.standby }}']],
    finds: [{ code: 'change-refused', found: 'false → true', case: 'size=small; then an update to standby=true' }],
  },
  'a class that shrinks a disk': {
    edits: [['allocatedStorage: 20', 'allocatedStorage: {{ ternary 20 200 (eq $xr.spec.size "small") }}']],
    finds: [{ code: 'change-refused', found: '200 → 20', case: 'size=large; then an update to size=small' }],
  },
  'a text that feeds an immutable field': {
    edits: [adding('dbName: {{ $xr.spec.dbName }}')],
    fields: { dbName: { type: 'string', default: 'app' } },
    finds: [{ code: 'change-refused', field: 'spec.forProvider.dbName' }],
  },
  'an id that is not saved': {
    edits: [
      [
        '  writeConnectionSecretToRef:',
        '  managementPolicies: [Observe, Create, Update]\n  writeConnectionSecretToRef:',
      ],
    ],
    finds: [{ code: 'id-not-saved', severity: 'warning' }],
  },
  'a template that fails for a valid request': {
    edits: [adding('{{ if eq $xr.spec.size "large" }}{{ fail "no room" }}{{ end }}')],
    finds: [{ code: 'template-failed', case: 'size=large', message: expect.stringContaining('no room') }],
  },
};

const SOUND: Record<string, Omit<Planted, 'finds'>> = {
  'a list of resources that hold data, whose items are edited': {
    edits: [
      [
        '{{- if or $secret (and',
        `{{- range $xr.spec.buckets }}
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: bucket-{{ . }}
    gotemplating.fn.crossplane.io/ready: {{ template "ready" (index $seen (print "bucket-" .)) }}
spec: { forProvider: { region: eu-west-1 } }
{{- end }}
{{- if or $secret (and`,
      ],
    ],
    fields: { buckets: { type: 'array', maxItems: 2, items: { type: 'string' }, 'x-kubernetes-list-type': 'set' } },
  },
  'the product as it is': { edits: [] },
  'a resource that the spec turns off': {
    edits: [
      ['if or $group $rule', 'if and $xr.spec.standby (or $group $rule)'],
      ['(and $rule $secret)', '(and (or $rule (not $xr.spec.standby)) $secret)'],
    ],
  },
  'a template that fails when a value vanishes': {
    edits: [
      ['{{- if or $group $rule }}', '{{- if and $rule (not $group) }}{{ fail "no id" }}{{ end }}{{- if $group }}'],
    ],
  },
  'a disk that grows with a class that only grows': {
    edits: [['allocatedStorage: 20', 'allocatedStorage: {{ ternary 20 200 (eq $xr.spec.size "small") }}']],
    fields: { size: { type: 'string', enum: ['small', 'large'], 'x-kubernetes-validations': GROW_ONLY } },
  },
  'sorted keys': {
    edits: [
      adding(
        'enabledCloudwatchLogsExports: {{ or $xr.spec.tags dict | keys | sortAlpha | concat (list "x") | toJson }}',
      ),
    ],
  },
};

describe('a planted fault is found, once', () => {
  it.each(Object.entries(PLANTED))('%s', async (_, { edits, fields, finds }) => {
    const { findings, exitCode } = await verified(store(edits, fields));
    expect(findings).toMatchObject(finds);
    expect(exitCode).toBe(findings.some(({ severity }) => severity === 'error') ? 1 : 0);
  });

  it('also where most cases are not tried in full', async () => {
    const gate = 'if or $group (and $rule (not (and $xr.spec.a $xr.spec.b (not $xr.spec.c))))';
    const { findings, checked } = await verified(store([['if or $group $rule', gate], AS_COMPILED], MANY));
    expect(checked[0].inFull).toBeLessThan(checked[0].cases / 4);
    expect(checked[0].repeats).toBeGreaterThan(checked[0].cases / 2);
    expect(findings).toMatchObject([
      { code: 'resource-dropped', case: 'size=small, a=true, b=true; then firewall loses status.atProvider.id' },
    ]);
  });

  it.each<[string, Edit]>([
    ['ready-too-early', ['if not (and $rule $secret)', `if not (or (and $rule $secret) (${RARE}))`]],
    [
      'ready-too-early',
      ['{{ template "ready" $server }}', `{{ if ${RARE} }}"True"{{ else }}{{ template "ready" $server }}{{ end }}`],
    ],
    [
      'name-too-long',
      named(`{{ $name }}{{ if ${RARE} }}{{ trunc 20 (trimPrefix "example" $xr.metadata.name) }}{{ end }}`),
    ],
  ])('in one combination of many in a hand-written template: %s', async (code, edit) => {
    const fixed = { type: 'boolean', default: false, 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] };
    const { findings } = await verified(store([edit], { a: fixed, b: fixed, c: fixed, standby: fixed }));
    expect(findings).toMatchObject([{ code, case: expect.stringContaining('size=small, a=true, b=true') }]);
  });

  it('in an XRD whose CRD the API server refuses', async () => {
    const { findings, exitCode, checked } = await verified(store([], { note: { maxLength: 5 } }));
    expect(findings).toMatchObject([{ code: 'invalid-xrd', severity: 'error' }]);
    expect([exitCode, checked[0].failed]).toEqual([1, true]);
  });

  it.each([
    [['host'], []],
    [['host', 'port'], [{ code: 'connection-key-unfilled', field: 'data.port' }]],
  ])('among the connectionSecretKeys %j of a v1 XRD', async (connectionSecretKeys, finds) => {
    const { spec, ...rest } = xrd('Store', {});
    const legacy = { ...rest, apiVersion: 'apiextensions.crossplane.io/v1', spec: { ...spec, connectionSecretKeys } };
    const details =
      'apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: CompositeConnectionDetails\ndata: { host: YQ== }';
    expect((await verified([legacy, composition('Store', 'store', details)])).findings).toMatchObject(finds);
  });

  it('with a request that render replays', async () => {
    const { findings, dist } = await verified(store(PLANTED['an unknown field, in one combination of classes']?.edits));
    expect(findings[0].request.spec).toEqual({ size: 'large', standby: true });
    const rendered = await airframe(['render', '-', '--dist', dist], { stdin: JSON.stringify(findings[0].request) });
    expect(rendered.stdout + rendered.stderr).toContain('storageTyp');
  });
});

describe('no false alarm for', () => {
  it.each(Object.entries(SOUND))('%s', async (_, { edits, fields }) => {
    const { findings, exitCode } = await verified(store(edits, fields), '--thorough');
    expect(findings).toEqual([]);
    expect(exitCode).toBe(0);
  });
});
