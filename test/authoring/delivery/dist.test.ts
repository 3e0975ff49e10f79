import { describe, expect, it } from 'vitest';
import { groupOf } from '../../../src/core/model/objects.js';
import { applicationsOf, DIST, ENVIRONMENTS, OBJECTS, syncOptionsOf, waveOf } from './dist.js';

const ofKind = (kind: string, objects = OBJECTS) => objects.filter((object) => object.kind === kind);

describe('our own dist/', () => {
  it('has staging and production, and every file is synced by one of them', () => {
    expect(ENVIRONMENTS).toEqual(['production', 'staging']);
    const synced = ENVIRONMENTS.map(applicationsOf).flatMap(({ bootstrap, platform, teams }) => [
      ...bootstrap.files,
      ...platform.files,
      ...teams.files,
    ]);
    expect(new Set(synced)).toEqual(new Set(DIST.keys()));
  });

  it.each(ENVIRONMENTS)('gives %s each object once, and its project admits them all', (environment) => {
    const { project, bootstrap, platform, teams } = applicationsOf(environment);
    const objects = [...bootstrap.objects, ...platform.objects, ...teams.objects];
    const ids = objects.map(({ apiVersion, kind, metadata }) =>
      [apiVersion, kind, metadata.namespace, metadata.name].join(),
    );
    expect(ids).toEqual([...new Set(ids)]);
    const refused = objects.filter(({ apiVersion, kind, metadata }) => {
      const list = project.spec[metadata.namespace ? 'namespaceResourceWhitelist' : 'clusterResourceWhitelist'];
      return !list.some((entry) => entry.kind === kind && ['*', groupOf(apiVersion)].includes(entry.group));
    });
    expect(refused).toEqual([]);
  });

  it.each(ENVIRONMENTS)("syncs what lies in a team's namespace apart from the namespace, in %s", (environment) => {
    const { platform, teams } = applicationsOf(environment);
    const namespaces = ofKind('Namespace', platform.objects).map(({ metadata }) => metadata.name);
    const inside = (objects: any[]) => objects.filter(({ metadata }) => namespaces.includes(metadata.namespace));
    expect(inside(platform.objects)).toEqual([]);
    expect(inside(teams.objects)).toHaveLength(namespaces.length);
  });

  it.each(ENVIRONMENTS)('orders %s so that each object follows what it needs', (environment) => {
    const { objects } = applicationsOf(environment).platform;
    const waves = (kind: string) => ofKind(kind, objects).map(waveOf);
    for (const [first, then] of [
      ['DeploymentRuntimeConfig', 'Provider'],
      ['ManagedResourceActivationPolicy', 'Provider'],
      ['Provider', 'ClusterProviderConfig'],
      ['Function', 'Composition'],
      ['CompositeResourceDefinition', 'Composition'],
      ['Composition', 'Application'],
      ['AppProject', 'Application'],
      ['ValidatingAdmissionPolicyBinding', 'Application'],
    ] as const) {
      expect(waves(first).length * waves(then).length, `${first}, ${then}`).toBeGreaterThan(0);
      expect(Math.max(...waves(first)), `${first}, ${then}`).toBeLessThan(Math.min(...waves(then)));
    }
    const names = (kind: string) => ofKind(kind, objects).map(({ metadata }) => metadata.name);
    for (const { spec } of ofKind('Provider'))
      expect(names('DeploymentRuntimeConfig')).toContain(spec.runtimeConfigRef.name);
    for (const { spec } of ofKind('Composition'))
      expect(names('Function')).toContain(spec.pipeline[0].functionRef.name);
  });

  it.each(['CompositeResourceDefinition', 'Composition', 'Provider', 'ClusterProviderConfig', 'Namespace'])(
    'keeps every %s through a prune and the deletion of its Application',
    (kind) => {
      expect(ofKind(kind)).not.toEqual([]);
      for (const object of ofKind(kind)) {
        expect(syncOptionsOf(object)).toEqual(expect.arrayContaining(['Prune=false', 'Delete=false']));
      }
    },
  );

  it("has Applications that cascade nothing, and of which only the platform's diff on the server", () => {
    for (const { metadata, spec } of ofKind('Application')) {
      expect(metadata.finalizers).toBeUndefined();
      expect(metadata.annotations['argocd.argoproj.io/compare-options']).toBe(
        `ServerSideDiff=${metadata.name.startsWith('airframe-')}`,
      );
      expect(spec.syncPolicy.syncOptions).toEqual(expect.arrayContaining(['ServerSideApply=true', 'Delete=false']));
    }
  });

  it('has every policy on, each with its binding', () => {
    const policies = ofKind('ValidatingAdmissionPolicy').map(({ metadata }) => metadata.name);
    expect(new Set(policies.map((name) => name.split('.')[0]))).toEqual(
      new Set(['git-only', 'variant', 'protect', 'protect-namespace', 'classes'].map((name) => `airframe-${name}`)),
    );
    expect(ofKind('ValidatingAdmissionPolicyBinding').map(({ spec }) => spec.policyName)).toEqual(policies);
  });
});
