import { createHash } from 'node:crypto';
import { compilePattern, matchesPattern } from '../../../apiserver/schema/pattern.js';
import { valueAt } from '../../../core/model/json.js';
import { printf, show } from '../../../gotemplate/format/printf.js';
import { fromBytes, sliceBytes, toBytes } from '../../../gotemplate/values/bytes.js';
import { floatOf, integerOf, makeFloat, makeInt, toInteger } from '../../../gotemplate/values/numbers.js';
import { typeOf, type Value } from '../../../gotemplate/values/value.js';
import { convert } from './conversions.js';
import { fail } from './failure.js';
import { jsonText, sprig, toGo } from './go-values.js';
import type { Dialect, MatchTransform, STRING_CONVERSIONS, StringOperation, Transform } from './model.js';

/** Takes the way that a value goes through a transform: a key of a map, the position of a pattern, or else nothing. */
export type OnChoice = (transform: Transform, choice?: string | number) => void;

export function transformed(value: Value, transform: Transform, dialect: Dialect, onChoice?: OnChoice): Value {
  switch (transform.type) {
    case 'map': {
      if (typeof value !== 'string') fail(`type ${typeOf(value)} is not supported for map transform`);
      const result = valueAt(transform.pairs, [value]);
      if (result === undefined)
        fail(`the map has no key ${JSON.stringify(value)}. Add it, or keep the value out with an enum in the XRD`);
      onChoice?.(transform, value);
      if (result === null) fail(`the value for key ${value} is null`);
      return toGo(result, 'float64');
    }
    case 'match':
      return matched(value, transform, onChoice);
    case 'math':
      return calculated(value, transform, onChoice);
    case 'string':
      return asText(value, transform, dialect);
    case 'convert':
      return convert(value, transform);
    case 'invalid':
      return fail(transform.problem);
  }
}

function matched(value: Value, transform: Transform & MatchTransform, onChoice?: OnChoice): Value {
  const { patterns, fallbackTo, fallbackValue } = transform;
  for (const [at, { type, text, result }] of patterns.entries()) {
    if (type === 'invalid') fail(text);
    if (typeof value !== 'string')
      fail(`cannot match pattern at index ${at}: unsupported input type '${typeOf(value)}'`);
    if (type === 'literal' ? value !== text : !matchesPattern(text, value)) continue;
    onChoice?.(transform, at);
    return toGo(result, 'float64');
  }
  onChoice?.(transform);
  if (fallbackTo === 'Value') return toGo(fallbackValue ?? null, 'float64');
  return fallbackValue === undefined ? value : fail('cannot set both a fallback value and the fallback to input flag');
}

function calculated(value: Value, transform: Extract<Transform, { type: 'math' }>, onChoice?: OnChoice): Value {
  const { operation, operand } = transform;
  const [integer, float] = [integerOf(value), floatOf(value)];
  if (integer === undefined && float === undefined)
    fail(`input is required to be a number for math transformer, got ${typeOf(value)}`);
  if (operation === 'Multiply') {
    if (float !== undefined) return makeFloat(float * operand);
    return makeInt(BigInt.asIntN(64, BigInt(integer ?? 0) * BigInt(operand)), 'int64');
  }
  // The bound is compared with the whole part of a fraction.
  if (operation === 'ClampMin' ? toInteger(value) >= operand : toInteger(value) <= operand) return value;
  onChoice?.(transform);
  return operand;
}

function asText(value: Value, settings: StringOperation, dialect: Dialect): Value {
  if (settings.operation === 'Format') return printf(settings.fmt, [value]);
  const text = value === null ? '<nil>' : show(value);
  switch (settings.operation) {
    case 'Convert':
      return converted(value, text, settings.convert);
    case 'TrimPrefix':
      return text.startsWith(settings.trim) ? text.slice(settings.trim.length) : text;
    case 'TrimSuffix':
      return text.endsWith(settings.trim) ? text.slice(0, text.length - settings.trim.length) : text;
    case 'Regexp': {
      const { match, group } = settings;
      const pattern = compilePattern(match);
      const matcher = pattern.matcher(text);
      if (matcher.find() && group >= 0 && group <= pattern.groupCount()) return matcher.group(group) ?? '';
      return fail(`regexp ${JSON.stringify(match)} had no matches for group ${group}`);
    }
    case 'Join': {
      if (!Array.isArray(value)) fail('cannot join a value that is no list');
      const { separator } = settings;
      const joined = value.map(show).join(separator);
      // The function puts the separator after each item, and then removes one byte.
      return dialect === 'function' && value.length > 0 ? joined + sliceBytes(separator, 0, -1) : joined;
    }
    case 'Replace':
      return (settings.search ? text.split(settings.search) : ['', ...Array.from(text), '']).join(settings.replace);
  }
}

function converted(value: Value, text: string, conversion: (typeof STRING_CONVERSIONS)[number]): Value {
  const hashed = (): string => (typeof value === 'string' ? value : jsonText(value));
  switch (conversion) {
    case 'ToUpper':
      return sprig('upper', text);
    case 'ToLower':
      return sprig('lower', text);
    case 'ToJson':
      return jsonText(value);
    case 'ToBase64':
      return toBytes(text).toString('base64');
    case 'FromBase64': {
      const digits = text.replace(/[\r\n]/g, '');
      const isValid = digits.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(digits);
      return isValid ? fromBytes(Buffer.from(digits, 'base64')) : fail('string is not valid base64');
    }
    case 'ToAdler32':
      return sprig('adler32sum', hashed());
    default:
      return createHash(conversion.slice(2)).update(toBytes(hashed())).digest('hex');
  }
}
