import { describe, expect, it } from 'vitest';
import { distFilesOf } from '../../../src/analysis/clusters/cluster.js';
import { checkoutRefusals, platformObjects, syncObstacles } from '../../../src/analysis/diff/clusters/sync.js';
import { distFromDocuments, printYaml, readFiles } from '../../../src/core/manifests/index.js';
import { installedFrom } from '../../../src/simulator/platform/load.js';
import { ROOT, scratch, writeFiles } from '../../support/files.js';
import { diffIn, request } from '../diff/support.js';
import { clusterFiles, requests, shipped, twoClusters } from './support.js';

const NAMES = ['authority', 'bucket', 'bootstrap-staging', 'environment-staging', 'packages'];
const DOCUMENTS = readFiles(
  NAMES.map((name) => `dist/${name}.k8s.yaml`),
  ROOT,
);
const PLATFORM = platformObjects('staging', distFilesOf(DOCUMENTS, 'dist'));
const installed = installedFrom(distFromDocuments(DOCUMENTS), []);

const bucket = (spec: object = {}, metadata: object = {}): any => ({
  apiVersion: 'platform.example.org/v1alpha1',
  kind: 'Bucket',
  metadata: { name: 'tiles', namespace: 'maps', ...metadata },
  spec,
});
const synced = (application: string) => (object: any) => ({ object, file: 'more.yaml', application });
const state = (own: any[], more: any[] = [], application = 'maps.staging') => ({
  installed,
  platform: [...PLATFORM, ...more.map(synced('airframe-staging'))],
  requests: own.map(synced(application)),
});
const obstacles = (base: any, head: any) =>
  syncObstacles({ base, head }).map(({ grade, message }) => `${grade}: ${message}`);

describe('a change to the requests of a cluster', () => {
  const production = { availability: 'production' };
  const lifted = { annotations: { 'airframe/allow-deletion': 'true' } };
  const sandbox = { namespace: 'maps-sandbox' };
  const selecting = (variant: string) => ({
    crossplane: { compositionSelector: { matchLabels: { 'airframe/variant': variant } } },
  });

  it.each<[string, any[], any[], string]>([
    ["another team's namespace", [], [bucket({}, { namespace: 'other' })], 'does not admit the namespace other'],
    [
      'another kind',
      [],
      [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' } }],
      'does not admit the kind Secret',
    ],
    ['a class above the limit', [], [bucket({ size: 'large' }, sandbox)], 'spec.size must be'],
    ['a protected request removed', [bucket(production)], [], 'It cannot be deleted'],
    ['its protection ended', [bucket(production)], [bucket()], 'would end the protection'],
    ['a selector on a live request', [bucket()], [bucket(selecting('aws'))], 'cannot move to another variant'],
    ['its resources forgotten', [bucket()], [bucket({ crossplane: { resourceRefs: [] } })], 'Only Crossplane writes'],
  ])('is refused: %s', (_, before, after, reason) => {
    expect(obstacles(state(before), state(after))).toContainEqual(expect.stringMatching(`^refused: .*${reason}`));
  });

  it.each<[string, any[], any[]]>([
    ['a new request', [], [bucket({ ...production, ...selecting('gcp') })]],
    ['an ordinary edit', [bucket(production)], [bucket({ ...production, size: 'large' })]],
    ['a class within the limit', [], [bucket({}, sandbox)]],
    ['an unprotected request removed', [bucket()], []],
    ['a request removed after its protection was lifted', [bucket(production, lifted)], []],
    ['what was refused before', [bucket({}, { namespace: 'other' })], [bucket({}, { namespace: 'other' })]],
  ])('passes: %s', (_, before, after) => {
    expect(obstacles(state(before), state(after))).toEqual([]);
  });

  it('blocks when a request goes to another Application', () => {
    expect(obstacles(state([bucket()]), state([bucket()], [], 'other.staging'))).toEqual([
      expect.stringMatching(/^moved/),
    ]);
  });

  it('is not judged by a policy that Airframe cannot evaluate', () => {
    const [policy, binding] = shipped('authority').filter(({ metadata }) => metadata.name === 'airframe-git-only');
    policy.metadata.name = binding.metadata.name = binding.spec.policyName = 'own';
    policy.spec.validations = [{ expression: 'authorizer.path("/").check("get").allowed()' }];
    const more = [policy, binding];
    expect(obstacles(state([], more), state([bucket()], more))).toEqual([
      expect.stringMatching(/^not-judged: .* own /),
    ]);
  });
});

describe('an object of dist/', () => {
  it("is refused if the platform's project does not admit its kind", () => {
    const quota = { apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'a', namespace: 'maps' } };
    expect(obstacles(state([]), state([], [quota]))).toEqual([expect.stringMatching(/^refused: .*kind LimitRange/)]);
  });

  it('blocks if a cluster gets it twice with different content', () => {
    const config = shipped('environment-staging').find(({ kind }) => kind === 'ClusterProviderConfig');
    expect(obstacles(state([]), state([], [config]))).toEqual([]);
    expect(obstacles(state([]), state([], [{ ...config, spec: {} }]))).toEqual([expect.stringMatching(/^undecided/)]);
  });
});

it('blocks a refused request in diff until it is acknowledged', async () => {
  const project = shipped('environment-staging').find(({ kind }) => kind === 'AppProject');
  Object.assign(project.spec, { destinations: [{ namespace: 'team' }], namespaceResourceWhitelist: [] });
  const cwd = twoClusters(clusterFiles('staging', { revision: 'main', extra: [project] }));
  writeFiles(cwd, requests('staging', request('a'), { ...request('b'), metadata: { name: 'b', namespace: 'other' } }));
  const report = await diffIn(cwd, ['--base', 'main']);
  expect(report).toMatchObject({ exitCode: 1, objects: [{ grade: 'refused', cluster: 'staging', name: 'b' }] });
  writeFiles(cwd, { 'acknowledgements.yaml': printYaml([[{ id: report.objects[0].id, reason: 'Known.' }]]) });
  expect((await diffIn(cwd, ['--base', 'main'])).exitCode).toBe(0);
});

it('takes a file that tells Argo CD to skip it as removed', async () => {
  const marked = (files: Record<string, string>, name: string) => ({
    [name]: `${files[name]}# +argocd:skip-file-rendering\n`,
  });
  const limits = { 'dist/limits.yaml': printYaml([{ apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'a' } }]) };
  const cwd = twoClusters(limits);
  writeFiles(cwd, marked(requests('staging', request('a')), 'requests/maps/staging/all.yaml'));
  writeFiles(cwd, marked(limits, 'dist/limits.yaml'));
  expect(await diffIn(cwd, ['--base', 'main'])).toMatchObject({
    effects: [{ grade: 'deleted', cluster: 'staging', requests: ['team/a'] }],
    objects: [{ grade: 'removed', cluster: 'staging', kind: 'LimitRange' }],
  });
});

describe('a request from --checkout', () => {
  const said = (object: any) => checkoutRefusals('staging', state([object])).map(({ message }) => message);

  it('is tried as a new one against the project and the policies', () => {
    expect(said(bucket({ size: 'large' }, { namespace: 'maps-sandbox' })).join()).toContain('spec.size must be');
    expect(said(bucket({}, { namespace: 'other' })).join()).toContain('does not admit the namespace other');
    expect(said(bucket({ availability: 'production' }))).toEqual([]);
  });

  it('is warned of by diff, and does not block', async () => {
    const team = { repoURL: 'git@git.example.org:maps/requests.git', path: 'live' };
    const extra = shipped('environment-staging').filter(({ kind }) => kind === 'AppProject');
    const cwd = twoClusters(clusterFiles('staging', { revision: 'main', team, extra }));
    const other = scratch({ 'live/x.yaml': printYaml([request('x')]) });
    const report = await diffIn(cwd, ['--base', 'main', '--checkout', `maps=${other}`]);
    expect(report).toMatchObject({ exitCode: 0, codes: ['checkout-not-admitted'] });
  });
});
