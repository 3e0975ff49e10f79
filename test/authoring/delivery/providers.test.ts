import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'cdk8s';
import * as a from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import { loadAll } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as kubernetes from '../../../imports/kubernetes.m.crossplane.io.js';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import * as storage from '../../../imports/storage.gcp.m.upbound.io.js';
import { printYaml } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';
import { synthesise, thing } from '../compile/support.js';
import { controlPlane, KINDS, product, REPO, secretRef } from './fixtures.js';

const release = {
  apiVersion: 'helm.m.crossplane.io/v1beta1',
  kind: 'Release',
  plural: 'releases',
  package: 'xpkg.crossplane.io/crossplane-contrib/provider-helm:v1.0.0',
};
const withConfigs = (...providerConfigs: a.ProviderConfigProps[]) =>
  controlPlane([product('Store', { only: [release, KINDS.object] })], {
    environments: { staging: { targetRevision: 'main', providerConfigs } },
  });

describe('provider configs', () => {
  it.each(['helm', 'kubernetes'] as const)('let %s act in its own cluster, with the role that is named', (provider) => {
    const plane = withConfigs({ provider, source: 'InjectedIdentity', clusterRole: 'edit' });
    expect(plane.ofKind('ClusterProviderConfig')).toMatchObject([
      {
        apiVersion: expect.stringContaining(`${provider}.m.crossplane.io/`),
        spec: { credentials: { source: 'InjectedIdentity' } },
      },
    ]);
    const account = plane.ofKind('DeploymentRuntimeConfig').find(({ metadata }) => metadata.name.endsWith(provider));
    expect(plane.ofKind('ClusterRoleBinding')).toMatchObject([
      {
        roleRef: { name: 'edit' },
        subjects: [{ ...account.spec.serviceAccountTemplate.metadata, namespace: 'crossplane-system' }],
      },
    ]);
    expect(withConfigs({ provider, source: 'InjectedIdentity' }).ofKind('ClusterRoleBinding')).toEqual([]);
  });

  it('take any imported class', () => {
    const spec = { credentials: { source: 'Secret', secretRef } } as const;
    const plane = withConfigs(a.providerConfig(kubernetes.ClusterProviderConfig, { name: 'other', spec }));
    expect(plane.ofKind('ClusterProviderConfig')).toMatchObject([{ metadata: { name: 'other' }, spec }]);
  });

  it('refuse a wrong field, a namespaced class, a credential and a second config of one name', () => {
    const spec = { credentials: { source: 'InjectedIdentity' } } as const;
    const kind = kubernetes.ClusterProviderConfig;
    // @ts-expect-error The spec is that of the class.
    expect(() => withConfigs(a.providerConfig(kind, { spec: { credentials: { source: 'Pod' } } }))).toThrow(
      /credentials\.source/,
    );
    expect(() => withConfigs(a.providerConfig(kubernetes.ProviderConfig, { spec }))).toThrow(/not a cluster-scoped/);
    const leaking = { ...a.providerConfig(kind, { spec }), spec: { ...spec, password: 'hunter22' } };
    expect(() => withConfigs(leaking)).toThrow(/spec\.password would put a credential into Git/);
    expect(() =>
      withConfigs(a.providerConfig(kind, { spec }), { provider: 'kubernetes', source: 'InjectedIdentity' }),
    ).toThrow(/named "default"/);
  });
});

describe('a cluster with only some clouds', () => {
  const aws = { provider: 'aws', source: 'PodIdentity' } as const;
  const store = product('Store', { aws: [KINDS.rds], gcp: [KINDS.sql] });
  const { files } = controlPlane([store], {
    environments: {
      both: { targetRevision: 'main' },
      small: { targetRevision: 'main', clouds: ['aws'], providerConfigs: [aws] },
    },
    teams: { maps: { namespaces: { maps: {} } } },
  });
  const names = (file: string, kind: string) =>
    files
      .get(file)!
      .filter((it) => it.kind === kind)
      .map(({ metadata }) => metadata.name);

  it('gets no provider of the others, and needs no config for them', () => {
    expect(names('packages', 'Provider')).toEqual(['crossplane-contrib-provider-family-aws', 'provider-aws-rds']);
    expect(names('environment-both', 'Provider')).toEqual([
      'crossplane-contrib-provider-family-gcp',
      'provider-gcp-sql',
    ]);
    expect(names('environment-small', 'Provider')).toEqual([]);
    expect(names('environment-small', 'DeploymentRuntimeConfig').join()).not.toContain('gcp');
    expect(names('environment-both', 'ValidatingAdmissionPolicy')).toEqual([]);
  });

  it('is not asked by verify for the provider configs of the others', async () => {
    const cwd = scratch();
    const app = new App({ outdir: join(cwd, 'dist') });
    const platform = new a.Platform(app, 'platform');
    const things = new a.Product(platform, 'thing', { contract: thing(z.object({})), defaultVariant: 'aws' });
    new s3.Bucket(new a.Variant(things, 'aws'), 'bucket', { spec: { forProvider: { region: 'eu-west-1' } } });
    new storage.Bucket(new a.Variant(things, 'gcp'), 'bucket', { spec: { forProvider: { location: 'EU' } } });
    const environments = { small: { targetRevision: 'main', clouds: ['aws'], providerConfigs: [aws] } } as const;
    new a.ControlPlane(platform, { repoUrl: REPO, environments });
    app.synth();
    const codes = async () =>
      JSON.parse((await airframe(['verify', '--format', 'json'], { cwd })).stdout).findings.map(
        ({ code }: any) => code,
      );
    expect(await codes()).not.toContain('provider-config-not-installed');
    const file = join(cwd, 'dist/environment-small.k8s.yaml');
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('airframe/not-offered', 'example.org/other'));
    expect(await codes()).toContain('provider-config-not-installed');
  });

  it('has validate refuse a request for a variant that it lacks', async () => {
    const on = (variant: string) => ({
      apiVersion: 'shop.example.org/v1',
      kind: 'Store',
      metadata: { name: variant },
      spec: { crossplane: { compositionSelector: { matchLabels: { 'airframe/variant': variant } } } },
    });
    const cwd = scratch({
      ...Object.fromEntries([...files].map(([name, objects]) => [`dist/${name}.k8s.yaml`, printYaml(objects)])),
      'dist/store.k8s.yaml': printYaml([store.xrd, ...store.variants.map(({ composition }) => composition)]),
      'requests/maps/both/all.yaml': printYaml([on('aws'), on('gcp')]),
      'requests/maps/small/all.yaml': printYaml([on('aws'), on('gcp')]),
    });
    const { stdout } = await airframe(['validate', 'requests', '--format', 'json'], { cwd });
    expect(JSON.parse(stdout).findings).toMatchObject([
      { code: 'variant-not-offered', file: 'requests/maps/small/all.yaml' },
    ]);
  });
});

it('a control plane installs what steps and references need', () => {
  const objects: any[] = loadAll(
    synthesise(thing(z.object({})), (variant, platform) => {
      new a.ControlPlane(platform, { repoUrl: REPO, environments: { staging: { targetRevision: 'main' } } });
      new a.Reference(variant, 'logs', { to: s3.Bucket, name: 'logs' });
      new a.Reference(variant, 'settings', { to: ConfigMap, name: 'settings', protect: false });
      variant.addStep('audit', { package: 'registry.example.org/team/function-audit:v1.0.0', position: 'after' });
    }),
  ).filter(Boolean);
  const named = (name: string) => objects.filter(({ metadata }) => metadata.name === name);
  expect(named('function-audit')).toMatchObject([
    { kind: 'Function', spec: { package: 'registry.example.org/team/function-audit:v1.0.0' } },
  ]);
  expect(named('provider-aws-s3').map(({ kind }) => kind)).toContain('Provider');
  expect(named('airframe-compose')[0].rules).toEqual([
    { apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'watch'] },
  ]);
});
