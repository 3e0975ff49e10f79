import { InputError } from '../../../core/findings/errors.js';
import { isJsonObject, jsonEqual, mapValues, valueAt, type Json, type JsonObject } from '../../../core/model/json.js';

/** References can multiply a small document. */
const MOST_FIELDS = 100_000;
const DEEPEST = 64;
const FREE_FORM = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const INT_OR_STRING = { anyOf: [{ type: 'integer' }, { type: 'string' }], 'x-kubernetes-int-or-string': true };
const NUMBER = String.raw`[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)`;
const QUANTITY = { ...INT_OR_STRING, pattern: `^${NUMBER}([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$` };
/** Extensions that a CRD cannot hold. */
const FOREIGN = /^x-kubernetes-(group-version-kind|patch-.*|unions|selectable-fields)$|^x-(?!kubernetes-)/;
const GO_ZERO_VALUES: readonly Json[] = [{}, '', 0, false];

/** The schema of a kind in an OpenAPI v3 document, as a CRD would state it: references written out. */
export function structuralSchema(component: string, schemas: JsonObject, file: string): JsonObject {
  let fields = 0;
  const refuse = (message: string): never => {
    throw new InputError({
      code: 'invalid-openapi',
      file,
      where: [component],
      message,
      fix: 'Take the document whole from an API server: kubectl get --raw /openapi/v3/apis/GROUP/VERSION',
    });
  };

  const resolve = (reference: string, trail: readonly string[], depth: number): JsonObject => {
    const name = reference.replace('#/components/schemas/', '');
    const target = valueAt(schemas, [name]);
    if (!isJsonObject(target)) return refuse(`The document does not define ${reference}.`);
    if (name.endsWith('.api.resource.Quantity')) return QUANTITY;
    if (name.endsWith('.intstr.IntOrString')) return INT_OR_STRING;
    // A type that contains itself cannot be written out, and one without fields (RawExtension) holds anything.
    if (trail.includes(name)) return FREE_FORM;
    if (target.type === undefined) return { 'x-kubernetes-preserve-unknown-fields': true };
    if (target.type === 'object' && !target.properties && !target.additionalProperties) return FREE_FORM;
    return convert(target, [...trail, name], depth + 1);
  };

  const convert = (node: JsonObject, trail: readonly string[], depth: number): JsonObject => {
    if (++fields > MOST_FIELDS) refuse(`Written out, the kind has more than ${MOST_FIELDS} fields.`);
    if (depth > DEEPEST) refuse(`Written out, the kind is nested more than ${DEEPEST} levels deep.`);
    const child = (value: Json): Json => (isJsonObject(value) ? convert(value, trail, depth + 1) : value);
    // OpenAPI allows nothing beside a $ref, so a described reference comes wrapped in allOf.
    const reference = node.$ref ?? valueAt(node, ['allOf', 0, '$ref']);
    const own = Object.entries(node).flatMap(([keyword, value]): [string, Json][] => {
      if (FOREIGN.test(keyword) || (reference !== undefined && ['$ref', 'allOf'].includes(keyword))) return [];
      if (keyword === 'items' || keyword === 'additionalProperties') return [[keyword, child(value)]];
      if (keyword !== 'properties' || !isJsonObject(value)) return [[keyword, value]];
      return [[keyword, mapValues(value, child)]];
    });
    const schema = {
      ...(typeof reference === 'string' && resolve(reference, trail, depth)),
      ...Object.fromEntries(own),
    };
    return fromGo ? withoutZeroDefault(schema) : schema;
  };

  // A custom resource's defaults are real. A built-in kind is told by its Go package, which no CRD group reverses to.
  const fromGo = /^io\.k8s\.(api|apiextensions-apiserver|kube-aggregator)\./.test(component);
  const root = resolve(component, [], 0);
  if (!isJsonObject(root.properties)) return root;
  return { ...root, properties: { ...root.properties, metadata: { type: 'object' } } };
}

/** Removes a default that is Go's zero value: those are published, but the API server sets none of them. */
function withoutZeroDefault(schema: JsonObject): JsonObject {
  const { default: value, ...rest } = schema;
  return withKeyDefaults(GO_ZERO_VALUES.some((zero) => jsonEqual(zero, value)) ? rest : schema);
}

/** Gives the default `""` to the optional keys of a keyed list, because a key must be required or have a default. */
function withKeyDefaults(schema: JsonObject): JsonObject {
  const { items, 'x-kubernetes-list-map-keys': keys } = schema;
  if (!Array.isArray(keys) || !isJsonObject(items) || !isJsonObject(items.properties)) return schema;
  const required = Array.isArray(items.required) ? items.required : [];
  const properties = Object.entries(items.properties).map(([name, field]): [string, Json] => {
    const lacks = keys.includes(name) && !required.includes(name) && isJsonObject(field) && field.type === 'string';
    return [name, lacks ? { ...field, default: field.default ?? '' } : field];
  });
  return { ...schema, items: { ...items, properties: Object.fromEntries(properties) } };
}
