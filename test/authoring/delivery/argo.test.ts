import { describe, expect, it } from 'vitest';
import { controlPlane, KINDS, product, REPO } from './fixtures.js';

const products = [product('Store', { aws: [KINDS.rds] })];
const teams = {
  maps: { namespaces: { maps: {}, tiles: {} } },
  mail: { namespaces: { mail: {} }, repoUrl: 'git@x.org:m.git' },
};
const named = (objects: any[], name: string) => objects.find(({ metadata }) => metadata.name === name);

describe('Argo CD', () => {
  it("reads a cluster's revision from the main branch, and the platform from that revision", () => {
    const environments = { staging: { targetRevision: 'main' }, production: { targetRevision: 'v1.4.0' } };
    const applications = controlPlane(products, { environments, branch: 'trunk' }).ofKind('Application');
    expect(named(applications, 'airframe-production.bootstrap').spec.source).toEqual({
      repoURL: REPO,
      path: 'dist',
      targetRevision: 'trunk',
      directory: { include: 'bootstrap-production.k8s.yaml' },
    });
    const revisions = (name: string) => named(applications, name).spec.sources.map((one) => one.targetRevision);
    expect([revisions('airframe-staging'), revisions('airframe-production')]).toEqual([
      ['main', 'main'],
      ['v1.4.0', 'v1.4.0'],
    ]);
  });

  it("admits only product kinds, from the team's repository, into its namespaces", () => {
    const plane = controlPlane(products, { teams });
    const server = 'https://kubernetes.default.svc';
    expect(named(plane.ofKind('AppProject'), 'maps.staging').spec).toEqual({
      sourceRepos: [REPO],
      destinations: ['maps', 'tiles'].map((namespace) => ({ server, namespace })),
      namespaceResourceWhitelist: [{ group: 'shop.example.org', kind: 'Store' }],
    });
    expect(named(plane.ofKind('Application'), 'mail.staging').spec).toMatchObject({
      project: 'mail.staging',
      destination: { server, namespace: 'mail' },
      source: { repoURL: 'git@x.org:m.git', path: 'requests/mail/staging', targetRevision: 'HEAD' },
      syncPolicy: { automated: { prune: true, allowEmpty: true } },
    });
  });

  it('gives each Application a destination that its project admits', () => {
    const plane = controlPlane(products, { teams });
    for (const { spec } of plane.ofKind('Application')) {
      const admitted = named(plane.ofKind('AppProject'), spec.project).spec.destinations.map((to) => to.namespace);
      expect(admitted.includes('*') || admitted.includes(spec.destination.namespace), spec.project).toBe(true);
    }
    expect(named(plane.ofKind('Application'), 'maps.staging').spec.destination.namespace).toBe('maps');
  });

  it("applies a team's changes before its prunes, which wait for no unchanged request", () => {
    const { syncOptions } = named(controlPlane(products, { teams }).ofKind('Application'), 'maps.staging').spec
      .syncPolicy;
    expect(syncOptions).toEqual(expect.arrayContaining(['PruneLast=true', 'ApplyOutOfSyncOnly=true']));
  });

  it('admits nothing for a team while there is no product', () => {
    const { spec } = named(controlPlane([], { teams }).ofKind('AppProject'), 'maps.staging');
    expect(spec.namespaceResourceBlacklist).toEqual([{ group: '*', kind: '*' }]);
  });

  it('writes no empty list or false flag, which Argo CD would drop and then see as drift', () => {
    const { all } = controlPlane(products, { teams });
    const argo = all.filter(({ apiVersion }) => apiVersion.startsWith('argoproj.io/'));
    expect(argo).toHaveLength(8);
    expect(JSON.stringify(argo)).not.toMatch(/:(\[\]|\{\}|false|null)/);
  });
});
