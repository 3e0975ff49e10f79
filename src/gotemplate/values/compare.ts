import { refuse } from '../error.js';
import { spend } from '../run.js';
import { compareStrings } from './bytes.js';
import { Dict } from './dict.js';
import { ordered } from './maps.js';
import { floatOf, integerOf } from './numbers.js';
import { isMap, isNil, kindOf, NamedString, Struct, typeOf, type Value } from './value.js';

type Basic =
  | { readonly kind: 'string'; readonly value: string }
  | { readonly kind: 'bool' | 'integer' | 'float'; readonly value: number | bigint };

function basic(value: Value): Basic | undefined {
  if (typeof value === 'string') {
    spend(value.length >> 6);
    return { kind: 'string', value };
  }
  if (typeof value === 'boolean') return { kind: 'bool', value: Number(value) };
  if (value instanceof NamedString) return { kind: 'string', value: value.value };
  const integer = integerOf(value);
  if (integer !== undefined) return { kind: 'integer', value: integer };
  const float = floatOf(value);
  return float === undefined ? undefined : { kind: 'float', value: float };
}

function incompatible(left: Value, right: Value): never {
  return refuse(`incompatible types for comparison: ${typeOf(left)} and ${typeOf(right)}`);
}

/** Nil, or a nil map or slice. */
export function equalsNil(value: Value): boolean {
  if (typeof value !== 'object') return value === undefined;
  return value === null || ((value instanceof Dict || Array.isArray(value)) && value.nil === true);
}

/** The built-in `eq`. */
export function equals(left: Value, right: Value): boolean {
  if (typeof left === 'string' && typeof right === 'string' && left.length < 256) return left === right;
  if (isNil(left)) return equalsNil(right);
  if (isNil(right)) return equalsNil(left);
  const a = basic(left);
  const b = basic(right);
  if (a?.kind !== b?.kind) incompatible(left, right);
  if (a && b) return a.value === b.value;
  if (kindOf(left) === kindOf(right)) {
    if (equalsNil(left) || equalsNil(right)) return equalsNil(left) === equalsNil(right);
    if (left instanceof Struct) return left.kind === 'ptr' ? left === right : deepEqual(left, right);
  }
  return refuse(`non-comparable types ${typeOf(left)} and ${typeOf(right)}`);
}

/** The built-in `lt`. */
export function lessThan(left: Value, right: Value): boolean {
  const a = basic(left);
  const b = basic(right);
  if (a && b && a.kind !== b.kind) incompatible(left, right);
  if (!a || !b || a.kind === 'bool') refuse(`invalid type for comparison: ${typeOf(left)} and ${typeOf(right)}`);
  return a.kind === 'string' ? compareStrings(a.value, b.value as string) < 0 : a.value < (b.value as number);
}

function sameItems(left: readonly Value[], right: readonly Value[]): boolean {
  return left.length === right.length && left.every((item, at) => deepEqual(item, right[at]));
}

/** Go's reflect.DeepEqual, to which an int and an int64 always differ. */
export function deepEqual(left: Value, right: Value): boolean {
  spend(typeof left === 'string' ? 1 + (left.length >> 6) : 1);
  if (left === right) return true;
  if (typeof left === 'string' || typeOf(left) !== typeOf(right) || equalsNil(left) !== equalsNil(right)) return false;
  if (Array.isArray(left)) return sameItems(left, right as Value[]);
  if (left instanceof Struct) return left.text() === (right as Struct).text();
  if (!isMap(left) || !isMap(right)) return equals(left, right);
  const a = ordered(left);
  const b = ordered(right);
  return sameItems(a.keys, b.keys) && sameItems(a.values, b.values);
}
