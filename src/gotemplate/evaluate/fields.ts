import { TemplateError } from '../error.js';
import { run, type Absence } from '../run.js';
import { Dict } from '../values/dict.js';
import { lookUp, reportAbsence, reportMissing, zeroValue } from '../values/maps.js';
import { Shape } from '../values/shape.js';
import { Boxed, isMap, Struct, typeOf, type DataMap, type Value } from '../values/value.js';

export type MissingKey = 'default' | 'zero' | 'error';

/** One key of a chain. It remembers where it stood in the last map that it was read from. */
export class FieldName {
  shape = Shape.EMPTY;
  position = -1;
  /** Every object seems to have it, such as `constructor`. */
  readonly isInherited: boolean;

  constructor(
    readonly key: string,
    /** A parenthesis closes before it. That turns nil into a missing value. */
    readonly isLenient: boolean,
  ) {
    this.isInherited = key in Object.prototype;
  }
}

/** `$a.b.c` or `(($a).b).c`, as one flat read. */
export interface Chain {
  readonly names: readonly FieldName[];
  /** What a nil at its end gives: a command turns it into a missing value. */
  readonly nil: null | undefined;
  readonly line: number;
  readonly missingKey: MissingKey;
}

/** The arguments for the last key, if it is to be a method. */
type MethodArguments = (() => Value[]) | undefined;

const keysOf = ({ names }: Chain): string[] => names.map(({ key }) => key);

function fail(chain: Chain, reason: string): never {
  throw new TemplateError('execution', chain.line, `at <.${keysOf(chain).join('.')}>: ${reason}`);
}

/** What a map gives for a key that it lacks. */
function missing(chain: Chain, at: number, map: Dict | DataMap): Value {
  const { key } = chain.names[at]!;
  if (run.options.onMissingKey) reportMissing(map, key, keysOf(chain).slice(at + 1));
  if (chain.missingKey === 'error') fail(chain, `map has no entry for key ${JSON.stringify(key)}`);
  return chain.missingKey === 'zero' ? zeroValue(map) : undefined;
}

/** Reads from any value. */
function readField(chain: Chain, at: number, receiver: Value, args: MethodArguments): Value {
  const { key, isLenient } = chain.names[at]!;
  if (receiver === undefined || (receiver === null && isLenient)) {
    return chain.missingKey === 'error' ? fail(chain, `nil data; no entry for key ${JSON.stringify(key)}`) : undefined;
  }
  if (receiver === null) return fail(chain, `nil pointer evaluating interface {}.${key}`);
  const given = at === chain.names.length - 1 ? args : undefined;
  if (receiver instanceof Struct) {
    const values = given?.() ?? [];
    run.site = { line: chain.line };
    return receiver.member(key, values);
  }
  if (!isMap(receiver)) return fail(chain, `can't evaluate field ${key} in type ${typeOf(receiver)}`);
  if (given) fail(chain, `${key} is not a method but has arguments`);
  const value = lookUp(receiver, key);
  return value === undefined ? missing(chain, at, receiver) : value;
}

/** `absence` tells where a missing start came from. */
export function readChain(chain: Chain, start: Value, absence: Absence | undefined, args?: MethodArguments): Value {
  run.absence = undefined;
  if (start === undefined && absence) reportAbsence({ ...absence, below: absence.below.concat(keysOf(chain)) });
  const { names } = chain;
  let value = start;
  for (let at = 0; at < names.length; at++) {
    if (value === undefined && chain.missingKey !== 'error') return undefined;
    const name = names[at]!;
    const receiver = value;
    if (typeof receiver !== 'object' || receiver === null || args) value = readField(chain, at, receiver, args);
    else if (receiver instanceof Dict) {
      const { shape } = receiver;
      if (shape !== name.shape || !shape.isShared) {
        name.shape = shape;
        name.position = shape.positionOf(name.key);
      }
      value = name.position < 0 ? undefined : receiver.slots[name.position];
      if (value === undefined) value = missing(chain, at, receiver);
    } else if (name.isInherited || Array.isArray(receiver) || receiver instanceof Boxed) {
      value = readField(chain, at, receiver, args);
    } else {
      value = receiver[name.key];
      if (value === undefined) value = missing(chain, at, receiver);
    }
  }
  return value === null ? chain.nil : value;
}
