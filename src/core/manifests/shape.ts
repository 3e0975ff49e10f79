import { InputError } from '../findings/errors.js';
import { formatPath, isJsonObject, valueAt, type FieldPath, type Json, type JsonObject } from '../model/json.js';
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

export function mismatch(value: Json | undefined, shape: Shape): Mismatch | undefined {
  const expected = typeof shape === 'string' ? shape : Array.isArray(shape) ? 'a list' : 'a map';
  const found = describe(value);
  if (expected === 'a scalar' ? typeof value === 'object' : found !== expected) return { path: [], found, expected };
  if (Array.isArray(value)) return firstMismatch(value, value.keys(), (shape as readonly [Shape])[0]);
  return isJsonObject(value) ? fieldMismatch(value, shape as Record<string, Shape>) : undefined;
}

function fieldMismatch(object: JsonObject, fields: Record<string, Shape>): Mismatch | undefined {
  for (const key in fields) {
    const name = key.endsWith('?') ? key.slice(0, -1) : key;
    // An empty optional field is absent, as it is to the API server.
    if (name !== key && object[name] === null) delete object[name];
    if (name !== key && !Object.hasOwn(object, name)) continue;
    const wrong = firstMismatch(object, key === '*' ? Object.keys(object) : [name], fields[key]!);
    if (wrong) return wrong;
  }
  return undefined;
}

function firstMismatch(parent: Json, steps: Iterable<string | number>, shape: Shape): Mismatch | undefined {
  for (const step of steps) {
    const wrong = mismatch(valueAt(parent, [step]), shape);
    if (wrong) return { ...wrong, path: [step, ...wrong.path] };
  }
  return undefined;
}

function describe(value: Json | undefined): string {
  if (value === undefined || value === null) return 'nothing';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  return typeof value === 'string' ? 'text' : `a ${typeof value}`;
}
