import { refuse, unsupported } from '../error.js';
import { run, spend, type Absence } from '../run.js';
import { compareStrings } from './bytes.js';
import { Dict } from './dict.js';
import { Shape } from './shape.js';
import { Boxed, nilList, typedList, type GoMap, type List, type Value } from './value.js';

/** Thrown at a write to the caller's data; the template then starts again on a copy. */
export const SHARED_DATA = Symbol('a write to shared data');

/** The value under `key`; undefined only when there is no such key. */
export function lookUp(map: GoMap, key: string): Value {
  if (map instanceof Dict) return map.get(key);
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** The map with its keys in order. Read it and no more: it may be `map` itself. */
export function ordered(map: GoMap): Dict {
  if (map instanceof Dict) return map;
  const keys = Object.keys(map).filter((key) => map[key] !== undefined);
  spend(keys.length);
  if (keys.length > 1) keys.sort(compareStrings);
  return new Dict(
    new Shape(keys),
    keys.map((key) => map[key]),
  );
}

export function entriesOf(map: GoMap): [string, Value][] {
  const { keys, values } = ordered(map);
  spend(keys.length);
  return keys.map((key, at) => [key, values[at]]);
}

export function writable(map: GoMap): Dict {
  if (!(map instanceof Dict)) throw SHARED_DATA;
  return map.nil ? refuse('assignment to entry in nil map') : map;
}

/** What a missing key gives where Go returns the zero of the map's values. */
export function zeroValue(map: GoMap): Value {
  if (!(map instanceof Dict)) return null;
  return map.type === 'map[string]string' ? '' : map.type === 'map[string][]uint8' ? nilList('[]uint8') : null;
}

export function reportAbsence(absence: Absence): void {
  run.absence = absence;
  run.options.onMissingKey?.(absence.map, absence.key, absence.below);
}

/** Tells `onMissingKey`, if the map is the caller's, or stands in for one that the caller's data lacks. */
export function reportMissing(map: GoMap, key: string, below: readonly string[] = []): void {
  if (!run.options.onMissingKey) return;
  const original = map instanceof Dict ? run.originals?.get(map) : map;
  if (original) return reportAbsence({ map: original, key, below });
  const replaced = run.standIns?.get(map);
  if (replaced) reportAbsence({ ...replaced, below: [...replaced.below, key, ...below] });
}

function copyItems(items: readonly Value[], originals: Map<object, object> | undefined): Value[] {
  spend(20 + items.length);
  const copies = items.slice();
  for (let at = 0; at < copies.length; at++) {
    const item = copies[at];
    if (typeof item === 'object' && item !== null) copies[at] = deepCopy(item, originals);
  }
  return copies;
}

/** `originals` is told which of the caller's objects each copied map stands for. */
export function deepCopy(value: Value, originals?: Map<object, object>): Value {
  if (value instanceof Dict) {
    const copy = new Dict(value.shape.shared(), copyItems(value.values, originals), value.type, value.nil);
    if (originals?.has(value)) originals.set(copy, originals.get(value)!);
    return copy;
  }
  if (typeof value !== 'object' || value === null) return value;
  // Go's copy loses the private fields behind a pointer.
  if (value instanceof Boxed) return value.kind === 'ptr' ? unsupported(`a copy of a ${value.type}`) : value;
  if (Array.isArray(value)) {
    const list: List = value;
    return list.nil ? nilList(list.type) : typedList(copyItems(list, originals), list.type);
  }
  const copy = ordered(value);
  copy.values = copyItems(copy.values, originals);
  originals?.set(copy, value);
  return copy;
}
