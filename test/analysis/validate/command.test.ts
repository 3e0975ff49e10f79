import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { ROOT, scratch } from '../../support/files.js';
import { CONFIG_MAP, project, queue, validate, XRD } from './platform.js';

const BAD = queue('size: huge');
const AS_JSON = {
  apiVersion: 'platform.example.org/v1',
  kind: 'Queue',
  metadata: { name: 'jobs' },
  spec: { size: 'huge' },
};

describe('a file as people save it', () => {
  test.each([
    ['CRLF', BAD.replaceAll('\n', '\r\n'), 7],
    ['a byte order mark', `\uFEFF${BAD}`, 7],
    ['UTF-16', Buffer.from(`\uFEFF${BAD}`, 'utf16le'), 7],
    ['empty documents', `---\n# nothing\n---\n${BAD}---\n`, 10],
    ['anchors', queue('country: &size huge\nsize: *size'), 8],
    ['a List', `apiVersion: v1\nkind: List\nitems:\n- ${BAD.replaceAll('\n', '\n  ')}`, 10],
    ['JSON', JSON.stringify(AS_JSON, null, '\t'), 8],
  ])('with %s', async (_, text, line) => {
    expect(await validate(text)).toMatchObject({
      requests: 1,
      findings: [{ field: 'spec.size', found: '"huge"', line }],
    });
  });
});

test('reads files, folders and standard input, each once, and counts other kinds', async () => {
  const foreign = 'apiVersion: queues.example.com/v1\nkind: Queue\nspec: { a: 1, a: 2 }\n';
  const cwd = project({
    'a/b.yaml': `${queue()}---\n${CONFIG_MAP}---\n${foreign}`,
    'a/values.yml': 'replicas: 1',
    'a/notes.txt': '{',
  });
  const result = await airframe(['validate', 'a', 'a/b.yaml', '-'], { cwd, stdin: queue('size: large', 'mail') });
  expect(result).toEqual({
    stdout: '2 requests checked: all valid. 3 other documents skipped.\n',
    stderr: '',
    exitCode: 0,
  });
});

test.each([[''], [CONFIG_MAP]])('no request at all is a finding %#', async (text) => {
  expect(await validate(text)).toMatchObject({ codes: ['no-requests'], exitCode: 1 });
});

test('a file that cannot be read exits 2, and the others are still checked', async () => {
  const cwd = project({ 'r/a.yaml': 'a: [', 'r/b.yaml': BAD });
  const { stdout, stderr, exitCode } = await airframe(['validate', 'r'], { cwd });
  expect(stderr).toMatch(/^r\/a\.yaml:\d+:\d+\n {2}This is not valid YAML/);
  expect(stdout).toContain('r/b.yaml:7:3 › spec.size');
  expect(stdout).toContain('1 request checked: 1 invalid. 1 file could not be read.');
  expect(exitCode).toBe(2);
});

test('so does a path that is not there', async () => {
  const { stdout, stderr, exitCode } = await airframe(['validate', 'gone', 'r', 'r/b.yaml'], {
    cwd: project({ 'r/b.yaml': BAD }),
  });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^gone\n {2}There is no such file/)]);
  expect(stdout).toContain('1 request checked: 1 invalid. 1 file could not be read.');
});

test('takes the options that a script gives to every command', async () => {
  const args = ['validate', 'a.yaml', '--dist', 'dist', '--environment', 'environment.yaml'];
  expect((await airframe(args, { cwd: project({ 'a.yaml': queue() }) })).exitCode).toBe(0);
});

describe('an XRD whose CRD the API server would refuse', () => {
  const findingsWith = async (country: string, request = queue()) => {
    const cwd = scratch({
      'dist/a.yaml': XRD.replace('country: { type: string }', `country: ${country}`),
      'a.yaml': request,
    });
    return JSON.parse((await airframe(['validate', 'a.yaml', '--format', 'json'], { cwd })).stdout).findings;
  };

  test.each([
    ['{ description: Untyped. }', 'has no type'],
    ['{ type: text }', '"type"'],
    ['{ type: array }', 'its items'],
    ['{ type: string, pattern: "(?=a)" }', 'RE2'],
    ['{ type: array, items: { type: string }, uniqueItems: true }', 'uniqueItems'],
    ['{ type: array, items: { type: object }, x-kubernetes-list-type: map }', 'list-map-keys'],
  ])('is named, once for all versions, at %s', async (country, words) => {
    expect(await findingsWith(country)).toMatchObject([
      {
        code: 'invalid-xrd',
        file: 'dist/a.yaml',
        line: 26,
        field: 'spec.country',
        message: expect.stringContaining(words),
      },
    ]);
  });

  test('is not mentioned without a request of its kind', async () => {
    expect(await findingsWith('{ type: text }', CONFIG_MAP)).toMatchObject([{ code: 'no-requests' }]);
  });

  test.each(['{ type: string, format: country, description: null }', '{ type: string, minimum: 1, enum: [] }'])(
    'is not one with %s, which the server puts up with',
    async (country) => expect(await findingsWith(country)).toEqual([]),
  );
});

test('an alias bomb is refused', async () => {
  const levels = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}, *a${at}]`);
  expect(await validate(queue(['a0: &a0 x', ...levels].join('\n')))).toMatchObject({ requests: 0, exitCode: 2 });
});

test.each([
  [['a.yaml', '--dist', 'missing'], 'no such folder'],
  [['a.yaml', '--dist', 'empty'], 'no XRD'],
  [['a.yaml', '--crds', 'empty'], 'no CustomResourceDefinition'],
  [[], 'missing required argument'],
])('%j is wrong usage', async (args, message) => {
  const result = await airframe(['validate', ...args], { cwd: project({ 'a.yaml': queue(), 'empty/a.yaml': '' }) });
  expect(result).toMatchObject({ stdout: '', stderr: expect.stringContaining(message), exitCode: 2 });
});

test('--format github annotates the line', async () => {
  const { stdout } = await airframe(['validate', 'a.yaml', '--format', 'github'], { cwd: project({ 'a.yaml': BAD }) });
  expect(stdout).toMatch(/^::error file=a\.yaml,line=7,/);
});

test('--crds adds kinds to check', async () => {
  const crd = XRD.replace('crossplane.io/v2', 'k8s.io/v1')
    .replace('CompositeResource', 'CustomResource')
    .replaceAll('platform.', 'tools.');
  const cwd = project({ 'crds/a.yaml': crd, 'a.yaml': `${queue()}---\n${BAD.replace('platform.', 'tools.')}` });
  expect((await airframe(['validate', 'a.yaml'], { cwd })).exitCode).toBe(0);
  expect((await airframe(['validate', 'a.yaml', '--crds', 'crds'], { cwd })).stdout).toContain(
    '2 requests checked: 1 invalid',
  );
});

test('a legacy XRD offers a claim, and its composite has no namespace', async () => {
  const xrd = XRD.replace('io/v2', 'io/v1').replace(
    '  versions:',
    '  claimNames: { kind: Claim, plural: claims }\n  versions:',
  );
  const claim = queue('size: small\nwriteConnectionSecretToRef: { name: a }').replace('Queue', 'Claim');
  const cwd = scratch({
    'dist/a.yaml': xrd,
    'a.yaml': [claim, queue(), queue().replace('maps', 'other')].join('---\n'),
  });
  const { findings } = JSON.parse((await airframe(['validate', 'a.yaml', '--format', 'json'], { cwd })).stdout);
  expect(findings.map(({ code }) => code)).toEqual(['ignored-field', 'duplicate-name', 'ignored-field']);
});

test('the example of the manual', async () => {
  const cwd = scratch({ 'requests/places.yaml': docExample('check/validate.md', 'request') });
  const [, ...args] = docExample('check/validate.md', 'command').trim().split(' ');
  const { stdout } = await airframe([...args, '--dist', join(ROOT, 'dist')], { cwd });
  expect(stdout).toBe(docExample('check/validate.md', 'output'));
});
