// Each mistake stands beside its correct twin, which must stay quiet.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { unsupportedPolicies } from '../../../src/core/kinds/management-policies.js';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';
import { composition, xrd } from './store.js';
import { composed, document, managed, NAME, workshop, type Change } from './workshop.js';

type Input = string | Change | [string, Change];

const run = (input: Input) =>
  typeof input === 'string' ? workshop(input) : Array.isArray(input) ? workshop(...input) : workshop('', input);

function pairs(rows: [title: string, wrong: Input, right: Input, ...found: object[]][]): void {
  it.each(rows)('%s', async (_, wrong, right, ...found) => {
    expect((await run(wrong)).findings).toMatchObject(found);
    expect((await run(right)).findings).toEqual([]);
  });
}

const at = (code: string, field: string, more = {}) => ({ code, field, ...more });
const schemaOf = (definition) => definition.spec.versions[0].schema.openAPIV3Schema;
const withField =
  (name: string, schema: object): Change =>
  (it) =>
    void (schemaOf(it).properties.spec.properties[name] = schema);
const withStep =
  (fields: object): Change =>
  (_, variant) =>
    Object.assign(variant.spec.pipeline[0], fields);
const withSpec =
  (fields: object): Change =>
  (it) =>
    Object.assign(it.spec, fields);
const legacy =
  (fields = {}, variantFields = {}): Change =>
  (it, variant) => {
    Object.assign(it, { apiVersion: 'apiextensions.crossplane.io/v1', spec: { ...it.spec, ...fields } });
    Object.assign(variant.spec, variantFields);
  };
const settings = (value: string, metadata = {}, key = 'settings') =>
  composed('v1', 'ConfigMap', key, { metadata, data: { value } });

describe('an XRD or a Composition that is refused or trimmed', () => {
  const required = (more: object) => ({
    requirements: { requiredResources: [{ requirementName: 'a', apiVersion: 'v1', kind: 'ConfigMap', ...more }] },
  });
  const neighbour =
    (names: object): Change =>
    (it) => {
      const other = xrd('Yard', {});
      Object.assign(other.spec.names, names);
      it.spec.names.shortNames = ['st'];
      return [other, composition('Yard', 'yard', '# nothing')];
    };
  pairs([
    [
      'a misspelt field',
      withStep(required({ nmae: 'a' })),
      withStep(required({ name: 'a' })),
      at('invalid-composition', 'spec.pipeline[0].requirements.requiredResources[0].nmae'),
    ],
    [
      'a name beside labels',
      withStep(required({ name: 'a', matchLabels: {} })),
      withStep(required({ matchLabels: {} })),
      { code: 'invalid-composition' },
    ],
    [
      'two steps of one name',
      withStep({ step: 'ready' }),
      withStep({ step: 'first' }),
      { code: 'invalid-composition' },
    ],
    [
      'a misspelt setting',
      withSpec({ defaultCompositonRef: { name: 'site' } }),
      withSpec({ defaultCompositionRef: { name: 'site' } }),
      at('invalid-xrd', 'spec.defaultCompositonRef'),
    ],
    [
      'a claim in v2',
      withSpec({ claimNames: { kind: 'Lot', plural: 'lots' } }),
      legacy({ claimNames: { kind: 'Lot', plural: 'lots' } }),
      at('invalid-xrd', 'spec.claimNames'),
    ],
    [
      'a short name that is taken',
      neighbour({ shortNames: ['st'] }),
      neighbour({ shortNames: ['yd'] }),
      { code: 'invalid-xrd', where: ['Site'] },
      { code: 'invalid-xrd', where: ['Yard'] },
    ],
    [
      'a misspelt keyword',
      withField('note', { type: 'string', maxLenght: 3 }),
      withField('note', { type: 'string', maxLength: 3 }),
      at('unknown-keyword', 'spec.note', { severity: 'warning' }),
    ],
    [
      'a keyword that is not copied',
      (it) => (schemaOf(it).properties.spec.minProperties = 0),
      (it) => (schemaOf(it).properties.spec.description = 'A site.'),
      at('dropped-by-crossplane', 'spec'),
    ],
  ]);

  it("a field that Crossplane replaces, unless it repeats Crossplane's", async () => {
    const crossplane = (name: string) =>
      withField('crossplane', { type: 'object', properties: { [name]: { type: 'object' } } });
    const { findings } = await run(crossplane('tier'));
    expect(findings).toContainEqual(
      expect.objectContaining(at('reserved-name', 'spec.crossplane', { severity: 'error' })),
    );
    expect(JSON.stringify(findings)).not.toContain('`default`');
    expect((await run(crossplane('compositionRef'))).codes).not.toContain('reserved-name');
  });

  it("a legacy XRD may repeat the composite resource's field, of which a claim has only a part", async () => {
    const properties = { name: { type: 'string' }, namespace: { type: 'string' } };
    const { codes } = await workshop('', (definition, variant) => {
      legacy({ claimNames: { kind: 'Lot', plural: 'lots' } })(definition, variant);
      withField('writeConnectionSecretToRef', { type: 'object', properties })(definition, variant);
    });
    expect(codes).not.toContain('reserved-name');
  });

  it('a repeated key is a warning, unless two objects ran together', async () => {
    const [definition, variant] = [xrd('Site', {}), composition('Site', 'site', '# nothing')].map((it) =>
      printYaml([it]),
    );
    const verify = (text: string) =>
      airframe(['verify', '--no-policies', '--dist', join(scratch({ 'dist/a.yaml': text }), 'dist')]);
    const repeated = definition!.replace(/^ +group: .*\n/m, '$&$&');
    expect(await verify(`${repeated}---\n${variant}`)).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('given twice'),
    });
    expect(await verify(definition! + variant!.replace(/^---\n/, ''))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('given twice'),
    });
  });
});

describe('a write that is ignored', () => {
  const request = (fields: object) => document({ apiVersion: 'example.org/v1', kind: 'Site', ...fields });
  const details = (data: object) =>
    document({ apiVersion: 'meta.gotemplating.fn.crossplane.io/v1alpha1', kind: 'CompositeConnectionDetails', data });
  const keys = (...connectionSecretKeys: string[]) => legacy({ connectionSecretKeys });
  pairs([
    [
      'an annotation on the request',
      request({ metadata: { annotations: { a: 'b' } } }),
      request({ metadata: { name: NAME }, spec: {} }),
      at('write-ignored', 'metadata.annotations.a'),
    ],
    ["the request's spec", request({ spec: { size: 1 } }), request({ status: {} }), at('write-ignored', 'spec.size')],
    [
      'a status on a resource',
      composed('net.example.org/v1', 'Vpc', 'vpc', { spec: {}, status: { a: 1 } }),
      composed('net.example.org/v1', 'Vpc', 'vpc', { spec: {}, status: {} }),
      at('write-ignored', 'status'),
    ],
    [
      'a misspelt annotation of the function',
      settings('a', { annotations: { 'gotemplating.fn.crossplane.io/redy': 'True' } }),
      settings('a'),
      { code: 'write-ignored', message: expect.stringContaining('Did you mean') },
    ],
    [
      'connection details of a v2 request',
      details({ host: 'YQ==' }),
      [details({ host: 'YQ==' }), legacy()],
      at('write-ignored', 'connectionDetails'),
    ],
    [
      'a detail that the XRD does not list',
      [details({ host: 'YQ==', port: 'MQ==' }), keys('host')],
      [details({ host: 'YQ==', port: 'MQ==' }), keys('host', 'port')],
      at('write-ignored', 'data.port'),
    ],
    [
      'a detail that is not base64',
      [details({ host: 'db.internal' }), legacy()],
      [details({ host: 'ZGI=' }), legacy()],
      at('write-ignored', 'data.host'),
    ],
  ]);
});

describe('a read of something that a function never gets', () => {
  const reading = (path: string) => settings(`{{ ${path} | default \`x\` }}`);
  const second =
    (template: string): Change =>
    (_, variant) => {
      variant.spec.pipeline.splice(1, 0, { ...composition('Site', 'site', template).spec.pipeline[0], step: 'second' });
    };
  const context = document({
    apiVersion: 'meta.gotemplating.fn.crossplane.io/v1alpha1',
    kind: 'Context',
    data: { tier: 'a' },
  });
  const requiring = withStep({
    requirements: { requiredResources: [{ requirementName: 'zones', apiVersion: 'v1', kind: 'ConfigMap', name: 'a' }] },
  });
  pairs([
    [
      'the name under .desired',
      reading('.desired.composite.resource.metadata.name'),
      reading('.observed.composite.resource.metadata.name'),
      at('unknown-read', 'desired.composite.resource.metadata'),
    ],
    [
      'the spec under .desired in a later step',
      second(reading('.desired.composite.resource.spec.a')),
      second(reading('.desired.composite.resource.status.a')),
      at('unknown-read', 'desired.composite.resource.spec'),
    ],
    [
      'a path without .resource',
      reading('.observed.composite.metadata.name'),
      reading('.observed.resources.settings.resource.metadata.name'),
      at('unknown-read', 'observed.composite.metadata'),
    ],
    ['a field of the request at the root', reading('.spec.size'), reading('.meta.tag'), at('unknown-read', 'spec')],
    [
      'a key of the context',
      second(reading('.context.tier')),
      [context, second(reading('.context.tier'))],
      at('unknown-read', 'context.tier'),
    ],
    [
      'a resource that is not required',
      [reading('.requiredResources.zone.items'), requiring],
      [reading('.requiredResources.zones.items'), requiring],
      at('unknown-read', 'requiredResources.zone'),
    ],
  ]);
});

describe('references, selectors and Usages', () => {
  const vpc = (key = 'vpc', metadata: object = { labels: { role: key } }) => managed('Vpc', key, {}, metadata);
  const subnet = (forProvider: object) => managed('Subnet', 'subnet', forProvider);
  const own = (matchLabels = {}) => ({ matchControllerRef: true, matchLabels });
  const usage = (kind: string, of: object, metadata = {}) =>
    composed('protection.crossplane.io/v1beta1', kind, 'keep', {
      metadata,
      spec: { reason: 'Data.', of: { apiVersion: 'net.example.org/v1', ...of } },
    });
  const inCluster = (template: string): Input => [template, withSpec({ scope: 'Cluster' })];
  const zone = { kind: 'Zone', resourceSelector: own() };
  const placed = { namespace: 'shared' };
  const [SELECTOR, REF] = ['spec.forProvider.vpcIdSelector', 'spec.forProvider.vpcIdRef'];
  pairs([
    [
      'a reference to a key',
      vpc() + subnet({ vpcIdRef: { name: 'vpc' } }),
      vpc() + subnet({ vpcIdRef: { name: 'company-network' } }),
      at('unresolved-reference', REF),
    ],
    [
      'a guessed name in a list',
      vpc() + subnet({ peerVpcRefs: [{ name: `${NAME}-vpc` }] }),
      vpc('vpc', { name: `${NAME}-vpc` }) + subnet({ peerVpcRefs: [{ name: `${NAME}-vpc` }] }),
      at('unresolved-reference', 'spec.forProvider.peerVpcRefs[0]'),
    ],
    [
      'the key of a Secret',
      composed('v1', 'Secret', 'token') + subnet({ tokenSecretRef: { name: 'token' } }),
      subnet({ tokenSecretRef: { name: 'token' } }),
      at('unresolved-reference', 'spec.forProvider.tokenSecretRef'),
    ],
    [
      'labels that nothing has',
      vpc() + subnet({ vpcIdSelector: own({ role: 'vcp' }) }),
      vpc() + subnet({ vpcIdSelector: own({ role: 'vpc' }) }),
      at('unresolved-reference', SELECTOR),
    ],
    [
      'two matches for one field',
      vpc('a') + vpc('b') + subnet({ vpcIdSelector: own() }),
      vpc('a') + vpc('b') + subnet({ peerVpcSelector: own() }),
      at('ambiguous-selector', SELECTOR),
    ],
    [
      'labels that every request has',
      vpc() + subnet({ vpcIdSelector: { matchLabels: { role: 'vpc' } } }),
      vpc('vpc', { labels: { role: '{{ .observed.composite.resource.metadata.uid }}' } }) +
        subnet({ vpcIdSelector: { matchLabels: { role: '{{ .observed.composite.resource.metadata.uid }}' } } }),
      at('ambiguous-selector', SELECTOR),
    ],
    [
      'a Usage of a kind that is not composed',
      subnet({}) + usage('Usage', { kind: 'Vpc', resourceSelector: own() }),
      vpc() + usage('Usage', { kind: 'Vpc', resourceSelector: own() }),
      at('unresolved-reference', 'spec.of.resourceSelector'),
    ],
    [
      'a Usage of a cluster-scoped kind',
      inCluster(managed('Zone', 'zone') + usage('Usage', zone, placed)),
      inCluster(managed('Zone', 'zone') + usage('ClusterUsage', zone)),
      at('wrong-scope', 'spec.of'),
    ],
    [
      'a ClusterUsage of a namespaced kind',
      inCluster(vpc('vpc', placed) + usage('ClusterUsage', { ...zone, kind: 'Vpc' })),
      inCluster(vpc('vpc', placed) + usage('Usage', { ...zone, kind: 'Vpc' }, placed)),
      at('wrong-scope', 'spec.of'),
    ],
  ]);
});

describe('two writers of one Secret', () => {
  const writer = (key: string, name: string, kind = 'Vpc', more = {}) =>
    managed(kind, key, {}, {}, { writeConnectionSecretToRef: { name, ...more } });
  const UID = '{{ .observed.composite.resource.metadata.uid }}';
  const publishing = (name: string): Input => [
    writer('a', name, 'Zone', { namespace: 'vault' }),
    legacy({}, { writeConnectionSecretsToNamespace: 'vault' }),
  ];
  const secret = (name: string) => composed('v1', 'Secret', 'secret', { metadata: { name } });
  const conflict = at('secret-conflict', 'spec.writeConnectionSecretToRef');
  pairs([
    [
      'two resources',
      writer('a', NAME) + writer('b', NAME),
      writer('a', `${NAME}-a`) + writer('b', `${NAME}-b`),
      conflict,
    ],
    [
      'a resource and a composed Secret',
      writer('a', NAME) + secret(NAME),
      writer('a', NAME) + secret(`${NAME}-all`),
      conflict,
    ],
    ['a resource and its request', publishing(UID), publishing(`${UID}-zone`), conflict],
    ['two requests', writer('a', 'credentials'), writer('a', UID), conflict],
  ]);
});

describe('what never takes effect', () => {
  const policies = (...managementPolicies: string[]) => managed('Vpc', 'vpc', {}, {}, { managementPolicies });
  const sized = withField('size', { type: 'string', enum: ['a', 'b'], default: 'a' });
  const SIZE = '{{ .observed.composite.resource.spec.size }}';
  pairs([
    [
      'policies without Observe',
      policies('Create', 'Update'),
      policies('Observe', 'Create', 'Update'),
      at('unsupported-policies', 'spec.managementPolicies'),
    ],
    [
      'a request that composes itself',
      composed('example.org/v1', 'Site', 'status', { spec: {} }),
      document({ apiVersion: 'example.org/v1', kind: 'Site' }),
      { code: 'composes-itself', where: ['site/site', 'status'] },
    ],
    [
      'a name that follows the spec',
      [settings('a', { name: `${NAME}-${SIZE}` }), sized],
      [settings(SIZE, { name: NAME }), sized],
      at('change-ignored', 'metadata.name'),
    ],
  ]);

  it('knows the sets of management policies that crossplane-runtime lists', () => {
    const actions = ['Observe', 'Create', 'Update', 'LateInitialize', 'Delete', '*'];
    const sets = Array.from({ length: 64 }, (_, bits) => actions.filter((__, bit) => bits & (1 << bit)));
    const supported = sets.filter((set) => !unsupportedPolicies(set)).map((set) => set.map((it) => it[0]).join(''));
    expect(supported.sort()).toEqual(['', ...'* O OC OCD OCL OCLD OCU OCUD OCUL OCULD OD OL OU OUL'.split(' ')]);
  });
});

describe('false alarms', () => {
  const object = (managementPolicies: string[]) => {
    const manifest = {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: NAME, namespace: '{{ .observed.composite.resource.metadata.namespace }}' },
      spec: { replicas: 1 },
    };
    return composed('kubernetes.m.crossplane.io/v1alpha1', 'Object', 'job', {
      spec: { managementPolicies, forProvider: { manifest } },
    });
  };
  pairs([
    [
      'only an Object that is applied needs a whole manifest',
      object(['*']),
      object(['Observe']),
      { code: 'missing-field' },
      { code: 'missing-field' },
    ],
  ]);

  it('runs a template whose input has another API group, as the function does', async () => {
    const { findings, checked } = await workshop(
      settings('a'),
      (_, variant) => (variant.spec.pipeline[0].input.apiVersion = 'example.org/v1'),
    );
    expect([findings, checked[0].cases > 0]).toEqual([[], true]);
  });

  it('reports one cause once, also when the key comes from the spec', async () => {
    const template = composed('v1', 'ConfigMap', '{{ .observed.composite.resource.spec.label }}-map', { dta: {} });
    const { findings } = await workshop(
      template,
      withField('label', { type: 'string', pattern: '^[a-z]+$', maxLength: 9, default: 'abc' }),
    );
    expect(findings).toMatchObject([{ code: 'unknown-field' }]);
  });
});
