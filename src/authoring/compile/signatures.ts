import type { FunctionName } from '../expr/nodes.js';
import type { OpenApiSchema, SchemaType } from '../../core/model/openapi.js';
import { objectSchema, STRING, STRING_MAP } from './schema-paths.js';
import { mergeSchemas, NO_VALUE_SCHEMA, unifySchemas, unifyMaps } from './unify.js';
import { valuesOf } from '../../core/model/schema-paths.js';

type Schema = OpenApiSchema | undefined;

export interface Signature {
  /** The types that each argument may have; the last entry repeats. Undefined allows any. */
  readonly takes: readonly (readonly SchemaType[] | undefined)[];
  readonly gives: (args: readonly Schema[]) => Schema;
  /** How many leading arguments make the result absent when they are. */
  readonly strict: number;
  /** The result can be absent whatever the arguments are. */
  readonly optional?: true;
}

const ALL = Infinity;
const BOOLEAN: OpenApiSchema = { type: 'boolean' };
const INTEGER: OpenApiSchema = { type: 'integer' };
const NUMBER: OpenApiSchema = { type: 'number' };
const NUMERIC: readonly SchemaType[] = ['integer', 'number'];

const test: Signature = { takes: [undefined], gives: () => BOOLEAN, strict: 0 };
const logic: Signature = { ...test, takes: [['boolean']] };
const comparison: Signature = { takes: [NUMERIC], gives: () => BOOLEAN, strict: ALL };
const arithmetic: Signature = {
  takes: [NUMERIC],
  gives: (args) => (args.every((arg) => arg?.type === 'integer') ? INTEGER : NUMBER),
  strict: ALL,
};
const rounding: Signature = { ...arithmetic, gives: () => INTEGER };
const onText: Signature = { takes: [['string']], gives: () => STRING, strict: ALL };
const textTest: Signature = { ...onText, gives: () => BOOLEAN };
const onList: Signature = { takes: [['array'], ['integer']], gives: ([list]) => list, strict: ALL };

export const SIGNATURES: Readonly<Record<FunctionName, Signature>> = {
  eq: test,
  isPresent: test,
  not: logic,
  and: logic,
  or: logic,
  gt: comparison,
  gte: comparison,
  lt: comparison,
  lte: comparison,
  add: arithmetic,
  sub: arithmetic,
  mul: arithmetic,
  div: { ...arithmetic, gives: () => NUMBER },
  min: { ...arithmetic, strict: 1 },
  max: { ...arithmetic, strict: 1 },
  floor: rounding,
  ceil: rounding,
  text: { ...onText, takes: [['string', 'boolean', ...NUMERIC]] },
  lower: onText,
  upper: onText,
  replace: onText,
  base64: onText,
  fromBase64: onText,
  randomPassword: onText,
  cloudName: { ...onText, takes: [['integer'], ['string']] },
  stateName: onText,
  toJson: { ...onText, takes: [undefined] },
  join: { ...onText, takes: [['array'], ['string']] },
  split: { ...onText, gives: () => ({ type: 'array', items: STRING }) },
  textValues: { takes: [['object']], gives: () => STRING_MAP, strict: ALL },
  base64Values: { takes: [['object']], gives: () => STRING_MAP, strict: ALL },
  at: {
    takes: [
      ['object', 'array'],
      ['string', 'integer'],
    ],
    gives: ([of]) => of?.items ?? valuesOf(of),
    strict: ALL,
    optional: true,
  },
  trim: onText,
  trimPrefix: onText,
  trimSuffix: onText,
  truncate: { ...onText, takes: [['string'], ['integer']] },
  startsWith: textTest,
  endsWith: textTest,
  contains: textTest,
  sha256: onText,
  format: { ...onText, takes: [undefined] },
  matches: textTest,
  extract: { ...onText, takes: [['string'], ['string'], ['integer'], ['boolean']] },
  byPosition: {
    takes: [undefined],
    gives: (items) => ({ type: 'array', items: unifySchemas(items) }),
    strict: 0,
    optional: true,
  },
  toInteger: { ...onText, gives: () => INTEGER },
  mod: { ...rounding, takes: [['integer']] },
  cidrSubnet: { ...onText, takes: [['string'], ['integer']] },
  cidrPrefixLength: { ...onText, gives: () => INTEGER },
  range: { takes: [['integer']], gives: () => ({ type: 'array', items: INTEGER }), strict: ALL },
  take: onList,
  sort: onList,
  unique: onList,
  flatten: { ...onList, gives: ([lists]) => ({ type: 'array', items: lists?.items?.items }) },
  fromEntries: {
    ...onList,
    gives: ([list]) => ({ type: 'object', additionalProperties: list?.items?.properties?.value }),
  },
  pending: { takes: [['string']], gives: () => NO_VALUE_SCHEMA, strict: 0 },
  null: { takes: [], gives: () => NO_VALUE_SCHEMA, strict: 0, optional: true },
  deepMerge: { takes: [['object']], gives: mergeSchemas, strict: 0 },
  includes: { ...test, takes: [['array'], undefined] },
  count: { takes: [['array', 'object']], gives: () => INTEGER, strict: 0 },
  concat: { takes: [['array']], gives: unifySchemas, strict: 0 },
  without: { takes: [['array'], ['string']], gives: ([list]) => list, strict: 1 },
  merge: { takes: [['object']], gives: unifyMaps, strict: 0 },
  nonEmpty: { takes: [['object', 'array']], gives: ([map]) => map, strict: 0, optional: true },
  entries: {
    takes: [['object']],
    gives: ([map]) => ({ type: 'array', items: objectSchema({ key: STRING, value: valuesOf(map) ?? {} }) }),
    strict: ALL,
  },
};
