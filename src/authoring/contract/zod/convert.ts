import { z } from 'zod';
import type { Finding } from '../../../core/findings/finding.js';
import { describeClasses } from '../../../core/model/classes.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { Modifier } from '../modifiers.js';
import { Place } from '../../../apiserver/definition/place.js';
import { convertNumber, dropUnwritableBounds } from './bounds.js';
import { convertUnion, convertValues, restoreOrder } from './choices.js';
import { convertArray, convertObject, convertRecord } from './containers.js';
import { fillDefault, readDefault } from './defaults.js';
import { checksOf, definitionOf, isZodSchema, type Converted, type Conversion, type ZodSchema } from './definition.js';
import { DEEPEST_NESTING, layersOf, modifiersOn } from './layers.js';
import { applyMetadata, requireListKeys } from './metadata.js';
import { convertString } from './strings.js';
import { applyModifiers, withGuards } from './transitions.js';
import { refuse, refuseCheck, refuseType } from './unsupported.js';

export interface ConversionOptions {
  readonly where: readonly string[];
  /** Where paths in findings start: `spec`, `data`. */
  readonly field: string;
  readonly isStatus?: boolean;
}

/** The structural schema of a zod object. What Kubernetes cannot enforce is added to `findings`. */
export function convertRoot(source: unknown, options: ConversionOptions, findings: Finding[]): OpenApiSchema {
  const place = new Place(findings, options.where, options.field);
  const ancestors: unknown[] = [];
  let isEndless = false;
  const walk: Conversion = {
    isStatus: options.isStatus ?? false,
    convert(schema, at) {
      // A function that makes a new schema for each level would otherwise be followed down every branch.
      if (isEndless) return { schema: { type: 'object' } };
      isEndless = ancestors.length > DEEPEST_NESTING;
      if (isEndless || ancestors.includes(schema)) {
        const feature = `a schema that contains itself, or is more than ${DEEPEST_NESTING} levels deep`;
        return refuse(at, feature, 'Write the levels out, or use z.unknown() for a free-form value.');
      }
      ancestors.push(schema);
      const converted = convertField(schema, at, walk);
      ancestors.pop();
      return converted;
    },
  };
  const before = findings.length;
  const converted = walk.convert(source, place);
  if (converted.schema.type !== 'object' && findings.length === before) {
    place.report({ code: 'not-an-object', message: `${options.field} must be a z.object().` });
  }
  return withGuards(converted);
}

/** Converts a field: a type inside wrappers such as `.optional()`. Modifiers and metadata count on any layer. */
function convertField(source: unknown, place: Place, walk: Conversion): Converted {
  const layers = layersOf(source);
  const [core] = layers;
  if (!isZodSchema(core)) {
    const found = typeof core === 'function' ? 'a function' : core === null ? 'null' : typeof core;
    place.report({ code: 'not-a-schema', message: 'This is not a zod 4 schema.', found, fix: 'Write z.string().' });
    return { schema: {} };
  }
  let { schema, presence, guards = [] } = convertType(core, place, walk);
  dropUnwritableBounds(schema, place);
  const modifiers: Modifier[] = [];
  const metadata: Record<string, unknown> = {};
  let fallback;
  for (const layer of layers as ZodSchema[]) {
    const definition = definitionOf(layer);
    if (layer !== core) for (const check of checksOf(layer)) refuseCheck(place, check);
    if (definition.type === 'optional') presence = 'optional';
    else if (definition.type === 'nonoptional') presence = 'stated';
    else if (definition.type === 'nullable') schema.nullable = true;
    else if (definition.type === 'default' || definition.type === 'prefault') {
      [fallback, presence] = [readDefault(definition, place), 'optional'];
    }
    modifiers.push(...modifiersOn(layer));
    Object.assign(metadata, z.globalRegistry.get(layer));
  }
  if (definitionOf(core).type === 'enum' && modifiers.some(({ kind }) => kind === 'growOnly'))
    restoreOrder(schema, place);
  guards = [...guards, ...applyModifiers(schema, modifiers, place, walk)];
  applyMetadata(schema, metadata, place);
  if (walk.isStatus) requireListKeys(schema);
  if (fallback !== undefined) schema.default = fillDefault(schema, fallback);
  for (const modifier of modifiers) if (modifier.kind === 'classes') addMeanings(schema, modifier.meanings, place);
  return { schema, presence, guards };
}

function convertType(source: ZodSchema, place: Place, walk: Conversion): Converted {
  const definition = definitionOf(source);
  const checks = checksOf(source);
  if ('coerce' in definition && definition.coerce) refuse(place, 'z.coerce', 'Use the plain type, such as z.number().');
  if (definition.type === 'string') return { schema: convertString(checks, place) };
  if (definition.type === 'number') return { schema: convertNumber(checks, place) };
  if (definition.type === 'array') return convertArray(definition.element, checks, place, walk);
  if (definition.type !== 'custom' && definition.type !== 'bigint')
    for (const check of checks) refuseCheck(place, check);
  switch (definition.type) {
    case 'boolean':
      return { schema: { type: 'boolean' } };
    case 'enum':
      return convertValues(z.core.util.getEnumValues(definition.entries), place);
    case 'literal':
      return convertValues(definition.values, place);
    case 'union':
      return convertUnion(definition, place, walk);
    case 'object':
      return convertObject(definition, place, walk);
    case 'record':
      return convertRecord(definition, place, walk);
    case 'any':
    case 'unknown':
      return { schema: { 'x-kubernetes-preserve-unknown-fields': true } };
    case 'lazy':
      return walk.convert((source as z.core.$ZodLazy)._zod.innerType, place);
    default:
      return refuseType(place, definition.type);
  }
}

function addMeanings(schema: OpenApiSchema, meanings: Readonly<Record<string, unknown>>, place: Place): void {
  const names = (schema.enum ?? []).filter((name) => typeof name === 'string');
  const classes = names.flatMap((name) => {
    const meaning = meanings[name];
    if (typeof meaning === 'string' && meaning.trim() !== '' && /^.+$/.test(name)) return [{ name, meaning }];
    const message = `The class ${JSON.stringify(name)} needs a name on one line, and a meaning.`;
    place.report({ code: 'invalid-class', message, fix: "Write classes({ small: 'Up to 50 connections.' })." });
    return [];
  });
  schema.description = describeClasses({ description: schema.description ?? '', classes });
}
