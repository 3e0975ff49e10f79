import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { requiredFields } from './required.js';
import { mapValues } from '../../../core/model/json.js';

const EMBEDDED: Readonly<Record<string, OpenApiSchema>> = {
  apiVersion: { type: 'string' },
  kind: { type: 'string' },
  metadata: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
};

/** The properties of an object. An embedded resource has three that its schema need not state. */
export function propertiesOf(schema: OpenApiSchema): Record<string, OpenApiSchema> | undefined {
  return schema['x-kubernetes-embedded-resource'] ? { ...schema.properties, ...EMBEDDED } : schema.properties;
}

export function keepsUnknownFields(schema: OpenApiSchema): boolean {
  return schema['x-kubernetes-preserve-unknown-fields'] === true || schema.additionalProperties === true;
}

/** The part of a schema that a class carries for synth: see `KindDefinition.schema`. */
export function shapeOf(schema: OpenApiSchema): OpenApiSchema {
  const properties = propertiesOf(schema);
  const required = requiredFields(schema);
  const { type, items, additionalProperties: values } = schema;
  return {
    type,
    enum: schema.enum,
    properties: properties && mapValues(properties, shapeOf),
    required: required.length > 0 ? required : undefined,
    additionalProperties: typeof values === 'object' ? shapeOf(values) : undefined,
    items: items && shapeOf(items),
    'x-kubernetes-int-or-string': schema['x-kubernetes-int-or-string'] || undefined,
    'x-kubernetes-preserve-unknown-fields': keepsUnknownFields(schema) || undefined,
  };
}
