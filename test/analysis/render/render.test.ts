import { parseAllDocuments } from 'yaml';
import { describe, expect, test } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { composition, doc, request, statusDoc, STORE, storePlatform, xrd } from '../../simulator/support.js';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';

const parse = (text: string, version: '1.1' | '1.2' = '1.2'): any[] =>
  parseAllDocuments(text, { version }).map((document) => document.toJS());
const keysOf = (text: string) =>
  parse(text).map(({ metadata }) => metadata.annotations?.['crossplane.io/composition-resource-name']);
const file = (...documents: unknown[]) => `${scratch({ 'file.yaml': printYaml(documents) })}/file.yaml`;

function render(args: string[] = [], stdin: object | string = request({}, 'Store'), dist = STORE) {
  return airframe(['render', '-', '--dist', dist, ...args], {
    stdin: typeof stdin === 'string' ? stdin : printYaml([stdin]),
  });
}

function renderTemplate(template: string, args: string[] = [], spec = {}) {
  const { xrds, compositions } = storePlatform();
  return render(args, request(spec), file(xrd(), composition(template), ...xrds, ...compositions));
}

describe('once converged', () => {
  test('prints only the composed resources, the same each time', async () => {
    const result = await render();
    expect([result.exitCode, result.stderr, keysOf(result.stdout)]).toEqual([
      0,
      '',
      ['firewall', 'server', 'connection'],
    ]);
    expect(parse(result.stdout)[1]).not.toHaveProperty('status');
    expect(await render()).toEqual(result);
  });

  test('prints the request with its status and conditions on demand, and always in JSON', async () => {
    const [first] = parse((await render(['--include-request'])).stdout);
    expect(first).toMatchObject({
      kind: 'Store',
      status: { port: 5432, conditions: [{ type: 'Synced' }, { type: 'Ready', status: 'True' }] },
    });
    const json = JSON.parse((await render(['--format', 'json'])).stdout);
    expect(json).toEqual({
      findings: [],
      composition: 'store-aws',
      request: first,
      resources: parse((await render()).stdout),
    });
  });

  test('keeps strings that look like something else, under YAML 1.1 and 1.2', async () => {
    const words = ['yes', 'no', 'on', 'off', 'y', 'null', '~', '012', '1e3', '1.10', '2031-04-05', '1:20', '0o7'];
    const data = Object.fromEntries(words.map((word) => [word, word]));
    const { stdout } = await renderTemplate(
      doc('a', 'v1 ConfigMap', 'data: {{ toJson .observed.composite.resource.spec.data }}'),
      [],
      { data },
    );
    expect([parse(stdout, '1.1')[0].data, parse(stdout, '1.2')[0].data]).toEqual([data, data]);
  });

  test('works on a kind with no schema, and says so', async () => {
    const { exitCode, stdout, stderr } = await render(['--variant', 'acme']);
    expect([exitCode, keysOf(stdout)]).toEqual([0, ['server']]);
    expect(stderr).toContain('No schema is known for Server (acme.example.com/v1)');
  });

  test('warns of what a CRD refuses, and of a request that never turns Ready', async () => {
    const { exitCode, stderr } = await renderTemplate(
      doc('a', 'v1 ConfigMap', 'dta: {}') + doc('b', 'aws.m.upbound.io/v1beta1 ProviderConfig'),
    );
    expect([exitCode, stderr]).toEqual([
      0,
      expect.stringMatching(/Did you mean "data"[^]*not Ready. Unready resources: b/),
    ]);
  });

  test('follows nested requests, whose resources are passed over when they come back as observed', async () => {
    const template = doc('server', 'example.org/v1 Store', 'spec: {}');
    const { stdout } = await renderTemplate(template);
    expect(keysOf(stdout)).toEqual(['server', 'firewall', 'server', 'connection']);
    const again = await renderTemplate(template, ['--observed', file(...parse(stdout))]);
    expect(parse(again.stdout)).toEqual(parse(stdout).slice(0, 1));
    expect((await renderTemplate(template, ['--steps'])).stdout).toMatch(
      /wait +server\/server +Instance +until server\/firewall reports/,
    );
  });
});

describe('--steps', () => {
  test('says why each resource appears or waits', async () => {
    const { stdout } = await render(['--steps']);
    expect(stdout.replace(/ +/g, ' ')).toContain(`Step 2: not Ready
 create server Instance now that firewall reports status.atProvider.id
 wait connection Secret until server reports connectionDetails.password`);
    expect(stdout).toMatch(/status.port: 5432\n[^]*Step 4: Ready\n$/);
  });

  test('tells existence from readiness, and names updated fields', async () => {
    const a = '.observed.resources.a';
    const template = `${doc('a', 'acme.io/v1 Thing', `spec: { seen: {{ not (empty ${a}) }} }`)}{{ if ${a} }}${doc('b')}{{ end }}
      {{- range ${a}.resource.status.conditions }}{{ if eq .type "Ready" }}${doc('c')}{{ end }}{{ end }}`;
    const { steps } = JSON.parse((await renderTemplate(template, ['--steps', '--format', 'json'])).stdout);
    expect(steps[1].events).toMatchObject([
      { action: 'create', key: 'b', needs: [{ key: 'a', what: 'exists' }] },
      { action: 'create', key: 'c', needs: [{ key: 'a', what: 'ready' }] },
      { action: 'update', key: 'a', fields: ['spec.seen'] },
    ]);
  });
});

describe('--observed', () => {
  test('runs one reconcile, with no provider', async () => {
    const { stdout, stderr } = await render(['--observed', file()]);
    expect([keysOf(stdout), stderr]).toEqual([['firewall'], expect.stringContaining('first reconcile')]);
  });

  test('takes back --include-status, connection details too, and finds nothing to change', async () => {
    const live = file(...parse((await render(['--include-status', '--include-request'])).stdout));
    expect(await render(['--observed', live])).toEqual(await render());
    expect((await render(['--observed', live, '--steps'])).stdout).not.toMatch(/create|update|delete/);
  });

  test('keeps observed names, and says what would be deleted', async () => {
    const [firewall, ...rest] = parse((await render()).stdout);
    firewall.metadata.name = 'older';
    const { stdout, stderr } = await render([
      '--observed',
      file({ apiVersion: 'v1', kind: 'List', items: [firewall, ...rest] }),
    ]);
    expect(parse(stdout).map(({ metadata }) => metadata.name)).toEqual(['older']);
    expect(stderr).toContain('deletes "server", "connection"');
  });

  const secret = (metadata: object) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'x', ...metadata } });
  const annotations = { 'crossplane.io/composition-resource-name': 'a' };
  test.each([
    [[secret({})], 'has no annotation'],
    [[{ apiVersion: 'v1', kind: 'Secret' }], 'The observed Secret has no annotation'],
    [
      [secret({ annotations: { 'gotemplating.fn.crossplane.io/composition-resource-name': 'a' } })],
      'the function removes its own',
    ],
    [[secret({ annotations }), secret({ annotations })], 'repeats the key'],
    [
      [secret({ annotations, ownerReferences: [{ kind: 'Store', name: 'other', controller: true }] })],
      'belongs to Store other',
    ],
    [[{ name: 'x' }], 'no Kubernetes object'],
  ])('refuses %j', async (documents, message) => {
    expect(await render(['--observed', file(...documents)])).toEqual({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

describe('refusals', () => {
  test('come as annotations for GitHub, with the place of the choice that matches nothing', async () => {
    const chosen = request({ crossplane: { compositionRef: { name: 'gone' } } }, 'Store');
    const { exitCode, stderr } = await render([], chosen);
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/^<stdin>:7:3.*\n.*is named "gone"/)]);
    const { stdout } = await renderTemplate('{{ fail "no network" }}', ['--format', 'github']);
    expect(stdout).toMatch(/^::error .*no network/);
  });

  test('a template that fails without its environment says where to give one', async () => {
    const { stderr } = await airframe(['render', 'examples/requests/database.yaml', '--environment', file()]);
    expect(stderr).toMatch(/fix: The step requires .* which the environment lacks/);
  });

  test('an invalid request gets the findings of validate', async () => {
    const stdin = printYaml([request({ storag: 1, keep: 'yes' }, 'Store')]);
    const [rendered, validated] = await Promise.all(
      ['render', 'validate'].map((command) => airframe([command, '-', '--dist', STORE, '--format', 'json'], { stdin })),
    );
    expect([rendered.exitCode, JSON.parse(rendered.stdout).findings]).toEqual([
      1,
      JSON.parse(validated.stdout).findings,
    ]);
  });

  test.each([
    ['no request', [], '', 1, 'no request'],
    ['two requests', [], printYaml([request({}, 'Store'), request({}, 'Store', { name: 'b' })]), 2, 'second request'],
    ['an unknown variant', ['--variant', 'store-awz'], undefined, 2, 'Did you mean "store-aws"'],
    ['standard input twice', ['--observed', '-'], undefined, 2, 'Only one of'],
  ])('%s', async (_, args, stdin, exitCode, message) => {
    expect(await render(args, stdin)).toEqual({ exitCode, stdout: '', stderr: expect.stringContaining(message) });
  });

  test.each([
    ['fails later', `${doc('a')}{{ if .observed.resources }}{{ fail "no network" }}{{ end }}`, 'no network'],
    ['never converges', doc('a', 'v1 ConfigMap', 'data: { a: x{{ randAlpha 4 }} }'), 'still change: a'],
    [
      'has a status that never converges',
      statusDoc('{ value: x{{ randAlpha 4 }} }'),
      "still change: the request's status",
    ],
    ['composes outside its scope', doc('a', 'rbac.authorization.k8s.io/v1 ClusterRole'), 'cluster-scoped'],
    ['nests an invalid request', doc('a', 'example.org/v1 Store', 'spec: { keep: 1 }'), 'spec.keep'],
  ])('a template that %s prints no resource', async (_, template, message) => {
    expect(await renderTemplate(template)).toEqual({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  test.each([
    [doc('a') + doc('a'), 'Two documents have the key "a"'],
    [doc('a', 'v1 ConfigMap', '', 'namespace: other'), 'in namespace "other"'],
  ])('what Crossplane would lose without an error is one here', async (template, message) => {
    expect(await renderTemplate(template)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  });
});

test('warns of an observed condition whose status is an unquoted True', async () => {
  const observed = parse((await render(['--include-status'])).stdout);
  observed[0].status.conditions[0].status = true;
  const { stdout, exitCode } = await render(['--observed', file(...observed), '--format', 'json']);
  expect([exitCode, JSON.parse(stdout).findings]).toMatchObject([
    0,
    [{ code: 'wrong-type', where: ['firewall'], field: 'status.conditions[0].status' }],
  ]);
});

test('warns of a field that holds what Go prints for a missing value', async () => {
  const annotations =
    '{ gotemplating.fn.crossplane.io/composition-resource-name: a, gotemplating.fn.crossplane.io/ready: "True" }';
  const template = `apiVersion: v1\nkind: ConfigMap\nmetadata: { annotations: ${annotations} }\ndata: { tier: "{{ .teir }}" }`;
  const { stdout, exitCode } = await renderTemplate(template, ['--format', 'json']);
  expect([exitCode, JSON.parse(stdout).findings]).toMatchObject([0, [{ code: 'no-value', field: 'data.tier' }]]);
});
