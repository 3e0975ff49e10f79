// The fields that the input may have. The function refuses all others, even in a part that it does not use.
import { isJsonObject, type FieldPath, type Json } from '../../../core/model/json.js';
import { InvalidInput, type Dialect, type PatchModel } from './model.js';

export type Fields =
  'text' | 'a whole number' | 'a boolean' | 'any' | readonly [Fields] | { readonly [key: string]: Fields };

function fieldsOf(dialect: Dialect): Fields {
  const isFunction = dialect === 'function';
  const transform: Fields = {
    type: 'text',
    math: { type: 'text', multiply: 'a whole number', clampMin: 'a whole number', clampMax: 'a whole number' },
    map: { '*': 'any' },
    match: {
      patterns: [{ type: 'text', literal: 'text', regexp: 'text', result: 'any' }],
      fallbackValue: 'any',
      fallbackTo: 'text',
    },
    string: {
      type: 'text',
      fmt: 'text',
      convert: 'text',
      trim: 'text',
      regexp: { match: 'text', group: 'a whole number' },
      join: { separator: 'text' },
      ...(isFunction && { replace: { search: 'text', replace: 'text' } }),
    },
    convert: { toType: 'text', format: 'text' },
  };
  const patch: Record<string, Fields> = {
    type: 'text',
    fromFieldPath: 'text',
    toFieldPath: 'text',
    combine: { variables: [{ fromFieldPath: 'text' }], strategy: 'text', string: { fmt: 'text' } },
    transforms: [transform],
    policy: isFunction
      ? { fromFieldPath: 'text', toFieldPath: 'text' }
      : { fromFieldPath: 'text', mergeOptions: { keepMapValues: 'a boolean', appendSlice: 'a boolean' } },
  };
  const orPatchSet: Fields = { ...patch, patchSetName: 'text' };
  const resource: Fields = {
    name: 'text',
    base: 'any',
    patches: [orPatchSet],
    connectionDetails: [
      { name: 'text', type: 'text', fromConnectionSecretKey: 'text', fromFieldPath: 'text', value: 'text' },
    ],
    readinessChecks: [
      {
        type: 'text',
        fieldPath: 'text',
        matchString: 'text',
        matchInteger: 'a whole number',
        matchCondition: { type: 'text', status: 'text' },
      },
    ],
  };
  const common = {
    resources: [resource],
    patchSets: [{ name: 'text', patches: [isFunction ? patch : orPatchSet] }],
  } as const;
  if (!isFunction) return { ...common, environment: { patches: [patch], '*': 'any' }, '*': 'any' };
  return {
    ...common,
    apiVersion: 'text',
    kind: 'text',
    metadata: { '*': 'any' },
    ttl: 'text',
    environment: { patches: [patch] },
    writeConnectionSecretToRef: { name: 'text', namespace: 'text', patches: [patch] },
  };
}

/** Lists the fields that the input should not have. Throws an `InvalidInput` for a value of the wrong type. */
export function unknownFields(input: Json, dialect: Dialect): PatchModel['dropped'] {
  return unknownFieldsIn(input, fieldsOf(dialect));
}

/** The same for the input of any function. */
export function unknownFieldsIn(input: Json, root: Fields): PatchModel['dropped'] {
  const unknown: PatchModel['dropped'][number][] = [];
  const visit = (value: Json, fields: Fields, at: FieldPath): void => {
    if (value === null || fields === 'any') return;
    const expected = typeof fields === 'string' ? fields : Array.isArray(fields) ? 'a list' : 'a map';
    if (describe(value) !== expected) throw new InvalidInput(at, `must be ${expected}, but is ${describe(value)}`);
    if (Array.isArray(value)) value.forEach((item, index) => visit(item, (fields as [Fields])[0], [...at, index]));
    if (!isJsonObject(value)) return;
    const known = fields as Readonly<Record<string, Fields>>;
    for (const [key, child] of Object.entries(value)) {
      const below = Object.hasOwn(known, key) ? known[key] : known['*'];
      if (below) visit(child, below, [...at, key]);
      else unknown.push({ at: [...at, key], known: Object.keys(known) });
    }
  };
  visit(input, root, []);
  return unknown;
}

function describe(value: Json): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  if (typeof value === 'number') return Number.isInteger(value) ? 'a whole number' : 'a fraction';
  return typeof value === 'string' ? 'text' : 'a boolean';
}
