import { expect, test } from 'vitest';
import { withSharedShapes } from '../../scripts/shared-shapes.js';

test('only an object that starts with a spread and goes on is rewritten', () => {
  expect(withSharedShapes('f("é😀", {...{...a, b}, c})')).toBe('f("é😀", {...null,...{...null,...a, b}, c})');
  const others = 'const {...rest} = {...a}; f({b, ...a}, [...a, b], "{...a, b}", `{...a, b}`, /{...a, b}/);';
  expect(withSharedShapes(others)).toBe(others);
});

test('the object has the same keys in the same order, and its prototype', () => {
  const code = `({ ...JSON.parse('{"z":1,"__proto__":{"a":1},"2":2}'), b: 3, z: 4 })`;
  // oxlint-disable-next-line no-eval
  const [plain, rewritten] = [code, withSharedShapes(code)].map((it) => (0, eval)(it));
  expect(Object.entries(rewritten)).toEqual(Object.entries(plain));
  expect(Object.getPrototypeOf(rewritten)).toBe(Object.prototype);
});
