import { jsonEqual, type Json, type JsonObject } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { GENERATED } from '../shared/markdown.js';
import type { Product } from './product.js';
import { DNS_SUBDOMAIN } from '../../core/model/names.js';

const SAME_MEANING = [
  'title',
  'default',
  'enum',
  'minLength',
  'maxLength',
  'multipleOf',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
] as const;
const STANDARD_FORMATS = new Set(['date', 'date-time', 'email', 'hostname', 'ipv4', 'ipv6', 'uri', 'uuid']);

/** A request as a consumer writes it, in JSON Schema draft 7. CEL rules cannot be stated, so they are described. */
export function jsonSchemaOf({ xrd, version, kindSchema }: Product): JsonObject {
  const { kind, namespaced, schema } = kindSchema;
  const alike = xrd.spec.versions.filter((other) => other.served && jsonEqual(other.schema, version.schema));
  const texts = { type: 'object', additionalProperties: { type: 'string' } };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    $comment: GENERATED,
    title: kind,
    ...described(schema),
    type: 'object',
    required: ['apiVersion', 'kind', 'metadata', 'spec'],
    properties: {
      apiVersion: { type: 'string', enum: alike.map(({ name }) => `${xrd.spec.group}/${name}`) },
      kind: { type: 'string', enum: [kind] },
      metadata: {
        type: 'object',
        required: ['name'],
        properties: {
          name: {
            type: 'string',
            maxLength: schema.properties?.metadata?.properties?.name?.maxLength ?? 63,
            pattern: DNS_SUBDOMAIN.pattern,
          },
          ...(namespaced && { namespace: { type: 'string' } }),
          labels: texts,
          annotations: texts,
        },
      },
      spec: convert(schema.properties?.spec ?? { type: 'object' }, true),
    },
    additionalProperties: false,
  };
}

/** The keywords that limit or suggest a value itself, as JSON Schema spells them. */
export function valueKeywords(schema: OpenApiSchema): JsonObject {
  const { minimum, maximum, format, pattern } = schema;
  const result: JsonObject = {};
  for (const keyword of SAME_MEANING) if (schema[keyword] !== undefined) result[keyword] = schema[keyword] as Json;
  if (schema.example !== undefined) result.examples = [schema.example];
  if (minimum !== undefined) result[schema.exclusiveMinimum ? 'exclusiveMinimum' : 'minimum'] = minimum;
  if (maximum !== undefined) result[schema.exclusiveMaximum ? 'exclusiveMaximum' : 'maximum'] = maximum;
  if (format !== undefined && STANDARD_FORMATS.has(format)) result.format = format;
  if (pattern !== undefined && isPortable(pattern)) result.pattern = pattern;
  if (schema['x-kubernetes-list-type'] === 'set') result.uniqueItems = true;
  return result;
}

/** `structural` is false inside `allOf` and its kin, which name only some of an object's fields. */
function convert(schema: OpenApiSchema, structural: boolean): JsonObject {
  const { type, properties, additionalProperties, items } = schema;
  const types: string[] = schema['x-kubernetes-int-or-string'] ? ['integer', 'string'] : type ? [type] : [];
  if (schema.nullable && types.length > 0) types.push('null');
  const result: JsonObject = { ...described(schema) };
  if (types.length === 1) result.type = types[0]!;
  else if (types.length > 1) result.type = types;
  Object.assign(result, valueKeywords(schema));
  if (items) result.items = convert(items, structural);
  // The server fills in defaults before it looks for required fields.
  const required = schema.required?.filter((key) => properties?.[key]?.default === undefined) ?? [];
  if (required.length > 0) result.required = required;
  if (properties) {
    result.properties = Object.fromEntries(
      Object.entries(properties).map(([key, child]) => [key, convert(child, structural)]),
    );
  }
  const open = schema['x-kubernetes-preserve-unknown-fields'] || schema['x-kubernetes-embedded-resource'];
  if (typeof additionalProperties === 'object') result.additionalProperties = convert(additionalProperties, structural);
  else if (structural && type === 'object' && !open && !additionalProperties) result.additionalProperties = false;
  for (const keyword of ['allOf', 'anyOf', 'oneOf'] as const) {
    const branches = schema[keyword];
    if (branches) result[keyword] = branches.map((branch) => convert(branch, false));
  }
  if (schema.not) result.not = convert(schema.not, false);
  return result;
}

/** The pattern of a schema, if `valueKeywords` has to leave it out. */
export function uncheckedPattern({ pattern }: OpenApiSchema): string | undefined {
  return pattern === undefined || isPortable(pattern) ? undefined : pattern;
}

function described(schema: OpenApiSchema): JsonObject {
  const { description, 'x-kubernetes-validations': rules = [] } = schema;
  const pattern = uncheckedPattern(schema);
  const paragraphs = [
    ...(description ? [description] : []),
    ...(pattern === undefined ? [] : [`Matches the RE2 pattern ${pattern}`]),
    ...rules.map(({ rule, message }) => `Rule: ${message ?? rule}`),
  ];
  return paragraphs.length > 0 ? { description: paragraphs.join('\n\n') } : {};
}

/** An editor reads a pattern as JavaScript, and one that it cannot compile costs the whole schema. */
function isPortable(pattern: string): boolean {
  if (/\[:\^?\w+:\]|\(\?[a-zA-Z-]/.test(pattern)) return false;
  try {
    return new RegExp(pattern, 'u') instanceof RegExp;
  } catch {
    return false;
  }
}
