import { execFileSync } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { parse } from 'yaml';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { sampleRequest } from '../../../../src/apiserver/cases/index.js';
import { protectedWhen } from '../../../../src/core/model/protection.js';
import { crdFromXrd } from '../../../../src/apiserver/schema/index.js';
import {
  applicationsOf,
  DIST,
  ENVIRONMENTS,
  OBJECTS,
  syncOptionsOf,
  waveOf,
} from '../../../authoring/delivery/dist.js';
import { controlPlane, KINDS, product, secretRef } from '../../../authoring/delivery/fixtures.js';
import { docExample } from '../../../support/docs.js';
import { ROOT } from '../../../support/files.js';
import { crdsFor, program, providerCrds, startApiServer, type ApiServer } from '../../support/index.js';
import { allowed, ARGO, grantInstalledSoftware, member, policiesInForce, refused } from './support.js';

const XRDS = OBJECTS.filter(({ kind }) => kind === 'CompositeResourceDefinition');
const INSTALLED = /^(argoproj\.io|(apiextensions|pkg)\.crossplane\.io)$/;

let server: ApiServer;

function shell(script: string, input?: object): void {
  const PATH = dirname(program('kubectl')) + delimiter + process.env.PATH;
  const env = { PATH, KUBECONFIG: server.kubeconfig, HOME: server.folder };
  execFileSync('sh', ['-c', script], { cwd: ROOT, env, input: JSON.stringify(input), stdio: 'pipe' });
}

/** The stored value cut down to what we wrote. A list is one value, so a default inside it is a difference. */
function written(stored, wanted) {
  if (typeof wanted !== 'object' || Array.isArray(wanted)) return stored;
  return Object.fromEntries(Object.keys(wanted).map((key) => [key, written(stored?.[key], wanted[key])]));
}

async function syncTwice(objects: any[], afterEach: (object) => Promise<void> = async () => {}): Promise<void> {
  const sync = async (object) => allowed(await server.apply(object, { as: ARGO, manager: 'argocd-controller' }));
  const versions = new Map<any, string>();
  for (const object of objects.toSorted((left, right) => waveOf(left) - waveOf(right))) {
    const { body, warnings } = await sync(object);
    expect(warnings).toEqual([]);
    expect(written(body, object)).toEqual(object);
    versions.set(object, body.metadata.resourceVersion);
    await afterEach(object);
  }
  for (const [object, version] of versions) {
    expect((await sync(object)).body.metadata.resourceVersion, `${object.kind} ${object.metadata.name}`).toBe(version);
  }
}

beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds(providerCrds(({ spec }) => INSTALLED.test(spec.group)));
  await server.createNamespace('argocd');
  await grantInstalledSoftware(server);
});
afterAll(() => server.stop());

describe('the bootstrap step', () => {
  const settings = (name: string, data: object) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace: 'argocd', labels: { 'app.kubernetes.io/part-of': 'argocd' } },
    data,
  });
  const theirs = { url: 'https://argo.example.org', 'resource.exclusions': '- kinds: [Lease]\n' };

  it("adds to Argo CD's settings, keeps what is there, and can be repeated", async () => {
    const existing = settings('argocd-cm', theirs);
    shell('kubectl apply -f -', existing);
    shell(docExample('operate/argo-cd.md', 'bootstrap'));
    const { body } = await server.get(existing);
    expect(body.data).toEqual({ ...theirs, ...DIST.get('argocd-health.k8s.yaml')![0].data });
    expect(body.metadata.labels).toEqual(existing.metadata.labels);
    for (const object of DIST.get('bootstrap-staging.k8s.yaml')!) allowed(await server.get(object));
    shell(docExample('operate/argo-cd.md', 'bootstrap'));
    shell('kubectl apply --server-side -f dist/argocd-health.k8s.yaml');
    expect((await server.get(existing)).body).toEqual(body);
  });

  it('could not be an apply of a partial ConfigMap, which deletes the other keys', async () => {
    shell('kubectl apply -f -', settings('partial', theirs));
    shell('kubectl apply --server-side --field-manager argocd-controller -f -', settings('partial', { added: 'x' }));
    expect((await server.get(settings('partial', {}))).body.data).toEqual({ added: 'x' });
  });
});

describe('a sync into a cluster with only Crossplane and Argo CD', () => {
  it('passes the dry run, which covers all waves at once', async () => {
    const late = crdsFor(OBJECTS).filter(({ spec }) => !INSTALLED.test(spec.group));
    const unknown = OBJECTS.filter(({ kind }) => late.some(({ spec }) => spec.names.kind === kind));
    expect(unknown).not.toEqual([]);
    for (const object of unknown) expect(syncOptionsOf(object)).toContain('SkipDryRunOnMissingResource=true');
  });

  it.each(ENVIRONMENTS)('of %s applies in wave order, and a second one changes nothing', async (environment) => {
    const { bootstrap, platform, teams } = applicationsOf(environment);
    const lastProvider = platform.objects
      .filter(({ kind }) => kind === 'Provider')
      .toSorted((left, right) => waveOf(left) - waveOf(right))
      .at(-1);
    await syncTwice(bootstrap.objects);
    // Crossplane's part: a kind is served only once its package or XRD is there.
    await syncTwice(platform.objects, async (object) => {
      if (object === lastProvider)
        await server.installCrds(crdsFor(OBJECTS).filter(({ spec }) => !INSTALLED.test(spec.group)));
      if (XRDS.includes(object)) await server.installCrds([crdFromXrd(object)]);
    });
    await syncTwice(teams.objects);
  });

  it('leaves every product guarded', async () => {
    await policiesInForce(server);
    for (const xrd of XRDS) {
      const request: any = sampleRequest(xrd, { namespace: 'maps' });
      refused(await server.create(request, { as: member('maps-developers') }), 'Only Argo CD');
      const pinned = { ...request.spec, crossplane: { compositionRevisionRef: { name: 'old' } } };
      refused(await server.create({ ...request, spec: pinned }, { as: ARGO }), 'Only Crossplane');
      allowed(await server.create(request, { as: ARGO, dryRun: true }));
      const [condition] = protectedWhen(xrd);
      if (!condition) continue;
      const guarded = { ...request, spec: { ...request.spec, [condition.field]: condition.values[0] } };
      allowed(await server.apply(guarded, { as: ARGO }));
      refused(await server.delete(guarded, { as: ARGO }), 'is protected');
      const { metadata } = parse(docExample('operate/access-control.md', 'lift'));
      allowed(await server.apply({ ...guarded, metadata: { ...guarded.metadata, ...metadata } }, { as: ARGO }));
      allowed(await server.delete(guarded, { as: ARGO }));
    }
  });

  it('also takes the settings that our own platform does not use', async () => {
    const backend = { type: 's3', settings: { bucket: 'state' }, inModule: true };
    const { files } = controlPlane([product('Store', { all: Object.values(KINDS) })], {
      registry: { mirror: 'mirror.example.org', pullSecret: 'mirror' },
      environments: {
        other: {
          targetRevision: 'main',
          environmentConfigs: { aws: { region: 'eu-west-1', subnets: ['a'] } },
          providerConfigs: [
            { provider: 'aws', name: 'pod', source: 'PodIdentity', assumeRoleArn: 'arn:aws:iam::1:role/x' },
            { provider: 'aws', name: 'keys', source: 'Secret', secretRef },
            { provider: 'azure', name: 'keys', source: 'Secret', secretRef },
            { provider: 'gcp', name: 'keys', source: 'Secret', secretRef, projectId: 'p' },
            { provider: 'kubernetes', name: 'edge', source: 'Secret', secretRef },
            {
              provider: 'opentofu',
              name: 'git',
              backend,
              files: { '.git-credentials': secretRef },
              podLabels: { a: 'b' },
            },
          ],
        },
      },
    });
    const objects = [...files.get('packages')!, ...files.get('environment-other')!];
    await server.installCrds(crdsFor(objects).filter(({ spec }) => !INSTALLED.test(spec.group)));
    await syncTwice(objects);
  });
});
