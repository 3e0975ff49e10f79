import type { Json } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { Place } from '../../../apiserver/definition/place.js';
import { definitionOf, isZodSchema, type Converted, type DefinitionOf, type Conversion } from './definition.js';
import { refuse } from './unsupported.js';

const ONE_TYPE =
  'A field has one type, or is z.union([z.int(), z.string()]). For alternative objects, use one z.object() with an ' +
  "optional field for each, and rule(schema, 'has(self.a) != has(self.b)', message).";

/** An enum, from the values of `z.enum()` or `z.literal()`. */
export function convertValues(values: readonly unknown[], place: Place): Converted {
  const present = [...new Set(values)].filter((value) => value !== undefined && value !== null);
  const types = new Set(present.map(typeOfValue));
  if (types.has('number')) types.delete('integer');
  const [type] = types;
  const isIntOrString = types.size === 2 && types.has('integer') && types.has('string');
  if (!isIntOrString && (types.size !== 1 || type === undefined)) {
    const feature = types.size === 0 ? 'an enum without values' : 'an enum of these values';
    return refuse(place, feature, 'List one or more values: all strings, all numbers or all booleans.');
  }
  const schema: OpenApiSchema = {
    ...(isIntOrString ? { 'x-kubernetes-int-or-string': true } : { type }),
    enum: present as Json[],
    ...(values.includes(null) && { nullable: true }),
  };
  return { schema, presence: values.includes(undefined) ? 'optional' : undefined };
}

export function typeOfValue(value: unknown): OpenApiSchema['type'] {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'boolean';
  if (Number.isSafeInteger(value)) return 'integer';
  return Number.isFinite(value) ? 'number' : undefined;
}

export function convertUnion(definition: DefinitionOf<'union'>, place: Place, walk: Conversion): Converted {
  const types = definition.options.map((option) => (isZodSchema(option) ? definitionOf(option).type : undefined));
  const options = definition.options
    .filter((_, at) => types[at] !== 'null' && types[at] !== 'undefined')
    .map((option) => walk.convert(option, place));
  const merged = options.length === 1 ? options[0] : mergeOptions(options, place);
  if (!merged) return refuse(place, 'this union', ONE_TYPE);
  if (types.includes('null')) merged.schema.nullable = true;
  const isOptional = types.includes('undefined') || options.some(({ presence }) => presence === 'optional');
  return isOptional ? { ...merged, presence: 'optional' } : merged;
}

function mergeOptions(options: readonly Converted[], place: Place): Converted | undefined {
  const schemas = options.map(({ schema }) => schema);
  const values = schemas.flatMap((schema) => schema.enum ?? []);
  if (schemas.every((schema) => schema.enum && saysOnly(schema, /^enum$/))) return convertValues(values, place);
  const integer = schemas.find((schema) => schema.type === 'integer');
  const string = schemas.find((schema) => schema.type === 'string');
  if (schemas.length !== 2 || !integer || !string) return undefined;
  // Each of these keywords ignores a value of the other type.
  if (!saysOnly(integer, /imum$/) || !saysOnly(string, /^pattern$|Length$/)) return undefined;
  const { type: _, ...keywords } = { ...integer, ...string };
  return { schema: { 'x-kubernetes-int-or-string': true, ...keywords } };
}

function saysOnly(schema: OpenApiSchema, keywords: RegExp): boolean {
  return Object.keys(schema).every((keyword) => keyword === 'type' || keywords.test(keyword));
}

/**
 * Restores the order of an enum's values. zod keeps an enum in an object, and JavaScript moves keys such as '10' in
 * front of '9.6'.
 */
export function restoreOrder(schema: OpenApiSchema, place: Place): void {
  const names = schema.enum?.filter((name) => typeof name === 'string') ?? [];
  const whole = names.filter((name) => /^(0|[1-9]\d*)$/.test(name));
  if (whole.length === 0 || whole.length === names.length) return;
  if (names.every((name) => /^\d+(\.\d+)*$/.test(name))) {
    const key = (name: unknown): string => String(name).replace(/\d+/g, (digits) => digits.padStart(20, '0'));
    schema.enum?.sort((left, right) => (key(left) < key(right) ? -1 : 1));
    return;
  }
  const message = 'JavaScript has put the whole numbers of this enum first, so growOnly() cannot know your order.';
  place.report({ code: 'misplaced-mark', message, fix: "Use z.literal(['none', '1', '2']), which keeps it." });
}
