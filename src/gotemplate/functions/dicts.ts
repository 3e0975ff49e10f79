import { refuse } from '../error.js';
import { toText } from '../format/printf.js';
import { run, shuffled } from '../run.js';
import { equalsNil } from '../values/compare.js';
import { ANY_MAP, Dict } from '../values/dict.js';
import { deepCopy, entriesOf, lookUp, ordered, reportMissing, writable } from '../values/maps.js';
import { isMap, isNil, isTrue, stringList, typeOf, type GoMap, type Value } from '../values/value.js';
import { mergeInto } from './merge.js';
import { cheap, fixed, variadic, withMust, type GoFunction, type Library } from './signature.js';

function dict(...pairs: Value[]): Dict {
  const map = new Dict();
  for (let at = 0; at < pairs.length; at += 2) map.set(toText(pairs[at]), at + 1 < pairs.length ? pairs[at + 1] : '');
  return map;
}

function read(map: GoMap, key: string, below?: readonly string[]): Value {
  const value = lookUp(map, key);
  run.absence = undefined;
  if (value === undefined) reportMissing(map, key, below);
  return value;
}

function get(map: GoMap, key: string): Value {
  const value = read(map, key);
  return value === undefined ? '' : value;
}

function dig(...args: Value[]): Value {
  if (args.length < 3) refuse('dig needs at least three arguments');
  const mismatch = (value: Value, type: string): never =>
    refuse(`interface conversion: interface {} is ${isNil(value) ? 'nil' : typeOf(value)}, not ${type}`);
  const keys = args.slice(0, -2).map((key) => (typeof key === 'string' ? key : mismatch(key, 'string')));
  let value = args.at(-1);
  for (const [at, key] of keys.entries()) {
    if (!isMap(value) || typeOf(value) !== ANY_MAP) return mismatch(value, ANY_MAP);
    value = read(value, key, keys.slice(at + 1));
    if (value === undefined) return args.at(-2);
  }
  return value;
}

function merger(overwrites: boolean): GoFunction {
  return variadic(['map'], 'map', (first, ...sources) => {
    const target = equalsNil(first) && sources.some((source) => !equalsNil(source)) ? new Dict() : first;
    for (const source of sources) if (isTrue(source)) mergeInto(target, source, overwrites);
    return target;
  });
}

export const dicts: Library = {
  dict: variadic([], 'any', dict),
  get: cheap(fixed(['map', 'string'], get)),
  hasKey: cheap(fixed(['map', 'string'], (map, key) => read(map, key) !== undefined)),
  set: cheap(fixed(['map', 'string', 'any'], (map, key, value) => (writable(map).set(key, value), map))),
  unset: cheap(
    fixed(['map', 'string'], (map, key) => {
      if (lookUp(map, key) !== undefined) writable(map).delete(key);
      return map;
    }),
  ),
  dig: cheap(variadic([], 'any', dig)),
  pluck: variadic(['string'], 'map', (key, ...maps) =>
    maps.map((map) => lookUp(map, key)).filter((value) => value !== undefined),
  ),
  pick: variadic(['map'], 'string', (map, ...keys) => Dict.of(entriesOf(map).filter(([key]) => keys.includes(key)))),
  omit: variadic(['map'], 'string', (map, ...keys) => Dict.of(entriesOf(map).filter(([key]) => !keys.includes(key)))),
  // Go gives these in a new order each time. So do we, so that a template which depends on the order is found out.
  keys: variadic([], 'map', (...maps) => stringList(maps.flatMap((map) => shuffled(ordered(map).keys)))),
  values: fixed(['map'], (map) => shuffled(ordered(map).values)),
  ...withMust({
    merge: merger(false),
    mergeOverwrite: merger(true),
    deepCopy: fixed(['any'], (value) => (isNil(value) ? refuse('cannot copy nil') : deepCopy(value, run.originals))),
  }),
};
