import { readClasses, readOrderRule } from '../../core/model/classes.js';
import { formatPath } from '../../core/model/json.js';
import type { CelRule, OpenApiSchema } from '../../core/model/openapi.js';
import { code, text, value } from '../shared/markdown.js';

export interface Field {
  /** `backup.days`, `rules[].port`, `tags.*` */
  readonly name: string;
  /** Its keys, unless it lies in a list or a map. */
  readonly path?: readonly string[];
  readonly schema: OpenApiSchema;
  /** Whoever writes its parent has to write it. */
  readonly required: boolean;
}

/** Every field below `parent`, each before its own fields. */
export function fieldsOf(parent: OpenApiSchema | undefined, prefix = '', path: Field['path'] | null = []): Field[] {
  if (!parent) return [];
  const { properties = {}, required = [], items, additionalProperties } = parent;
  const own = Object.entries(properties).flatMap(([key, schema]): Field[] => {
    const step = formatPath([key]);
    const name = prefix === '' || step.startsWith('[') ? prefix + step : `${prefix}.${step}`;
    const keys = path ? [...path, key] : undefined;
    const field = { name, path: keys, schema, required: required.includes(key) && schema.default === undefined };
    return [field, ...fieldsOf(schema, name, keys ?? null)];
  });
  const values = typeof additionalProperties === 'object' ? additionalProperties : undefined;
  return [...own, ...fieldsOf(items, `${prefix}[]`, null), ...fieldsOf(values, `${prefix}.*`, null)];
}

export function typeOf(schema: OpenApiSchema): string {
  if (schema.enum) return schema.enum.map(value).join(', ');
  if (schema['x-kubernetes-int-or-string']) return 'integer or string';
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (typeof schema.additionalProperties === 'object') return `map of ${typeOf(schema.additionalProperties)}`;
  return text(schema.type ?? 'any');
}

export function descriptionOf(schema: OpenApiSchema): string {
  return text(readClasses(schema)?.description ?? schema.description ?? '');
}

/** What a value has to meet, as sentences. */
export function limitsOf(schema: OpenApiSchema): string[] {
  const { minimum, maximum, multipleOf, pattern, format, items, additionalProperties } = schema;
  // zod gives every integer JavaScript's own bounds, which tell a reader nothing.
  const bound = (limit: number | undefined, words: string): string[] =>
    limit === undefined || Math.abs(limit) >= Number.MAX_SAFE_INTEGER ? [] : [`${words} ${limit}.`];
  const entry = items ?? (typeof additionalProperties === 'object' ? additionalProperties : undefined);
  const ofEntries = entry ? limitsOf(entry) : [];
  return [
    ...bound(minimum, schema.exclusiveMinimum ? 'More than' : 'At least'),
    ...bound(maximum, schema.exclusiveMaximum ? 'Less than' : 'At most'),
    ...bound(multipleOf, 'A multiple of'),
    ...range(schema.minLength, schema.maxLength, 'Length'),
    ...range(schema.minItems ?? schema.minProperties, schema.maxItems ?? schema.maxProperties, 'Entries'),
    ...(schema['x-kubernetes-list-type'] === 'set' ? ['No duplicates.'] : []),
    ...(format === undefined ? [] : [`Format: ${text(format)}.`]),
    ...(pattern === undefined ? [] : [`Matches ${code(pattern)}.`]),
    ...rulesOf(schema),
    ...(ofEntries.length > 0 ? ['Each entry:', ...ofEntries] : []),
  ];
}

export function rulesOf(schema: OpenApiSchema | undefined): string[] {
  return (schema?.['x-kubernetes-validations'] ?? []).map(describeRule);
}

function describeRule({ rule, message }: CelRule): string {
  if (rule === 'self == oldSelf') return 'Cannot be changed.';
  if (rule === 'self >= oldSelf') return 'Can only grow.';
  const order = readOrderRule(rule);
  if (order) return `Can only move on: ${order.map(value).join(' → ')}.`;
  return message === undefined ? `Must meet ${code(rule)}.` : `A rule can refuse it: “${text(message)}”`;
}

function range(least: number | undefined, most: number | undefined, what: string): string[] {
  if (least && most !== undefined) return [`${what}: ${least} to ${most}.`];
  if (least) return [`${what}: at least ${least}.`];
  return most === undefined ? [] : [`${what}: at most ${most}.`];
}
