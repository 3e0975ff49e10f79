import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { scratch } from '../../support/files.js';
import { filesOf } from '../diff/support.js';
import { byFunction, byResources, compositionWith, HOST, legacyXrd, mapped, patch, REQUIRED } from '../patches.js';
import { server, SERVER, storeXrd, TO_COMPOSITE } from '../patches.js';

async function verified(
  composition: any,
  xrd = composition.spec.resources ? legacyXrd() : storeXrd(),
  more: object[] = [],
) {
  const files = filesOf({ dist: [xrd, composition, ...more], requests: [] });
  const scope = xrd.apiVersion.endsWith('v1') ? 'Cluster' : 'Namespaced';
  const scoped = Object.entries(files).map(([name, text]) => [
    name,
    String(text).replace('"Namespaced"', `"${scope}"`),
  ]);
  const cwd = scratch(Object.fromEntries(scoped));
  const { stdout } = await airframe(['verify', '--format', 'json'], { cwd });
  const report = JSON.parse(stdout);
  const lines = readFileSync(join(cwd, 'dist/all.yaml'), 'utf8').split('\n');
  // Any resource that is judged by its Ready condition alone has the first warning, and this made-up kind the second.
  const findings = report.findings
    .filter(({ code }: any) => code !== 'failure-hidden' && code !== 'no-kind-facts')
    .map((finding: any) => ({ ...finding, source: lines[finding.line - 1]?.trim() }));
  return { ...report, cwd, findings, codes: findings.map(({ severity, code }: any) => `${severity} ${code}`) };
}

const SIZE = patch('spec.size', 'spec.forProvider.class', mapped({ small: 's', large: 'l' }));

it('finds nothing in a working Composition but its mode', async () => {
  const checks = { readinessChecks: [{ type: 'NonEmpty', fieldPath: 'status.atProvider.address' }] };
  const connectionDetails = [{ name: 'host', type: 'FromFieldPath', fromFieldPath: 'status.atProvider.address' }];
  const label = patch('metadata.labels[example.org/team]', 'metadata.labels[example.org/team]');
  const resources = [server([SIZE, HOST, label], { ...checks, connectionDetails })];
  expect((await verified(byFunction(resources))).codes).toEqual([]);
  expect((await verified(byResources(resources))).codes).toEqual(['warning resources-mode']);
  expect((await verified(byResources(resources), storeXrd())).codes).toContain('error resources-mode');
});

it('reports the mistakes of the manual, each once and at its line', async () => {
  const step = parse(docExample('check/patches.md', 'mistakes'));
  step.input.resources[0].patches.push(HOST);
  const { findings } = await verified(compositionWith({ pipeline: [step] }));
  expect(findings.map(({ message }: any) => `${message}\n`).join('')).toBe(docExample('check/patches.md', 'findings'));
  expect(findings.slice(0, 2).map(({ source }: any) => source)).toEqual([
    '- fromFieldPath: spec.sise',
    'toFieldPath: spec.forProvider.ntoe',
  ]);
});

it('checks both ends of a patch to the composite resource, readiness checks and connection details', async () => {
  const patches = [HOST, patch('status.atProvider.adress', 'status.hots', TO_COMPOSITE), patch('spec.size[0]', 'a..b')];
  const more = {
    readinessChecks: [{ type: 'NonEmpty', fieldPath: 'status.atProvider.state' }],
    connectionDetails: [{ name: 'port', type: 'FromFieldPath', fromFieldPath: 'status.port' }],
  };
  const { findings } = await verified(byFunction([server(patches, more)]));
  expect(findings.slice(0, 6).map(({ code, field }: any) => `${code} ${field}`)).toEqual([
    'unknown-read status.atProvider.adress',
    'unknown-field status.hots',
    'unknown-read spec.size[0]',
    'patch-failed undefined',
    'unknown-read status.atProvider.state',
    'unknown-read status.port',
  ]);
});

it('names a kind whose paths it could not check', async () => {
  const unknown = { name: 'other', base: { ...SERVER, kind: 'Other' }, patches: [patch('spec.size', 'spec.anything')] };
  const { findings } = await verified(byFunction([server([HOST]), unknown]));
  expect(findings).toMatchObject([{ code: 'no-schema', message: expect.stringContaining('Other') }]);
});

it('reports an input that the function refuses, at its line', async () => {
  const policy = { mergeOptions: { appendSlice: true } };
  const { findings } = await verified(byFunction([server([patch('spec.size', 'spec.forProvider.class', { policy })])]));
  expect(findings).toMatchObject([{ code: 'invalid-step', source: 'mergeOptions:' }]);
});

it('reports a misspelt field of mode Resources', async () => {
  const { findings } = await verified(byResources([server([HOST, { ...SIZE, transform: [] }])]));
  expect(findings[1]).toMatchObject({ code: 'unknown-field', message: expect.stringContaining('"transforms"?') });
});

it('reports a value that goes through the metadata of the composite resource and the function', async () => {
  const label = 'metadata.labels[example.org/server]';
  const patches = [HOST, patch('metadata.name', label, TO_COMPOSITE), patch(label, 'spec.forProvider.note')];
  expect((await verified(byFunction([server(patches)]))).codes).toEqual(['error write-ignored']);
});

it('reports a map that lacks a valid value, and still reaches each of its entries', async () => {
  const tier = patch('spec.tier', 'spec.forProvider.class', mapped({ gold: 'g', silver: 's' }));
  const zone = patch('spec.zone', 'spec.forProvider.note', mapped({ a: '1', b: '2' }));
  const xrd = storeXrd({ zone: { type: 'string' } });
  xrd.spec.versions[0].schema.openAPIV3Schema.properties.spec.required = ['tier', 'zone'];
  const { codes, checked } = await verified(byFunction([server([HOST, tier, zone])]), xrd);
  expect(new Set(codes)).toEqual(new Set(['error patch-failed']));
  expect(checked[0].branches.unreached).toEqual([]);
});

it('names the entry of a map that no request can reach', async () => {
  const size = patch('spec.size', 'spec.forProvider.class', mapped({ small: 's', large: 'l', huge: 'h' }));
  const { cwd, codes } = await verified(byFunction([server([HOST, size])]));
  expect(codes).toEqual([]);
  expect((await airframe(['verify'], { cwd })).stdout).toContain('the patch of "server" from spec.size for "huge"');
});

it('reports a required value that a valid request lacks', async () => {
  const { findings } = await verified(
    byFunction([server([HOST, patch('spec.tier', 'spec.forProvider.class', REQUIRED)])]),
  );
  expect(findings).toMatchObject([{ code: 'never-ready', found: expect.stringContaining('spec.tier') }]);
});

it('warns of a field that the function removes while a status is missing', async () => {
  const resources = [
    server([HOST]),
    server([patch('status.host', 'spec.forProvider.note', REQUIRED)], { name: 'client' }),
  ];
  expect((await verified(byFunction(resources))).codes).toEqual(['warning value-dropped']);
  expect((await verified(byResources(resources))).codes).toEqual(['warning resources-mode']);
});

it('only warns of a resource that is refused until a value arrives', async () => {
  const base = { apiVersion: 'v1', kind: 'Service', spec: { ports: [{ name: 'db' }] } };
  const port = patch('status.host', 'spec.ports[0].port', {
    transforms: [{ type: 'match', match: { patterns: [{ type: 'regexp', regexp: '.', result: 80 }] } }],
  });
  const service = { name: 'service', base, readinessChecks: [{ type: 'None' }], patches: [port] };
  const { codes } = await verified(byFunction([server([HOST]), service]));
  expect(codes).toContain('warning applied-too-early');
  expect(codes).not.toContain('error missing-field');
  expect((await verified(byFunction([server([HOST]), { ...service, patches: [] }]))).codes).toContain(
    'error missing-field',
  );
});

it('reports a patch from an environment that nothing fills', async () => {
  const resources = [server([HOST, patch('note', 'spec.forProvider.note', { type: 'FromEnvironmentFieldPath' })])];
  expect((await verified(byFunction(resources))).codes).toEqual(['error unknown-read']);
  expect((await verified(byResources(resources))).codes).toContain('error unknown-read');
  const environment = { defaultData: { note: 'a' } };
  expect((await verified(byResources(resources, { environment }))).codes).toEqual(['warning resources-mode']);
});

it('names the readiness checks that it takes on trust', async () => {
  const readinessChecks = [{ type: 'MatchCondition', matchCondition: { type: 'Raedy', status: 'True' } }];
  const { findings } = await verified(byFunction([server([HOST], { readinessChecks })]));
  expect(findings).toMatchObject([{ code: 'readiness-assumed', message: expect.stringContaining('Raedy') }]);
});

it('warns of connection details that no claim gets', async () => {
  const xrd = legacyXrd();
  xrd.spec.claimNames = { kind: 'StoreClaim', plural: 'storeclaims' };
  const resources = [server([HOST], { connectionDetails: [{ name: 'port', value: '1' }] })];
  expect((await verified(byResources(resources), xrd)).codes).toContain('warning write-ignored');
  const published = byResources(resources, { writeConnectionSecretsToNamespace: 'system' });
  expect((await verified(published, xrd)).codes).toEqual(['warning resources-mode']);
});

it('excuses a connection key while the request gives no name for the Secret, and only then', async () => {
  const xrd = legacyXrd();
  xrd.spec.connectionSecretKeys = ['password'];
  const connectionDetails = [{ fromConnectionSecretKey: 'password' }];
  const secret = [
    patch('spec.tier', 'spec.writeConnectionSecretToRef.name'),
    patch('spec.tier', 'spec.writeConnectionSecretToRef.namespace'),
  ];
  const codesWith = async (patches: object[]) =>
    (await verified(byResources([server([HOST, ...patches], { connectionDetails })]), xrd)).codes.join();
  expect(await codesWith(secret)).not.toMatch(/unknown-read|connection-key-unfilled/);
  expect(await codesWith([])).toMatch(/unknown-read|connection-key-unfilled/);
});

it('drops an empty field of a base that a patch writes into, and warns', async () => {
  const region = patch('metadata.name', 'spec.forProvider.region');
  const resources = [server([HOST, region], { base: { ...SERVER, spec: null } })];
  expect((await verified(byFunction(resources))).codes).toEqual(['warning empty-base-field']);
  expect((await verified(byResources(resources))).codes).toEqual([
    'warning empty-base-field',
    'warning resources-mode',
  ]);
});

it('checks the provider config of a resource in mode Resources', async () => {
  const config = { apiVersion: SERVER.apiVersion, kind: 'ProviderConfig', metadata: { name: 'production' } };
  const base = { ...SERVER, spec: { forProvider: { region: 'north' }, providerConfigRef: { name: 'prodution' } } };
  const { codes } = await verified(byResources([server([HOST], { base })]), legacyXrd(), [config]);
  expect(codes).toContain('error provider-config-not-installed');
});
