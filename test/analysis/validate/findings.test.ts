import { describe, expect, test } from 'vitest';
import { CONFIG_MAP, queue, validate } from './platform.js';

test('a finding has its file, line, field, what was found and expected, and a suggestion', async () => {
  const { findings, exitCode } = await validate(`${CONFIG_MAP}---\n${queue('size: smal')}`);
  expect(findings).toEqual([
    {
      code: 'not-allowed-value',
      severity: 'error',
      file: 'requests/a.yaml',
      line: 11,
      column: 3,
      field: 'spec.size',
      message: '"size" cannot be "smal". Did you mean "small"?',
      found: '"smal"',
      expected: 'one of "small", "large"',
    },
  ]);
  expect(exitCode).toBe(1);
});

describe('one mistake is one finding', () => {
  test.each([
    ['szie: small', { code: 'unknown-field', line: 7, message: 'Queue has no field "szie". Did you mean "size"?' }],
    ['ordered: false', { code: 'missing-field', line: 6, field: 'spec.size', expected: 'one of "small", "large"' }],
    ['size: small\nlimit: 3', { code: 'unknown-field', fix: 'Move it under spec.retry.' }],
    ['size: small\nretry:\n  country: x', { code: 'unknown-field', line: 9, fix: 'Move it out of spec.retry.' }],
    ['size: small\ncountry: no', { code: 'wrong-type', found: 'false', fix: expect.stringContaining('quotes') }],
    ['size: small\ncountry: 1.10', { code: 'wrong-type', fix: 'Put it in quotes.' }],
    ['size: small\ncountry:', { code: 'null-value', line: 8 }],
    ['size: small\nordered: "true"', { code: 'wrong-type', fix: 'Remove the quotes.' }],
    ['size: { a: 1, b: 2 }', { code: 'wrong-type', message: '"size" must be a string, not an object.' }],
    ['size: small\nretry: { limit: 011 }\nordered: 1', { code: 'wrong-type', field: 'spec.ordered' }],
    ['size: small\nretry: { limit: 11 }', { code: 'out-of-range', found: '11', expected: 'at most 10' }],
    ['size: large\nordered: yes', { code: 'rule-failed', line: 8, message: 'A large queue cannot be ordered.' }],
    ['size: large\nsize: small', { code: 'duplicate-key', line: 8, field: 'spec.size' }],
    ['size: small\n__proto__: { size: large }', { code: 'unknown-field', field: 'spec.__proto__' }],
    [`size: small\ncountry: ${'x'.repeat(1_600_000)}`, { code: 'too-large' }],
  ])('%#', async (spec, finding) => {
    expect((await validate(queue(spec))).findings).toMatchObject([finding]);
  });

  test.each([
    ['kind: Queue', 'kind: Qeue', { code: 'unknown-kind', line: 2, message: expect.stringContaining('mean "Queue"?') }],
    ['kind: Queue', 'kind: Topic', { code: 'unknown-kind', expected: 'Queue' }],
    ['kind: Queue', 'Kind: Queue', { code: 'missing-field', line: 2 }],
    ['/v1', '/v2', { code: 'unknown-version', line: 1, message: 'Queue has no version "v2". Did you mean "v1"?' }],
    ['/v1', '/v1alpha1', { code: 'unknown-version', message: expect.stringContaining('does not serve') }],
    ['/v1', '', { code: 'unknown-version' }],
    ['example', 'exmaple', { code: 'unknown-group', expected: 'platform.example.org/v1' }],
    ['platform.example.org/v1', 'v1beta1', { code: 'unknown-group' }],
    ['apiVersion', 'apiversion', { code: 'missing-field', message: expect.stringContaining('mean "apiVersion"') }],
    ['name: jobs', 'name: Jobs', { code: 'invalid-metadata', line: 4 }],
    ['name: jobs', `name: ${'a'.repeat(64)}`, { code: 'wrong-length', expected: 'at most 63 characters' }],
    ['name: jobs', 'name: 12', { code: 'wrong-type', field: 'metadata.name' }],
    ['name: jobs', 'labels: {}', { code: 'missing-field', field: 'metadata.name' }],
    ['name: jobs', 'generateName: jobs-', { code: 'missing-field', field: 'metadata.name' }],
    ['namespace: maps', 'managedFields: []', { code: 'exported-field', line: 5 }],
    ['namespace: maps', 'namespace: a.b', { code: 'invalid-metadata', line: 5 }],
    ['spec:\n  size: small', '', { code: 'missing-field', field: 'spec' }],
  ])('%s as %s', async (right, wrong, finding) => {
    expect(await validate(queue().replace(right, wrong))).toMatchObject({
      findings: [finding],
      invalid: 1,
      exitCode: 1,
    });
  });
});

test('independent mistakes are all reported, in the order of their lines', async () => {
  const { codes } = await validate(queue('size: large\nordered: true\nretry: { limit: 11 }\ncolour: red', 'A'));
  expect(codes).toEqual(['invalid-metadata', 'rule-failed', 'out-of-range', 'unknown-field']);
});

test('a flood of problems in one request is cut, and says so', async () => {
  const { codes } = await validate(
    queue(`size: small\n${Array.from({ length: 500 }, (_, at) => `f${at}: 1`).join('\n')}`),
  );
  expect(codes).toHaveLength(101);
  expect(codes).toContain('too-many-findings');
});

describe('two requests with one name', () => {
  test('are found across files and versions', async () => {
    const { findings } = await validate({ 'a.yaml': queue(), 'b/c.yml': queue().replace('/v1', '/v1beta1') });
    const message = expect.stringContaining('also requested at requests/a.yaml:4');
    expect(findings.at(-1)).toMatchObject({ code: 'duplicate-name', file: 'requests/b/c.yml', line: 4, message });
  });

  test.each([
    ['namespace: maps', 'namespace: other', []],
    ['namespace: maps', '', []],
    ['', '', ['duplicate-name']],
    ['', 'namespace: default', ['duplicate-name']],
  ])('with %j and %j', async (first, second, codes) => {
    const text = [first, second].map((line) => queue().replace('namespace: maps', line)).join('---\n');
    expect((await validate(text)).codes).toEqual(codes);
  });
});

test('a request that a missing separator hides is not passed over', async () => {
  expect(await validate(queue() + CONFIG_MAP)).toMatchObject({
    codes: expect.arrayContaining(['duplicate-key']),
    exitCode: 1,
  });
});

test.each([
  `- ${queue().replaceAll('\n', '\n  ')}`,
  '// jobs\n{"apiVersion":"platform.example.org/v1"}',
  'apiVersion:platform.example.org/v1\nkind:Queue',
])('a request that does not read as an object is not passed over %#', async (text) => {
  expect((await validate(text)).codes).toEqual(['not-an-object']);
});

test.each([
  [queue().replace('/v1', '/v1beta1'), 'deprecated-version'],
  [queue().replace('namespace: maps', 'uid: a1'), 'exported-field'],
  [`${queue()}status: { conditions: [] }`, 'ignored-field'],
  [queue('size: small\ncrossplane: { compositionRef: { name: gcp } }'), 'composition-missing'],
  [
    queue('size: small\ncrossplane: { compositionSelector: { matchLabels: { airframe/variant: gcp } } }'),
    'composition-missing',
  ],
])('what the server accepts but will not do is a warning %#', async (text, code) => {
  expect(await validate(text)).toMatchObject({ findings: [{ code, severity: 'warning' }], invalid: 0, exitCode: 0 });
});

test('a variant that exists can be selected', async () => {
  const spec = 'size: small\ncrossplane: { compositionSelector: { matchLabels: { airframe/variant: aws } } }';
  expect((await validate(queue(spec))).findings).toEqual([]);
});
