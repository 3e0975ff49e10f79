// `npx vitest run --project cluster shipped --update` writes schemas/ and src/authoring/builtin/ anew.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkedCrd } from '../../../../src/project/importer/crd.js';
import { splitDescriptions } from '../../../../src/project/importer/descriptions.js';
import { printJson } from '../../../../src/project/importer/folder.js';
import { GENERATED_MARK, moduleName, printKindModule } from '../../../../src/project/importer/generate/module.js';
import { namesOf, selectKinds } from '../../../../src/project/importer/selection.js';
import { crdsIn } from '../../../../src/project/importer/sources/documents.js';
import { parseDocuments, readFiles } from '../../../../src/core/manifests/index.js';
import type { Crd } from '../../../../src/core/model/objects.js';
import { moduleOf, tsc } from '../../../project/importer/support.js';
import { airframe } from '../../../support/cli.js';
import { docExample } from '../../../support/docs.js';
import { ROOT, scratchProject } from '../../../support/files.js';
import { type ApiServer, program, providerCrds, startApiServer } from '../../support/index.js';

const DOCUMENTS = ['api/v1', 'apis/apps/v1', 'apis/batch/v1'];
const KUBERNETES = ['ConfigMap', 'Namespace', 'Secret', 'Service', 'ServiceAccount', 'Deployment', 'Job'];
const CROSSPLANE = ['protection/Usage', 'ClusterUsage', 'EnvironmentConfig'];

let server: ApiServer;
let builtIn: Crd[];

function pick(selectors: string[], crds: readonly Crd[]): Crd[] {
  const named = (name: string) => crds.find((crd) => crd.metadata.name === name)!;
  return [...selectKinds(selectors, crds.map(namesOf), 'the sources')].map(
    (name) => splitDescriptions(named(name)).crd,
  );
}

async function openApi(path: string) {
  const { body } = await server.request('GET', `/openapi/v3/${path}`);
  return parseDocuments(JSON.stringify(body), path);
}

beforeAll(async () => {
  server = await startApiServer();
  const documents = await Promise.all(DOCUMENTS.map(openApi));
  builtIn = pick(KUBERNETES, crdsIn(documents.flat(), 'the API server').crds);
});
afterAll(() => server.stop());

test('schemas/ is what the API server and Crossplane give', async () => {
  const crossplane = pick(CROSSPLANE, providerCrds()).map((crd) => checkedCrd(JSON.parse(printJson(crd)), () => ({})));
  const crds = [...builtIn, ...crossplane];
  for (const crd of crds) {
    await expect(printJson(crd)).toMatchFileSnapshot(join(ROOT, 'schemas', `${crd.metadata.name}.json`));
  }
  const names = crds.map((crd) => `${crd.metadata.name}.json`);
  expect(names).toEqual(expect.arrayContaining(readdirSync(join(ROOT, 'schemas'))));
});

test('src/authoring/builtin/ is what the importer makes of them', async () => {
  const index = [GENERATED_MARK];
  for (const group of new Set(builtIn.map((crd) => crd.spec.group))) {
    const crds = builtIn.filter((crd) => crd.spec.group === group);
    const kinds = crds.map((crd) => ({ crd, descriptions: new Map(), version: 'v1' }));
    const file = join(ROOT, 'src/authoring/builtin', `${moduleName(group)}.ts`);
    await expect(printKindModule(kinds, '../index.js')).toMatchFileSnapshot(file);
    index.push(`export { ${crds.map((crd) => crd.spec.names.kind).join(', ')} } from './${moduleName(group)}.js';`);
  }
  await expect(`${index.join('\n')}\n`).toMatchFileSnapshot(join(ROOT, 'src/authoring/builtin/index.ts'));
});

test('the schemas of the built-in kinds are structural: the server takes them as CRDs', async () => {
  for (const { spec, ...crd } of builtIn) {
    const name = `${spec.names.plural}.copy.example.org`;
    const copy = { ...crd, metadata: { name }, spec: { ...spec, group: 'copy.example.org' } };
    expect(await server.create(JSON.parse(printJson(copy)), { dryRun: true })).toMatchObject({ ok: true, message: '' });
  }
});

test('every schema in imports/ applies', async () => {
  const documents = readFiles(['imports/schemas'], ROOT);
  expect(documents.length).toBeGreaterThan(40);
  for (const { value, file } of documents) {
    const { ok, message } = await server.create(value as never, { dryRun: true });
    expect(ok, `${file}: ${message}`).toBe(true);
  }
});

test('every kind that the server publishes can be imported', async () => {
  const { body } = await server.request('GET', '/openapi/v3');
  const paths = Object.keys((typeof body === 'string' ? JSON.parse(body) : body).paths).filter((path) =>
    /^api.*\/v\d/.test(path),
  );
  const { crds } = crdsIn((await Promise.all(paths.map(openApi))).flat(), 'the API server');
  const spec = (name: string) => crds.find((crd) => crd.metadata.name === name)?.spec;

  expect(spec('horizontalpodautoscalers.autoscaling')?.versions).toMatchObject([
    { name: 'v2', storage: true },
    { name: 'v1', storage: false },
  ]);
  expect(spec('clusterroles.rbac.authorization.k8s.io')?.scope).toBe('Cluster');
  expect(spec('customresourcedefinitions.apiextensions.k8s.io')).toBeDefined();
  expect(spec('tokenreviews.authentication.k8s.io')).toBeUndefined();
});

test("the manual's example imports another built-in kind", async () => {
  const [kubectl = [], command = []] = docExample('write/import.md', 'built-in')
    .split('|')
    .map((part) => part.trim().split(' ').slice(1));
  const stdin = execFileSync(program('kubectl'), ['--kubeconfig', server.kubeconfig, ...kubectl]);
  const cwd = scratchProject();
  expect(await airframe(command, { cwd, stdin })).toMatchObject({ exitCode: 0, stderr: '' });
  expect(moduleOf(cwd, 'networking.k8s.io')).toContain('export class NetworkPolicy ');
  expect(tsc(cwd)).toBe('');
});
