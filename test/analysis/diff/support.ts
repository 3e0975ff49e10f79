import { execFileSync } from 'node:child_process';
import { printYaml } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';

export const API = 'shop.example.org/v1';
const TEXT = { type: 'string' };

export function xrd(spec: object = {}, { kind = 'Store', ...rest }: Record<string, any> = {}): any {
  const plural = `${kind.toLowerCase()}s`;
  const properties = {
    spec: {
      type: 'object',
      properties: {
        size: { type: 'string', enum: ['small', 'large'], default: 'small' },
        keep: { type: 'boolean', default: false },
      },
      ...spec,
    },
    status: { type: 'object', properties: { host: TEXT } },
  };
  return {
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${plural}.shop.example.org` },
    spec: {
      group: 'shop.example.org',
      names: { kind, plural },
      defaultCompositionRef: { name: `${kind.toLowerCase()}-one` },
      versions: [
        { name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema: { type: 'object', properties } } },
      ],
      ...rest,
    },
  };
}

/** One document of a template. In `body`, "<<pipeline>>" stands for that pipeline's value. */
export function emit(key: string, body: any): string {
  const annotations = {
    ...body.metadata?.annotations,
    'gotemplating.fn.crossplane.io/composition-resource-name': key,
    'gotemplating.fn.crossplane.io/ready': 'True',
  };
  const json = JSON.stringify({ ...body, metadata: { ...body.metadata, annotations } }, null, 1);
  return `${json.replace(/"<<(.*?)>>"/g, (_, pipeline) => `{{ ${JSON.parse(`"${pipeline}"`)} | toJson }}`)}\n`;
}

export function server(
  forProvider: object = {},
  { key = 'server', kind = 'Server', annotations, ...spec }: Record<string, any> = {},
): string {
  return emit(key, {
    apiVersion: 'cloud.example.org/v1',
    kind,
    metadata: { annotations },
    spec: {
      managementPolicies: '<<ternary (list "Observe" "Create" "Update") (list "*") (eq $xr.spec.keep true)>>',
      ...spec,
      forProvider: {
        identifier: '<<$xr.metadata.name>>',
        class: '<<index (dict "small" "t.small" "large" "t.large") $xr.spec.size>>',
        region: 'north',
        storage: 20,
        ...forProvider,
      },
    },
  });
}

const FACTS = [
  {
    group: 'cloud.example.org',
    kind: 'Server',
    holdsData: true,
    immutable: ['spec.forProvider.region'],
    growOnly: ['spec.forProvider.storage'],
    name: { field: 'spec.forProvider.identifier', maxLength: 63, alphabet: 'hyphenated' },
  },
];

export function composition(
  template = server(),
  { variant = 'one', kind = 'Store', labels = {}, step = {} }: Record<string, any> = {},
): any {
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: {
      template: `{{- $xr := .observed.composite.resource }}{{- $seen := or .observed.resources dict -}}\n${template}`,
    },
  };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: {
      name: `${kind.toLowerCase()}-${variant}`,
      labels: { 'airframe/variant': variant, ...labels },
      annotations: { 'airframe/kinds': JSON.stringify(FACTS) },
    },
    spec: {
      compositeTypeRef: { apiVersion: API, kind },
      mode: 'Pipeline',
      pipeline: [{ step: 'render', functionRef: { name: 'function-go-templating' }, input, ...step }],
    },
  };
}

export function request(name: string, spec: object = {}, kind = 'Store'): any {
  return { apiVersion: API, kind, metadata: { name, namespace: 'team' }, spec };
}

function crd(kind: string) {
  const fields = {
    identifier: TEXT,
    class: TEXT,
    region: TEXT,
    note: TEXT,
    password: TEXT,
    storage: { type: 'integer' },
  };
  const properties = {
    apiVersion: TEXT,
    kind: TEXT,
    spec: {
      type: 'object',
      properties: {
        managementPolicies: { type: 'array', items: TEXT, default: ['*'] },
        forProvider: { type: 'object', properties: fields },
      },
    },
    status: {
      type: 'object',
      properties: {
        atProvider: { type: 'object', properties: { address: TEXT } },
        conditions: { type: 'array', items: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    },
  };
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.cloud.example.org` },
    spec: {
      group: 'cloud.example.org',
      names: { kind, plural },
      scope: 'Namespaced',
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          subresources: { status: {} },
          schema: { openAPIV3Schema: { type: 'object', properties } },
        },
      ],
    },
  };
}

export interface Side {
  dist?: unknown[];
  requests?: unknown[];
  files?: Record<string, string | Uint8Array>;
}

export function filesOf({ dist = [xrd(), composition()], requests = [request('a')], files }: Side = {}, folder = '') {
  const all = { 'dist/all.yaml': printYaml(dist), 'requests/all.yaml': printYaml(requests), ...files };
  return {
    ...Object.fromEntries(Object.entries(all).map(([name, content]) => [folder + name, content])),
    ...Object.fromEntries(
      ['Server', 'Vault'].map((kind) => [
        `${folder}imports/schemas/${kind.toLowerCase()}s.cloud.example.org.json`,
        JSON.stringify(crd(kind)),
      ]),
    ),
  };
}

/** A project whose folder `old` is its base. What the head does not state, it shares with the base. */
export function project(base: Side, head: Side): string {
  return scratch({ ...filesOf(base, 'old/'), ...filesOf({ ...base, ...head }) });
}

export async function diffIn(cwd: string, args = ['--base', 'old', '--requests', 'requests']) {
  const result = await airframe(['diff', ...args, '--format', 'json'], { cwd });
  const report = JSON.parse(result.stdout);
  const lines = (report.effects ?? []).map(({ grade, key, field, requests }: any) =>
    [grade, key, field, `×${requests.length}`].filter(Boolean).join(' '),
  );
  return { ...result, ...report, lines, codes: report.findings.map(({ code }: any) => code) };
}

export function diffOf(base: Side, head: Side, args?: string[]) {
  return diffIn(project(base, head), args);
}

export function withTemplate(template: string): Side {
  return { dist: [xrd(), composition(template)] };
}

export function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.org', '-c', 'commit.gpgsign=false'];
  return execFileSync('git', [...identity, ...args], { cwd, env: { PATH: process.env.PATH }, stdio: 'pipe' })
    .toString()
    .trim();
}

export function commit(cwd: string): string {
  git(cwd, 'add', '-A');
  git(cwd, 'commit', '--allow-empty', '-m', 'change');
  return git(cwd, 'rev-parse', 'HEAD');
}

export function repository(files: Record<string, string | Uint8Array> = filesOf()): string {
  const cwd = scratch(files);
  git(cwd, 'init', '-b', 'main');
  commit(cwd);
  return cwd;
}
