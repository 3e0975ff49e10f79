import { ApiObject, App, Chart, YamlOutputType } from 'cdk8s';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { AwsDatabase } from '../../../products/database/aws.js';
import { contract } from '../../../products/database/contract.js';
import { ControlPlane } from '../../../src/authoring/delivery/index.js';
import { Platform, Product } from '../../../src/index.js';
import { readFiles } from '../../../src/core/manifests/index.js';
import { docExample } from '../../support/docs.js';
import { scratch } from '../../support/files.js';
import { REPO } from './fixtures.js';

const MINIMAL = (platform: Platform) =>
  new ControlPlane(platform, { repoUrl: REPO, environments: { staging: { targetRevision: 'main' } } });

const example = (page: string, name: string) => (platform: Platform) =>
  // oxlint-disable-next-line no-implied-eval
  new Function('ControlPlane', 'platform', docExample(page, name))(ControlPlane, platform);

/** The objects of a platform that has the Database on AWS alone, added after its control plane. */
function synth(addControlPlane: (platform: Platform) => unknown, more?: (app: App) => unknown, appProps = {}): any[] {
  const outdir = scratch();
  const app = new App({ outdir, ...appProps });
  const platform = new Platform(app, 'platform');
  addControlPlane(platform);
  new AwsDatabase(new Product(platform, 'database', { contract, protectWhen: { availability: ['production'] } }));
  more?.(app);
  app.synth();
  return readFiles(['.'], outdir).map(({ value }) => value);
}

describe('ControlPlane', () => {
  it("gives the docs' platform on AWS nothing of the other clouds, and guards its XRD", () => {
    const objects = synth(example('operate/argo-cd.md', 'control-plane'));
    const ofKind = (kind: string) => objects.filter((object) => object.kind === kind);
    expect(ofKind('Provider').map(({ metadata }) => metadata.name)).toContain('provider-aws-rds');
    expect(JSON.stringify(objects)).not.toMatch(/provider-(azure|gcp|opentofu)|(azure|gcp|opentofu)\.m\./);
    expect(ofKind('ClusterProviderConfig')).toHaveLength(2);
    expect(ofKind('CompositeResourceDefinition')[0].metadata.annotations).toMatchObject({
      'airframe/protected-when': '{"availability":["production"]}',
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
    });
  });

  it("turns on every policy of the docs' example", () => {
    const policies = synth(example('operate/access-control.md', 'authority')).filter(
      ({ kind }) => kind === 'ValidatingAdmissionPolicy',
    );
    expect(policies.map(({ metadata }) => metadata.name.replace('.platform.example.org', ''))).toEqual([
      'airframe-git-only',
      'airframe-variant.databases',
      'airframe-protect.databases',
      'airframe-protect-namespace.databases',
      'airframe-classes.sandbox',
    ]);
  });

  it("admits the kinds of the platform's own charts, and not those that variants compose", () => {
    const objects = synth(MINIMAL, (app) => {
      new ApiObject(new Chart(app, 'extras'), 'quota', { apiVersion: 'v1', kind: 'ResourceQuota' });
    });
    const { spec } = objects.find(({ kind }) => kind === 'AppProject');
    expect(spec.namespaceResourceWhitelist).toContainEqual({ group: '', kind: 'ResourceQuota' });
    expect(JSON.stringify(spec)).not.toContain('rds.aws');
  });

  it.each([
    ['quotas', 1],
    ['in-team-namespaces-quotas', 0],
  ])("warns of an object in a team's namespace that would stall the platform: chart %s", (id, warnings) => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const environments = { staging: { targetRevision: 'main' } };
    const teams = { maps: { namespaces: { maps: {} } } };
    synth(
      (platform) => new ControlPlane(platform, { repoUrl: 'https://git.example.org/a.git', environments, teams }),
      (app) =>
        new ApiObject(new Chart(app, id, { namespace: 'maps' }), 'quota', { apiVersion: 'v1', kind: 'ResourceQuota' }),
    );
    expect(warn.mock.calls.filter(([text]) => text.includes("objects in a team's namespace"))).toHaveLength(warnings);
  });

  it.each([
    ['a reserved prefix', (app) => new Chart(app, 'environment-extras'), {}, 'No cluster would sync'],
    ['a nested chart', (app) => new Chart(new Chart(app, 'a'), 'b'), {}, 'number every file'],
    ['a dependency', (app) => new Chart(app, 'a').addDependency(new Chart(app, 'b')), {}, 'number every file'],
    ['another layout', undefined, { yamlOutputType: YamlOutputType.FILE_PER_APP }, 'one .k8s.yaml file for each chart'],
  ])('refuses %s, which the Applications would not find', (_, more, appProps, message) => {
    expect(() => synth(MINIMAL, more, appProps)).toThrow(message);
  });
});
