import { expect, test } from 'vitest';
import { Memo, memoized } from '../../src/core/memo.js';

test('a sequence of keys leads to its own entry', () => {
  const memo = new Memo<string>(100);
  const entryOf = (keys: unknown[]) => keys.reduce((entry: any, key) => entry.next(key), memo.start());
  const sequences = [[], [undefined], [null], ['1'], [1], [1, 1], [1, undefined], [{}], [{}]];
  for (const [at, keys] of sequences.entries()) entryOf(keys).result = `result ${at}`;
  expect(sequences.map((keys) => entryOf(keys).result)).toEqual(sequences.map((_, at) => `result ${at}`));
});

test('a full memo starts again', () => {
  const memo = new Memo<number>(10);
  for (let key = 0; key < 1000; key++) memo.start().next(key).result = key;
  expect(memo.size).toBeLessThanOrEqual(11);
  expect([999, 0].map((key) => memo.start().next(key).result)).toEqual([999, undefined]);
});

test('a memoized function computes once for the same scope and arguments, also a result that is false or null', () => {
  let calls = 0;
  const echo = memoized((_: object, value: boolean | null) => (calls++, value));
  const [scope, other] = [{}, {}];
  expect([false, null, false, null].map((value) => echo(scope, value))).toEqual([false, null, false, null]);
  expect(calls).toBe(2);
  echo(other, false);
  expect(calls).toBe(3);
});
