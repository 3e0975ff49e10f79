// test/cluster/project/importer/registry.test.ts and test/control-plane/package.test.ts give the package to Crossplane's own programs.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import tar from 'tar-stream';
import { describe, expect, it } from 'vitest';
import { parseDocuments, readDist } from '../../../src/core/manifests/index.js';
import { packageFileIn } from '../../../src/project/oci/layer.js';
import { composed, composition, distFiles, xrd } from '../../analysis/catalog/fixtures.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { ROOT, scratch } from '../../support/files.js';
import { serve, sha256 } from '../importer/support.js';

const CONTRIB = 'xpkg.crossplane.io/crossplane-contrib';
const queue = composed('queue', 'sqs.aws.m.upbound.io/v1beta1', 'Queue', 'a', '"spec":{}');
const installs = (kind: string, name: string, reference: string, spec = {}) => ({
  apiVersion: 'pkg.crossplane.io/v1',
  kind,
  metadata: { name },
  spec: { package: reference, ...spec },
});
const sqs = installs('Provider', 'sqs', `${CONTRIB}/provider-aws-sqs:v2.1.0`);

function withStep(name: string, input?: object) {
  const result = composition('one', '');
  return { ...result, spec: { ...result.spec, pipeline: [{ step: 'first', functionRef: { name }, input }] } };
}

async function documentsIn(file: string): Promise<any[]> {
  const entries = tar.extract();
  Readable.from([readFileSync(file)]).pipe(entries);
  const files = new Map<string, Buffer>();
  for await (const entry of entries) files.set(entry.header.name, await buffer(entry));
  const [{ Layers }] = JSON.parse(files.get('manifest.json')!.toString());
  const stream = (await packageFileIn(files.get(Layers[0])!)) as Uint8Array;
  return parseDocuments(stream, 'package.yaml').map(({ value }) => value);
}

async function build(cwd: string, ...flags: string[]) {
  const file = join(scratch(), 'a.xpkg');
  const result = await airframe(['package', '--output', file, '--format', 'json', ...flags], {
    cwd,
    env: { HOME: cwd },
  });
  const report = JSON.parse(result.stdout);
  const documents = existsSync(file) ? await documentsIn(file) : undefined;
  const problems = report.findings.map(({ severity, code }) => `${severity} ${code}`);
  const needs = documents?.[0].spec.dependsOn.map(
    (it) => `${it.kind} ${it.package.replace(`${CONTRIB}/`, '')} ${it.version}`,
  );
  return { ...result, ...report, file, documents, problems, needs };
}

const buildOf = (manifests: object[], ...flags: string[]) => build(scratch(distFiles(xrd({}), ...manifests)), ...flags);

describe("this repository's dist/", () => {
  const dist = readDist('dist', ROOT);
  const others = dist.others.map(({ value }) => value as any);

  it('is packaged with every provider, and each other object is named', async () => {
    const { documents, leftOut, problems } = await build(ROOT);
    const [meta, policy, ...held] = documents;
    const packages = others.filter(({ kind }) => kind === 'Provider' || kind === 'Function');
    expect(meta.spec.dependsOn.map((it) => `${it.package}:${it.version}`).sort()).toEqual(
      packages.map(({ spec }) => String(spec.package)).sort(),
    );
    expect(meta.spec.dependsOn[0].package).toContain('provider-family-');
    expect(policy).toMatchObject({
      metadata: meta.metadata,
      spec: others.find(({ kind }) => kind === policy.kind).spec,
    });
    const renamed = JSON.stringify([...dist.xrds, ...dist.compositions].map(({ value }) => value)).replaceAll(
      '{"name":"function-go-templating"}',
      '{"name":"crossplane-contrib-function-go-templating"}',
    );
    expect(new Set(held)).toEqual(new Set(JSON.parse(renamed)));
    const rest = others.filter(({ kind }) => kind !== policy.kind && kind !== 'Function');
    expect(leftOut.map(({ kind, name }) => [kind, name])).toEqual(
      rest.map(({ kind, metadata }) => [kind, metadata.name]),
    );
    expect(new Set(problems)).toEqual(new Set(['warning not-packaged']));
  });

  it('gives the same providers and activations from its Compositions alone', async () => {
    const folder = scratch(distFiles(...[...dist.xrds, ...dist.compositions].map(({ value }) => value)));
    const { documents, problems } = await build(ROOT, '--dist', folder);
    const members = others.filter(
      ({ kind, metadata }) => /^(Provider|Function)$/.test(kind) && !metadata.name.includes('family'),
    );
    expect(documents[0].spec.dependsOn.map((it) => it.package).sort()).toEqual(
      members.map(({ spec }) => String(spec.package).split(':')[0]!).sort(),
    );
    expect(documents[1].spec).toEqual(others.find(({ kind }) => kind === documents[1].kind).spec);
    expect(problems).toEqual([]);
  });
});

it('gives the same bytes at any time, however the objects are filed', async () => {
  const templating = installs('Function', 'function-go-templating', `${CONTRIB}/function-go-templating:v0.1.0`);
  const manifests = [xrd({}), composition('one', queue), composition('two', queue), sqs, templating];
  const one = await build(scratch(distFiles(...manifests)));
  const two = await build(
    scratch({
      'dist/all.yaml': `\uFEFF${manifests
        .toReversed()
        .map((it) => JSON.stringify(it))
        .join('\r\n---\r\n')}`,
    }),
  );
  expect(readFileSync(two.file)).toEqual(readFileSync(one.file));
  // It changes only if the format does, and then every user's digest changes too.
  expect(sha256(readFileSync(one.file))).toBe(
    'sha256:716ad3a484470426354e3458cb19a3eaf66adc166583dfedf86349f0f49dc432',
  );
});

describe('providers', () => {
  it('come from a Provider that is named after the group, and kinds without a schema are activated by group', async () => {
    const { needs, documents, problems } = await buildOf([composition('one', queue), sqs]);
    expect(needs).toEqual(['Function function-go-templating v0.13.3', 'Provider provider-aws-sqs v2.1.0']);
    expect([documents[1].spec.activate, problems]).toEqual([['*.sqs.aws.m.upbound.io'], []]);
  });

  it.each([
    [
      'YAML',
      withStep(
        'function-go-templating',
        composition('', '{{ if false }}\nkind: Queue\napiVersion: sqs.aws.m.upbound.io/v1beta1\n{{ end }}').spec
          .pipeline[0]!.input,
      ),
    ],
    [
      'patch-and-transform',
      withStep('function-go-templating', {
        apiVersion: 'pt.fn.crossplane.io/v1beta1',
        kind: 'Resources',
        resources: [{ name: 'queue', base: JSON.parse(queue) }],
      }),
    ],
  ])('must be known for a kind in %s, or nothing is written', async (_, one) => {
    const { exitCode, documents, findings } = await buildOf([one]);
    expect([exitCode, documents]).toEqual([1, undefined]);
    expect(findings).toMatchObject([
      {
        code: 'dependency-unknown',
        file: 'dist/1.json',
        message: expect.stringContaining('Queue of sqs.aws.m.upbound.io'),
      },
    ]);
  });

  it('can be given, replaced, or left to the cluster', async () => {
    const digest = `sha256:${'a'.repeat(64)}`;
    for (const others of [[], [sqs]]) {
      const run = (choice: string) =>
        buildOf([composition('one', queue), ...others], '--dependency', `sqs.aws.m.upbound.io=${choice}`);
      expect((await run(`example.org/sqs:v1@${digest}`)).needs[0]).toBe(`Provider example.org/sqs ${digest}`);
      expect((await run('none')).needs).toEqual(['Function function-go-templating v0.13.3']);
    }
  });

  it.each(['sqs.aws.m.upbound.io', 'sqs.aws.upbound.io'])(
    'are replaced for every group by a flag for %s',
    async (group) => {
      const both = composition('one', `${queue}---\n${queue.replace('.m.', '.')}`);
      const { needs } = await buildOf([both, sqs], '--dependency', `${group}=example.org/sqs:v1.0.0`);
      expect(needs).toEqual(['Provider example.org/sqs v1.0.0', 'Function function-go-templating v0.13.3']);
    },
  );

  it.each([
    [{ inline: { template: 'apiVersion: sqs.aws.m.upbound.io/{{ .version }}' } }],
    [{ inline: { template: 'apiVersion: [[ .version ]]' }, delims: { left: '[[', right: ']]' } }],
    [{ source: 'FileSystem' }],
  ])('are said to be unknown for the step %j', async (settings) => {
    const { input } = composition('', 'a: b').spec.pipeline[0]!;
    const { problems } = await buildOf([withStep('function-go-templating', { ...input, ...settings })]);
    expect(problems).toEqual(['warning kinds-unknown']);
  });

  it("are not guessed for an operator's kind, or for a kind that a step works out", async () => {
    const certificate = composed('tls', 'cert-manager.io/v1', 'Certificate', 'a', '"spec":{}');
    const { problems, exitCode } = await buildOf([
      composition('one', certificate),
      composition('two', 'apiVersion: {{ .observed.composite.resource.spec.group }}/v1\nkind: A'),
    ]);
    expect([exitCode, problems]).toEqual([0, ['warning dependency-unknown', 'warning kinds-unknown']]);
  });

  it.each([
    [[installs('Provider', 'a', `${CONTRIB}/provider-a:latest`)], 'cannot resolve'],
    [[installs('Provider', 'a', 'upbound/provider-a:v1.0.0')], 'no whole reference'],
    [[sqs, installs('Provider', 'old', `${CONTRIB}/provider-aws-sqs:v2.0.0`)], 'only one'],
  ])('that Crossplane could not install are refused', async (manifests, reason) => {
    expect(await buildOf([composition('one', 'a: b'), ...manifests])).toMatchObject({
      exitCode: 1,
      findings: [{ code: 'invalid-dependency', message: expect.stringContaining(reason) }],
    });
  });
});

describe('functions', () => {
  const kcl = installs('Function', 'kcl', 'example.org/my_org/fn.kcl:v1.0.0', { runtimeConfigRef: { name: 'large' } });

  it('get the name under which Crossplane installs them, in Operations too', async () => {
    const spec = { operationTemplate: { spec: { pipeline: [{ step: 'a', functionRef: { name: 'kcl' } }] } } };
    const operation = {
      apiVersion: 'ops.crossplane.io/v1alpha1',
      kind: 'CronOperation',
      metadata: { name: 'nightly' },
      spec,
    };
    const unused = installs('Function', 'unused', 'example.org/unused:v1.0.0');
    const { documents, needs, leftOut, problems } = await buildOf([withStep('kcl'), operation, kcl, unused]);
    expect(JSON.stringify(documents).match(/"functionRef":.*?}/g)).toEqual(
      Array(2).fill('"functionRef":{"name":"myorg-fn-kcl"}'),
    );
    expect(needs).toEqual(['Function example.org/my_org/fn.kcl v1.0.0']);
    expect(leftOut).toMatchObject([{ name: 'kcl', fields: ['runtimeConfigRef'] }, { name: 'unused' }]);
    expect(problems).toContain('warning kinds-unknown');
  });

  it('must be known, or keep their name if they are left to the cluster', async () => {
    expect(await buildOf([withStep('kcl')])).toMatchObject({
      exitCode: 1,
      problems: expect.arrayContaining(['error dependency-unknown']),
    });
    const { functions, needs, leftOut } = await buildOf([withStep('kcl'), kcl], '--dependency', 'kcl=none');
    expect([functions, needs, leftOut.length]).toEqual([{ kcl: 'kcl' }, [], 1]);
  });
});

it('refuses a Composition that Crossplane 2 would', async () => {
  const old = composition('one', '');
  const { exitCode, problems } = await buildOf([{ ...old, spec: { ...old.spec, mode: 'Resources' } }]);
  expect([exitCode, problems]).toEqual([1, ['error invalid-composition']]);
});

describe('a product that could serve no request', () => {
  const one = composition('one', 'a: b');
  const withSpec = (object: any, spec: object) => ({ ...object, spec: { ...object.spec, ...spec } });
  const ofType = (apiVersion: string, kind: string) => withSpec(one, { compositeTypeRef: { apiVersion, kind } });
  const stray = { ...ofType('shop.example.org/v1', 'Topic'), metadata: { name: 'topic' } };
  const patching = withStep('function-go-templating', {
    apiVersion: 'pt.fn.crossplane.io/v1beta1',
    kind: 'Resources',
    resources: [{ name: 'a', base: { apiVersion: 'v1', kind: 'ConfigMap' }, patches: [{ type: 'Sideways' }] }],
  });

  it.each([
    ['invalid-name', [{ ...xrd({}), metadata: { name: 'other.shop.example.org' } }, one]],
    ['invalid-xrd', [xrd({ 'x-kubernetes-validations': [{ rule: 'self.missing > 1' }] }), one]],
    ['composition-missing', [withSpec(xrd({}), { defaultCompositionRef: { name: 'gone' } }), one]],
    ['composition-incompatible', [xrd({}), ofType('shop.example.org/v2', 'Queue')]],
    ['invalid-name', [xrd({}), composition('a'.repeat(64), 'a: b')]],
    ['xrd-missing', [xrd({}), one, stray]],
    ['template-failed', [xrd({}), composition('one', '{{ if }}')]],
    ['invalid-step', [xrd({}), patching]],
  ])('is refused with %s', async (code, manifests) => {
    const { exitCode, problems, documents } = await build(scratch(distFiles(...manifests)));
    expect([exitCode, problems, documents]).toEqual([1, [`error ${code}`], undefined]);
  });

  it('gets a warning if another package can complete it', async () => {
    const { exitCode, problems } = await buildOf([stray, installs('Configuration', 'apis', 'example.org/apis:v1.0.0')]);
    expect([exitCode, problems]).toEqual([0, ['warning composition-missing', 'warning xrd-missing']]);
  });
});

it.each([
  ['--push', 'acme/platform'],
  ['--push', `example.org/a@sha256:${'a'.repeat(64)}`],
  ['--name', 'Not a name'],
  ['--dependency', 'function-go-templating'],
  ['--dependency', 'function-go-templatin=none'],
  ['--dependency', 'a.example.org=none,a.example.org=example.org/a:v1.0.0'],
  ['--output', 'dist/0.json'],
  ['--output', ''],
  ['--output', 'dist'],
])('refuses %s %s, and writes nothing', async (...flag) => {
  expect(await buildOf([composition('one', 'a: b')], ...flag)).toMatchObject({ exitCode: 2, documents: undefined });
});

describe('--push', () => {
  it('keeps the file and names the cause when the registry refuses', async () => {
    const host = await serve((_, response) => response.writeHead(405).end('{"errors":[{"message":"read only"}]}'));
    const { exitCode, findings, documents } = await buildOf([], '--push', `${host}/acme/platform:v1`);
    expect([exitCode, documents.length]).toEqual([2, 2]);
    expect(findings).toMatchObject([
      { message: 'The registry refuses the upload.', found: expect.stringContaining('read only') },
    ]);
  });

  it('sends the login to the registry alone, and not to the place that takes the blobs', async () => {
    const seen: unknown[] = [];
    const store = await serve(({ url, headers }, response) => {
      seen.push([url!.replace(/sha256.*/, ''), headers.authorization]);
      response.writeHead(201).end();
    });
    const host = await serve(({ method, headers }, response) => {
      if (headers.authorization !== 'Basic YTpi') return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
      return response.writeHead(method === 'POST' ? 202 : 201, { location: `http://${store}/put?sig=a%20b` }).end();
    });
    const cwd = scratch({
      ...distFiles(xrd({})),
      '.docker/config.json': JSON.stringify({ auths: { [host]: { auth: 'YTpi' } } }),
    });
    const { pushed, digest } = await build(cwd, '--push', `${host}/acme/platform:v1`);
    expect(pushed).toBe(`${host}/acme/platform:v1@${digest}`);
    expect(seen).toEqual(Array.from({ length: 2 }, () => ['/put?sig=a%20b&digest=', undefined]));
  });
});

it('runs as the docs show', async () => {
  for (const name of ['build', 'own-function']) {
    const cwd = scratch(distFiles(xrd({}), composition('one', 'a: b')));
    const { stdout } = await airframe(docExample('operate/package.md', name).trim().split(' ').slice(1), { cwd });
    expect(stdout).toMatch(/^platform.xpkg: 1 XRD and 1 Composition, sha256:/m);
    expect(stdout.includes('crossplane-contrib-function-go-templating')).toBe(name === 'build');
  }
});
