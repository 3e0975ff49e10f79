import { TemplateError } from '../error.js';
import { run, type Absence } from '../run.js';
import { Dict } from '../values/dict.js';
import { lookUp, reportAbsence, reportMissing, zeroValue } from '../values/maps.js';
import { Shape } from '../values/shape.js';
import { Boxed, isMap, Struct, typeOf, type GoMap, type Value } from '../values/value.js';

export type MissingKey = 'default' | 'zero' | 'error';

/** What all keys of `$a.b.c` or `(($a).b).c` share. It is one flat read. */
export interface Chain {
  readonly keys: readonly string[];
  /** What a nil at its end gives: a command turns it into a missing value. */
  readonly nil: null | undefined;
  readonly line: number;
  readonly missingKey: MissingKey;
}

/** One key of a chain. It remembers where it stood in the last map that it was read from. */
export class Field {
  position = 0;
  /** The last shared shape that did not have it. */
  lacking = Shape.EMPTY;
  readonly key: string;
  /** Every object seems to have it, such as `constructor`. */
  readonly isInherited: boolean;

  constructor(
    readonly chain: Chain,
    readonly at: number,
    /** A parenthesis closes before it. That turns nil into a missing value. */
    readonly isLenient: boolean,
    readonly next: Field | undefined,
  ) {
    this.key = chain.keys[at]!;
    this.isInherited = this.key in Object.prototype;
  }
}

/** The arguments for the last key, if it is to be a method. */
type MethodArguments = (() => Value[]) | undefined;

function fail({ line, keys }: Chain, reason: string): never {
  throw new TemplateError('execution', line, `at <.${keys.join('.')}>: ${reason}`);
}

/** What a map gives for a key that it lacks. */
function missing({ chain, at, key }: Field, map: GoMap): Value {
  if (run.options.onMissingKey) reportMissing(map, key, chain.keys.slice(at + 1));
  if (chain.missingKey === 'error') fail(chain, `map has no entry for key ${JSON.stringify(key)}`);
  return chain.missingKey === 'zero' ? zeroValue(map) : undefined;
}

function find(field: Field, { shape, slots }: Dict): Value {
  const position = shape.positionOf(field.key);
  if (position >= 0) return slots[(field.position = position)];
  if (shape.isShared) field.lacking = shape;
  return undefined;
}

/** Reads from any value. */
function readField(field: Field, receiver: Value, args: MethodArguments): Value {
  const { chain, key } = field;
  if (receiver === undefined || (receiver === null && field.isLenient)) {
    return chain.missingKey === 'error' ? fail(chain, `nil data; no entry for key ${JSON.stringify(key)}`) : undefined;
  }
  if (receiver === null) return fail(chain, `nil pointer evaluating interface {}.${key}`);
  const given = field.next ? undefined : args;
  if (receiver instanceof Struct) {
    const values = given?.() ?? [];
    run.site = { line: chain.line };
    return receiver.member(key, values);
  }
  if (!isMap(receiver)) return fail(chain, `can't evaluate field ${key} in type ${typeOf(receiver)}`);
  if (given) fail(chain, `${key} is not a method but has arguments`);
  const value = lookUp(receiver, key);
  return value === undefined ? missing(field, receiver) : value;
}

/** Reads a field and all that follow it. `absence` tells where a missing start came from. */
export function readChain(first: Field, start: Value, absence: Absence | undefined, args: MethodArguments): Value {
  if (run.absence !== undefined) run.absence = undefined;
  if (absence !== undefined && start === undefined)
    reportAbsence({ map: absence.map, key: absence.key, below: absence.below.concat(first.chain.keys) });
  let value = start;
  for (let field: Field | undefined = first; field !== undefined; field = field.next) {
    const receiver = value;
    if (receiver === undefined && field.chain.missingKey !== 'error') return undefined;
    if (typeof receiver !== 'object' || receiver === null || args !== undefined)
      value = readField(field, receiver, args);
    else if (receiver instanceof Dict) {
      const { shape } = receiver;
      const { position } = field;
      if (shape === field.lacking) value = undefined;
      else
        value =
          position < shape.keys.length && shape.keys[position] === field.key
            ? receiver.slots[position]
            : find(field, receiver);
      if (value === undefined) value = missing(field, receiver);
    } else if (field.isInherited || Array.isArray(receiver) || receiver instanceof Boxed) {
      value = readField(field, receiver, args);
    } else {
      value = receiver[field.key];
      if (value === undefined) value = missing(field, receiver);
    }
  }
  return value === null ? first.chain.nil : value;
}
