// What compiled templates call to convert an argument, and to call a function.
import { TemplateError } from '../error.js';
import type { GoFunction, Parameter } from '../functions/signature.js';
import { checkListSize, checkTextSize } from '../limits.js';
import { run, spend, type Site } from '../run.js';
import { isAscii } from '../values/bytes.js';
import { equals } from '../values/compare.js';
import { ANY_MAP, Dict, nilMap } from '../values/dict.js';
import { floatOf } from '../values/numbers.js';
import { Shape } from '../values/shape.js';
import { Int, isMap, typeOf, type Value } from '../values/value.js';

export interface CallSite extends Site {
  readonly call: GoFunction['call'];
}

/** The run is not charged for the size of a text or a list up to this length. */
const SHORT = 64;

function mismatch({ line, calling }: Site, value: Value, expected: string): never {
  const reason =
    value === undefined
      ? `invalid value; expected ${expected}`
      : `wrong type for value; expected ${expected}; got ${typeOf(value)}`;
  throw new TemplateError('execution', line, reason, calling);
}

/** Each gives what the function takes, and fails for a value of another type. */
export const CONVERSIONS: Record<Exclude<Parameter, 'any'>, (site: Site, value: Value) => unknown> = {
  string: (site, value) => (typeof value === 'string' ? value : mismatch(site, value, 'string')),
  bool: (site, value) => (typeof value === 'boolean' ? value : mismatch(site, value, 'bool')),
  int: (site, value) =>
    value instanceof Int && value.type === 'int' ? Number(value.value) : mismatch(site, value, 'int'),
  float64: (site, value) => floatOf(value) ?? mismatch(site, value, 'float64'),
  map(site, value) {
    if (value instanceof Dict ? value.type === ANY_MAP : isMap(value)) return value;
    return value === undefined ? nilMap() : mismatch(site, value, ANY_MAP);
  },
  'time.Time': (site, value) => (typeOf(value) === 'time.Time' ? value : mismatch(site, value, 'time.Time')),
};

/** Charges the run for the size of a long value that a function takes or gives. */
function weigh(value: string | unknown[]): void {
  if (typeof value === 'string') checkTextSize(value.length);
  else checkListSize(value.length);
  // Long text outside ASCII is worked on character by character.
  spend(typeof value === 'string' && value.length > 4096 && !isAscii(value) ? value.length : value.length >> 3);
}

export function callWeighed(site: CallSite, ...args: unknown[]): Value {
  run.site = site;
  spend(10);
  for (let at = 0; at < args.length; at++) {
    const arg = args[at];
    if ((typeof arg === 'string' || Array.isArray(arg)) && arg.length > SHORT) weigh(arg);
  }
  const result = site.call(...args);
  if ((typeof result === 'string' || Array.isArray(result)) && result.length > SHORT) weigh(result);
  return result ?? undefined;
}

/** Calls a cheap function. The position in this list is the number of arguments. */
export const CHEAP_CALLS: readonly ((site: CallSite, a: unknown, b: unknown, c: unknown) => Value)[] = [
  (site) => ((run.site = site), site.call() ?? undefined),
  (site, a) => ((run.site = site), site.call(a) ?? undefined),
  (site, a, b) => ((run.site = site), site.call(a, b) ?? undefined),
  (site, a, b, c) => ((run.site = site), site.call(a, b, c) ?? undefined),
];

export function callCheap(site: CallSite, ...args: unknown[]): Value {
  run.site = site;
  spend(10);
  return site.call(...args) ?? undefined;
}

/** In a list or a map, a missing value becomes nil. */
export function makeList(...items: Value[]): Value[] {
  for (let at = 0; at < items.length; at++) items[at] ??= null;
  return items;
}

export function makeDict(shape: Shape, ...values: Value[]): Dict {
  for (let at = 0; at < values.length; at++) values[at] ??= null;
  return new Dict(shape, values);
}

/** A call of `set`. It remembers the last key that it added, and to which shape. */
export class SetSite implements CallSite {
  key = '';
  before: Shape | undefined = undefined;
  after = Shape.EMPTY;

  constructor(
    readonly line: number,
    readonly calling: string,
    readonly call: CallSite['call'],
  ) {}
}

export function callSet(site: SetSite, map: Value, key: string, value: Value): Value {
  if (!(map instanceof Dict) || map.nil) {
    run.site = site;
    return site.call(map, key, value);
  }
  const before = map.shape;
  if (before === site.before && key === site.key) map.add(site.after, value);
  else {
    map.set(key, value);
    if (map.shape !== before && map.shape.isShared) {
      site.key = key;
      site.before = before;
      site.after = map.shape;
    }
  }
  return map;
}

export function callEquals(site: Site, left: Value, right: Value): boolean {
  run.site = site;
  return equals(left, right);
}

/** Go finds some mistakes only when it comes to them, so a branch that is not taken may hold one. */
export function failAt(line: number, reason: string): never {
  throw new TemplateError('execution', line, reason);
}
