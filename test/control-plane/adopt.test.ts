import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { composition, fmt, from, GROUP, report, required, string, xrd } from '../project/adopt/originals.js';
import { airframe } from '../support/cli.js';
import { ROOT, scratchProject } from '../support/files.js';
import { accepted, reference, sharedPlane } from './support/index.js';
import { isTrue } from './support/plane.js';

const NAMESPACE = 'adopters';
const text = { type: 'string' };
const definition = xrd(
  'XNotebook',
  {
    required: ['size'],
    properties: { size: { ...text, enum: ['small', 'large'] }, note: text, pages: { type: 'integer', default: 20 } },
  },
  { coverId: text },
  { claimNames: { kind: 'Notebook', plural: 'notebooks' }, connectionSecretKeys: ['cover', 'port'] },
);
const data = (field: string, source: string, ...transforms: object[]) => ({
  ...from(source, '', ...transforms),
  toFieldPath: `data.${field}`,
});
const configMap = (name: string, patches: object[], more: object = {}) => ({
  name,
  base: { apiVersion: 'v1', kind: 'ConfigMap', data: { note: 'none' } },
  patches: [{ type: 'PatchSet', patchSetName: 'common' }, ...patches],
  readinessChecks: [{ type: 'None' }],
  ...more,
});
const input = {
  patchSets: [
    { name: 'common', patches: [from('spec.claimRef.namespace', 'metadata.namespace'), data('note', 'spec.note')] },
  ],
  resources: [
    configMap(
      'cover',
      [
        data('colour', 'spec.size', { type: 'map', map: { small: 'red', large: 'blue' } }),
        report('metadata.uid', 'status.coverId'),
      ],
      {
        connectionDetails: [
          { name: 'cover', type: 'FromFieldPath', fromFieldPath: 'data.colour' },
          { name: 'port', type: 'FromValue', value: '80' },
        ],
      },
    ),
    configMap('pages', [
      required(data('cover', 'status.coverId')),
      data('count', 'spec.pages', { type: 'convert', convert: { toType: 'int64' } }, fmt('%03d pages')),
      data(
        'owner',
        'metadata.labels[crossplane.io/claim-name]',
        string('Regexp', { regexp: { match: '([a-z]+)$', group: 1 } }),
      ),
    ]),
    configMap('label', [from('spec.claimRef.name', 'metadata.name', fmt('%s-label'))]),
  ],
};
const original = composition('notebooks', 'XNotebook', 'function', input, {
  writeConnectionSecretsToNamespace: NAMESPACE,
});
const patchFunction = {
  apiVersion: 'pkg.crossplane.io/v1',
  kind: 'Function',
  metadata: { name: 'function-patch-and-transform' },
  spec: { package: 'xpkg.crossplane.io/crossplane-contrib/function-patch-and-transform:v0.11.3' },
};
const claimOf = (name: string, size: string) => ({
  apiVersion: `${GROUP}/v1`,
  kind: 'Notebook',
  metadata: { name, namespace: NAMESPACE },
  spec: { size, writeConnectionSecretToRef: { name } },
});

/** The XRD and the Composition that the adopted code synthesizes. */
async function adopted(): Promise<any[]> {
  const cwd = scratchProject({
    'apis/all.yaml': [definition, original].map((it) => stringify(it, { aliasDuplicateObjects: false })).join('---\n'),
    'cdk8s.yaml': 'app: node --import tsx products/main.ts\n',
  });
  for (const args of [['adopt', 'apis', '--output', 'products'], ['synth']]) {
    const { exitCode, stdout, stderr } = await airframe(args, { cwd });
    expect(exitCode, stdout + stderr).toBe(0);
  }
  return readdirSync(join(cwd, 'dist')).flatMap((name) =>
    loadAll(readFileSync(join(cwd, 'dist', name), 'utf8')).filter(Boolean),
  );
}

it('a converted Composition takes over a live claim, and replaces nothing', async () => {
  const [plane, converted] = await Promise.all([sharedPlane(), adopted()]);
  const { api } = plane;
  const packages: any[] = loadAll(readFileSync(join(ROOT, 'dist/packages.k8s.yaml'), 'utf8'));
  const functions = [packages.find((object) => object?.kind === 'Function'), patchFunction];
  for (const fn of functions) if (!(await api.get(fn)).ok) await plane.submit(fn);
  for (const fn of functions) await plane.until(fn, (live) => isTrue(live, 'Healthy'), 'to be Healthy');
  const own = [reference('v1', 'Namespace', NAMESPACE), definition, original];
  for (const object of own) await plane.submit(object);
  const [claim, later] = [claimOf('team-maps', 'small'), claimOf('crew-maps', 'small')];
  onTestFinished(async () => {
    for (const object of [claim, later, ...own, patchFunction]) await api.delete(object);
  });

  const compositeOf = async (request: object) => {
    const { spec } = await plane.until(request, (live) => live?.spec.resourceRef, 'to be bound');
    return reference(`${GROUP}/v1`, 'XNotebook', spec.resourceRef.name);
  };
  const stateOf = async (request: ReturnType<typeof claimOf>) => {
    const composed = await plane.composed(await compositeOf(request));
    const secret = reference('v1', 'Secret', request.metadata.name, NAMESPACE);
    const published = await plane.until(secret, (live) => live?.data?.cover, 'to be published');
    const entries = ['cover', 'pages', 'label'].map((key) => {
      const { metadata, data: fields } = composed.get(key);
      const { name, uid, annotations } = metadata;
      // A Usage puts this label on what it protects.
      const { 'crossplane.io/in-use': _, ...labels } = metadata.labels;
      return [key, { name, uid, labels, annotations, data: fields }];
    });
    return { ...Object.fromEntries(entries), published: published.data };
  };

  await plane.submit(claim);
  const composite = await compositeOf(claim);
  await plane.until(
    composite,
    async (live) => isTrue(live, 'Ready') && (await plane.composed(composite)).size === 3,
    'to be Ready',
  );
  const before = await stateOf(claim);
  expect(before.pages.data).toEqual({ note: 'none', cover: before.cover.uid, count: '020 pages', owner: 'maps' });

  for (const object of converted) await plane.submit(object);
  expect(JSON.stringify(accepted(await api.get(original)).spec)).not.toContain('patch-and-transform');
  // Only the template composes the Usage.
  const hasUsage = async () => (await plane.composed(composite)).has('usage:pages:cover');
  await plane.until(
    composite,
    async (live) => (await hasUsage()) && isTrue(live, 'Ready') && isTrue(live, 'Synced'),
    'to run the template',
  );
  expect(await stateOf(claim)).toEqual(before);
  expect(accepted(await api.get(composite)).status.coverId).toBe(before.cover.uid);

  await plane.submit({ ...claim, spec: { ...claim.spec, size: 'large' } });
  const cover = reference('v1', 'ConfigMap', before.cover.name, NAMESPACE);
  const repainted = await plane.until(cover, (live) => live.data.colour === 'blue', 'to follow the claim');
  expect(repainted.metadata.uid).toBe(before.cover.uid);

  await plane.submit(later);
  const second = await compositeOf(later);
  await plane.until(second, async () => (await plane.composed(second)).has('pages'), 'to have its pages');
  const fresh = await stateOf(later);
  expect([fresh.cover.name, fresh.label.name]).toEqual([
    expect.stringMatching(`^${second.metadata.name}-\\w+$`),
    'crew-maps-label',
  ]);
  expect([fresh.pages.data, fresh.published]).toEqual([
    { ...before.pages.data, cover: fresh.cover.uid },
    before.published,
  ]);
});
