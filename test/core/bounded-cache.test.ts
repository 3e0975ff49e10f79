import { expect, it } from 'vitest';
import { BoundedCache } from '../../src/core/bounded-cache.js';

it('keeps a key that stays in use, and forgets one that does not', () => {
  const cache = new BoundedCache<number>(3);
  cache.keep('used', 0);
  cache.keep('idle', 1);
  for (let at = 0; at < 20; at++) {
    cache.keep(`other-${at}`, at);
    expect(cache.get('used')).toBe(0);
  }
  expect(cache.get('idle')).toBeUndefined();
  expect(cache.get('other-19')).toBe(19);
});
