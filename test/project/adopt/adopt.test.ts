import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { adoptXrd } from '../../../src/project/adopt/adopt.js';
import * as library from '../../../src/authoring/contract/index.js';
import { isReportedError } from '../../../src/core/findings/errors.js';
import { parseDocuments } from '../../../src/core/manifests/index.js';
import { randomContract } from '../../authoring/contract/random.js';
import { airframe } from '../../support/cli.js';
import { scratch, scratchProject } from '../../support/files.js';
import { CONVERTED, FAULTY, LEGACY, MALFORMED } from './fixtures.js';
import { normalised, typeErrors } from './support.js';

const read = (text: string): any => parseDocuments(text, 'xrd.yaml')[0];

/** Runs a module's text in this process, which is much quicker than importing hundreds of files. */
function synthesize(source: string) {
  const body = source
    .replace(/^import .*\n/gm, '')
    .replace('export const contract =', 'return')
    .replaceAll(' as never', '');
  // oxlint-disable-next-line typescript/no-implied-eval
  return library.toXrd(new Function('z', ...Object.keys(library), body)(z, ...Object.values(library)));
}

const randomXrds = Array.from({ length: 150 }, (_, seed) => seed).flatMap((seed) => {
  try {
    return [JSON.stringify(library.toXrd(library.defineContract(randomContract(seed).props)))];
  } catch (error) {
    if (isReportedError(error)) return [];
    throw error;
  }
});

test.each(Object.entries({ LEGACY, FAULTY, CONVERTED, MALFORMED }))('%s synthesizes to itself', (_, text) => {
  expect(normalised(synthesize(adoptXrd(read(text)).source))).toEqual(normalised(read(text).value));
});

test('random XRDs synthesize to themselves', () => {
  expect(randomXrds.length).toBeGreaterThan(75);
  for (const text of randomXrds) {
    const { source, warnings } = adoptXrd(read(text));
    expect(normalised(synthesize(source)), source).toEqual(normalised(JSON.parse(text)));
    expect(warnings).toEqual([]);
  }
});

test('the modules type-check', async () => {
  const xrds = [LEGACY, FAULTY, CONVERTED, MALFORMED, ...randomXrds.slice(0, 40)];
  const cwd = scratchProject({ 'xrds.yaml': xrds.join('\n---\n') });
  expect((await airframe(['adopt', 'xrds.yaml', '--output', 'out'], { cwd })).exitCode).toBe(0);
  expect(readdirSync(join(cwd, 'out'))).toHaveLength(xrds.length);
  expect(typeErrors(cwd)).toEqual([]);
});

test("a module uses zod's and the library's own words where they mean the same", () => {
  const { source, warnings } = adoptXrd(read(LEGACY));
  expect(warnings).toEqual([]);
  expect(source).toContain("immutable(z.string(), 'region is fixed')");
  // immutable() would also forbid adding this optional field.
  expect(source).toContain("rule(z.string(), 'self == oldSelf', 'topic is fixed')");
  expect(source).toContain(String.raw`path: z.string().regex(/^\/[a-z\-]+$/).nullable().optional(),`);
  expect(source).toContain('retry: retry.optional(),\n  deadLetter: retry.prefault({}),');
});

test('each fault is a warning, with its field and line', () => {
  const lines = FAULTY.split('\n');
  const found = adoptXrd(read(FAULTY)).warnings.map(({ severity, code, field, line = 0 }) => {
    return `${severity} ${code} ${field} @ ${lines[line - 1]?.trim().split(':')[0]}`;
  });
  expect(found.sort()).toEqual([
    'warning dropped-by-crossplane spec @ spec',
    'warning invalid-default spec.size @ size',
    'warning invalid-name xrd.name @ metadata',
    'warning invalid-rule spec.ruled @ ruled',
    'warning not-structural spec.list @ list',
    'warning not-structural spec.untyped @ untyped',
    'warning reserved-name status.conditions @ properties',
    'warning unknown-keyword spec.name @ name',
    'warning unknown-required-field spec @ spec',
    'warning unusable-name spec.__proto__ @ __proto__',
    'warning unusable-name spec.constructor @ constructor',
  ]);
});

test('versions that differ and a conversion webhook are warnings', () => {
  expect(adoptXrd(read(CONVERTED)).warnings.map(({ code }) => code)).toEqual(['versions-differ', 'conversion-webhook']);
});

test.each([
  ['scope: Cluster', 'scope: Cluster\n  colour: red', 'spec.colour'],
  ['scope: Cluster', 'defaultCompositionUpdatePolicy: Sometimes', 'spec.defaultCompositionUpdatePolicy'],
  ['deprecated: true', 'storage: true\n      deprecated: true', 'spec.versions[0].storage'],
  ['deprecated: true', 'deprecated: false', 'spec.versions[0].deprecationWarning'],
  ['referenceable: true', 'referenceable: false', 'spec.versions'],
  ['name: disks.example.org', 'name: disks.example.org, namespace: a', 'metadata.namespace'],
])('what no contract can hold is named: %s → %s', (from, to, field) => {
  const { source, warnings } = adoptXrd(read(CONVERTED.replace(from, to)));
  expect(warnings.filter(({ code }) => code === 'left-out')).toMatchObject([{ field }]);
  expect(synthesize(source).spec.names.kind).toBe('Disk');
});

test('what a cluster adds to an XRD is passed over', () => {
  const live = read(LEGACY).value;
  live.metadata = {
    ...live.metadata,
    uid: 'u',
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{}' },
  };
  expect(adoptXrd(read(JSON.stringify({ ...live, status: { conditions: [] } })))).toEqual(adoptXrd(read(LEGACY)));
});

test('it reads standard input, passes over other kinds, and reports as JSON', async () => {
  const cwd = scratch();
  const stdin = `\uFEFF${CONVERTED}---\n---\n{ apiVersion: v1, kind: Secret }\n`.replaceAll('\n', '\r\n');
  const { stdout, exitCode } = await airframe(['adopt', '-', '--output', 'out', '--format', 'json'], { cwd, stdin });
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    findings: [{ severity: 'warning', file: '<stdin>' }, { code: 'conversion-webhook' }],
    modules: [{ xrd: 'disks.example.org', file: 'out/disk.ts', outcome: 'written' }],
  });
  expect(readFileSync(join(cwd, 'out/disk.ts'), 'utf8')).toBe(adoptXrd(read(CONVERTED)).source);
});

test('an edited module is overwritten only with --force, and until then nothing is written', async () => {
  const cwd = scratch({ 'a.yaml': CONVERTED, 'b.yaml': LEGACY, 'out/disk.ts': 'mine' });
  const adopt = (...flags: string[]) => airframe(['adopt', 'a.yaml', 'b.yaml', '--output', 'out', ...flags], { cwd });
  expect(await adopt()).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/disk\.ts[^]*--force/) });
  expect(readdirSync(join(cwd, 'out'))).toEqual(['disk.ts']);
  expect(readFileSync(join(cwd, 'out/disk.ts'), 'utf8')).toBe('mine');
  expect((await adopt('--force')).stdout).toContain('out/disk.ts (overwritten)');
  expect(await adopt()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('out/x-queue.ts (unchanged)') });
});

test('file names tell groups apart, and stay in the folder', async () => {
  const xrds = [
    CONVERTED,
    CONVERTED.replaceAll('example.org', 'other.org'),
    CONVERTED.replace('kind: Disk', 'kind: ../Up'),
  ];
  const cwd = scratch({ 'a.yaml': xrds.join('---') });
  await airframe(['adopt', 'a.yaml', '--output', 'out'], { cwd });
  expect(readdirSync(join(cwd, 'out')).sort()).toEqual(['_._up.ts', 'disk.example.org.ts', 'disk.other.org.ts']);
});

test.each([
  ['{ apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition }', 'airframe import'],
  ['', 'There is no XRD'],
  [`${LEGACY}---${LEGACY}`, 'also defined at'],
  [`${LEGACY}---${CONVERTED.replace('group: example.org', '')}`, 'spec.group'],
  [`${LEGACY}---${CONVERTED.replace(/versions:\n[^]*/, 'versions: []')}`, 'no version'],
  ['a: [', 'bad.yaml:'],
])('bad input %# writes nothing', async (text, words) => {
  const cwd = scratch({ 'bad.yaml': text });
  const { exitCode, stderr } = await airframe(['adopt', 'bad.yaml', '--output', 'out'], { cwd });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(existsSync(join(cwd, 'out'))).toBe(false);
});
