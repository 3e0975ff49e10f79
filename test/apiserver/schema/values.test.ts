import { expect, test } from 'vitest';
import type { OpenApiSchema } from '../../../src/core/model/openapi.js';
import {
  applyDefaults,
  celFieldName,
  checkValue,
  evaluateCel,
  isTransitionRule,
  patternError,
  schemaAt,
} from '../../../src/apiserver/schema/index.js';

const ruled = (rule: string, rest = {}): OpenApiSchema => ({
  type: 'string',
  'x-kubernetes-validations': [{ rule, ...rest }],
});

test.each([
  ['self.somethingNew()', 'unsupported-rule', 'somethingNew()'],
  ['[self].sortBy(x, x).size() == 1', 'unsupported-rule', 'sortBy()'],
  ["'%e'.format([1.5]) == self", 'unsupported-rule', 'format() with %e'],
  ['[?optional.of(self)].size() == 1', 'unsupported-rule', 'optional items'],
  ['self ==', 'invalid-rule', 'does not compile'],
  ['size(1) == 1', 'invalid-rule', 'size(int)'],
])('a rule that cannot be evaluated never passes: %s', (rule, code, words) => {
  expect(checkValue(ruled(rule), 'a')).toMatchObject([{ code, message: expect.stringContaining(words) }]);
});

test('a message expression that fails gives way to the message', () => {
  expect(checkValue(ruled('false', { message: 'No.', messageExpression: 'self.a' }), 'a')).toMatchObject([
    { message: 'No.' },
  ]);
});

test('a failed transition shows both values', () => {
  expect(checkValue(ruled('self == oldSelf'), 'b', { old: 'a' })).toMatchObject([{ found: '"b", which was "a"' }]);
  expect(['self == oldSelf', "self == 'oldSelf'"].map((rule) => isTransitionRule({ rule }))).toEqual([true, false]);
});

test('a default is checked without the defaults inside it, and is never shared', () => {
  const schema: OpenApiSchema = {
    type: 'object',
    required: ['a'],
    properties: { a: { type: 'array', items: { type: 'string' }, default: ['x'] } },
  };
  expect(checkValue(schema, {})).toEqual([]);
  expect(checkValue(schema, {}, { defaults: false })).toMatchObject([{ code: 'missing-field' }]);
  (applyDefaults(schema, {}) as any).a.push('y');
  expect(applyDefaults(schema, {})).toEqual({ a: ['x'] });
});

test.each(['(?=a)', String.raw`(a)\1`, String.raw`\u0041`, 'a{1001}', '[^]'])('RE2 refuses %s', (pattern) => {
  expect(patternError(pattern)).toBeDefined();
  expect(checkValue({ type: 'string', pattern }, 'a')).toMatchObject([{ code: 'invalid-rule' }]);
});

test('a keyword that is left blank in a hand-written schema does not count', () => {
  const blank: any = { format: null, maxLength: null, minimum: null, maximum: null, multipleOf: null, enum: null };
  expect([checkValue(blank, 'a'), checkValue(blank, 1), checkValue(blank, -1)].flat()).toEqual([]);
});

test('an anyOf of bare types counts, with or without the int-or-string mark', () => {
  const anyOf = [{ type: 'integer' }, { type: 'string' }] as const;
  for (const mark of [{}, { 'x-kubernetes-int-or-string': true }]) {
    const counts = [1, 'a', [1], true, 0.5].map((value) => checkValue({ anyOf: [...anyOf], ...mark }, value).length);
    expect(counts).toEqual([0, 0, 1, 1, 1]);
  }
});

test('schemaAt', () => {
  const text: OpenApiSchema = { type: 'string' };
  const schema: OpenApiSchema = {
    properties: {
      list: { items: { additionalProperties: text } },
      free: { 'x-kubernetes-preserve-unknown-fields': true },
    },
  };
  const paths = [['list', 0, 'a'], ['free', 'a', 0], ['list', 'a'], ['constructor']];
  expect(paths.map((path) => schemaAt(schema, path))).toEqual([text, 'free-form', undefined, undefined]);
});

test('celFieldName', () => {
  expect(['a', 'a-b', 'if', 'a b', '1a'].map(celFieldName)).toEqual([
    'a',
    'a__dash__b',
    '__if__',
    undefined,
    undefined,
  ]);
});

test('evaluateCel', () => {
  const object = { status: { ready: 2, share: 0.5 } };
  expect(evaluateCel("{'a': [object.status.ready + 1], 'b': [int(object.status.share)]}", { object })).toEqual({
    value: { a: [3], b: [0] },
  });
  expect(evaluateCel('object.spec.a', { object })).toEqual({ error: 'No such key: spec' });
});
