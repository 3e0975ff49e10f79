import fc from 'fast-check';
import { expect, it } from 'vitest';
import { JsonWriter } from '../../src/gotemplate/format/json.js';
import { withRecentTexts } from '../../src/gotemplate/format/recent-texts.js';
import { Run, within } from '../../src/gotemplate/run.js';
import { Dict, nilMap } from '../../src/gotemplate/values/dict.js';
import { Int, NamedString, nilList, typedList, WholeFloat } from '../../src/gotemplate/values/value.js';

const writer = new JsonWriter({ escapesHtml: true, indents: false });
const plainly = (value) => writer.write(value);

function written(write, value) {
  const run = new Run({}, Math.random, () => {});
  return { text: within(run, () => write(value)), steps: run.steps };
}

// Few and alike, so that most values have been seen before, or share their hash with one that has.
const leaves = [
  null,
  true,
  false,
  0,
  1,
  1.5,
  '',
  '1',
  'abcd',
  'xbcd',
  new Int(1),
  new WholeFloat(0),
  new WholeFloat(-0),
];
const rare = [new NamedString('1', 'x'), nilList(), nilMap(), typedList([new Int(1, 'uint8')], '[]uint8')];
const keys = fc.constantFrom('a', 'b');
const { map } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...leaves, ...rare),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(keys, fc.constantFrom(1, 'abcd'), { noNullPrototype: true }),
    tie('map'),
  ),
  map: fc.tuple(fc.array(fc.tuple(keys, tie('value')), { maxLength: 2 }), fc.option(keys)).map(([entries, unset]) => {
    const dict = Dict.of(entries);
    if (unset) dict.delete(unset);
    return dict;
  }),
}));

it('gives the text and the cost of writing each value anew, and writes a repeated one once', () => {
  let writes = 0;
  const remembering = withRecentTexts((value) => (writes++, plainly(value)));
  const values = fc.sample(map, { seed: 1, numRuns: 5000 });
  expect(values.map((value) => written(remembering, value))).toEqual(values.map((value) => written(plainly, value)));
  expect(writes).toBeLessThan(values.length / 2);
});

it('tells lists apart that hold the same items at other depths', () => {
  const remembering = withRecentTexts(plainly);
  const texts = [[[1], 1], [[1, 1]], [[], 1, 1]].map((list) => written(remembering, Dict.of([['a', list]])).text);
  expect(texts).toEqual(['{"a":[[1],1]}', '{"a":[[1,1]]}', '{"a":[[],1,1]}']);
});

it('writes a map again after a change, and refuses one that holds itself', () => {
  const remembering = withRecentTexts(plainly);
  const inner = Dict.of([['b', 'abcd']]);
  const outer = Dict.of([['a', inner]]);
  expect(written(remembering, outer).text).toBe('{"a":{"b":"abcd"}}');
  inner.set('b', 'xbcd');
  expect(written(remembering, outer).text).toBe('{"a":{"b":"xbcd"}}');
  inner.set('b', outer);
  expect(() => written(remembering, outer)).toThrow('encountered a cycle');
});
