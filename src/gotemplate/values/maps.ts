import { refuse, unsupported } from '../error.js';
import { run, spend, type Absence } from '../run.js';
import { Dict } from './dict.js';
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
  return Dict.of(Object.entries(map).filter(([, value]) => value !== undefined));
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

/** Copies a value. `originals` is told which of the caller's objects each copied map stands for. */
export function deepCopy(value: Value, originals?: Map<object, object>): Value {
  if (typeof value !== 'object' || value === null) return value;
  // Go's copy loses the private fields behind a pointer.
  if (value instanceof Boxed) return value.kind === 'ptr' ? unsupported(`a copy of a ${value.type}`) : value;
  const copyItem = (item: Value): Value => deepCopy(item, originals);
  if (Array.isArray(value)) {
    const list: List = value;
    spend(20 + list.length);
    return list.nil ? nilList(list.type) : typedList(list.map(copyItem), list.type);
  }
  const map = ordered(value);
  spend(20 + map.size);
  const copy = map.map(copyItem);
  const original = value instanceof Dict ? originals?.get(value) : value;
  if (original) originals?.set(copy, original);
  return copy;
}
