import { refuse, unsupported } from '../error.js';
import { toText } from '../format/printf.js';
import { checkListSize, checkTextSize } from '../limits.js';
import { compareStrings, mendBytes } from '../values/bytes.js';
import { deepEqual } from '../values/compare.js';
import { toInteger } from '../values/numbers.js';
import { isNil, isTrue, kindOf, nilList, stringList, typedList, type List, type Value } from '../values/value.js';
import { cheap, fixed, variadic, withMust, type Library } from './signature.js';

function items(value: Value): List {
  return Array.isArray(value) ? value : refuse(`expected a list, found ${isNil(value) ? 'nil' : kindOf(value)}`);
}

const contains = (list: readonly Value[], wanted: Value): boolean => list.some((item) => deepEqual(wanted, item));

function unique(list: List): List {
  const texts = new Set<string>();
  const others: Value[] = [];
  return list.filter((item) =>
    typeof item === 'string' ? !texts.has(item) && texts.add(item) : !contains(others, item) && others.push(item),
  );
}

function slice(value: Value, ...bounds: Value[]): Value {
  const list = items(value);
  if (list.length === 0) return undefined;
  const [start = 0, end = list.length] = bounds.map((bound) => Number(toInteger(bound)));
  if (start < 0 || end < start || end > list.length) refuse('slice index out of bounds');
  return typedList(list.slice(start, end), list.type);
}

function chunk(size: number, value: Value): Value {
  const list = items(value);
  if (size < 1) unsupported('a chunk size below 1');
  const chunks = Array.from({ length: Math.ceil(list.length / size) }, (_, at) =>
    list.slice(at * size, (at + 1) * size),
  );
  return typedList(chunks, '[][]interface {}');
}

function concat(...values: Value[]): Value {
  const lists = values.map(items);
  const size = lists.reduce((sum, list) => sum + list.length, 0);
  checkListSize(size);
  return size === 0 ? nilList() : ([] as Value[]).concat(...lists);
}

function toStrings(value: Value): string[] {
  if (!Array.isArray(value)) return isNil(value) ? [] : [toText(value)];
  return value.type === '[]string' ? (value as string[]) : value.filter((item) => !isNil(item)).map(toText);
}

function join(separator: string, value: Value): string {
  const parts = toStrings(value);
  checkTextSize(parts.reduce((size, part) => size + part.length + separator.length, 0));
  return mendBytes(parts.join(separator));
}

const list = variadic([], 'any', (...values) => values.map((value) => value ?? null));
const append = fixed(['any', 'any'], (to, item) => {
  const longer = items(to).slice();
  longer.push(item ?? null);
  return longer;
});

export const lists: Library = {
  list,
  tuple: list,
  concat: variadic([], 'any', concat),
  join: fixed(['string', 'any'], join),
  toStrings: fixed(['any'], (value) => stringList(toStrings(value))),
  // As in sprig, a list that is already of strings is sorted in place.
  sortAlpha: fixed(['any'], (value) =>
    stringList(Array.isArray(value) ? toStrings(value).sort(compareStrings) : [toText(value)]),
  ),
  ...withMust({
    append,
    push: append,
    prepend: fixed(['any', 'any'], (to, item) => [item ?? null, ...items(to)]),
    first: cheap(fixed(['any'], (of) => items(of)[0])),
    last: cheap(fixed(['any'], (of) => items(of).at(-1))),
    rest: fixed(['any'], (of) => (items(of).length === 0 ? nilList() : items(of).slice(1))),
    initial: fixed(['any'], (of) => (items(of).length === 0 ? nilList() : items(of).slice(0, -1))),
    reverse: fixed(['any'], (of) => items(of).toReversed()),
    compact: fixed(['any'], (of) => items(of).filter(isTrue)),
    uniq: fixed(['any'], (of) => unique(items(of))),
    without: variadic(['any'], 'any', (of, ...unwanted) => items(of).filter((item) => !contains(unwanted, item))),
    has: fixed(['any', 'any'], (wanted, among) => !isNil(among) && contains(items(among), wanted)),
    slice: variadic(['any'], 'any', slice),
    chunk: fixed(['int', 'any'], chunk),
  }),
};
