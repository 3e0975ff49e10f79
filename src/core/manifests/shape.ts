import { InputError } from '../findings/errors.js';
import { formatPath, isJsonObject, valueAt, type FieldPath, type Json } from '../model/json.js';
import type { Document, Located } from './documents.js';

/** The fields that the code relies on. A key that ends in `?` may be absent, and `*` stands for every key. */
export type Shape =
  'text' | 'a boolean' | 'a number' | 'a scalar' | readonly [Shape] | { readonly [key: string]: Shape };

const TEXT_MAP: Shape = { '*': 'text' };
const METADATA: Shape = { name: 'text', 'labels?': TEXT_MAP, 'annotations?': TEXT_MAP };
const NAMES: Shape = { kind: 'text', plural: 'text' };

const BOUNDS = ['imum', 'Length', 'Items', 'Properties'].flatMap((bound) => [`min${bound}?`, `max${bound}?`]);

const SCHEMA: Record<string, Shape> = {
  ...Object.fromEntries(BOUNDS.map((bound) => [bound, 'a number'])),
  'type?': 'text',
  'pattern?': 'text',
  'required?': ['text'],
  'x-kubernetes-validations?': [{ rule: 'text' }],
};
Object.assign(SCHEMA, { 'properties?': { '*': SCHEMA }, 'items?': SCHEMA, 'oneOf?': [SCHEMA], 'anyOf?': [SCHEMA] });

export const XRD_SHAPE: Shape = {
  metadata: METADATA,
  spec: {
    group: 'text',
    names: NAMES,
    'claimNames?': NAMES,
    versions: [{ name: 'text', 'served?': 'a boolean', 'schema?': { 'openAPIV3Schema?': SCHEMA } }],
  },
};

export const COMPOSITION_SHAPE: Shape = {
  metadata: METADATA,
  spec: {
    compositeTypeRef: { apiVersion: 'text', kind: 'text' },
    'pipeline?': [
      {
        step: 'text',
        functionRef: { name: 'text' },
        'input?': {},
        'requirements?': { 'requiredResources?': [{ requirementName: 'text', apiVersion: 'text', kind: 'text' }] },
      },
    ],
  },
};

/** Stops with the place of the first field that is missing or of the wrong type. */
export function checkShape<T>(document: Document, kind: string, shape: Shape): Located<T> {
  const wrong = mismatch(document.value, shape);
  if (!wrong) return document as Located<T>;
  throw new InputError({
    code: 'invalid-manifest',
    ...document.locate(wrong.path),
    field: formatPath(wrong.path),
    message: `This is not a valid ${kind}.`,
    found: wrong.found,
    expected: wrong.expected,
  });
}

export interface Mismatch {
  readonly path: FieldPath;
  readonly found: string;
  readonly expected: string;
}

export function mismatch(value: Json | undefined, shape: Shape, path: FieldPath = []): Mismatch | undefined {
  const expected = typeof shape === 'string' ? shape : Array.isArray(shape) ? 'a list' : 'a map';
  const found = describe(value);
  if (expected === 'a scalar' ? typeof value === 'object' : found !== expected) return { path, found, expected };
  for (const [step, child] of children(value, shape)) {
    const wrong = mismatch(valueAt(value, [step]), child, [...path, step]);
    if (wrong) return wrong;
  }
  return undefined;
}

function children(value: Json | undefined, shape: Shape): (readonly [string | number, Shape])[] {
  if (Array.isArray(value)) return value.map((_, index) => [index, (shape as readonly [Shape])[0]]);
  if (!isJsonObject(value)) return [];
  return Object.entries(shape as Record<string, Shape>).flatMap(([key, child]) => {
    if (key === '*') return Object.keys(value).map((name) => [name, child] as const);
    const name = key.replace(/\?$/, '');
    // An empty optional field is absent, as it is to the API server.
    if (name !== key && value[name] === null) delete value[name];
    return name === key || Object.hasOwn(value, name) ? [[name, child] as const] : [];
  });
}

function describe(value: Json | undefined): string {
  if (value === undefined || value === null) return 'nothing';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  return typeof value === 'string' ? 'text' : `a ${typeof value}`;
}
