import { isJsonObject, type Json } from '../../core/model/json.js';
import type { CelRule, OpenApiSchema, SchemaType } from '../../core/model/openapi.js';

const NONE: readonly never[] = [];
const nodes = new WeakMap<OpenApiSchema, SchemaNode>();

/**
 * A schema, prepared for walking values. Children are prepared when a value first reaches them, so a kind with
 * thousands of fields costs only what its objects use.
 */
export class SchemaNode {
  readonly type: SchemaType | 'int-or-string' | undefined;
  readonly nullable: boolean;
  readonly preservesUnknown: boolean;
  readonly embedded: boolean;
  readonly listType: 'atomic' | 'set' | 'map';
  readonly hasDefault: boolean;
  /** Whether a value of the right type can still be wrong by itself. */
  readonly constrained: boolean;
  readonly hasAlternatives: boolean;
  readonly required: readonly string[];
  readonly rules: readonly CelRule[];
  readonly items: SchemaNode | undefined;
  /** The schema of a map's values. */
  readonly values: SchemaNode | undefined;
  #fields: Map<string, SchemaNode> | undefined;
  #defaulted: readonly string[] | undefined;
  #defaultText: string | undefined;

  constructor(readonly schema: OpenApiSchema) {
    this.type = schema['x-kubernetes-int-or-string'] ? 'int-or-string' : schema.type;
    this.nullable = schema.nullable === true;
    this.preservesUnknown = schema['x-kubernetes-preserve-unknown-fields'] === true;
    this.embedded = schema['x-kubernetes-embedded-resource'] === true;
    this.listType = schema['x-kubernetes-list-type'] ?? 'atomic';
    this.hasDefault = (schema.default ?? null) !== null;
    this.constrained = Object.keys(schema).some((keyword) => /^(enum|format|pattern|min|max|multipleOf)/.test(keyword));
    // Beside int-or-string, an anyOf of bare types only restates it.
    const restates = this.type === 'int-or-string' && schema.anyOf?.every((one) => Object.keys(one).join() === 'type');
    const anyOf = restates ? undefined : schema.anyOf;
    this.hasAlternatives = (anyOf ?? schema.allOf ?? schema.oneOf ?? schema.not) !== undefined;
    this.required = schema.required ?? NONE;
    this.rules = schema['x-kubernetes-validations'] ?? NONE;
    this.items = schema.items ? schemaNodeOf(schema.items) : undefined;
    this.values = schema.additionalProperties ? schemaNodeOf(schema.additionalProperties) : undefined;
  }

  /** A declared field. */
  field(name: string): SchemaNode | undefined {
    let node = (this.#fields ??= new Map()).get(name) as SchemaNode | undefined;
    const { properties } = this.schema;
    if (!node && properties && Object.hasOwn(properties, name))
      this.#fields.set(name, (node = schemaNodeOf(properties[name])));
    return node;
  }

  /** A declared field, or a map's value. */
  child(name: string): SchemaNode | undefined {
    return this.field(name) ?? this.values;
  }

  get fieldNames(): string[] {
    return Object.keys(this.schema.properties ?? {});
  }

  get defaultedFields(): readonly string[] {
    return (this.#defaulted ??= this.fieldNames.filter(
      (name) => (this.schema.properties?.[name]?.default ?? null) !== null,
    ));
  }

  /** A copy, so that no object shares a part with the schema. */
  newDefault(): Json {
    const value = this.schema.default ?? null;
    return typeof value === 'object' ? (JSON.parse((this.#defaultText ??= JSON.stringify(value))) as Json) : value;
  }
}

/** Takes any value, and keeps no field of an object. */
export const UNTYPED = new SchemaNode({ nullable: true });

export function schemaNodeOf(schema: OpenApiSchema | true | undefined): SchemaNode {
  if (typeof schema !== 'object' || !isJsonObject(schema)) return UNTYPED;
  let node = nodes.get(schema);
  if (!node) nodes.set(schema, (node = new SchemaNode(schema)));
  return node;
}
