import { refuse } from '../error.js';
import { print, printf, show } from '../format/printf.js';
import { hex, isPrintable } from '../format/quote.js';
import { run, spend } from '../run.js';
import { byteLength, toBytes } from '../values/bytes.js';
import { equals, lessThan } from '../values/compare.js';
import { lookUp, ordered, reportMissing, zeroValue } from '../values/maps.js';
import { integerOf } from '../values/numbers.js';
import { Int, isMap, isNil, isTrue, NamedString, typeOf, type Value } from '../values/value.js';
import { cheap, fixed, remembered, variadic, type Library } from './signature.js';

const unnamed = (value: Value): Value => (value instanceof NamedString ? value.value : value);

function position(index: Value, length: number): number {
  const at =
    integerOf(index) ?? refuse(`cannot index slice/array with ${isNil(index) ? 'nil' : `type ${typeOf(index)}`}`);
  return at >= 0 && at < length ? Number(at) : refuse(`index out of range: ${at}`);
}

function index(from: Value, ...keys: Value[]): Value {
  if (isNil(from)) refuse('index of untyped nil');
  run.absence = undefined;
  let item = keys.length > 0 ? unnamed(from) : from;
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    if (isMap(item)) {
      if (typeof key !== 'string')
        refuse(`value ${isNil(key) ? 'is nil' : `has type ${typeOf(key)}`}; should be string`);
      const found = lookUp(item, key);
      if (found === undefined) reportMissing(item, key, keys.slice(at + 1).map(show));
      item = found ?? zeroValue(item);
    } else if (Array.isArray(item)) item = item[position(key, item.length)];
    else if (typeof item === 'string') {
      const bytes = toBytes(item);
      spend(bytes.length >> 6);
      item = new Int(bytes[position(key, bytes.length)]!, 'uint8');
    } else refuse(isNil(item) ? 'index of nil pointer' : `can't index item of type ${typeOf(item)}`);
  }
  return item;
}

function length(value: Value): number {
  if (Array.isArray(value)) return value.length;
  if (isMap(value)) return ordered(value).size;
  if (typeof value !== 'string') refuse(isNil(value) ? 'len of nil pointer' : `len of type ${typeOf(value)}`);
  spend(value.length >> 6);
  return byteLength(value);
}

const atMost = (left: Value, right: Value): boolean => lessThan(left, right) || equals(left, right);

/** The text that an escaper works on. */
const joined = (values: Value[]): string => print(values.map((value) => value ?? '<no value>'));

const HTML = new Map(Object.entries({ '"': '&#34;', "'": '&#39;', '&': '&amp;', '<': '&lt;', '>': '&gt;' }));

function escapeJs(character: string): string {
  if ('\\\'"'.includes(character)) return `\\${character}`;
  const point = character.codePointAt(0)!;
  const stays = point >= 0x7f && (point === 0x7f || isPrintable(character) || (point >= 0xdc80 && point <= 0xdcff));
  return stays ? character : `\\u${hex(point, 4).toUpperCase()}`;
}

function escapeQuery(text: string): string {
  const escape = (byte: string): string => (byte === ' ' ? '+' : `%${hex(byte.charCodeAt(0), 2).toUpperCase()}`);
  return toBytes(text)
    .toString('latin1')
    .replace(/[^\w.~-]/g, escape);
}

/** `compileCall` evaluates `and` and `or` lazily, and uses only their signatures. */
const inPlace = (): never => refuse('this function cannot be called indirectly');

export const builtins: Library = {
  and: variadic(['any'], 'any', inPlace),
  or: variadic(['any'], 'any', inPlace),
  not: cheap(fixed(['any'], (value) => !isTrue(value))),
  ne: cheap(fixed(['any', 'any'], (left, right) => !equals(left, right))),
  eq: cheap(
    variadic(['any'], 'any', (left, ...others) =>
      others.length === 0 ? refuse('missing argument for comparison') : others.some((other) => equals(left, other)),
    ),
  ),
  lt: fixed(['any', 'any'], lessThan),
  le: fixed(['any', 'any'], atMost),
  gt: fixed(['any', 'any'], (left, right) => !atMost(left, right)),
  ge: fixed(['any', 'any'], (left, right) => !lessThan(left, right)),
  index: cheap(variadic(['any'], 'any', index)),
  len: cheap(fixed(['any'], (value) => new Int(length(unnamed(value))))),
  print: remembered(variadic([], 'any', (...values) => print(values))),
  println: variadic([], 'any', (...values) => `${values.map(show).join(' ')}\n`),
  printf: remembered(variadic(['string'], 'any', (format, ...values) => printf(format, values))),
  html: variadic([], 'any', (...values) =>
    joined(values)
      .replace(/["'&<>]/g, (character) => HTML.get(character)!)
      .replaceAll('\0', '\ufffd'),
  ),
  js: variadic([], 'any', (...values) => joined(values).replace(/[\\'"<>&=]|[^ -~]/gu, escapeJs)),
  urlquery: variadic([], 'any', (...values) => escapeQuery(joined(values))),
  // No value that a template can reach is a function.
  call: variadic(['any'], 'any', (value) => refuse(`non-function of type ${typeOf(value)}`)),
};
