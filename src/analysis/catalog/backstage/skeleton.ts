// The Nunjucks template that turns a filled form into the file of a request.
import { unicodeEscape } from '../../../core/findings/text.js';
import { printYaml } from '../../../core/manifests/index.js';
import { VARIANT_LABEL } from '../../../core/model/conventions.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { GENERATED } from '../../shared/markdown.js';
import type { Product } from '../product.js';
import { switchOf } from './form.js';

/** JSON leaves these as they are. YAML would read some as the end of a line, and kubectl refuses a file with the others. */
const NOT_IN_YAML = [...Array.from({ length: 33 }, (_, at) => 0x7f + at), 0x2028, 0x2029, 0xfffe, 0xffff].map((code) =>
  unicodeEscape(String.fromCharCode(code)),
);

/** A text as a Nunjucks expression. */
export function literal(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

/** Every value is printed as JSON, so nothing that is typed can become another type, a key or a document. */
export function skeletonOf({ xrd, version, contract }: Product, selectsVariant: boolean): string {
  const spec = contract.properties?.spec ?? {};
  const selector = ['crossplane', 'compositionSelector', 'matchLabels', VARIANT_LABEL];
  const variant = `${selector.map((key, at) => `\n${'  '.repeat(at + 1)}${key}:`).join('')} ${asJson('values.variant')}`;
  const escapes = NOT_IN_YAML.map((escape) => ` | replace(r/${escape}/g, ${literal(escape)})`).join('');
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
  // A field such as `toString` is found on every object.
  const guard = key in Object.prototype ? `${field} is not callable and ` : '';
  return guard + hasValue(field, schema, parent.required?.includes(key) === true);
}

function hasValue(field: string, schema: OpenApiSchema, isRequired: boolean): string {
  if (isRequired || schema.default !== undefined || schema.enum?.includes('')) return `${field} is defined`;
  if (Object.keys(schema.properties ?? {}).length > 0) return `(${givenFields(field, schema).join(' or ')})`;
  if (schema.type === 'array' || schema.type === 'object') return `${field} | length`;
  return schema.type === 'string' ? field : `(${field} or ${field} === 0 or ${field} === false)`;
}
