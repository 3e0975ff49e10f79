import type { CelRule, OpenApiSchema } from '../../../core/model/openapi.js';
import type { Place } from '../../../apiserver/definition/place.js';
import { applyLength } from './bounds.js';
import { impliedDefault } from './defaults.js';
import {
  definitionOf,
  type ZodCheck,
  type Converted,
  type DefinitionOf,
  type Guard,
  type Conversion,
} from './definition.js';
import { addRule, withGuards } from './transitions.js';
import { refuse, refuseCheck } from './unsupported.js';

export function convertArray(element: unknown, checks: readonly ZodCheck[], place: Place, walk: Conversion): Converted {
  const schema: OpenApiSchema = { type: 'array', items: withGuards(walk.convert(element, place.entry())) };
  for (const check of checks) if (!applyLength(schema, check, 'Items')) refuseCheck(place, check);
  return { schema };
}

export function convertObject({ shape, catchall }: DefinitionOf<'object'>, place: Place, walk: Conversion): Converted {
  const rest = catchall ? definitionOf(catchall).type : 'never';
  const fields = Object.entries(shape);
  if (rest === 'never' || rest === 'unknown' || rest === 'any') {
    const converted = convertFields(fields, place, walk);
    if (rest !== 'never') converted.schema['x-kubernetes-preserve-unknown-fields'] = true;
    return converted;
  }
  if (fields.length > 0) {
    refuse(place, '.catchall() beside named fields', 'Move the other keys into a z.record() field of their own.');
  }
  return { schema: mapOf(catchall, place, walk) };
}

function convertFields(fields: readonly (readonly [string, unknown])[], place: Place, walk: Conversion): Converted {
  const required: string[] = [];
  const guards: Guard[] = [];
  const properties = fields.map(([name, field]): [string, OpenApiSchema] => {
    const { schema, presence, guards: inner = [] } = walk.convert(field, place.property(name));
    const implied = presence === undefined && !walk.isStatus ? impliedDefault(schema) : undefined;
    if (implied !== undefined) schema.default = implied;
    const hasDefault = schema.default !== undefined;
    if (!walk.isStatus && (presence === 'stated' || (presence === undefined && !hasDefault))) required.push(name);
    const canVanish = (presence === 'optional' && !hasDefault) || schema.nullable === true;
    for (const guard of inner) {
      guards.push({ ...guard, steps: [name, ...guard.steps], canVanish: guard.canVanish || canVanish });
    }
    return [name, schema];
  });
  const schema: OpenApiSchema = { type: 'object' };
  if (properties.length > 0) schema.properties = Object.fromEntries(properties);
  if (required.length > 0) schema.required = required;
  return { schema, guards };
}

export function convertRecord(definition: DefinitionOf<'record'>, place: Place, walk: Conversion): Converted {
  const { type, enum: names, description: _, ...limits } = walk.convert(definition.keyType, place).schema;
  const keyRules = rulesForKeys(limits);
  if (type !== 'string' || !keyRules || (definition.mode === 'loose' && (names || keyRules.length > 0))) {
    refuse(
      place,
      'these keys of a record',
      'Use z.record() with z.enum(), or z.string() with .regex(), .min(), .max().',
    );
    return { schema: {} };
  }
  if (names) {
    const isPartial = 'partial' in definition && definition.partial === true;
    const optional: Conversion = {
      ...walk,
      convert: (field, at) => ({ ...walk.convert(field, at), presence: 'optional' }),
    };
    const fields = names.map((name) => [name as string, definition.valueType] as const);
    return convertFields(fields, place, isPartial ? optional : walk);
  }
  const schema = mapOf(definition.valueType, place, walk);
  for (const rule of keyRules) addRule(schema, rule);
  return { schema };
}

function mapOf(value: unknown, place: Place, walk: Conversion): OpenApiSchema {
  const values = withGuards(walk.convert(value, place.entry()));
  const isFreeForm = Object.keys(values).join() === 'x-kubernetes-preserve-unknown-fields';
  return isFreeForm ? { type: 'object', ...values } : { type: 'object', additionalProperties: values };
}

/** CEL rules for a map's keys, of which a structural schema can say nothing. Undefined if CEL cannot state them. */
function rulesForKeys({ pattern, allOf = [], minLength, maxLength, ...rest }: OpenApiSchema): CelRule[] | undefined {
  if (Object.keys(rest).some((keyword) => keyword !== 'format' || pattern === undefined)) return undefined;
  const every = (test: string, message: string): CelRule => ({
    rule: `self.all(key, ${test})`,
    message: `every key must ${message}`,
  });
  return [
    ...[pattern, ...allOf.map((part) => part.pattern)].flatMap((source) =>
      source === undefined ? [] : [every(`key.matches(${JSON.stringify(source)})`, `match ${source}`)],
    ),
    ...(minLength === undefined ? [] : [every(`size(key) >= ${minLength}`, `have ${minLength} or more characters`)]),
    ...(maxLength === undefined ? [] : [every(`size(key) <= ${maxLength}`, `have at most ${maxLength} characters`)]),
  ];
}
