import type { PrinterColumn } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';

// The fields and columns that Crossplane adds to the kinds of an XRD.

type Fields = Record<string, OpenApiSchema>;

const TEXT: OpenApiSchema = { type: 'string' };
const TIME: OpenApiSchema = { type: 'string', format: 'date-time' };

function reference(required: string[], optional: string[] = []): OpenApiSchema {
  const properties = Object.fromEntries([...required, ...optional].map((name) => [name, TEXT]));
  return { type: 'object', required, properties };
}

function choice(choices: string[], preset: string | undefined): OpenApiSchema {
  return { type: 'string', enum: choices, ...(preset !== undefined && { default: preset }) };
}

function selection(updatePolicy?: string): Fields {
  const selector: OpenApiSchema = {
    type: 'object',
    required: ['matchLabels'],
    properties: { matchLabels: { type: 'object', additionalProperties: TEXT } },
  };
  return {
    compositionRef: reference(['name']),
    compositionSelector: selector,
    compositionRevisionRef: reference(['name']),
    compositionRevisionSelector: selector,
    compositionUpdatePolicy: choice(['Automatic', 'Manual'], updatePolicy),
  };
}

export function compositeSpecFields(scope: string, updatePolicy = 'Automatic'): Fields {
  const items = reference(['apiVersion', 'kind'], scope === 'Namespaced' ? ['name'] : ['name', 'namespace']);
  const properties: Fields = {
    ...selection(updatePolicy),
    resourceRefs: { type: 'array', items, 'x-kubernetes-list-type': 'atomic' },
  };
  if (scope !== 'LegacyCluster') return { crossplane: { type: 'object', properties } };
  return {
    ...properties,
    claimRef: reference(['apiVersion', 'kind', 'namespace', 'name']),
    writeConnectionSecretToRef: reference(['name', 'namespace']),
  };
}

export function claimSpecFields(deletePolicy = 'Background'): Fields {
  return {
    ...selection(),
    compositeDeletePolicy: choice(['Background', 'Foreground'], deletePolicy),
    resourceRef: reference(['apiVersion', 'kind', 'name']),
    writeConnectionSecretToRef: reference(['name']),
  };
}

export function statusFields(isLegacy: boolean): Fields {
  const conditions: OpenApiSchema = {
    type: 'array',
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['type'],
    items: {
      type: 'object',
      required: ['lastTransitionTime', 'reason', 'status', 'type'],
      properties: {
        type: TEXT,
        status: TEXT,
        reason: TEXT,
        message: TEXT,
        lastTransitionTime: TIME,
        observedGeneration: { type: 'integer', format: 'int64' },
      },
    },
  };
  if (!isLegacy) return { conditions };
  return {
    conditions,
    connectionDetails: { type: 'object', properties: { lastPublishedTime: TIME } },
    claimConditionTypes: { type: 'array', items: TEXT, 'x-kubernetes-list-type': 'set' },
  };
}

function column(name: string, jsonPath: string): PrinterColumn {
  return { name, type: 'string', jsonPath };
}

function columns(...own: PrinterColumn[]): PrinterColumn[] {
  const conditions = ['Synced', 'Ready'].map((type) =>
    column(type.toUpperCase(), `.status.conditions[?(@.type=='${type}')].status`),
  );
  return [...conditions, ...own, { name: 'AGE', type: 'date', jsonPath: '.metadata.creationTimestamp' }];
}

export function compositeColumns(isLegacy: boolean): PrinterColumn[] {
  const parent = isLegacy ? '.spec' : '.spec.crossplane';
  return columns(column('COMPOSITION', `${parent}.compositionRef.name`), {
    ...column('COMPOSITIONREVISION', `${parent}.compositionRevisionRef.name`),
    priority: 1,
  });
}

export function claimColumns(): PrinterColumn[] {
  return columns(column('CONNECTION-SECRET', '.spec.writeConnectionSecretToRef.name'));
}
