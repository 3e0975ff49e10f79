// The fields that the input may have. The function refuses all others, even in a part that it does not use.
import type { Json } from '../../../core/model/json.js';
import { unknownFieldsIn, type Fields } from '../input-fields.js';
import type { Dialect, PatchModel } from './model.js';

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
