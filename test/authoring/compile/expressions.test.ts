import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as a from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import { evaluate, run, type Spec } from './evaluate.js';
import { converged, desired, HOSTILE, simulate, thing } from './support.js';

describe('functions', () => {
  it.each<[string, (spec: Spec) => unknown, unknown]>([
    [
      'eq',
      (s) => [a.eq(s.size, 'small'), a.ne(s.whole, 7), a.eq(s.words, ['b', 'a']), a.eq(a.mul(s.real, 14), s.whole)],
      [true, false, true, true],
    ],
    [
      'eq with an absent value',
      (s) => [a.eq(s.maybe.word, ''), a.eq(s.maybe.whole, 0), a.eq(s.maybe.word, undefined)],
      [false, false, true],
    ],
    [
      'logic',
      (s) => [a.and(s.flag, s.maybe.flag), a.or(s.maybe.flag, s.flag), a.not(s.maybe.flag), a.isPresent(s.maybe)],
      [false, true, true, false],
    ],
    [
      'order',
      (s) => [a.gt(s.whole, s.real), a.gte(s.whole, 7), a.lt(s.whole, 7), a.lte(s.real, 0.5)],
      [true, true, false, true],
    ],
    [
      'arithmetic',
      (s) => [a.add(s.whole, s.real), a.sub(s.whole, 10), a.mul(s.whole, 1024), a.div(s.whole, 2)],
      [7.5, -3, 7168, 3.5],
    ],
    ['rounding', (s) => [a.floor(s.real), a.ceil(s.real), a.ceil(a.sub(0, s.real))], [0, 1, 0]],
    [
      'extremes',
      (s) => [a.max(s.whole, s.maybe.whole, 3), a.min(s.whole, s.maybe.whole), a.min(s.whole, s.real)],
      [7, 7, 0.5],
    ],
    ['when', (s) => [a.when(s.flag, 'a', 'b'), a.when(a.not(s.flag), 'c'), a.when(s.maybe.flag, 'd', 'e')], ['a', 'e']],
    [
      'match',
      (s) => a.match(s.size, { small: { cpu: 1, name: s.word }, large: { cpu: 4, name: 'x' } }),
      { cpu: 1, name: 'Maps' },
    ],
    ['a column of a table', (s) => a.match(s.size, { small: { cpu: 1 }, large: { cpu: 4 } }).cpu, 1],
    ['match on a number', (s) => a.match(s.whole, { 7: a.div(s.whole, 2), 8: 0 }), 3.5],
    ['text', (s) => a.text`${s.word} 100% ${s.whole} ${s.flag} ${3}`, 'Maps 100% 7 true 3'],
    [
      'case and replace',
      (s) => [a.lower(s.word), a.upper(s.word), a.replace(s.word, 'a', '$1.'), a.base64(s.word)],
      ['maps', 'MAPS', 'M$1.ps', 'TWFwcw=='],
    ],
    [
      'join and split',
      (s) => [
        a.join(s.words, ', '),
        a.join(
          a.map(s.ports, (p) => p.port),
          '+',
        ),
        a.split(s.word, 'a'),
      ],
      ['b, a', '80+1000000', ['M', 'ps']],
    ],
    ['toJson', (s) => a.toJson({ b: s.words, a: s.maybe.word, c: '"' }), '{"b":["b","a"],"c":"\\""}'],
    [
      'map',
      (s) => a.map(s.ports, ({ port, name }) => ({ port, name })),
      [{ port: 80, name: 'web' }, { port: 1000000 }],
    ],
    ['map drops absent results', (s) => a.map(s.ports, ({ name }) => name), ['web']],
    [
      'nested map',
      (s) => a.map(s.words, (x) => a.map(s.words, (y) => a.text`${x}${y}`)),
      [
        ['bb', 'ba'],
        ['ab', 'aa'],
      ],
    ],
    ['filter', (s) => [a.filter(s.words, (word) => a.ne(word, 'b')), a.filter(s.words, () => false)], [['a'], []]],
    ['concat', (s) => [a.concat(s.words, s.maybe.words, ['c']), a.concat(s.maybe.words, [])], [['b', 'a', 'c'], []]],
    [
      'includes',
      (s) => [a.includes(s.words, 'a'), a.includes(s.maybe.words, 'a'), a.includes([6, 7], s.whole)],
      [true, false, true],
    ],
    ['count', (s) => [a.count(s.words), a.count(s.tags), a.count(s.maybe.words)], [2, 2, 0]],
    [
      'at',
      (s) => [
        a.at(s.words, 0),
        a.at(s.words, 1),
        a.at(s.words, 2),
        a.at(s.tags, 'a-b'),
        a.at(s.tags, s.word),
        a.at(s.maybe.words, 3),
      ],
      ['b', 'a', '2'],
    ],
    [
      'entries, sorted',
      (s) => a.entries(s.tags),
      [
        { key: 'a-b', value: '2' },
        { key: 'z', value: '1' },
      ],
    ],
    ['merge', (s) => a.merge(s.tags, { z: '', y: s.maybe.word }), { z: '', 'a-b': '2' }],
    ['named', (s) => [a.named('n', a.add(s.whole, 1)), a.named('n', a.add(s.whole, 2))], [8, 9]],
    ['token', (s) => [`<${a.token(s.word)}:${a.token(s.whole)}>`, a.token(s.whole)], ['<Maps:7>', 7]],
    [
      'keys that JavaScript treats specially',
      (s) => ({ constructor: s.word, resolve: 1, toString: 2 }),
      { constructor: 'Maps', resolve: 1, toString: 2 },
    ],
  ])('%s', (_, value, expected) => {
    expect(evaluate(value)).toEqual(expected);
  });

  it('runs only the branch that is taken', () => {
    const safe = (s: Spec) =>
      a.when(a.gt(s.whole, 0), a.div(14, s.whole), a.required(s.maybe.whole, 'Give maybe.whole.'));
    expect(evaluate(safe)).toBe(2);
    expect(run(safe, { whole: 0 }).reconcile().fatal?.message).toContain('Give maybe.whole.');
  });

  it('fails on a value that a table has no row for, and on a division by zero', () => {
    expect(run((s) => a.match(s.word, { other: 1 })).reconcile().fatal?.message).toContain(
      'No case matches spec.word = "Maps"',
    );
    expect(run((s) => a.div(1, s.whole), { whole: 0 }).reconcile().fatal?.code).toBe('template-failed');
  });
});

describe('absence', () => {
  it('spreads through functions and omits the key', () => {
    const result = evaluate(({ maybe }) => ({
      kept: 1,
      text: a.text`a${maybe.word}`,
      sum: a.add(maybe.whole, 1),
      upper: a.upper(maybe.word),
      mapped: a.map(maybe.words, a.lower),
      matched: a.match(maybe.word, { x: 1 }),
      emptied: { inner: { word: maybe.word } },
    }));
    expect(result).toEqual({ kept: 1 });
  });

  it('is not false, 0, "" or []', () => {
    const fallbacks = ({ maybe }: Spec) => ({
      flag: a.coalesce(maybe.flag, true),
      whole: a.coalesce(maybe.whole, 7),
      word: a.coalesce(maybe.word, 'app'),
      words: a.coalesce(maybe.words, ['x']),
      copied: maybe,
    });
    const maybe = { flag: false, whole: 0, word: '', words: [] };
    expect(evaluate(fallbacks, { maybe })).toEqual({ ...maybe, copied: maybe });
    expect(evaluate(fallbacks)).toEqual({ flag: true, whole: 7, word: 'app', words: ['x'] });
    expect(evaluate((s) => [s.flag, s.whole, s.word], { flag: false, whole: 0, word: '' })).toEqual([false, 0, '']);
  });

  it('leaves out a map that turns empty, which server-side apply would refuse, but not a written-out one', () => {
    const maps = (s: Spec) => ({
      tags: s.tags,
      merged: a.merge(s.tags),
      chosen: a.when(s.flag, {}, { a: 1 }),
      literal: {},
    });
    expect(evaluate(maps, { tags: {} })).toEqual({ literal: {} });
  });
});

describe('text and numbers', () => {
  it.each([1000000, 21600000, 123456789012, 0.5])('writes %d in plain digits', (real) => {
    const simulation = simulate(
      thing(z.object({ real: z.number(), flag: z.boolean().default(false) })),
      (variant) => {
        const { real: value, flag } = variant.spec;
        const data = {
          plain: a.text`${value}`,
          computed: a.text`${a.mul(a.add(value, 0.0), 1.0)}`,
          joined: a.join([a.max(value, 0.25)], ''),
        };
        new ConfigMap(variant, 'out', {
          metadata: { labels: { value, flag }, annotations: { value, fixed: 3 } },
          data,
        });
      },
      { real },
    );
    const { data, metadata } = desired(converged(simulation)).out;
    const digits = String(real);
    expect(data).toEqual({ plain: digits, computed: digits, joined: digits });
    expect(metadata.labels).toMatchObject({ value: digits, flag: 'false' });
    expect(metadata.annotations).toMatchObject({ value: digits, fixed: '3' });
  });

  it('reads keys of digits, takes null for absent, and turns a whole map of labels into text', () => {
    const spec = z.object({ pages: z.record(z.string(), z.int()), note: z.string().nullable() });
    const simulation = simulate(
      thing(spec),
      (variant) => {
        const { pages, note } = variant.spec;
        new ConfigMap(variant, 'out', {
          metadata: { labels: pages },
          data: { page: a.text`${pages['404']}`, note: a.coalesce(note, 'none') },
        });
      },
      { pages: { 404: 1000000 }, note: null },
    );
    expect(desired(converged(simulation)).out).toMatchObject({
      metadata: { labels: { 404: '1000000' } },
      data: { page: '1000000', note: 'none' },
    });
  });

  it('carries hostile text unchanged, from the request and from the source, as values and as keys', () => {
    const asMap = Object.fromEntries(HOSTILE.map((word) => [word, word]));
    const result = evaluate(
      (s) => ({
        source: HOSTILE,
        keys: asMap,
        request: s.words,
        tags: s.tags,
        inText: HOSTILE.map((word) => a.text`${word}${s.word}`),
        table: a.map(s.words, (word) => a.match(word, asMap)),
      }),
      { words: HOSTILE, tags: asMap },
    );
    expect(result).toEqual({
      source: HOSTILE,
      keys: asMap,
      request: HOSTILE,
      tags: asMap,
      inText: HOSTILE.map((word) => `${word}Maps`),
      table: HOSTILE,
    });
  });
});
