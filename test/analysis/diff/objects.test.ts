import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { distFilesOf } from '../../../src/analysis/clusters/cluster.js';
import { isBlocking } from '../../../src/analysis/diff/objects/change.js';
import { compareObjects } from '../../../src/analysis/diff/objects/compare.js';
import { printYaml, readFiles } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { ROOT, writeFiles } from '../../support/files.js';
import { shipped } from '../clusters/support.js';
import { diffIn, project } from './support.js';

const DIST = distFilesOf(readFiles(['dist'], ROOT), 'dist');
const OPTIONS = 'argocd.argoproj.io/sync-options';

/** Compares this repository's dist/ with a copy in which `edit` has changed one object, or removed it with `null`. */
function judge(kind: string, name: string, edit: (object: any) => unknown) {
  const isIt = ({ value }: any) => value.kind === kind && `${value.metadata.name} ${value.apiVersion}`.includes(name);
  const target = DIST.flatMap(({ documents }) => documents).find(isIt)!;
  const value = structuredClone(target.value);
  const replacement = edit(value) === null ? [] : [{ ...target, value }];
  const head = DIST.map((file) => ({
    ...file,
    documents: file.documents.flatMap((it) => (it === target ? replacement : it)),
  }));
  return compareObjects({ base: DIST, head });
}

function added(...objects: any[]) {
  const documents = objects.map((value) => ({ value })) as any;
  return compareObjects({ base: DIST, head: [...DIST, { name: 'more.k8s.yaml', documents }] }).map(
    ({ grade }) => grade,
  );
}

const remove = () => null;
const version = (tag: string) => (it: any) => (it.spec.package = it.spec.package.replace(/:[^:]+$/, tag));
const annotate = (key: string, value: string) => (it: any) => (it.metadata.annotations[key] = value);
const deployment = (spec: object) => (it: any) => (it.spec.deploymentTemplate = { spec });
const container = (fields: object) => deployment({ template: { spec: { containers: [fields] } } });
const POLICY = 'ValidatingAdmissionPolicy';

describe('an object of dist/', () => {
  it.each<[string, string, string, string, (object: any) => unknown]>([
    ['other-account', 'another subscription', 'ClusterProviderConfig', 'azure', (it) => (it.spec.subscriptionID = 'x')],
    ['other-account', 'another backend', 'ClusterProviderConfig', 'opentofu', (it) => (it.spec.configuration += ' ')],
    [
      'other-account',
      'another role',
      'DeploymentRuntimeConfig',
      'aws-rds',
      (it) => delete it.spec.serviceAccountTemplate.metadata.annotations,
    ],
    ['other-account', 'another runtime', 'Provider', 'aws-rds', (it) => delete it.spec.runtimeConfigRef],
    ['in-use', 'removed', 'ClusterProviderConfig', 'gcp', remove],
    ['in-use', 'removed', 'Provider', 'aws-rds', remove],
    ['in-use', 'removed', 'Provider', 'family-gcp', remove],
    ['in-use', 'removed', 'Provider', 'opentofu', remove],
    ['in-use', 'removed', 'Function', 'go-templating', remove],
    ['in-use', 'removed', 'DeploymentRuntimeConfig', 'aws-rds', remove],
    ['in-use', 'removed', 'ManagedResourceActivationPolicy', '', remove],
    ['updated', 'a wildcard', 'ManagedResourceActivationPolicy', '', (it) => (it.spec.activate = ['*'])],
    ['in-use', 'a composed kind lost', 'ClusterRole', 'airframe-compose', (it) => it.rules.pop()],
    ['downgrade', 'older', 'Provider', 'aws-rds', version(':v1.20.0')],
    ['not-judged', 'newer', 'Provider', 'aws-rds', version(':v10.0.0')],
    ['undecided', 'a digest', 'Provider', 'aws-rds', version(`@sha256:${'a'.repeat(64)}`)],
    ['moved', 'a fork', 'Function', '', (it) => (it.spec.package = it.spec.package.replace('-contrib', '-fork'))],
    ['removed', 'removed', POLICY, 'git-only', remove],
    ['removed', 'removed', `${POLICY}Binding`, 'git-only', remove],
    ['loosened', 'only warns', `${POLICY}Binding`, 'git-only', (it) => (it.spec.validationActions = ['Warn'])],
    ['updated', 'also audits', `${POLICY}Binding`, 'git-only', (it) => it.spec.validationActions.push('Audit')],
    [
      'undecided',
      'a selector',
      `${POLICY}Binding`,
      'git-only',
      (it) => (it.spec.matchResources = { objectSelector: {} }),
    ],
    ['loosened', 'fails open', POLICY, 'git-only', (it) => (it.spec.failurePolicy = 'Ignore')],
    ['loosened', 'a validation gone', POLICY, 'variant.databases', (it) => it.spec.validations.pop()],
    [
      'loosened',
      'an operation gone',
      POLICY,
      'git-only',
      (it) => it.spec.matchConstraints.resourceRules[0].operations.pop(),
    ],
    ['loosened', 'an exemption', POLICY, 'git-only', (it) => it.spec.matchConditions.push({ expression: 'false' })],
    ['undecided', 'another expression', POLICY, 'git-only', (it) => (it.spec.validations[0].expression += ' || true')],
    ['updated', 'another message', POLICY, 'git-only', (it) => (it.spec.validations[0].message = 'No.')],
    ['loosened', 'a verb', 'ClusterRole', 'airframe-viewer', (it) => it.rules[0].verbs.push('delete')],
    ['loosened', 'a wildcard', 'ClusterRole', 'airframe-viewer', (it) => (it.rules[0].resources = ['*'])],
    ['updated', 'reordered', 'ClusterRole', 'airframe-viewer', (it) => it.rules[0].verbs.reverse()],
    ['updated', 'narrowed', 'ClusterRole', 'airframe-viewer', (it) => it.rules[0].verbs.pop()],
    ['removed', 'removed', 'ClusterRole', 'airframe-viewer', remove],
    ['loosened', 'a subject', 'RoleBinding', '', (it) => it.subjects.push({ kind: 'Group', name: 'all' })],
    ['loosened', 'another role', 'ClusterRoleBinding', '', (it) => (it.roleRef.name = 'cluster-admin')],
    [
      'loosened',
      'its tier lost',
      'Namespace',
      'sandbox',
      (it) => delete it.metadata.labels['platform.example.org/tier'],
    ],
    ['removed', 'removed', 'Namespace', 'sandbox', remove],
    ['moved', 'another path', 'Application', 'maps.', (it) => (it.spec.source.path = 'other')],
    ['moved', 'another repository', 'Application', 'maps.', (it) => (it.spec.source.repoURL += 'x')],
    ['moved', 'another branch', 'Application', '.bootstrap', (it) => (it.spec.source.targetRevision = 'x')],
    ['unprotected', 'a finalizer', 'Application', 'maps.', (it) => (it.metadata.finalizers = ['resources-finalizer'])],
    ['unprotected', 'cascades', 'Application', 'maps.', (it) => (it.spec.syncPolicy.syncOptions = [])],
    ['loosened', 'any repository', 'AppProject', 'maps.', (it) => it.spec.sourceRepos.push('*')],
    ['loosened', 'any kind', 'AppProject', 'maps.', (it) => delete it.spec.namespaceResourceWhitelist],
    ['unprotected', 'prunable', 'CompositeResourceDefinition', '', (it) => delete it.metadata.annotations[OPTIONS]],
    ['unprotected', 'replaced', 'Composition', '', (it) => (it.metadata.annotations[OPTIONS] += ',Replace=true')],
    ['frozen', 'not reconciled', 'Application', 'maps.', annotate('argocd.argoproj.io/skip-reconcile', 'true')],
    ['frozen', 'switched off', 'Application', 'maps.', (it) => (it.spec.syncPolicy.automated.enabled = false)],
    ['frozen', 'never pruned', 'Application', 'maps.', (it) => delete it.spec.syncPolicy.automated.prune],
    ['frozen', 'drift ignored', 'Application', 'maps.', (it) => (it.spec.ignoreDifferences = [{ kind: '*' }])],
    ['frozen', 'paused', 'Provider', 'aws-rds', annotate('crossplane.io/paused', 'true')],
    ['frozen', 'paused', 'CompositeResourceDefinition', '', annotate('crossplane.io/paused', 'true')],
    ['frozen', 'skipped', 'Composition', '', annotate('argocd.argoproj.io/hook', 'Skip')],
    ['frozen', 'stopped', 'DeploymentRuntimeConfig', 'aws-rds', deployment({ replicas: 0 })],
    ['moved', 'another image', 'DeploymentRuntimeConfig', 'aws-rds', container({ image: 'example.org/other' })],
    [
      'undecided',
      'no policies',
      'DeploymentRuntimeConfig',
      'aws-rds',
      container({ args: ['--no-enable-management-policies'] }),
    ],
    ['not-judged', 'more logs', 'DeploymentRuntimeConfig', 'aws-rds', container({ args: ['--debug'] })],
    [
      'undecided',
      'two revisions',
      'Application',
      'airframe-production ',
      (it) => (it.spec.sources[1].targetRevision = 'x'),
    ],
    ['simulated', 'a template', 'Composition', '', (it) => (it.spec.pipeline[0].step = 'other')],
    ['not-judged', 'a health check', 'ConfigMap', '', (it) => (it.data.other = 'x')],
  ])('is %s: %s, %s %s', (grade, _, kind, name, edit) => {
    expect(judge(kind, name, edit).map((change) => change.grade)).toEqual([grade]);
  });

  it('is in use for each active kind that the catalogue composes', () => {
    const { activate } = shipped('packages').find(({ kind }) => kind === 'ManagedResourceActivationPolicy').spec;
    const grades = activate.map(
      (_: string, at: number) =>
        judge('ManagedResourceActivationPolicy', '', (it) => it.spec.activate.splice(at, 1))[0]!.grade,
    );
    expect(new Set(grades)).toEqual(new Set(['in-use']));
  });

  it('blocks when it is new and grants a role, unless it comes with a new team', () => {
    const binding = DIST.flatMap(({ documents }) => documents).find(({ value }: any) => value.kind === 'RoleBinding')!;
    const inNamespace = (namespace: string) => ({ ...(binding.value as any), metadata: { name: 'more', namespace } });
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'new' } };
    expect(added(inNamespace('maps'))).toEqual(['loosened']);
    expect(added(inNamespace('new'), namespace)).toEqual(['created', 'created']);
    expect(added({ apiVersion: 'example.org/v1', kind: 'Thing', metadata: { name: 'a' } }, 'text')).toEqual([
      'not-judged',
      'not-judged',
    ]);
  });

  it("blocks a new project or Application that reaches beyond a team's own namespaces and the products", () => {
    const [project, application] = ['AppProject', 'Application'].map((kind) =>
      shipped('environment-staging').find((it) => it.kind === kind),
    );
    const named = (object: any, name: string, spec: object) => ({
      ...object,
      metadata: { name },
      spec: { ...object.spec, ...spec },
    });
    const namespace = (name: string) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    const into = (name: string) => ({ destinations: [{ namespace: name }] });
    const team = named(application, 'new.staging', { project: 'new.staging' });
    expect(added(named(project, 'new.staging', into('new')), team, namespace('new'))).toEqual([
      'created',
      'created',
      'created',
    ]);
    expect(added(named(project, 'maps.another', {}))).toEqual(['created']);
    for (const objects of [
      [named(project, 'new.staging', into('maps'))],
      [named(project, 'new.staging', into('*'))],
      [named(project, 'new.staging', into('kube-system')), namespace('kube-system')],
      [named(project, 'maps.another', { namespaceResourceWhitelist: [{ group: '', kind: 'Secret' }] })],
      [named(application, 'new.staging', { project: 'default' })],
      [named(application, 'new.staging', { project: 'airframe-staging' })],
    ])
      expect(added(...objects)).toContain('loosened');
  });

  it('blocks a default channel that no Composition has', () => {
    const select = (matchLabels: object) =>
      judge(
        'CompositeResourceDefinition',
        'buckets',
        (it) => (it.spec.defaultCompositionRevisionSelector = { matchLabels }),
      );
    expect(select({ 'airframe/channel': 'stabel' }).map(({ grade }) => grade)).toEqual(['undecided', 'simulated']);
    expect(select({ 'airframe/variant': 'aws' }).map(({ grade }) => grade)).toEqual(['simulated']);
  });

  it('blocks a new mirror of the packages', () => {
    const config = (spec: object) => ({ apiVersion: 'pkg.crossplane.io/v1beta1', kind: 'ImageConfig', spec });
    expect(added(config({ rewriteImage: { prefix: 'example.org' } }))).toEqual(['moved']);
    expect(added(config({ registry: {} }))).toEqual(['not-judged']);
  });

  it('names a new waiver, and does not block it', () => {
    const waivers = [{ code: 'ambiguous-selector', resource: 'subnet', reason: 'One network.' }];
    const [waived] = judge('Composition', '', annotate('airframe/waivers', JSON.stringify(waivers)));
    expect(waived).toMatchObject({
      grade: 'waived',
      message: 'verify no longer fails on ambiguous-selector at subnet. The reason: One network.',
    });
    expect(isBlocking(waived!)).toBe(false);
  });

  it('does not block because a product or a variant is added', () => {
    const base = DIST.filter(({ name }) => name !== 'cache.k8s.yaml').map((file) => ({
      ...file,
      documents: file.documents
        .filter(({ value }: any) => !/caches\.|^gcp\.databases/.test(value.metadata.name))
        .map((document) => {
          const text = JSON.stringify(document.value).replace(
            /,\\"Cache\\"|\\"Cache\\",|"caches(\/\w+)?",|\{"group":"platform.example.org","kind":"Cache"\},|,\\"gcp(\.databases[\w.]+)?\\"(?=[^"]*\])/g,
            (match) =>
              match.includes('gcp') && !JSON.stringify(document.value).includes('variant.databases') ? match : '',
          );
          return { ...document, value: JSON.parse(text) };
        }),
    }));
    const changes = compareObjects({ base, head: DIST });
    expect(changes.filter(isBlocking)).toEqual([]);
    expect(changes.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['ClusterRole', 'AppProject', POLICY]));
  });

  it('shows no secret', () => {
    const secret = (password: string) => [
      { name: 'a.yaml', documents: [{ value: { apiVersion: 'v1', kind: 'Secret', stringData: { password } } }] as any },
    ];
    expect(JSON.stringify(compareObjects({ base: secret('first-one'), head: secret('second-one') }))).not.toContain(
      '-one',
    );
  });
});

it('blocks the removal of the control plane until each file is acknowledged', async () => {
  const names = readdirSync(join(ROOT, 'dist')).filter((name) =>
    /^(authority|packages|bootstrap|environment)/.test(name),
  );
  const files = Object.fromEntries(names.map((name) => [`dist/${name}`, printYaml(shipped(name.split('.')[0]!))]));
  const cwd = project({ files }, { files: {} });
  const { stdout, exitCode } = await airframe(['diff', '--base', 'old'], { cwd });
  expect(exitCode).toBe(1);
  expect(stdout).not.toContain('No effect');
  const entries = stdout.slice(stdout.indexOf('- id:'), stdout.lastIndexOf('reason: ""') + 10);
  expect(entries.match(/- id:/g)!.length).toBeLessThan(20);
  writeFiles(cwd, { 'acknowledgements.yaml': entries.replaceAll('reason: ""', 'reason: Moved.') });
  const report = await diffIn(cwd, ['--base', 'old']);
  expect(report.exitCode).toBe(0);
  expect(report.objects).toHaveLength(names.flatMap((name) => shipped(name.split('.')[0]!)).length);
});
