import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import { classes, immutable, rule } from '../../../src/authoring/contract/index.js';
import { toStructuralSchema } from '../../../src/authoring/contract/structural.js';
import { readClasses } from '../../../src/core/model/classes.js';
import { checkValue } from '../../../src/apiserver/schema/index.js';
import { contractOf, fieldFindings, findingsOf, schemaOf } from './support.js';

const FREE_FORM = { 'x-kubernetes-preserve-unknown-fields': true };
const text = { type: 'string' };

test.each([
  [z.string().min(1).max(9).max(5), { ...text, minLength: 1, maxLength: 5 }],
  [z.string().length(2), { ...text, minLength: 2, maxLength: 2 }],
  [z.string().regex(/^a\/\u00e9$/i), { ...text, pattern: '(?i)^a/\\x{e9}$' }],
  [z.string().startsWith('a.').lowercase(), { ...text, pattern: '^a\\..*', allOf: [{ pattern: '^[^A-Z]*$' }] }],
  [z.int(), { type: 'integer' }],
  [z.number().int().positive().min(5).lt(9), { type: 'integer', minimum: 5, maximum: 9, exclusiveMaximum: true }],
  [z.int32().nonnegative(), { type: 'integer', format: 'int32', minimum: 0, maximum: 2147483647 }],
  [z.number().multipleOf(0.5), { type: 'number', multipleOf: 0.5 }],
  [z.boolean().default(false), { type: 'boolean', default: false }],
  [z.literal('a'), { ...text, enum: ['a'] }],
  [z.union([z.literal(1), z.literal([3, 5])]), { type: 'integer', enum: [1, 3, 5] }],
  [z.union([z.string(), z.null()]), { ...text, nullable: true }],
  [z.union([z.int().min(0), z.string().max(4)]), { 'x-kubernetes-int-or-string': true, minimum: 0, maxLength: 4 }],
  [z.array(z.string()).nonempty().max(3).readonly(), { type: 'array', items: text, minItems: 1, maxItems: 3 }],
  [z.record(z.string(), z.string()), { type: 'object', additionalProperties: text }],
  [z.partialRecord(z.enum(['a']), z.string()), { type: 'object', properties: { a: text } }],
  [z.record(z.enum(['a']), z.string()), { type: 'object', properties: { a: text }, required: ['a'] }],
  [z.record(z.string(), z.unknown()), { type: 'object', ...FREE_FORM }],
  [z.looseObject({ a: z.string().optional() }), { type: 'object', properties: { a: text }, ...FREE_FORM }],
  [z.strictObject({}), { type: 'object' }],
  [z.unknown(), FREE_FORM],
  [z.lazy(() => z.string().brand('a')), text],
  [z.string().meta({ id: 'shared', title: 'T', example: 'e' }), { ...text, title: 'T', example: 'e' }],
  [z.string().describe('inner').optional().describe('outer'), { ...text, description: 'outer' }],
  [
    mini.optional(mini.string().check(mini.maxLength(3), mini.describe('d'))),
    { ...text, maxLength: 3, description: 'd' },
  ],
])('zod feature %# has its structural form', (field, schema) => {
  expect(schemaOf(field)).toEqual(schema);
});

// The leading space gives the empty string.
const SAMPLES =
  ` a A a@example.org a@b example.org -a.org 10.0.0.1 10.0.0.256 10.0.0.0/8 ::1 ::/0 https://example.org/a?b
  ftp://example.org /path 2031-04-05 2031-02-30 2031-04-05T06:07:08Z 06:07 2031-04-05T06:07:08+02:00 2031-04-05T06:07
  YQ== YQ= YWJj 123e4567-e89b-42d3-a456-426614174000 +4912345678`.split(/\s+/);

test.each(
  Object.entries({
    email: z.email(),
    hostname: z.hostname(),
    ipv4: z.ipv4(),
    ipv6: z.ipv6(),
    cidrv4: z.cidrv4(),
    cidrv6: z.cidrv6(),
    url: z.url(),
    httpUrl: z.httpUrl(),
    date: z.iso.date(),
    time: z.iso.time(),
    datetime: z.iso.datetime(),
    offset: z.iso.datetime({ offset: true }),
    local: z.iso.datetime({ local: true }),
    base64: z.base64().min(1),
    base64url: z.base64url(),
    uuid: z.uuid(),
    e164: z.e164(),
    hex: z.hex(),
  }),
)('the format %s accepts what zod accepts', (_, field) => {
  const schema = schemaOf(field);
  const accepted = SAMPLES.filter((sample) => field.safeParse(sample).success);
  expect(accepted).not.toEqual([]);
  expect(SAMPLES.filter((sample) => checkValue(schema, sample).length === 0)).toEqual(accepted);
});

test("a record's keys are checked", () => {
  const schema = schemaOf(z.record(z.string().max(3).regex(/^\w+$/), z.string()));
  const valid = [{ abc: '' }, { abcd: '' }, { 'a-': '' }].map((value) => checkValue(schema, value as any).length === 0);
  expect(valid).toEqual([true, false, false]);
});

describe('what Kubernetes cannot enforce', () => {
  const tree: any = z.object({
    get child() {
      return tree.optional();
    },
  });
  const endless = (): any => z.object({ left: z.lazy(endless), right: z.lazy(endless) });
  let calls = 0;

  test.each([
    ['refine', z.string().refine(Boolean)],
    ['refine', z.string().optional().refine(Boolean)],
    ['refine', z.object({}).superRefine(() => {})],
    ['refine', z.array(z.int()).check(() => {})],
    ['trim', z.string().trim()],
    ['transform', z.string().transform(Number)],
    ['preprocess', z.preprocess(String, z.string())],
    ['codec', z.stringbool()],
    ['coerce', z.coerce.number()],
    ['catch', z.int().catch(1)],
    ['custom', z.custom()],
    ['date', z.date()],
    ['bigint', z.int64()],
    ['set', z.set(z.string())],
    ['map', z.map(z.string(), z.string())],
    ['tuple', z.tuple([z.int()])],
    ['symbol', z.symbol()],
    ['intersection', z.object({}).and(z.object({}))],
    ['templateLiteral', z.templateLiteral(['a', z.int()])],
    ['union', z.union([z.boolean(), z.string()])],
    ['union', z.discriminatedUnion('k', [z.object({ k: z.literal('a') }), z.object({ k: z.literal('b') })])],
    ['enum', z.literal(['a', true])],
    ['enum', classes({})],
    ['catchall', z.object({ a: z.int() }).catchall(z.string())],
    ['keys', z.record(z.int(), z.string())],
    ['lookahead', z.string().regex(/^(?!x)/)],
    ['backreference', z.string().regex(/(a)\1/)],
    ['flag', z.string().regex(/a/y)],
    ['u flag', z.string().regex(new RegExp('\\p{L}'))],
    ['read differently', z.string().regex(/[[:alpha:]]/)],
    ['jwt', z.jwt()],
    ['duration', z.iso.duration()],
    ['options', z.url({ hostname: /a/ })],
    ['itself', tree],
    ['levels deep', endless()],
    ['call to call', z.int().default(() => calls++)],
    ['null', z.string().nullable().default(null)],
    ['not JSON', z.unknown().default(new Date(0))],
  ])('%s is one error, with the field and an alternative', (word, field) => {
    expect(findingsOf(z.object({ list: z.array(z.object({ field })) }))).toEqual([
      {
        code: 'unenforceable',
        severity: 'error',
        where: ['Widget'],
        field: expect.stringMatching(/^spec\.list\[\*\]\.field/),
        message: expect.stringContaining(word),
        fix: expect.any(String),
      },
    ]);
  });

  test('z.json() contains itself, and is refused at once', () => {
    expect(fieldFindings(z.json()).map(({ code }) => code)).toContain('unenforceable');
  });
});

test('rules survive what zod derives from a schema', () => {
  const base = rule(z.object({ a: z.int(), b: z.int() }), 'self.a > 0');
  for (const derived of [base.extend({ c: z.int() }), base.pick({ a: true }), base.partial(), base.describe('d')]) {
    expect(schemaOf(derived)['x-kubernetes-validations']).toEqual([{ rule: 'self.a > 0' }]);
  }
  expect(schemaOf(classes({ a: 'A.', b: 'B.' }).extract(['b'])).description).toBe('- b: B.');
});

test("an object's rules go where all of its fields go", () => {
  const plain = z.object({ a: z.int().describe('Kept.').default(1), b: z.int() });
  const ruled = rule(plain, 'self.a > 0');
  const other = z.object({ c: z.int() });
  const rulesOf = (schema: unknown) => schemaOf(schema)['x-kubernetes-validations']?.map((one) => one.rule);
  for (const derived of [
    other.merge(ruled),
    other.merge(ruled).merge(z.object({ d: z.int() })),
    other.merge(ruled).partial(),
    other.merge(ruled).extend({ b: z.string() }),
    other.extend(ruled.shape),
    z.object({ ...other.shape, ...ruled.shape }),
  ]) {
    expect(rulesOf(derived)).toEqual(['self.a > 0']);
  }
  expect(rulesOf(rule(other, 'self.c > 0').merge(ruled))).toEqual(['self.c > 0', 'self.a > 0']);
  expect(rulesOf(other.merge(immutable(plain)))).toEqual(['self == oldSelf']);
  expect(rulesOf(plain)).toBeUndefined();
  expect(rulesOf(z.object({ b: ruled.shape.b }))).toBeUndefined();
  expect(schemaOf(ruled).properties).toEqual(schemaOf(plain).properties);
  expect(ruled.parse({ b: 2 })).toEqual({ a: 1, b: 2 });
});

test('a marked object can have a field that is defined later', () => {
  const early = rule(
    z.object({
      get a() {
        return later;
      },
    }),
    'self.a > 0',
  );
  const later = z.int();
  expect(schemaOf(early).properties).toEqual({ a: { type: 'integer' } });
});

test('marking a schema leaves the original alone', () => {
  const shared = z.string().describe('Kept.');
  const { properties } = contractOf(z.object({ a: immutable(shared), b: shared })).specSchema;
  expect(properties?.a).toMatchObject({ description: 'Kept.', 'x-kubernetes-validations': [{}] });
  expect(properties?.b).toEqual({ ...text, description: 'Kept.' });
});

test('schemas of a second copy of zod work', () => {
  const other = createRequire(import.meta.url)('zod');
  expect(other.ZodString).not.toBe(z.ZodString);
  expect(schemaOf(rule(other.string().max(3).describe('d'), "self != ''").default('a'))).toMatchObject({
    maxLength: 3,
    description: 'd',
    default: 'a',
    'x-kubernetes-validations': [{ rule: "self != ''" }],
  });
});

test.each(['', 'How big.', 'A list:\n\n- small: no'])(
  'classes are read back from the description %j',
  (description) => {
    const schema = schemaOf(
      classes({ small: 'One.\n\n- large: trick', large: 'Two: 2' }).default('small').describe(description),
    );
    expect(readClasses(schema)).toEqual({
      description,
      classes: [
        { name: 'small', meaning: 'One.\n\n- large: trick' },
        { name: 'large', meaning: 'Two: 2' },
      ],
    });
    expect(readClasses({ ...schema, description })).toBeUndefined();
  },
);

test('any zod object gives a structural schema and findings', () => {
  const source = z.object({ a: z.date(), b: z.int().min(1).default(0), c: z.string() });
  const { schema, findings } = toStructuralSchema(source, { where: ['network'], field: 'data' });
  expect(schema.properties?.c).toEqual(text);
  expect(findings.map(({ code, field }) => [code, field])).toEqual([
    ['unenforceable', 'data.a'],
    ['invalid-default', 'data.b'],
  ]);
});
