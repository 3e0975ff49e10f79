import { createHash } from 'node:crypto';
import { ApiObject, JsonPatch } from 'cdk8s';
import { describe, expect, it } from 'vitest';
import * as a from 'cdk8s-airframe';
import { ConfigMap, Secret } from 'cdk8s-airframe/kubernetes';
import { Release } from '../../../imports/helm.m.crossplane.io.js';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import { contract, evaluate, refusals, run, type Spec } from './evaluate.js';
import { converged, desired, HOSTILE, simulate } from './support.js';

const show = (scope, value) => new ConfigMap(scope, 'out', { data: { value: a.toJson(value) } });
const composed = (build: (spec: Spec, variant: a.Variant<typeof contract>) => unknown, spec = {}) =>
  converged(
    simulate(contract, (variant) => [variant.ignore(variant.spec, 'not needed'), build(variant.spec, variant)], spec),
  );

describe('text, list and map functions', () => {
  it.each<[string, (spec: Spec) => unknown, unknown, object?]>([
    [
      'trim',
      (s) => [a.trim(s.word), a.trimPrefix(s.word, 'x'), a.trimSuffix(s.word, '\n')],
      ['a b', ' a b\n', ' a b'],
      { word: ' a b\n' },
    ],
    ['truncate', (s) => [0, 2, 9].map((length) => a.truncate(s.word, length)), ['', 'é😀', 'é😀x'], { word: 'é😀x' }],
    [
      'tests of text',
      (s) => [a.startsWith(s.word, ''), a.endsWith(s.word, s.size), a.contains(s.word, '.')],
      [true, false, false],
    ],
    ['replace with expressions', (s) => a.replace(s.size, a.lower(a.truncate(s.word, 2)), s.word), 'sMapsll'],
    ['sha256', (s) => a.sha256(s.word), createHash('sha256').update('é').digest('hex'), { word: 'é' }],
    [
      'toInteger',
      (s) => a.map(s.words, a.toInteger),
      [10, -8, 7, 999999999999999],
      { words: ['010', '-8', '+7', '9'.repeat(15)] },
    ],
    ['mod', (s) => [a.mod(s.whole, 4), a.mod(-7, 4)], [3, -3]],
    [
      'range and take',
      (s) => [a.range(0), a.take(a.range(s.whole), 2), a.take(s.words, 0), a.take(s.words, s.whole)],
      [[], [0, 1], [], ['b', 'a']],
    ],
    ['at a computed position', (s) => a.map([-1, 0, 1, 2], (position) => a.at(s.words, position)), ['b', 'a']],
    ['an index', (s) => a.filter(s.words, (_, index) => a.includes([1], index)), ['a']],
    ['sort of texts', (s) => [a.sort(s.words), s.words, a.sort(a.take(s.words, 0))], [['a', 'b'], ['b', 'a'], []]],
    [
      'sort, which leaves its input alone',
      (s) => ((parts) => [a.sort(parts), parts])(a.named('parts', a.split(s.word, ','))),
      [
        ['a', 'b'],
        ['b', 'a'],
      ],
      { word: 'b,a' },
    ],
    ['sort of numbers', (s) => a.sort([10, s.whole, s.real, -1, 7]), [-1, 0.5, 7, 7, 10]],
    ['unique', (s) => [a.unique([7, s.whole, 1]), a.unique([{ n: s.whole }, { n: 7 }])], [[7, 1], [{ n: 7 }]]],
    [
      'flatten',
      (s) => [a.flatten([[], s.words, s.maybe.words]), a.flatten([[]]), a.flatten([[[1]]])],
      [['b', 'a'], [], [[1]]],
    ],
    [
      'fromEntries',
      (s) =>
        a.fromEntries([
          { key: s.size, value: 1 },
          { key: 'small', value: false },
          { key: s.maybe.word, value: 1 },
          { key: 'x', value: s.maybe.whole },
        ]),
      { small: false },
    ],
    ['fromEntries of entries', (s) => a.fromEntries(a.entries(s.tags)), { z: '1', 'a-b': '2' }],
    [
      'a token as a key',
      (s) => ({ small: 1, [a.token(s.size)]: 2, [`${a.token(s.word)}:sub`]: 3 }),
      { small: 1, 'Maps:sub': 3 },
    ],
    [
      'deepMerge',
      (s) =>
        a.deepMerge({ x: { on: true, n: 1, text: 't', list: [1], kept: 1 }, y: 1, z: { a: 1 } }, s.maybe, {
          x: { on: false, n: 0, text: '', list: [], kept: s.maybe.whole },
          y: { a: 1 },
          z: 2,
        }),
      { x: { on: false, n: 0, text: '', list: [], kept: 1 }, y: { a: 1 }, z: 2 },
    ],
    [
      'deepMerge, which leaves its inputs alone',
      (s) => [a.deepMerge({ t: s.tags }, { t: { z: 'x' } }).t.z, s.tags.z],
      ['x', '1'],
    ],
    [
      'absent inputs',
      ({ maybe: m }) => [
        a.trim(m.word),
        a.toInteger(m.word),
        a.range(m.whole),
        a.sort(m.words),
        a.cidrSubnet(m.word, 1, 0),
        a.replace('a', 'a', m.word),
      ],
      [],
    ],
    [
      'a branch that is not taken',
      (s) => a.when(s.flag, 1, [a.toInteger(s.word), a.mod(1, 0), a.cidrSubnet(s.word, 1, 0), a.range(-1)]),
      1,
    ],
  ])('%s', (_, value, expected, spec) => {
    expect(evaluate(value, spec)).toEqual(expected);
  });

  it('take any text as a key', () => {
    const value = (s: Spec) => a.toJson(a.deepMerge(a.fromEntries(a.map(s.words, (key) => ({ key, value: key })))));
    expect(JSON.parse(evaluate(value, { words: HOSTILE }))).toEqual(
      Object.fromEntries(HOSTILE.map((key) => [key, key])),
    );
  });

  it.each<[string, (spec: Spec) => unknown]>([
    ...['', '1.5', '0x10', '1\n', '9'.repeat(16)].map((text): any => [
      `${JSON.stringify(text)} is not a whole number`,
      () => a.toInteger(text),
    ]),
    ['range takes a count from 0 to 10000, and got -1.', () => a.range(-1)],
    ['and got 10001.', () => a.range(10001)],
    ...['10.0.0.0', '10.0.0.256/8', '10.0.0.0/33', '010.0.0.0/8', 'fd00::/8'].map((text): any => [
      `"${text}" is not an IPv4 block`,
      () => a.cidrSubnet(text, 1, 0),
    ]),
    ['"Maps" is not an IPv4 block', (s) => a.cidrPrefixLength(s.word)],
    ['The prefix of 10.0.0.0/30 cannot be made 3 bits longer.', () => a.cidrSubnet('10.0.0.0/30', 3, 0)],
    ['cannot be made -1 bits longer.', () => a.cidrSubnet('10.0.0.0/30', -1, 0)],
    ['10.0.0.0/16 has no subnet 4: its /18 subnets are numbered from 0 to 3.', () => a.cidrSubnet('10.0.0.0/16', 2, 4)],
    ['has no subnet -1', () => a.cidrSubnet('10.0.0.0/16', 2, -1)],
  ])('fail with: %s', (message, value) => {
    expect(run(value).reconcile().fatal?.message).toContain(message);
  });

  it.each<[string, (spec: any) => unknown]>([
    ['sort takes a list of texts or a list of numbers.', (s) => a.sort(s.ports)],
    ['flatten takes a list of lists.', (s) => a.flatten(s.words)],
    ['fromEntries takes a list of { key, value } whose keys are text.', (s) => a.fromEntries(s.ports)],
    ['at takes a whole number for a list, and text for a map.', (s) => a.at(s.words, s.word)],
    ['cidrSubnet cannot take a number.', (s) => a.cidrSubnet(s.word, 1, a.div(s.whole, 2))],
  ])('are refused by synth with: %s', (message, value) => {
    expect(refusals((spec, variant) => show(variant, value(spec)))).toMatchObject([{ code: 'wrong-type', message }]);
  });

  it('leave out a map that turns out empty', () => {
    const build = (s: Spec, scope) =>
      new ConfigMap(scope, 'out', { data: a.fromEntries(a.map(s.words, (key) => ({ key, value: key }))) });
    expect(desired(composed(build, { words: [] })).out).not.toHaveProperty('data');
  });

  it('keep secrets in Secrets, also as a hash or under a computed key', () => {
    const hashed = (s: Spec, scope) => ({ [a.token(s.size)]: a.sha256(new a.Password(scope, 'p').value) });
    expect(refusals((s, scope) => show(scope, hashed(s, scope)))).toMatchObject([{ code: 'secret-leak' }]);
    const { out } = desired(composed((s, scope) => new Secret(scope, 'out', { stringData: hashed(s, scope) })));
    expect(atob(out.data.small)).toMatch(/^[0-9a-f]{64}$/);
  });

  it('wait for a key that is pending, and keep the map when it is lost', () => {
    const simulation = composed((_, scope) => {
      const { id } = new s3.Bucket(scope, 'bucket', { spec: { forProvider: { region: 'r' } } }).status.atProvider;
      new ConfigMap(scope, 'out', { data: { [a.token(a.sha256(id))]: 'x' } });
    });
    const { data } = desired(simulation).out;
    expect(Object.keys(data)).toHaveLength(1);
    expect(desired(converged(simulation.lose('bucket', ['status']))).out.data).toEqual(data);
  });
});

it('cidrSubnet divides any block', () => {
  const cases = [
    ['10.1.2.3/16', 8, 2],
    ['172.16.0.0/12', 4, 15],
    ['0.0.0.0/0', 32, 2 ** 32 - 1],
    ['192.168.1.0/24', 0, 0],
  ] as const;
  expect(evaluate(() => cases.map(([block, bits, n]) => a.cidrSubnet(block, bits, n)))).toEqual([
    '10.1.2.0/24',
    '172.31.0.0/16',
    '255.255.255.255/32',
    '192.168.1.0/24',
  ]);
});

describe('cloudName with reserve', () => {
  const rule = { maxLength: 24, alphabet: 'hyphenated' } as const;

  it('leaves room, and keeps the hash', () => {
    const { out } = desired(composed((_, v) => show(v, [v.cloudName(rule), v.cloudName(rule, { reserve: 5 })])));
    const [whole, shorter] = JSON.parse(out.data.value);
    expect([whole.length, shorter]).toEqual([24, `af-tea${whole.slice(-13)}`]);
  });

  it.each([9, -1, 0.5])('refuses %d', (reserve) => {
    expect(refusals((_, v) => v.cloudName(rule, { reserve }))).toMatchObject([
      { expected: 'a whole number from 0 to 8' },
    ]);
  });
});

it.each<[string, (spec: Spec) => any, boolean]>([
  ['is all from the request', (s) => ({ [a.token(s.word)]: 'x' }), true],
  ["starts like Crossplane's", (s) => ({ [`crossplane.io/${a.token(s.word)}`]: 'x' }), true],
  ['comes from a list', (s) => a.fromEntries(a.map(s.words, (key) => ({ key, value: 'x' }))), true],
  ['has a prefix of its own', (s) => ({ [`example.org/${a.token(s.word)}`]: s.word }), false],
])('the key of an annotation that %s', (_, annotations, warns) => {
  const findings = refusals((s, v) => {
    new s3.Bucket(v, 'b', { metadata: { annotations: annotations(s) }, spec: { forProvider: { region: 'r' } } });
    // Warnings are thrown only beside an error.
    show(v, a.sort(s.ports as any));
  });
  expect(findings.some(({ code }) => code === 'passed-annotations')).toBe(warns);
});

describe('null', () => {
  const release = (scope, values, chart = {}) =>
    new Release(scope, 'out', { spec: { forProvider: { chart, values } } });
  const valuesOf = (build) => desired(composed(build)).out.spec.forProvider.values;

  it('stays in free-form data, beside absent values and in lists of maps', () => {
    const values = valuesOf((s, v) => release(v, { a: null, b: { c: null, d: s.maybe.word }, e: [{ f: null }] }));
    expect(values).toEqual({ a: null, b: { c: null }, e: [{ f: null }] });
  });

  it('replaces an earlier value in a merge', () => {
    const merged = (s: Spec) =>
      a.merge(a.deepMerge({ a: { b: { c: 1 } }, d: 1 }, a.when(s.flag, { a: { b: null } })), { d: null });
    expect(valuesOf((s, v) => release(v, merged(s)))).toEqual({ a: { b: null }, d: null });
  });

  it('survives a JSON patch', () => {
    const patch = JsonPatch.add('/spec/forProvider/values/b', 1);
    expect(valuesOf((_, v) => release(v, { a: null }).addJsonPatch(patch))).toEqual({ a: null, b: 1 });
  });

  it('stays in JSON text', () => {
    expect(evaluate(() => a.toJson({ a: null }))).toBe('{"a":null}');
  });

  it.each<[string, (spec: Spec, scope) => unknown, string]>([
    ['a typed field', (_, v) => release(v, {}, { name: null }), 'only inside free-form data'],
    ['the free-form field itself', (_, v) => release(v, null), 'only inside free-form data'],
    [
      'a kind without a schema',
      (_, v) => new ApiObject(v, 'x', { apiVersion: 'x.org/v1', kind: 'X', spec: { a: null } }),
      'only inside free-form data',
    ],
    ['a computed key', (s, v) => release(v, { [a.token(s.size)]: null }), 'null cannot be written here'],
    ['a list', (_, v) => release(v, { a: [null] }), 'only the value of a key'],
    ['a branch', (s, v) => release(v, { a: a.when(s.flag, null) }), 'only the value of a key'],
  ])('is refused in %s', (_, build, message) => {
    expect(refusals(build)).toMatchObject([{ code: 'expression-misuse', message: expect.stringContaining(message) }]);
  });
});
