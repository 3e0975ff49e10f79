import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { Place } from '../../../apiserver/definition/place.js';
import type { ZodCheck } from './definition.js';
import { refuse, refuseCheck } from './unsupported.js';

const FLOAT32_MAX = 3.4028234663852886e38;
const RANGES = new Map<string | undefined, readonly [number, number]>([
  ['int32', [-(2 ** 31), 2 ** 31 - 1]],
  ['uint32', [0, 2 ** 32 - 1]],
  ['float32', [-FLOAT32_MAX, FLOAT32_MAX]],
]);

/** Narrows the length of a string or a list. False when the check is of another kind. */
export function applyLength(schema: OpenApiSchema, check: ZodCheck, unit: 'Length' | 'Items'): boolean {
  if (!['min_length', 'max_length', 'length_equals'].includes(check.check)) return false;
  const [least, most] = [check.minimum ?? check.length, check.maximum ?? check.length];
  if (least !== undefined) schema[`min${unit}`] = Math.max(least, schema[`min${unit}`] ?? least);
  if (most !== undefined && most !== Infinity) schema[`max${unit}`] = Math.min(most, schema[`max${unit}`] ?? most);
  return true;
}

export function convertNumber(checks: readonly ZodCheck[], place: Place): OpenApiSchema {
  const schema: OpenApiSchema = { type: 'number' };
  for (const check of checks) {
    const value = Number(check.value);
    if (check.check === 'greater_than') tighten(schema, 'minimum', value, check.inclusive !== true);
    else if (check.check === 'less_than') tighten(schema, 'maximum', value, check.inclusive !== true);
    else if (check.check === 'number_format') applyFormat(schema, check.format);
    else if (check.check !== 'multiple_of') refuseCheck(place, check);
    else if (schema.multipleOf === undefined) schema.multipleOf = value;
    else refuse(place, 'two .multipleOf() on one number', 'Give their least common multiple.');
  }
  return schema;
}

function applyFormat(schema: OpenApiSchema, format: string | undefined): void {
  if (format?.includes('int')) schema.type = 'integer';
  if (format === 'int32') schema.format = format;
  const range = RANGES.get(format);
  if (!range) return;
  tighten(schema, 'minimum', range[0], false);
  tighten(schema, 'maximum', range[1], false);
}

/** Sets a bound, unless the schema already has one that is as tight. */
function tighten(schema: OpenApiSchema, bound: 'minimum' | 'maximum', value: number, exclusive: boolean): void {
  const [sign, flag] = bound === 'minimum' ? ([1, 'exclusiveMinimum'] as const) : ([-1, 'exclusiveMaximum'] as const);
  const [wanted, current] = [sign * value, sign * (schema[bound] ?? -sign * Infinity)];
  if (wanted < current || wanted === -Infinity || (wanted === current && !exclusive)) return;
  schema[bound] = value;
  if (exclusive) schema[flag] = true;
  else delete schema[flag];
}

/** Reports and removes bounds that JSON cannot hold, such as the NaN that comes of a missing setting. */
export function dropUnwritableBounds(schema: OpenApiSchema, place: Place): void {
  for (const [keyword, value] of Object.entries(schema)) {
    if (typeof value !== 'number' || Number.isFinite(value)) continue;
    place.report({ code: 'invalid-bounds', message: `The ${keyword} is ${value}.`, expected: 'a finite number' });
    delete schema[keyword as keyof OpenApiSchema];
  }
}
