import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { celFieldName } from '../../schema/index.js';

/** A static type, as the API server's CEL checker sees it. */
export interface CelType {
  readonly name: string;
  /** The item of a list or an optional; the key and the value of a map. */
  readonly of?: readonly CelType[];
  /** An object's fields, by their names in CEL. No two objects have the same type, whatever their fields. */
  readonly fields?: ReadonlyMap<string, CelType>;
  /** For a type from a schema: the most bytes or entries that the estimator expects, and the shortest JSON text. */
  readonly maxSize?: number;
  readonly minJson?: number;
}

export const DYN: CelType = { name: 'dyn' };
/** What an empty literal list or map holds. */
export const NO_ITEM: CelType = { name: 'nothing' };
export const BOOL: CelType = { name: 'bool' };
export const INT: CelType = { name: 'int' };
export const STRING: CelType = { name: 'string' };

export const listType = (item: CelType): CelType => ({ name: 'list', of: [item] });
export const mapType = (key: CelType, value: CelType): CelType => ({ name: 'map', of: [key, value] });
export const optionalType = (value: CelType): CelType => ({ name: 'optional', of: [value] });

export function typeName({ name, of }: CelType): string {
  return of ? `${name}<${of.map(typeName).join(', ')}>` : name;
}

export const MAX_REQUEST_BYTES = 3 * 1024 * 1024;
const LONGEST_VALUE = MAX_REQUEST_BYTES - 2;

const SCALARS = new Map<string | undefined, CelType>([
  ['boolean', { name: 'bool', minJson: 4 }],
  ['integer', { name: 'int', minJson: 1 }],
  ['number', { name: 'double', minJson: 1 }],
]);

const TIME_FORMATS = new Map<string | undefined, CelType>([
  ['duration', { name: 'duration', maxSize: 32, minJson: 3 }],
  ['date', { name: 'timestamp', maxSize: 12, minJson: 12 }],
  ['date-time', { name: 'timestamp', maxSize: 32, minJson: 21 }],
]);

const TEXT: OpenApiSchema = { type: 'string' };
const RESOURCE_FIELDS: Record<string, OpenApiSchema> = {
  apiVersion: TEXT,
  kind: TEXT,
  metadata: { type: 'object', properties: { name: TEXT, generateName: TEXT } },
};

/** The CEL type of a schema. Undefined for a free-form value and for lists and maps of them, which CEL cannot see. */
export function celTypeOf(schema: OpenApiSchema, isRoot = false): CelType | undefined {
  const maxBytes = schema.maxLength === undefined ? undefined : schema.maxLength * 4;
  if (schema['x-kubernetes-int-or-string']) return { name: 'dyn', maxSize: LONGEST_VALUE, minJson: 1 };
  if (schema.type === 'array') {
    const item = schema.items && celTypeOf(schema.items);
    return item && { ...listType(item), maxSize: schema.maxItems ?? howManyFit(item, 1), minJson: 2 };
  }
  if (schema.type === 'object' && typeof schema.additionalProperties === 'object') {
    const value = celTypeOf(schema.additionalProperties);
    return value && { ...mapType(STRING, value), maxSize: schema.maxProperties ?? howManyFit(value, 6), minJson: 2 };
  }
  if (schema.type === 'object') return objectType(schema, isRoot || schema['x-kubernetes-embedded-resource'] === true);
  if (schema.type !== 'string') return SCALARS.get(schema.type);
  if (schema.format === 'byte') return { name: 'bytes', maxSize: schema.maxLength ?? LONGEST_VALUE, minJson: 2 };
  const longest = schema.enum?.reduce<number>(
    (most, value) => Math.max(most, typeof value === 'string' ? Buffer.byteLength(value) : 0),
    0,
  );
  return (
    TIME_FORMATS.get(schema.format) ?? { name: 'string', maxSize: maxBytes ?? longest ?? LONGEST_VALUE, minJson: 2 }
  );
}

function howManyFit(entry: CelType, punctuation: number): number {
  return Math.floor(LONGEST_VALUE / ((entry.minJson ?? 0) + punctuation));
}

function objectType(schema: OpenApiSchema, isResource: boolean): CelType {
  const fields = new Map<string, CelType>();
  let minJson = 2;
  for (const [name, field] of Object.entries({ ...schema.properties, ...(isResource && RESOURCE_FIELDS) })) {
    const type = celTypeOf(field);
    if (!type) continue;
    const celName = celFieldName(name);
    if (celName !== undefined) fields.set(celName, type);
    if (schema.required?.includes(name) && field.default === undefined) {
      minJson += Buffer.byteLength(name) + (type.minJson ?? 0) + 4;
    }
  }
  return { name: 'object', fields, minJson };
}

const NULLABLE = new Set(['null', 'object', 'optional', 'duration', 'timestamp']);

/** Whether `given` can stand where `wanted` is declared. The type variables A and B are bound on the way. */
export function unifyTypes(wanted: CelType, given: CelType, bound = new Map<string, CelType>()): boolean {
  if (wanted.name === 'A' || wanted.name === 'B') {
    const earlier = bound.get(wanted.name);
    if (!earlier || typeName(given).includes('dyn') || /null|nothing/.test(typeName(earlier)))
      bound.set(wanted.name, given);
    return !earlier || unifyTypes(earlier, given);
  }
  if ([wanted, given].some(({ name }) => name === 'dyn' || name === 'nothing')) return true;
  if (wanted.name === 'null' || given.name === 'null') return NULLABLE.has(wanted.name) && NULLABLE.has(given.name);
  if (wanted.name !== given.name || wanted.fields !== given.fields) return false;
  return (wanted.of ?? []).every((part, at) => unifyTypes(part, given.of?.[at] ?? DYN, bound));
}

export function substitute(type: CelType, bound: ReadonlyMap<string, CelType>): CelType {
  if (type.name === 'A' || type.name === 'B') return bound.get(type.name) ?? DYN;
  return type.of ? { name: type.name, of: type.of.map((part) => substitute(part, bound)) } : type;
}
