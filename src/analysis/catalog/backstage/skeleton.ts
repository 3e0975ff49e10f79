// The Nunjucks template that turns a filled form into the file of a request.
import { unicodeEscape } from '../../../core/findings/text.js';
import { printYaml } from '../../../core/manifests/index.js';
import { VARIANT_LABEL } from '../../../core/model/conventions.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { GENERATED } from '../../shared/markdown.js';
import type { Product } from '../product.js';
import { switchOf } from './form.js';

/** JSON leaves these as they are, and YAML would read them as the end of a line. */
const LINE_ENDS = ['\u0085', '\u2028', '\u2029'].map(unicodeEscape);

/** A text as a Nunjucks expression. */
export function literal(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

/** Every value is printed as JSON, so nothing that is typed can become another type, a key or a document. */
export function skeletonOf({ xrd, version, contract }: Product, selectsVariant: boolean): string {
  const spec = contract.properties?.spec ?? {};
  const selector = ['crossplane', 'compositionSelector', 'matchLabels', VARIANT_LABEL];
  const variant = `${selector.map((key, at) => `\n${'  '.repeat(at + 1)}${key}:`).join('')} ${asJson('values.variant')}`;
  const escapes = LINE_ENDS.map((escape) => ` | replace(r/${escape}/g, ${literal(escape)})`).join('');
  const given = [...givenFields('values.spec', spec), ...(selectsVariant ? ['values.variant'] : [])];
  return [
    `{# ${GENERATED} #}`,
    `\n{%- macro json(value) %}\${{ value | dump${escapes} | safe }}{% endmacro -%}`,
    `\napiVersion: ${scalar(`${xrd.spec.group}/${version.name}`)}`,
    `\nkind: ${scalar(xrd.spec.names.kind)}`,
    `\nmetadata:\n  name: ${asJson('values.name')}\n  namespace: ${asJson('values.namespace')}`,
    `\nspec:${orEmpty(given, '{}')}${fields('values.spec', spec, 1)}`,
    selectsVariant ? block('if values.variant', variant) : '',
    '\n',
  ].join('');
}

function asJson(expression: string): string {
  return `\${{ json(${expression}) }}`;
}

/** YAML for a text of the contract, in which Nunjucks finds no tag. */
function scalar(text: string): string {
  return /^[\w./-]+$/.test(text) ? printYaml([text]).trim() : JSON.stringify(text).replaceAll('{', unicodeEscape);
}

/** The tags stand on lines of their own, and leave no line behind. */
function block(head: string, body: string): string {
  return `\n{%- ${head} %}${body}\n{%- end${head.split(' ')[0]} %}`;
}

function orEmpty(conditions: readonly string[], empty: string): string {
  return conditions.length === 0 ? ` ${empty}` : `{% if not (${conditions.join(' or ')}) %} ${empty}{% endif %}`;
}

function member(owner: string, key: string): string {
  return `${owner}[${literal(key)}]`;
}

function fields(owner: string, schema: OpenApiSchema, depth: number): string {
  return Object.entries(schema.properties ?? {})
    .map(([key, field]) => {
      const line = `\n${'  '.repeat(depth)}${scalar(key)}:${valueOf(member(owner, key), field, depth + 1)}`;
      return block(`if ${isGiven(owner, schema, key)}`, line);
    })
    .join('');
}

/** What follows the colon of a key, or the dash of an item. */
function valueOf(expression: string, schema: OpenApiSchema, depth: number): string {
  const { properties = {}, items, additionalProperties } = schema;
  const [indent, key, entry] = ['  '.repeat(depth), `key${depth}`, `entry${depth}`];
  if (Object.keys(properties).length > 0) {
    return orEmpty(givenFields(expression, schema), '{}') + fields(expression, schema, depth);
  }
  if (items) {
    const line = `\n${indent}-${valueOf(entry, items, depth + 1)}`;
    return orEmpty([`${expression} | length`], '[]') + block(`for ${entry} in ${expression}`, line);
  }
  if (typeof additionalProperties !== 'object') return ` ${asJson(expression)}`;
  const line = `\n${indent}${asJson(key)}:${valueOf(entry, additionalProperties, depth + 1)}`;
  return orEmpty([`${expression} | length`], '{}') + block(`for ${key}, ${entry} in ${expression}`, line);
}

function givenFields(owner: string, schema: OpenApiSchema): string[] {
  return Object.keys(schema.properties ?? {}).map((key) => isGiven(owner, schema, key));
}

/** The condition under which a field is written. An empty one is, only if it is required or would get a default. */
function isGiven(owner: string, parent: OpenApiSchema, key: string): string {
  const name = switchOf(parent, key);
  if (name !== undefined) return member(owner, name);
  const [field, schema = {}] = [member(owner, key), parent.properties?.[key]];
  if (parent.required?.includes(key) || schema.default !== undefined) return `${field} is defined`;
  if (Object.keys(schema.properties ?? {}).length > 0) return `(${givenFields(field, schema).join(' or ')})`;
  if (schema.type === 'array' || schema.type === 'object') return `${field} | length`;
  return schema.type === 'string' ? field : `(${field} or ${field} === 0 or ${field} === false)`;
}
