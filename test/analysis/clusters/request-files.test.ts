// What Argo CD makes of the files in a team's folder, where that is not what a YAML parser makes of them.
import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { scratch, writeFiles } from '../../support/files.js';
import { commit, diffIn, request } from '../diff/support.js';
import { shipped, twoClusters } from './support.js';

describe("validate, in a team's folder", () => {
  const dist = Object.fromEntries(
    ['bucket', 'bootstrap-staging', 'environment-staging'].map((it) => [`dist/${it}.k8s.yaml`, printYaml(shipped(it))]),
  );
  const bucket = (name = 'a', metadata = '', spec = '{}') =>
    `apiVersion: platform.example.org/v1alpha1\nkind: Bucket\nmetadata:\n  name: ${name}\n  ${metadata}\nspec: ${spec}\n`;
  const annotated = (annotation: string) => bucket('a', `annotations: { ${annotation} }`);
  const validate = async (text: string, name = 'a.yaml', folder = 'team/environments/staging') => {
    const cwd = scratch({ ...dist, [`${folder}/${name}`]: text, [`${folder}/other.yaml`]: bucket('other') });
    const { stdout } = await airframe(['validate', 'team', '--format', 'json'], { cwd });
    return JSON.parse(stdout).findings.map(({ severity, code }: any) => `${severity} ${code}`);
  };

  it.each([
    ['a document after "..."', `${bucket()}...\n# next\n\n${bucket('b')}`, 'error misread-file'],
    ['the same with CRLF', `${bucket()}...\n${bucket('b')}`.replaceAll('\n', '\r\n'), 'error misread-file'],
    ['a document on the line of "---"', `--- !!map\n${bucket()}`, 'error misread-file'],
    ['a directive', `%YAML 1.1\n---\n${bucket()}`, 'error misread-file'],
    ['a further document without a kind', `${bucket()}---\nnote: x\n`, 'error misread-file'],
    ['other YAML with the words of a manifest', '# apiVersion: kind: metadata:\nnote: x\n', 'error misread-file'],
    ['a hook', annotated('argocd.argoproj.io/hook: Sync'), 'error sync-annotation'],
    ['the hook Skip', annotated('argocd.argoproj.io/hook: Skip'), 'error sync-annotation'],
    ['a hook of Helm', annotated('helm.sh/hook: pre-install'), 'error sync-annotation'],
    ['force', annotated('argocd.argoproj.io/sync-options: "Force=true,Replace=true"'), 'error sync-annotation'],
    ['a resourceVersion', bucket('a', 'resourceVersion: "5"'), 'error exported-field'],
    [
      'an owner',
      bucket('a', 'ownerReferences: [{ apiVersion: v1, kind: Secret, name: a, uid: a1 }]'),
      'error exported-field',
    ],
    ['a uid', bucket('a', 'uid: a1'), 'error exported-field'],
    ["another team's namespace", bucket('a', 'namespace: other'), 'error not-admitted'],
    ['another kind', 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n', 'error not-admitted'],
    ['a null that gets a default', bucket('a', '', '{ size: null }'), 'warning null-value'],
    ['a null label', bucket('a', 'labels: { a: null }'), 'warning null-value'],
    ['the marker that skips a file', `# +argocd:skip-file-rendering\n${bucket()}`, 'warning not-synced'],
  ])('reports %s', async (_, text, finding) => {
    expect(await validate(text)).toEqual([finding]);
  });

  it.each([
    ['ended documents', `--- # first\n${bucket()}...\n\n---\n${bucket('b')}...\n# end\n`],
    ['other YAML', 'replicas: 3\n'],
    ['a second namespace', bucket('a', 'namespace: maps-sandbox')],
    ['harmless options', annotated('argocd.argoproj.io/sync-options: Prune=false, argocd.argoproj.io/sync-wave: "1"')],
  ])('accepts %s', async (_, text) => {
    expect(await validate(text)).toEqual([]);
  });

  it.each(['a.json', 'a.YAML'])('warns that %s is not synced', async (name) => {
    expect(await validate(bucket(), name)).toEqual(['warning not-synced']);
  });

  it.each(['.old/a.yaml', 'node_modules/a.yaml'])('reads %s only there', async (name) => {
    const wrong = bucket('a', '', '{ size: huge }');
    expect(await validate(wrong, name)).toEqual(['error not-allowed-value']);
    expect(await validate(wrong, name, 'team/drafts')).toEqual([]);
  });
});

describe('diff', () => {
  const FOLDER = 'requests/maps/staging';
  const [a, b] = [printYaml([request('a')]), printYaml([request('b')])];
  const diff = (cwd: string, ...more: string[]) => diffIn(cwd, ['--base', 'main', '--cluster', 'staging', ...more]);

  it('fails when Argo CD would lose a live request behind "..."', async () => {
    const cwd = twoClusters({ [`${FOLDER}/all.yaml`]: `${a}---\n${b}` });
    writeFiles(cwd, { [`${FOLDER}/all.yaml`]: `${a}...\n${b}` });
    expect(await diff(cwd)).toMatchObject({ exitCode: 1, codes: ['misread-file'] });
  });

  it('sees the removal of a request from a dot folder, and names a file that is left out', async () => {
    const cwd = twoClusters({ [`${FOLDER}/.old/b.yaml`]: b });
    renameSync(join(cwd, FOLDER, '.old/b.yaml'), join(cwd, FOLDER, '.old/b.json'));
    const report = await diff(cwd);
    expect(report).toMatchObject({ exitCode: 1, effects: [{ grade: 'deleted', requests: ['team/b'] }] });
    expect(report.codes).toContain('not-synced');
  });

  it('takes a request behind a link to a folder as removed, on disk and in a commit', async () => {
    const cwd = twoClusters({ [`${FOLDER}/more/b.yaml`]: b });
    mkdirSync(join(cwd, 'shared'));
    renameSync(join(cwd, FOLDER, 'more'), join(cwd, 'shared/more'));
    symlinkSync('../../../shared/more', join(cwd, FOLDER, 'more'));
    const removed = { effects: [{ grade: 'deleted', requests: ['team/b'] }] };
    expect(await diff(cwd)).toMatchObject(removed);
    commit(cwd);
    expect(await diffIn(cwd, ['--base', 'main~1', '--head', 'main', '--cluster', 'staging'])).toMatchObject(removed);
  });

  it('blocks a live request that becomes a hook', async () => {
    const [cwd, hook] = [twoClusters(), request('a')];
    hook.metadata.annotations = { 'argocd.argoproj.io/hook': 'Sync' };
    writeFiles(cwd, { [`${FOLDER}/all.yaml`]: printYaml([hook]) });
    expect(await diff(cwd)).toMatchObject({ exitCode: 1, objects: [{ grade: 'unprotected', name: 'a' }] });
  });
});
