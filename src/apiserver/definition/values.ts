import { didYouMean } from '../../core/findings/suggest.js';
import type { OpenApiSchema, SchemaType } from '../../core/model/openapi.js';
import { patternError } from '../schema/pattern.js';
import type { Place } from './place.js';
import { namedField } from '../../core/model/schema-paths.js';
import { isInt64, isOfType } from '../schema/types.js';

/** The API server ignores any other format. */
const FORMATS: Partial<Record<SchemaType, readonly string[]>> = {
  integer: ['int32', 'int64'],
  number: ['float', 'double'],
  string:
    `bsonobjectid byte cidr creditcard date date-time datetime duration email hexcolor hostname ipv4 ipv6 isbn isbn10
    isbn13 k8s-long-name k8s-short-name mac password rgbcolor ssn uri uuid uuid3 uuid4 uuid5`.split(/\s+/),
};

const BOUNDS = [
  ['minLength', 'maxLength'],
  ['minItems', 'maxItems'],
  ['minProperties', 'maxProperties'],
  ['minimum', 'maximum'],
] as const;

/** Checks what a node says of its values. False when its pattern cannot be run. */
export function checkValues(schema: OpenApiSchema, place: Place): boolean {
  const { type, format, pattern } = schema;
  const formats = FORMATS[type ?? 'string'] ?? [];
  if (format !== undefined && !formats.includes(format)) {
    const message = `Kubernetes does not check the format ${JSON.stringify(format)} on this type.${didYouMean(format, formats)}`;
    place.report({ code: 'unknown-format', message, fix: 'Use .regex() or rule().' });
  }
  for (const [low, high] of BOUNDS) {
    const [least = -Infinity, most = Infinity] = [schema[low], schema[high]];
    const isOpen = low === 'minimum' && (schema.exclusiveMinimum === true || schema.exclusiveMaximum === true);
    if (least > most || (isOpen && least === most)) {
      place.report({ code: 'invalid-bounds', message: `No value fits ${low} ${least} and ${high} ${most}.` });
    }
  }
  for (const keyword of type === 'integer' ? (['minimum', 'maximum', 'multipleOf'] as const) : []) {
    const bound = schema[keyword] ?? 0;
    if (isInt64(bound)) continue;
    const message = `The ${keyword} of an integer must be a 64-bit integer too, or the API server refuses every value.`;
    place.report({ code: 'invalid-bounds', message, found: String(bound) });
  }
  const stranger = type && schema.enum?.find((value) => value !== null && !isOfType(value, type));
  if (stranger !== undefined) {
    const message = `The enum value ${JSON.stringify(stranger)} is not of the type ${type}, so it can never be chosen.`;
    const fix =
      type === 'string' ? 'Quote it: YAML reads a bare off, yes or 1.0 as a boolean or a number.' : 'Remove it.';
    place.report({ code: 'invalid-enum', message, fix });
  }
  if (schema.enum && schema.nullable) {
    const message = 'The API server refuses null for an enum, even a nullable one.';
    place.report({ code: 'invalid-enum', message, fix: 'Use .optional() instead of .nullable().' });
  }
  const error = pattern === undefined ? undefined : patternError(pattern);
  if (error === undefined) return true;
  const message = `Kubernetes' patterns are RE2, which refuses this one: ${error}`;
  place.report({ code: 'invalid-pattern', message, found: pattern, fix: 'Simplify it, or use rule().' });
  return false;
}

export function checkList(schema: OpenApiSchema, place: Place): void {
  const message = listProblem(schema);
  if (message !== undefined) place.report({ code: 'invalid-list-type', message });
}

function listProblem(schema: OpenApiSchema): string | undefined {
  const { items = {}, 'x-kubernetes-list-type': listType = 'atomic', 'x-kubernetes-list-map-keys': keys = [] } = schema;
  if ((listType === 'map') !== keys.length > 0)
    return "The list type 'map' and 'x-kubernetes-list-map-keys' go together.";
  if (listType === 'atomic') return undefined;
  if (items.nullable) return `The items of a list of type ${listType} cannot be nullable.`;
  if (listType === 'set') {
    const merging =
      items.type === 'object' ? (items['x-kubernetes-map-type'] ?? 'granular') : items['x-kubernetes-list-type'];
    return (merging ?? 'atomic') === 'atomic'
      ? undefined
      : "The items of a set must be scalars, or have the map or list type 'atomic'.";
  }
  if (new Set(keys).size < keys.length) return 'A key of the list is named twice.';
  const wrong = keys.find((key) => {
    const field = items.type === 'object' ? namedField(items, key) : undefined;
    const isScalar = field && field.type !== 'object' && field.type !== 'array' && !field.nullable;
    return !isScalar || (field.default === undefined && !items.required?.includes(key));
  });
  return wrong === undefined
    ? undefined
    : `The key ${JSON.stringify(wrong)} must be a scalar field of each item: required or defaulted, and not nullable.`;
}
