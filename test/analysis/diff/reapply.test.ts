import { describe, expect, it } from 'vitest';
import { composition, diffOf, request, server, xrd } from './support.js';

const TEXT = { type: 'string' };
const LIST = { type: 'array', items: TEXT };
const SET = { ...LIST, 'x-kubernetes-list-type': 'set' };
const MAP = { type: 'object', additionalProperties: TEXT };
const KEYED = {
  type: 'array',
  items: { type: 'object', properties: { name: TEXT }, required: ['name'] },
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['name'],
};
const OBJECT = { type: 'object', properties: { days: { type: 'integer', default: 7 }, note: TEXT } };

/** The diff of an edit of one field, which the template copies into the server's note. */
function edit(field: object, from: unknown, to: unknown, headField = field) {
  const side = (schema: object, value: unknown) => {
    const definition = xrd();
    definition.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.field = schema;
    return {
      dist: [definition, composition(server({ note: '<<print "is " (toJson $xr.spec.field)>>' }))],
      requests: [request('a', value === undefined ? {} : { field: value })],
    };
  };
  return diffOf(side(field, from), side(headField, to));
}

describe('an edit is applied to the stored request as server-side apply does', () => {
  it.each([
    ['an emptied set', { ...SET, default: ['apps'] }, ['a', 'b'], [], ['apps']],
    ['a set that had its default', { ...SET, default: ['apps'] }, undefined, ['a'], ['apps', 'a']],
    ['a set that is stated as empty', { ...SET, default: ['apps'] }, undefined, [], ['apps']],
    ['an emptied keyed list', { ...KEYED, default: [{ name: 'd' }] }, [{ name: 'a' }], [], [{ name: 'd' }]],
    ['an emptied map', { ...MAP, default: { d: 'd' } }, { a: 'a' }, {}, { d: 'd' }],
    ['a map that had its default', { ...MAP, default: { d: 'd' } }, undefined, { a: 'a' }, { a: 'a', d: 'd' }],
    ['an object', { ...OBJECT, default: { days: 30 } }, undefined, { note: 'n' }, { days: 30, note: 'n' }],
  ])('and a default that stays in %s blocks', async (_, field, from, to, stored) => {
    const { exitCode, effects } = await edit(field, from, to);
    expect(effects[0]).toMatchObject({ grade: 'ignored', field: 'spec.field', from: to, to: stored, blocking: true });
    expect(exitCode).toBe(1);
  });

  it('and the resources are predicted from what is stored', async () => {
    const { effects } = await edit({ ...SET, default: ['apps'] }, ['a', 'b'], []);
    expect(effects[1]).toMatchObject({ key: 'server', from: 'is ["a","b"]', to: 'is ["apps"]' });
  });

  it.each([
    ['an emptied map', MAP, { A: 'b' }, {}, 'from a filled object to an empty one'],
    ['a null', MAP, { A: 'b' }, null, 'null'],
  ])('and %s is refused', async (_, field, from, to, message) => {
    const { exitCode, lines, effects } = await edit(field, from, to);
    expect({ exitCode, lines }).toEqual({ exitCode: 1, lines: ['failed ×1'] });
    expect(effects[0].message).toContain(message);
  });

  it.each([
    ['an atomic list', { ...LIST, default: ['apps'] }, ['a'], [], '[]'],
    ['an atomic map', { ...MAP, default: { d: 'd' }, 'x-kubernetes-map-type': 'atomic' }, { a: 'a' }, {}, '{}'],
    ['a set with an empty default', { ...SET, default: [] }, ['a'], [], '[]'],
    ['a map with an empty default', { ...MAP, default: {} }, { a: 'a' }, {}, '{}'],
    ['a map that is left out', MAP, { a: 'a' }, undefined, 'null'],
    ['a set that is left out', { ...SET, default: ['apps'] }, ['a'], undefined, '["apps"]'],
    ['an object with an inner default', { ...OBJECT, default: {} }, undefined, { note: 'n' }, '{"days":7,"note":"n"}'],
  ])('and %s holds', async (_, field, from, to, note) => {
    const { exitCode, effects } = await edit(field, from, to);
    expect(effects).toMatchObject([{ grade: 'updated', key: 'server', to: `is ${note}` }]);
    expect(exitCode).toBe(0);
  });

  it('and an inner default that has changed since is not taken for one that cannot be removed', async () => {
    const head = { ...OBJECT, properties: { ...OBJECT.properties, days: { type: 'integer', default: 9 } } };
    const { lines } = await edit(OBJECT, { note: 'a' }, { note: 'b' }, head);
    expect(lines.filter((line: string) => !line.startsWith('updated'))).toEqual([]);
  });
});
