import { expect, test } from 'vitest';
import { mapValues, merged, withField, withValue } from '../../../src/core/model/json.js';

test('a field named __proto__ stays a field in each copy', () => {
  const map = JSON.parse('{"__proto__":{"a":1}}');
  const copies = [
    mapValues(map, (value) => value),
    merged({}, map),
    merged(map, {}),
    withField({}, '__proto__', { a: 1 }),
    withValue({}, ['__proto__', 'a'], 1),
    withValue(withField(map, 'b', 2), ['b'], undefined),
  ];
  expect(copies.map((copy) => JSON.stringify(copy))).toEqual(copies.map(() => '{"__proto__":{"a":1}}'));
});
