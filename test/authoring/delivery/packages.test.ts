import { describe, expect, it } from 'vitest';
import type { ProviderConfigProps } from '../../../src/authoring/delivery/index.js';
import { controlPlane, KINDS, product, secretRef } from './fixtures.js';

const CONTRIB = 'xpkg.crossplane.io/crossplane-contrib';
const using = (...kinds: (typeof KINDS.rds)[]) => [product('Store', { only: kinds })];
const installed = (plane: ReturnType<typeof controlPlane>) =>
  Object.fromEntries(
    [...plane.ofKind('Provider'), ...plane.ofKind('Function')].map(({ metadata, spec }) => [
      metadata.name,
      spec.package,
    ]),
  );
const withConfigs = (...providerConfigs: ProviderConfigProps[]) => ({
  environments: { staging: { targetRevision: 'main', providerConfigs } },
});
const wave = (object) => Number(object.metadata.annotations['argocd.argoproj.io/sync-wave']);

describe('packages', () => {
  it('installs what the variants use, and pins the family before its members', () => {
    const plane = controlPlane(using(KINDS.rds, KINDS.ec2, KINDS.secret, KINDS.usage));
    expect(installed(plane)).toEqual({
      'crossplane-contrib-provider-family-aws': `${CONTRIB}/provider-family-aws:v2.6.0`,
      'provider-aws-ec2': `${CONTRIB}/provider-aws-ec2:v2.6.0`,
      'provider-aws-rds': `${CONTRIB}/provider-aws-rds:v2.6.0`,
      'function-go-templating': `${CONTRIB}/function-go-templating:v0.13.3`,
    });
    const [family, member] = plane.ofKind('Provider');
    expect(wave(family)).toBeLessThan(wave(member));
  });

  it('activates managed kinds, and grants Crossplane the kinds of no provider', () => {
    const config = { ...KINDS.object, kind: 'ProviderConfig', plural: 'providerconfigs' };
    const plane = controlPlane(using(KINDS.rds, KINDS.job, KINDS.usage, KINDS.store, config));
    expect(plane.ofKind('ManagedResourceActivationPolicy')[0].spec.activate).toEqual([
      'instances.rds.aws.m.upbound.io',
    ]);
    const role = plane.ofKind('ClusterRole').find(({ metadata }) => metadata.name === 'airframe-compose');
    expect(role.metadata.labels).toEqual({ 'rbac.crossplane.io/aggregate-to-crossplane': 'true' });
    expect(role.rules).toMatchObject([{ apiGroups: ['batch'], resources: ['jobs'] }]);
  });

  it('has no activation policy when nothing is managed', () => {
    expect(controlPlane(using(KINDS.job)).ofKind('ManagedResourceActivationPolicy')).toEqual([]);
  });

  it('gives a platform on one cloud nothing of the others', () => {
    const props = withConfigs(
      { provider: 'aws', source: 'IRSA', roleArn: 'arn:aws:iam::1:role/x' },
      { provider: 'azure', source: 'Secret', secretRef },
      { provider: 'gcp', source: 'InjectedIdentity', projectId: 'p' },
    );
    const { all } = controlPlane(using(KINDS.sql), { ...props, packages: { 'provider-opentofu': 'v1.1.10' } });
    expect(JSON.stringify(all)).toContain('gcp.m.upbound.io');
    expect(JSON.stringify(all)).not.toMatch(/aws|azure|opentofu/);
  });

  it('takes a version, a digest or a whole reference as an override', () => {
    const digest = `sha256:${'a'.repeat(64)}`;
    const packages = {
      'provider-opentofu': 'v1.1.10',
      'provider-kubernetes': digest,
      'provider-aws-rds': 'xpkg.upbound.io/upbound/provider-aws-rds:v2.7.0',
      'function-go-templating': 'v0.13.0',
    };
    expect(installed(controlPlane(using(KINDS.workspace, KINDS.object, KINDS.rds), { packages }))).toEqual({
      'provider-opentofu': 'xpkg.upbound.io/upbound/provider-opentofu:v1.1.10',
      'provider-kubernetes': `${CONTRIB}/provider-kubernetes@${digest}`,
      'provider-aws-rds': 'xpkg.upbound.io/upbound/provider-aws-rds:v2.7.0',
      'upbound-provider-family-aws': 'xpkg.upbound.io/upbound/provider-family-aws:v2.7.0',
      'function-go-templating': `${CONTRIB}/function-go-templating:v0.13.0`,
    });
  });

  it('refuses two versions of a package or a family until one is chosen', () => {
    const newer = { ...KINDS.ec2, package: `${CONTRIB}/provider-aws-ec2:v2.7.0` };
    expect(() => controlPlane(using(KINDS.ec2, newer))).toThrow(/one version of provider-aws-ec2.*v2.6.0.*v2.7.0/s);
    expect(() => controlPlane(using(KINDS.rds, newer))).toThrow(/one version of provider-family-aws/);
    const plane = controlPlane(using(KINDS.rds, newer), { packages: { 'provider-family-aws': 'v2.7.0' } });
    expect(installed(plane)['crossplane-contrib-provider-family-aws']).toMatch(/:v2.7.0$/);
  });

  it('asks for the package of a provider kind that has none recorded', () => {
    const products = using({ ...KINDS.rds, package: undefined });
    expect(() => controlPlane(products)).toThrow(/store\/only.*Instance of rds.aws.m.upbound.io needs a provider/s);
    const named = controlPlane(products, { packages: { 'rds.aws.m.upbound.io': KINDS.rds.package! } });
    expect(installed(named)['provider-aws-rds']).toBe(KINDS.rds.package);
    const elsewhere = controlPlane(products, { packages: { 'rds.aws.m.upbound.io': false } });
    expect(elsewhere.ofKind('Provider')).toEqual([]);
    expect(elsewhere.ofKind('ManagedResourceActivationPolicy')).toHaveLength(1);
  });

  it('refuses an override that is misspelt or no package', () => {
    const products = using(KINDS.rds);
    expect(() => controlPlane(products, { packages: { 'provider-aws-rdss': 'v1' } })).toThrow(
      /mean "provider-aws-rds"/,
    );
    expect(() => controlPlane(products, { packages: { 'provider-aws-rds': 'a/b' } })).toThrow(/no package/);
  });

  it('sends every registry to one mirror', () => {
    const registry = { mirror: 'mirror.example.org:5000/xpkg', pullSecret: 'mirror' };
    const configs = controlPlane(using(KINDS.rds, KINDS.workspace), { registry }).ofKind('ImageConfig');
    expect(configs.map(({ spec }) => [spec.matchImages[0].prefix, spec.rewriteImage?.prefix ?? spec.registry])).toEqual(
      [
        [`${CONTRIB}/`, 'mirror.example.org:5000/xpkg/crossplane-contrib/'],
        ['xpkg.upbound.io/upbound/', 'mirror.example.org:5000/xpkg/upbound/'],
        ['mirror.example.org:5000/xpkg/', { authentication: { pullSecretRef: { name: 'mirror' } } }],
      ],
    );
  });
});

describe('runtime configs', () => {
  it('turns on watches, and gives OpenTofu time and concurrency', () => {
    const plane = controlPlane(using(KINDS.object, KINDS.workspace));
    const args = plane.ofKind('Provider').map(({ spec }) => {
      const config = plane
        .ofKind('DeploymentRuntimeConfig')
        .find((one) => one.metadata.name === spec.runtimeConfigRef.name);
      return config.spec.deploymentTemplate.spec.template.spec.containers;
    });
    expect(args).toEqual([
      [{ name: 'package-runtime', args: ['--enable-watches'] }],
      [{ name: 'package-runtime', args: ['--timeout=90m', '--max-reconcile-rate=5'] }],
    ]);
  });

  it('runs one Workspace at a time if the configs differ in their Git login', () => {
    const backend = { type: 's3', settings: { bucket: 'state' } };
    const config = (name: string) => ({
      provider: 'opentofu',
      name,
      backend,
      files: { '.git-credentials': { namespace: 'crossplane-system', name, key: 'git' } },
    });
    const plane = controlPlane(using(KINDS.workspace), withConfigs(config('default'), config('other')));
    expect(JSON.stringify(plane.ofKind('DeploymentRuntimeConfig'))).toContain('--max-reconcile-rate=1');
  });

  it("gives each of a cloud's pods the identity of its environment", () => {
    const on = (roleArn: string) => withConfigs({ provider: 'aws', source: 'IRSA', roleArn }).environments.staging;
    const { files } = controlPlane(using(KINDS.rds), { environments: { staging: on('one'), production: on('two') } });
    const roles = (id: string) =>
      files
        .get(id)!
        .flatMap(({ spec }) => spec.serviceAccountTemplate?.metadata.annotations['eks.amazonaws.com/role-arn'] ?? []);
    expect(roles('environment-staging')).toEqual(['one', 'one']);
    expect(roles('environment-production')).toEqual(['two', 'two']);
  });
});

describe('provider configs', () => {
  const tofu = (settings: object, more = {}) => ({ provider: 'opentofu', backend: { type: 's3', settings }, ...more });
  const refusal =
    (...configs: any[]) =>
    () =>
      controlPlane(using(KINDS.rds), withConfigs(...configs));
  const aws = { provider: 'aws', source: 'PodIdentity' };

  it.each([
    ['a provider in use without a config', [], /aws provider, which has no config/],
    ['two of one name', [aws, aws], /Two aws configs are named "default"/],
    ['an unknown key', [{ ...aws, secretAccessKey: 'hunter2' }], /providerConfigs\[0\].*secretAccessKey/s],
    ['a credential in a backend', [aws, tofu({ secret_key: 'hunter2' })], /secret_key would put a credential/],
    [
      'a credential in HCL',
      [aws, tofu({}, { configuration: 'provider "x" { password = "hunter2" }' })],
      /password would/,
    ],
    ['local state', [aws, { provider: 'opentofu', backend: { type: 'local', settings: {} } }], /remote backend/],
    [
      'two identities for one pod',
      [1, 2].map((n) => ({ provider: 'aws', name: `n${n}`, source: 'IRSA', roleArn: `role${n}` })),
      /one identity only/,
    ],
  ])('refuses %s, and never repeats a secret', (_, configs, message) => {
    expect(refusal(...configs)).toThrow(message);
    expect(refusal(...configs)).not.toThrow(/hunter2/);
  });

  it('passes only the settings to a module that has a backend block', () => {
    const backend = { type: 's3', settings: { bucket: 'state', use_lockfile: true }, inModule: true };
    const plane = controlPlane(using(KINDS.workspace), withConfigs({ provider: 'opentofu', backend }));
    expect(plane.ofKind('ClusterProviderConfig')[0].spec).toEqual({
      backendFile: 'bucket = "state"\nuse_lockfile = true\n',
      pluginCache: false,
    });
  });
});
