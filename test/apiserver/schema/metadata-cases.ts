import type { JsonObject } from '../../../src/core/model/json.js';

const OWNER = { apiVersion: 'v1', kind: 'Pod', name: 'a', uid: '1' };

/** Metadata beside a valid name, and the code of its problem, if the API server refuses it. */
export const METADATA_CASES: [metadata: JsonObject, code?: string][] = [
  [{ name: `a.${'b'.repeat(251)}` }],
  [{ name: 'a'.repeat(254) }, 'invalid-metadata'],
  [{ name: 'Places' }, 'invalid-metadata'],
  [{ name: 'a..b' }, 'invalid-metadata'],
  [{ name: 'a\n' }, 'invalid-metadata'],
  [{ generateName: 'a-' }],
  [{ generateName: 'A' }, 'invalid-metadata'],
  [{ labels: { 'example.org/A_b': '', b: 'a'.repeat(63) }, creationTimestamp: null }],
  [{ labels: { a: null }, annotations: { a: null } }],
  [{ labels: null, annotations: {}, finalizers: [] }],
  [{ labels: { a: 'a'.repeat(64) } }, 'invalid-metadata'],
  [{ labels: { a: 'a b' } }, 'invalid-metadata'],
  [{ labels: { 'Example.org/a': 'a' } }, 'invalid-metadata'],
  [{ labels: { 'a/b/c': 'a' } }, 'invalid-metadata'],
  [{ labels: { a: true } }, 'wrong-type'],
  [{ labels: ['a'] }, 'wrong-type'],
  [{ annotations: { 'Example.org/a': 'any text\n' } }],
  [{ annotations: { 'a b': '' } }, 'invalid-metadata'],
  [{ annotations: { a: 1 } }, 'wrong-type'],
  [{ annotations: { a: 'é'.repeat(131_072) } }, 'invalid-metadata'],
  [{ finalizers: ['example.org/a'] }],
  [{ finalizers: ['a b'] }, 'invalid-metadata'],
  [{ finalizers: ['orphan', 'foregroundDeletion'] }, 'invalid-metadata'],
  [{ ownerReferences: [OWNER] }],
  [{ ownerReferences: [{ ...OWNER, uid: '' }] }, 'wrong-length'],
  [{ ownerReferences: ['1', '2'].map((uid) => ({ ...OWNER, uid, controller: true })) }, 'invalid-metadata'],
  [{ lables: {} }, 'unknown-field'],
];
