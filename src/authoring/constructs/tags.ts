import { call, literal, type Node } from '../expr/nodes.js';
import { refusal } from '../../core/findings/errors.js';

// The narrowest rules of the three clouds, which are GCP's.
const KEY = /^[a-z][a-z0-9_-]{0,62}$/;
const VALUE = /^[a-z0-9_-]{0,63}$/;
const OWNERSHIP = ['managed-by', 'product', 'namespace', 'request'];

export function checkTags(tags: Readonly<Record<string, string>>, where: readonly string[]): void {
  for (const [key, value] of Object.entries(tags)) {
    if (KEY.test(key) && VALUE.test(value) && !OWNERSHIP.includes(key)) continue;
    throw refusal(where, {
      code: 'invalid-tag',
      field: `tags.${key}`,
      message: OWNERSHIP.includes(key) ? `Airframe sets the tag ${key} itself.` : 'Not every cloud accepts this tag.',
      found: `${JSON.stringify(key)}: ${JSON.stringify(value)}`,
      expected: 'at most 63 lower-case letters, digits, "-" and "_"; a key starts with a letter',
      fix: 'Change the tag.',
    });
  }
}

export interface Owner {
  readonly group: string;
  readonly kind: string;
  readonly name: Node;
  /** Undefined for a cluster-scoped request. */
  readonly namespace?: Node;
}

export function ownershipTags({ kind, name, namespace }: Owner, extra: Readonly<Record<string, string>>): Node {
  const entries = [
    ['managed-by', literal('airframe')] as const,
    ['product', literal(kind.toLowerCase())] as const,
    ...(namespace ? [['namespace', namespace] as const] : []),
    // A name may hold dots, which GCP refuses, and never holds an underscore.
    ['request', call('replace', name, literal('.'), literal('_'))] as const,
    ...Object.entries(extra).map(([key, value]) => [key, literal(value)] as const),
  ];
  return { op: 'shared', name: 'tags', value: { op: 'object', entries } };
}
