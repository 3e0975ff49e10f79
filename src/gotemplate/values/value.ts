import { ANY_MAP, Dict } from './dict.js';

/**
 * JSON data is used as it is, so a bare number is an int64 when it is whole and a float64 otherwise.
 * `undefined` is Go's missing value, through which fields can be read; `null` is a nil inside a map or list.
 */
export type Value = undefined | null | boolean | string | number | List | GoMap | Boxed;

/** A slice: of `interface {}` unless it has a type. */
export interface List extends Array<Value> {
  type?: string | undefined;
  nil?: boolean;
}

/** An object of the caller's, which is never written to. */
export interface DataMap {
  readonly [key: string]: Value;
}

export type GoMap = Dict | DataMap;

/** A value of a Go type that JSON lacks. */
export abstract class Boxed {
  abstract readonly type: string;
  abstract readonly kind: string;
}

export type IntType = 'int' | 'int64' | 'uint8' | 'uint64';

export class Int extends Boxed {
  readonly kind: IntType;

  /** `value` is a bigint only where a number would not be exact. */
  constructor(
    readonly value: number | bigint,
    readonly type: IntType = 'int',
  ) {
    super();
    this.kind = type;
  }
}

/** A float64 that is whole. */
export class WholeFloat extends Boxed {
  readonly type = 'float64';
  readonly kind = 'float64';

  constructor(readonly value: number) {
    super();
  }
}

/** A string of a named type, which `eq` takes and a `string` parameter does not. */
export class NamedString extends Boxed {
  readonly kind = 'string';

  constructor(
    readonly value: string,
    readonly type: string,
  ) {
    super();
  }
}

/** A struct, or a pointer to one. */
export abstract class Struct extends Boxed {
  /** Reads a field or calls a method. */
  abstract member(name: string, args: readonly Value[]): Value;
  /** What `%v` prints. */
  abstract text(): string;
  /** The members of the JSON object in their order, or the JSON string. */
  abstract json(): [string, Value][] | string | null;
}

export const isNil = (value: Value): value is null | undefined => value === undefined || value === null;

export function isMap(value: Value): value is GoMap {
  if (typeof value !== 'object' || value === null) return false;
  return value instanceof Dict || !(Array.isArray(value) || value instanceof Boxed);
}

export const isInt64 = (value: number): boolean => Number.isInteger(value) && Math.abs(value) < 2 ** 63;

export function typedList(items: Value[], type: string | undefined): List {
  const list: List = items;
  if (type !== undefined) list.type = type;
  return list;
}

export const stringList = (items: string[]): List => typedList(items, '[]string');

export const nilList = (type?: string): List => Object.assign(typedList([], type), { nil: true });

export function kindOf(value: Value): string {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'object') {
    if (value instanceof Dict) return 'map';
    if (value === null) return 'invalid';
    return Array.isArray(value) ? 'slice' : value instanceof Boxed ? value.kind : 'map';
  }
  if (typeof value === 'number') return isInt64(value) ? 'int64' : 'float64';
  return value === undefined ? 'invalid' : 'bool';
}

export function typeOf(value: Value): string {
  if (isNil(value)) return '<nil>';
  if (typeof value !== 'object') return kindOf(value);
  if (Array.isArray(value)) return value.type ?? '[]interface {}';
  return value instanceof Dict || value instanceof Boxed ? value.type : ANY_MAP;
}

export function isTrue(value: Value): boolean {
  if (typeof value !== 'object') return typeof value === 'number' ? value !== 0 : !!value;
  if (value === null) return false;
  if (value instanceof Dict) return value.size > 0;
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Boxed) return 'value' in value ? Boolean(value.value) : true;
  for (const key in value) if (value[key] !== undefined) return true;
  return false;
}
