// A contract as the form of a Backstage template, which react-jsonschema-form draws.
import { readClasses } from '../../../core/model/classes.js';
import type { JsonObject } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { code, text, value } from '../../shared/markdown.js';
import { rulesOf } from '../fields.js';
import { uncheckedPattern, valueKeywords } from '../json-schema.js';

export function formOf(schema: OpenApiSchema): JsonObject {
  const { properties, additionalProperties, items, type } = schema;
  const description = helpFor(schema);
  const form: JsonObject = { ...(description !== '' && { description }), ...valueKeywords(schema) };
  if (schema['x-kubernetes-int-or-string'] && !schema.enum) {
    return { ...form, anyOf: ['integer', 'string'].map((one) => ({ title: one, type: one })) };
  }
  if (properties && Object.keys(properties).length > 0) return { type: 'object', ...form, ...fieldsOf(schema) };
  if (items) return { type: 'array', ...form, items: formOf(items) };
  if (typeof additionalProperties === 'object') {
    return { type: 'object', ...form, additionalProperties: formOf(additionalProperties) };
  }
  const isOpen = additionalProperties === true || schema['x-kubernetes-preserve-unknown-fields'] === true;
  if (type === 'object') return { type, ...form, ...(isOpen && { additionalProperties: true }) };
  // A checkbox cannot tell "no" from no answer.
  if (type === 'boolean' && schema.default === undefined) return { type, ...form, 'ui:widget': 'select' };
  return { ...(!schema.enum && schema.default === undefined && { type: 'string' }), ...(type && { type }), ...form };
}

/**
 * The name of the checkbox that shows an optional field, if it needs one. The form fills in defaults and demands
 * required fields at any depth, so without it such a field could never be left out.
 */
export function switchOf({ properties = {}, required = [] }: OpenApiSchema, key: string): string | undefined {
  const field = properties[key];
  if (!field || required.includes(key) || field.default !== undefined || !isFilledByForm(field)) return undefined;
  let name = `set-${key}`;
  while (Object.hasOwn(properties, name)) name += '-';
  return name;
}

function isFilledByForm(schema: OpenApiSchema): boolean {
  const { properties = {}, required = [], minItems = 0, minProperties = 0 } = schema;
  const hasDefault = Object.values(properties).some((field) => field.default !== undefined);
  return hasDefault || required.length > 0 || minItems > 0 || minProperties > 0;
}

function fieldsOf(schema: OpenApiSchema): JsonObject {
  const { properties = {}, required = [] } = schema;
  const fields = Object.entries(properties).map(([key, field]) => ({
    key,
    form: formOf(field),
    name: switchOf(schema, key),
  }));
  const switched = fields.flatMap(({ key, form, name }) => {
    if (name === undefined) return [];
    const on = { properties: { [name]: { const: true }, [key]: form }, required: [key] };
    return [[name, { oneOf: [{ properties: { [name]: { const: false } } }, on] }] as [string, JsonObject]];
  });
  const demanded = required.filter((key) => Object.hasOwn(properties, key) && properties[key]?.default === undefined);
  return {
    ...(demanded.length > 0 && { required: demanded }),
    properties: Object.fromEntries(
      fields.map(({ key, form, name }) =>
        name === undefined ? [key, form] : [name, { type: 'boolean', title: `Set ${key}`, default: false }],
      ),
    ),
    ...(switched.length > 0 && {
      dependencies: Object.fromEntries(switched),
      'ui:order': [...fields.flatMap(({ key, name }) => [name ?? [], key].flat()), '*'],
    }),
  };
}

/** Backstage shows a description as Markdown. The form cannot run CEL rules, so it states them. */
function helpFor(schema: OpenApiSchema): string {
  const { description = schema.description ?? '', classes = [] } = readClasses(schema) ?? {};
  const meanings = classes.map(({ name, meaning }) => `- ${value(name)}: ${text(meaning)}`).join('\n');
  const pattern = uncheckedPattern(schema);
  const rules = [
    ...(pattern === undefined ? [] : [`Must match the RE2 pattern ${code(pattern)}.`]),
    ...rulesOf(schema),
  ];
  return [text(description), meanings, rules.join(' ')].filter((part) => part !== '').join('\n\n');
}
