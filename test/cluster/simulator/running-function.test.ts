// The built command, with --function pointing at the real function-go-templating on a loopback port.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { AUTO_READY, composition, doc, environmentConfig, environmentStep, META } from '../../simulator/support.js';
import { READY, request, statusDoc, step, xrd } from '../../simulator/support.js';
import { ROOT, scratch } from '../../support/files.js';
import { serveFunction } from '../support/function.js';

let real: Awaited<ReturnType<typeof serveFunction>>;
let port: Server;
let flag: string[];

beforeAll(async () => {
  real = await serveFunction('function-go-templating');
  port = createServer((client) => {
    const inner = connect(real.address.replace('unix:', ''));
    for (const end of [client, inner]) end.on('error', () => [client, inner].map((it) => it.destroy()));
    client.pipe(inner).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(port, 'listening');
  flag = ['--function', `function-go-templating=127.0.0.1:${(port.address() as AddressInfo).port}`];
});

afterAll(async () => {
  await real.stop();
  await new Promise((done) => port.close(done));
});

function airframe(cwd: string, ...args: string[]): Promise<any> {
  return new Promise((done) => {
    const command = [join(ROOT, 'lib/cli/main.js'), ...args, '--format', 'json'];
    execFile(process.execPath, command, { cwd }, (error, stdout) =>
      done({ ...JSON.parse(stdout), exitCode: error?.code ?? 0 }),
    );
  });
}

const meta = (kind: string, body: string) => `\n---\napiVersion: ${META}\nkind: ${kind}\n${body}\n`;
const CONFIG = 'apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig';

test('context, required resources, credentials, readiness, status and conditions go through as in the simulator', async () => {
  const first = [
    meta(
      'ExtraResources',
      `requirements: { named: { ${CONFIG}, matchName: site }, labelled: { ${CONFIG}, matchLabels: { role: a } } }`,
    ),
    meta('Context', 'data: { passed: along }'),
    meta('ClaimConditions', 'conditions: [{ type: Quota, status: "False", reason: Low, message: Nearly full }]'),
    doc(
      'first',
      'v1 ConfigMap',
      'data: { found: "{{ range (dig "extraResources" "labelled" "items" list .) }}{{ .resource.metadata.name }} {{ end }}" }',
    ),
  ]
    .join('')
    .replace('"first" }', `"first", ${READY}: "True" }`);
  const values = [
    'region: {{ (index .context "apiextensions.crossplane.io/environment").region }}',
    'passed: {{ .context.passed }}',
    'token: {{ (getCredentialData . "api").token | toString }}',
    'earlier: {{ keys .desired.resources | join "" }}',
  ];
  const second = {
    ...step(
      doc('second', 'v1 ConfigMap', `data: { ${values.join(', ')} }`) +
        statusDoc('{ value: {{ len (.observed.resources | default dict) }} }'),
      'second',
    ),
    credentials: [{ name: 'api', source: 'Secret', secretRef: { namespace: 'system', name: 'api' } }],
  };
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: 'system', name: 'api' },
    data: { token: btoa('t0') },
  };
  const steps = [environmentStep({ environmentConfigs: [{ ref: { name: 'site' } }] }), step(first), second, AUTO_READY];
  const cwd = scratch({
    'dist/app.yaml': printYaml([xrd(), composition(steps)]),
    'examples/environment.yaml': printYaml([
      environmentConfig('site', { region: 'north' }, { role: 'a' }),
      environmentConfig('other', {}),
      secret,
    ]),
    'request.yaml': printYaml([request()]),
  });
  const remote = await airframe(cwd, 'render', 'request.yaml', ...flag);
  expect(remote).toEqual(await airframe(cwd, 'render', 'request.yaml'));
  expect(remote).toMatchObject({
    exitCode: 0,
    resources: [
      { data: { found: 'site ' } },
      { data: { region: 'north', passed: 'along', token: 't0', earlier: 'first' } },
    ],
    request: { status: { value: 2, conditions: expect.arrayContaining([expect.objectContaining({ type: 'Quota' })]) } },
  });
});

const SERVER = doc('server', 'acme.example.org/v1 Server', 'spec: { forProvider: { size: small } }');
const WHILE_READY = `{{ if eq (getResourceCondition "Ready" (dig "resources" "server" dict .observed)).Status "True" }}${doc('user')}{{ end }}`;

test('verify finds a fault of the life cycle, on several threads', async () => {
  const variants = Array.from({ length: 6 }, (_, at) => composition(SERVER + WHILE_READY, { name: `app${at}` }));
  const { findings, checked } = await airframe(
    scratch({ 'dist/app.yaml': printYaml([xrd({}, 'App', {}), ...variants]) }),
    'verify',
    ...flag,
  );
  const variantsWith = (code: string) =>
    new Set(findings.filter((it: any) => it.code === code).map((it: any) => it.where[0])).size;
  expect([checked.length, variantsWith('resource-dropped'), variantsWith('reads-unknown')]).toEqual([6, 6, 6]);
});

test('diff finds a renamed key', async () => {
  const cwd = scratch({
    'base/dist/app.yaml': printYaml([xrd(), composition(SERVER)]),
    'dist/app.yaml': printYaml([xrd(), composition(SERVER.replace('"server"', '"machine"'))]),
  });
  const [remote, own] = [
    await airframe(cwd, 'diff', '--base', 'base', ...flag),
    await airframe(cwd, 'diff', '--base', 'base'),
  ];
  expect(remote.exitCode).toBe(1);
  expect(remote.effects).toEqual(own.effects);
  expect(remote.findings).toContainEqual(expect.objectContaining({ code: 'function-not-compared' }));
});
