import { Int, isInt64, WholeFloat, type IntType, type Value } from './value.js';

/** A bigint only where a number would not be exact. */
export type Integer = number | bigint;

export const fitsInt64 = (value: bigint): boolean => BigInt.asIntN(64, value) === value;

function narrow(value: bigint): Integer {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

export function makeInt(value: Integer, type: IntType = 'int'): Value {
  const exact = typeof value === 'bigint' ? narrow(value) : value + 0;
  return type === 'int64' && typeof exact === 'number' ? exact : new Int(exact, type);
}

export function makeFloat(value: number): Value {
  return isInt64(value) ? new WholeFloat(value) : value;
}

/** The value, if it is of an integer type. */
export function integerOf(value: Value): Integer | undefined {
  if (typeof value !== 'number') return value instanceof Int ? value.value : undefined;
  if (Number.isSafeInteger(value)) return value + 0;
  // A large number reaches the function as its shortest digits, not as its exact value.
  return isInt64(value) ? BigInt(String(value)) : undefined;
}

/** The value, if it is a float64. */
export function floatOf(value: Value): number | undefined {
  if (typeof value === 'number') return isInt64(value) ? undefined : value;
  return value instanceof WholeFloat ? value.value : undefined;
}

const INTEGER = /^([+-]?)(0[xX](?:_?[\da-fA-F])+|0[bB](?:_?[01])+|0[oO]?(?:_?[0-7])+|0|[1-9](?:_?\d)*)$/;
// No 64-bit number needs more characters, and BigInt is slow on very long text.
const LONGEST_INTEGER = 200;

/** An integer in Go's syntax, in which a leading 0 means octal. */
export function parseInteger(text: string): bigint | undefined {
  const match = text.length > LONGEST_INTEGER ? null : INTEGER.exec(text);
  if (!match) return undefined;
  const size = BigInt(match[2]!.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
  return match[1] === '-' ? -size : size;
}

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const HEXADECIMAL = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i;

/** A float in Go's syntax. One that is too large is an error there, so it is undefined here. */
export function parseFloat64(text: string): number | undefined {
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^nan$/i.test(text)) return NaN;
  const digits = text.replace(/x/i.test(text) ? /(?<=[\da-fx])_(?=[\da-f])/gi : /(?<=\d)_(?=\d)/g, '');
  const [, sign, whole, fraction = '', exponent] = HEXADECIMAL.exec(digits) ?? [];
  let value = DECIMAL.test(digits) ? Number(digits) : NaN;
  if (exponent) value = parseInt(`${sign}${whole}${fraction}`, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  return Number.isFinite(value) ? value : undefined;
}

/** Go's conversion on amd64, where a float that does not fit becomes the least int64. */
function truncate(value: number): Integer {
  return Math.abs(value) < 2 ** 63 ? narrow(BigInt(Math.trunc(value))) : -(2n ** 63n);
}

/** sprig's lenient conversion: whatever it cannot read is 0. */
export function toInteger(value: Value): Integer {
  const integer = integerOf(value);
  if (integer !== undefined) return typeof integer === 'bigint' ? narrow(BigInt.asIntN(64, integer)) : integer;
  if (typeof value !== 'string') return value === true ? 1 : truncate(floatOf(value) ?? 0);
  const parsed = parseInteger(value.replace(/\.0+$/, ''));
  return parsed !== undefined && fitsInt64(parsed) ? narrow(parsed) : 0;
}

/** sprig's lenient conversion: whatever it cannot read is 0. */
export function toFloat(value: Value): number {
  if (typeof value === 'string') return parseFloat64(value) ?? 0;
  return value === true ? 1 : (floatOf(value) ?? Number(integerOf(value) ?? 0));
}
