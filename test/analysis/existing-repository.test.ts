// A repository from before Airframe: a v1 XRD with a claim, among files of other tools, and no provider's CRDs.
import { describe, expect, it } from 'vitest';
import { printYaml } from '../../src/core/manifests/index.js';
import { AUTO_READY, composition, doc, META, step, xrd } from '../simulator/support.js';
import { airframe } from '../support/cli.js';
import { scratch } from '../support/files.js';

const XRD = {
  ...xrd({ claimNames: { kind: 'App', plural: 'apps' }, connectionSecretKeys: ['host'] }, 'XApp', {}),
  apiVersion: 'apiextensions.crossplane.io/v1',
};
const CLAIM = {
  apiVersion: 'example.org/v1',
  kind: 'App',
  metadata: { name: 'places', namespace: 'maps', labels: { team: 'maps', 'app.kubernetes.io/name': 'places' } },
  spec: { compositionSelector: { matchLabels: { cloud: 'none' } }, writeConnectionSecretToRef: { name: 'places' } },
};

function legacyComposition({
  owner = '$claim.namespace',
  secrets = 'crossplane-system',
  details = 'host: {{ b64enc "db" }}',
} = {}) {
  const template = [
    '{{ $claim := .observed.composite.resource.spec.claimRef | default dict }}',
    doc(
      'settings',
      'v1 ConfigMap',
      `data: { owner: {{ ${owner} | default "nobody" }} }`,
      'name: "{{ $claim.name | default "shared" }}", namespace: "{{ $claim.namespace | default "shared" }}"',
    ),
    `---\napiVersion: ${META}\nkind: CompositeConnectionDetails\ndata: { ${details} }`,
  ].join('');
  const { spec, ...rest } = composition([step(template), AUTO_READY], { kind: 'XApp', labels: { cloud: 'none' } });
  return printYaml([{ ...rest, spec: { ...spec, ...(secrets && { writeConnectionSecretsToNamespace: secrets }) } }]);
}

const FILES = {
  'apis/definition.yaml': printYaml([XRD]),
  'apis/composition.yaml': legacyComposition(),
  'apis/kustomization.yaml': 'resources: [definition.yaml, composition.yaml]\n',
  'crossplane.yaml': 'apiVersion: meta.pkg.crossplane.io/v1\nkind: Configuration\nmetadata: { name: apps }\n',
  'examples/claim.yaml': printYaml([CLAIM]),
  'chart/templates/claim.yaml':
    '{{- if .Values.enabled }}\nkind: App\nmetadata:\n  name: {{ .Values.name }}\n{{- end }}\n',
  'tsconfig.json': '{\n  // Strict: always.\n  "a": 1 /* b: c */\n}\n',
};
const OVERLAY = {
  'prod/kustomization.yaml':
    'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches:\n  - path: patch.yaml\n',
  'prod/patch.yaml':
    'apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: { name: app }\nspec: { writeConnectionSecretsToNamespace: a }\n',
};

async function run(args: string[], head: Record<string, string> = {}, base: Record<string, string> = {}) {
  const [cwd, before] = [scratch({ ...FILES, ...head }), scratch({ ...FILES, ...base })];
  const all = [...args, '--dist', '.', ...(args[0] === 'diff' ? ['--base', before] : [])];
  const { stdout, stderr, exitCode } = await airframe(all, { cwd });
  return { exitCode, text: stdout + stderr, json: args.includes('json') ? JSON.parse(stdout) : undefined };
}

const JSON_FORMAT = ['--format', 'json'];
const RENDER = ['render', 'examples/claim.yaml', ...JSON_FORMAT];

describe('a claim', () => {
  it('is valid, and renders as the composite resource that Crossplane makes of it', async () => {
    expect(await run(['validate', 'examples'])).toMatchObject({ exitCode: 0 });
    const { request, resources, findings } = (await run(RENDER)).json;
    const claimLabels = { 'crossplane.io/claim-name': 'places', 'crossplane.io/claim-namespace': 'maps' };
    expect(findings).toEqual([]);
    expect(request.metadata.labels).toEqual({
      ...claimLabels,
      team: 'maps',
      'crossplane.io/composite': request.metadata.name,
    });
    expect(request.spec).toMatchObject({
      claimRef: { kind: 'App', name: 'places', namespace: 'maps' },
      compositionRef: { name: 'app' },
      resourceRefs: [{ kind: 'ConfigMap', name: 'places', namespace: 'maps' }],
      writeConnectionSecretToRef: { name: request.metadata.uid, namespace: 'crossplane-system' },
    });
    expect(resources).toMatchObject([{ metadata: { labels: claimLabels }, data: { owner: 'maps' } }]);
  });

  it('is told that its Secret never comes, if the composite resource writes none', async () => {
    const { json } = await run(RENDER, { 'apis/composition.yaml': legacyComposition({ secrets: '' }) });
    expect(json.findings).toMatchObject([{ code: 'write-ignored', field: 'spec.writeConnectionSecretToRef' }]);
  });

  it('is what verify derives, so that names which come from the claim do not collide', async () => {
    const { json } = await run(['verify', ...JSON_FORMAT]);
    expect(json.findings.filter(({ severity }: any) => severity === 'error')).toEqual([]);
  });

  it.each([[[]], [['--requests', 'examples']]])('shows a change that only claims get, with %j', async (flags) => {
    const { json } = await run(['diff', ...flags, ...JSON_FORMAT], {
      'apis/composition.yaml': legacyComposition({ owner: '$claim.name' }),
    });
    expect(json.effects[0]).toMatchObject({ key: 'settings', field: 'data.owner' });
    expect(json.objects).toMatchObject([{ kind: 'Composition', grade: 'simulated' }]);
  });
});

describe('the connection details of a claim', () => {
  const diff = async (change: object) =>
    run(['diff', '--requests', 'examples', ...JSON_FORMAT], { 'apis/composition.yaml': legacyComposition(change) });

  it('are compared, but for keys that the XRD does not publish', async () => {
    const { json, exitCode } = await diff({ details: 'host: {{ b64enc "other" }}, extra: {{ b64enc "x" }}' });
    expect(json.effects).toMatchObject([{ field: 'connectionDetails.host', from: 'db', to: 'other' }]);
    expect(exitCode).toBe(0);
  });

  it('block a change that loses one', async () => {
    expect(await diff({ details: '' })).toMatchObject({
      exitCode: 1,
      json: { effects: [{ field: 'connectionDetails.host' }] },
    });
  });

  it('block a change to an address without TLS', async () => {
    const at = (scheme: string) => ({
      'apis/composition.yaml': legacyComposition({ details: `host: {{ b64enc "${scheme}://db" }}` }),
    });
    const { json } = await run(['diff', '--requests', 'examples', ...JSON_FORMAT], at('redis'), at('rediss'));
    expect(json.effects).toMatchObject([{ grade: 'weakened', blocking: true }]);
  });

  it('go to another namespace only for new requests, which is not judged', async () => {
    const { json } = await diff({ secrets: 'vault' });
    expect(json.objects).toContainEqual(expect.objectContaining({ grade: 'not-judged', to: 'vault' }));
  });
});

describe('on Crossplane v1, which a Composition in mode Resources implies', () => {
  const inResourcesMode = (kind: string, base: object) => {
    const { spec, ...rest } = composition([], { kind, name: kind.toLowerCase(), labels: { cloud: 'none' } });
    return { ...rest, spec: { compositeTypeRef: spec.compositeTypeRef, resources: [{ name: 'one', base }] } };
  };
  const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace' };

  it('a claim may have publishConnectionDetailsTo, which v2 refuses', async () => {
    const spec = { publishConnectionDetailsTo: { name: 'places' } };
    const closed = structuredClone(XRD);
    closed.spec.versions[0].schema.openAPIV3Schema.properties.spec = { type: 'object' };
    const files = {
      'examples/claim.yaml': printYaml([{ ...CLAIM, spec }]),
      'apis/definition.yaml': printYaml([closed]),
    };
    const onV1 = { ...files, 'apis/composition.yaml': printYaml([inResourcesMode('XApp', NAMESPACE)]) };
    for (const args of [['validate', 'examples'], RENDER])
      expect([(await run(args, onV1)).exitCode, (await run(args, files)).exitCode]).toEqual([0, 1]);
  });

  it('an unknown field of a nested request is dropped, with a warning', async () => {
    const inner = { ...xrd({}, 'XPart', {}), apiVersion: XRD.apiVersion };
    inner.spec.versions[0].schema.openAPIV3Schema.properties.spec = { type: 'object' };
    const part = { apiVersion: 'example.org/v1', kind: 'XPart', spec: { colour: 'red' } };
    const all = [inResourcesMode('XApp', part), inner, inResourcesMode('XPart', NAMESPACE)];
    const { exitCode, json } = await run(RENDER, { 'apis/composition.yaml': printYaml(all) });
    expect([exitCode, ...json.resources.map(({ kind }: any) => kind)]).toEqual([0, 'XPart', 'Namespace']);
    expect(json.findings).toContainEqual(expect.objectContaining({ code: 'unknown-field', field: 'spec.colour' }));
  });
});

describe('the other files', () => {
  it('do not keep diff from its verdict, and a change to one is named', async () => {
    expect((await run(['diff'])).text).toContain('No effect');
    const { text } = await run(['diff'], {
      'chart/templates/claim.yaml': '{{ if .Values.on }}\nkind: App\n{{ end }}\n',
    });
    expect(text).toContain('chart/templates/claim.yaml');
    expect(text).not.toContain('No effect');
  });

  it('are no excuse for a Composition that a stray "---" cuts in two', async () => {
    const cut = `${legacyComposition()}---\n  {{ if .more }}\nkind: Secret\n  {{ end }}\n`;
    expect(await run(['verify'], { 'apis/composition.yaml': cut })).toMatchObject({
      exitCode: 2,
      text: expect.stringContaining('not valid YAML'),
    });
  });

  it.each([[RENDER], [['verify']], [['diff']]])(
    '%j says that it does not apply the patches of a kustomization',
    async (args) => {
      expect(await run(args, OVERLAY, OVERLAY)).toMatchObject({
        exitCode: 0,
        text: expect.stringContaining('reads those without the edit'),
      });
    },
  );

  it('a changed patch is not judged', async () => {
    const head = { ...OVERLAY, 'prod/patch.yaml': OVERLAY['prod/patch.yaml'].replace(': a }', ': b }') };
    const { json } = await run(['diff', ...JSON_FORMAT], head, OVERLAY);
    expect(json.objects).toMatchObject([{ file: 'prod/patch.yaml', grade: 'not-judged' }]);
  });
});
