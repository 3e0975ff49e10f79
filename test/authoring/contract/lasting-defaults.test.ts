import { expect, test } from 'vitest';
import { z } from 'zod';
import { contractOf } from './support.js';

const list = z.array(z.string());
const set = list.meta({ 'x-kubernetes-list-type': 'set' });
const map = z.record(z.string(), z.string());
const keyed = (item: object) =>
  z
    .array(z.object({ name: z.string(), ...item }))
    .meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] });
const days = z.object({ days: z.int().default(7), note: z.string().optional() });

test.each([
  ['a set', set.default(['a']), ['spec.field']],
  ['a keyed list', keyed({}).default([{ name: 'a' }]), ['spec.field']],
  ['a map', map.default({ a: 'a' }), ['spec.field']],
  ['an optional field of an object', days.default({ days: 7, note: 'n' }), ['spec.field']],
  ["another value than the field's own default", days.default({ days: 30 }), ['spec.field']],
  ['a set in an object', z.object({ inner: set }).default({ inner: ['a'] }), ['spec.field']],
  ['a set in a keyed list', keyed({ inner: set.default(['a']) }), ['spec.field[*].inner']],
  ['a set in an atomic list', z.array(z.object({ inner: set.default(['a']) })), []],
  ['an atomic list', list.default(['a']), []],
  ['an atomic map', map.meta({ 'x-kubernetes-map-type': 'atomic' }).default({ a: 'a' }), []],
  ['an empty set', set.default([]), []],
  ['an empty map', map.default({}), []],
  ["the fields' own defaults", days.default({ days: 7 }), []],
  ['a required field of an object', z.object({ size: z.string() }).default({ size: 's' }), []],
])('a default that gives %s', (_, field, fields) => {
  const { warnings } = contractOf(z.object({ field }));
  expect(warnings).toMatchObject(fields.map((at) => ({ code: 'lasting-default', severity: 'warning', field: at })));
});
