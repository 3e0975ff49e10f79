import { resolvePlainScalar } from '../../core/manifests/scalars.js';
import { unsupported } from '../error.js';
import { fitsInt64, makeFloat, makeInt, parseInteger } from '../values/numbers.js';
import { parseTimestamp, Time } from '../values/time.js';
import type { Value } from '../values/value.js';

/** An unquoted word as go-yaml v3 reads it. Unlike kubectl's v2 it has dates, and `yes` and `off` are text. */
export function resolveWord(text: string): Value {
  const timestamp = parseTimestamp(text);
  if (timestamp) return timestamp.inUtc ? new Time(timestamp.nanoseconds) : unsupported('a time that is not in UTC');
  const value = resolvePlainScalar(text);
  if (typeof value === 'boolean') return /^[tf]/i.test(text) ? value : text;
  if (typeof value !== 'number') return value;
  const integer = parseInteger(text.replaceAll('_', ''));
  if (integer !== undefined && fitsInt64(integer)) return makeInt(integer);
  if (integer !== undefined && /^\d/.test(text) && integer < 2n ** 64n) return makeInt(integer, 'uint64');
  return makeFloat(value === 0 && text.startsWith('-') ? -0 : value);
}

const BASE_60 = /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;

/** Some YAML reader would take the word for something other than text. */
export function isAmbiguous(text: string): boolean {
  return resolvePlainScalar(text) !== text || BASE_60.test(text) || parseTimestamp(text) !== undefined;
}
