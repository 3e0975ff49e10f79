import { didYouMean } from '../../core/findings/suggest.js';
import { jsonEqual } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { Place } from './place.js';
import { checkKeywords } from './keywords.js';
import { checkList, checkValues } from './values.js';
import { namedField } from '../../core/model/schema-paths.js';

// `then` would make an expression a promise; the others are members of every JavaScript object.
const UNUSABLE_NAMES = new Set(['', 'then', 'constructor', '__proto__']);

/** Checks that a schema is structural and means what it says. False when it is too malformed to be used. */
export function checkStructure(schema: OpenApiSchema, place: Place): boolean {
  if (!checkKeywords(schema, place)) return false;
  const { properties = {}, additionalProperties, items } = schema;
  const entries = [items, additionalProperties].filter((entry) => typeof entry === 'object');
  const areReadable = [
    ...Object.entries(properties).map(([name, field]) => checkField(name, field, place.property(name))),
    ...entries.map((entry) => checkStructure(entry, place.entry())),
    checkAlternatives(schema, place),
  ];
  if (areReadable.includes(false)) return false;
  const problem = structuralProblem(schema);
  if (problem !== undefined) place.report({ code: 'not-structural', message: problem });
  for (const name of schema.required ?? []) {
    if (Object.hasOwn(properties, name) || additionalProperties || schema['x-kubernetes-preserve-unknown-fields'])
      continue;
    const message = `${JSON.stringify(name)} is required, but there is no such field, so no value is valid.`;
    place.report({ code: 'unknown-required-field', message: message + didYouMean(name, Object.keys(properties)) });
  }
  checkAlternativesDeclared(schema, schema, place);
  checkList(schema, place);
  return checkValues(schema, place);
}

export function isWellFormed(schema: OpenApiSchema): boolean {
  return checkStructure(schema, new Place([], []));
}

function checkField(name: string, schema: OpenApiSchema, place: Place): boolean {
  if (UNUSABLE_NAMES.has(name)) {
    const message = `A variant could not read a field named ${JSON.stringify(name)}.`;
    place.report({ code: 'unusable-name', message, fix: 'Choose another name.' });
  }
  return checkStructure(schema, place);
}

function structuralProblem(schema: OpenApiSchema): string | undefined {
  const { type, properties = {}, additionalProperties } = schema;
  const isFreeForm = schema['x-kubernetes-preserve-unknown-fields'] === true;
  const hasFields = Object.keys(properties).length > 0;
  if (schema['x-kubernetes-int-or-string'] && (isFreeForm || !['integer', 'string', undefined].includes(type))) {
    return 'An int-or-string field can be neither free-form nor of another type.';
  }
  if (type === undefined && !isFreeForm && !schema['x-kubernetes-int-or-string']) return 'The field has no type.';
  if (type === 'array' && !schema.items) return 'The list does not say what its items are.';
  if (type === undefined && (schema['x-kubernetes-list-type'] ?? schema['x-kubernetes-map-type'])) {
    return 'A list type or map type needs the type array or object.';
  }
  if (hasFields && additionalProperties !== undefined && additionalProperties !== true) {
    return 'An object has either named fields or additionalProperties.';
  }
  if (schema.uniqueItems) return "Kubernetes refuses uniqueItems: use 'x-kubernetes-list-type': 'set'.";
  if (!schema['x-kubernetes-embedded-resource']) return undefined;
  const { apiVersion, kind, metadata } = properties;
  const hasOwnTypes =
    [apiVersion, kind].every((field) => !field || field.type === 'string') && (metadata?.type ?? 'object') === 'object';
  const isResource =
    type === 'object' && additionalProperties === undefined && (isFreeForm || hasFields) && hasOwnTypes;
  return isResource
    ? undefined
    : 'An embedded resource is an object with the fields of a manifest, or a free-form one.';
}

const INT_OR_STRING = [{ type: 'integer' }, { type: 'string' }];
const NOT_IN_ALTERNATIVES =
  /^(type|title|description|default|nullable|additionalProperties|uniqueItems|x-kubernetes-.*)$/;

/** Checks that allOf, anyOf, oneOf and not only narrow values. They may name types only for int-or-string. */
function checkAlternatives(schema: OpenApiSchema, place: Place, isNested = false): boolean {
  const { allOf = [], anyOf = [], oneOf = [], not } = schema;
  const isIntOrString = !isNested && schema['x-kubernetes-int-or-string'] === true;
  const [first, ...others] = allOf;
  const parts = [
    ...(isIntOrString && jsonEqual(first, { anyOf: INT_OR_STRING }) ? others : allOf),
    ...(isIntOrString && jsonEqual(anyOf, INT_OR_STRING) ? [] : anyOf),
    ...oneOf,
    ...(not ? [not] : []),
  ];
  return parts.every((part) => checkAlternative(part, place));
}

function checkAlternative(part: OpenApiSchema, place: Place): boolean {
  if (!checkKeywords(part, place)) return false;
  const { properties = {}, items } = part;
  const forbidden =
    'metadata' in properties ? 'metadata' : Object.keys(part).find((name) => NOT_IN_ALTERNATIVES.test(name));
  if (forbidden !== undefined) {
    const message = `Kubernetes refuses "${forbidden}" inside allOf, anyOf, oneOf and not.`;
    place.report({ code: 'not-structural', message, fix: 'Give the field one type, or make it free-form.' });
  }
  const inner = [...Object.values(properties), ...(items ? [items] : [])];
  return (
    checkValues(part, place) &&
    checkAlternatives(part, place, true) &&
    inner.every((one) => checkAlternative(one, place))
  );
}

/** Checks that each field named in allOf, anyOf, oneOf or not is also declared outside them. */
function checkAlternativesDeclared(schema: OpenApiSchema, declared: OpenApiSchema, place: Place): void {
  for (const part of [schema.allOf, schema.anyOf, schema.oneOf, schema.not].flat()) {
    if (part) checkDeclared(part, declared, place);
  }
}

function checkDeclared(part: OpenApiSchema, declared: OpenApiSchema | undefined, place: Place): void {
  if (!declared) {
    place.report({
      code: 'not-structural',
      message: 'allOf, anyOf, oneOf or not names this field, which is not declared.',
    });
    return;
  }
  checkAlternativesDeclared(part, declared, place);
  if (part.items) checkDeclared(part.items, declared.items, place.entry());
  for (const [name, field] of Object.entries(part.properties ?? {})) {
    checkDeclared(field, namedField(declared, name), place.property(name));
  }
}
