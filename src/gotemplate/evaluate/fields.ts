import { TemplateError } from '../error.js';
import { run, type Absence } from '../run.js';
import { Dict, LiteralKey } from '../values/dict.js';
import { lookUp, reportAbsence, reportMissing, zeroValue } from '../values/maps.js';
import { Boxed, isMap, Struct, typeOf, type Value } from '../values/value.js';
import type { Expression, Frame, MissingKey } from './scope.js';

/** `$a.b.c` or `(($a).b).c`, as one flat read. */
export interface Chain {
  /** Where it starts: the slot of a variable, or any other expression. */
  readonly from: number | Expression;
  /** Which absence a missing start came from. */
  readonly absence: (frame: Frame) => Absence | undefined;
  readonly keys: readonly string[];
  /** For each key, whether a parenthesis closes before it. That turns nil into a missing value. */
  readonly lenient: readonly boolean[];
  /** The arguments for the last key, if it is to be a method. */
  readonly args: readonly Expression[];
  /** What a nil at its end gives: a command turns it into a missing value. */
  readonly nil: null | undefined;
  readonly line: number;
  readonly missingKey: MissingKey;
}

function fail({ line, keys }: Chain, reason: string): never {
  throw new TemplateError('execution', line, `at <.${keys.join('.')}>: ${reason}`);
}

function readField(chain: Chain, at: number, receiver: Value, frame: Frame): Value {
  const key = chain.keys[at]!;
  const args = at === chain.keys.length - 1 ? chain.args : [];
  if (receiver === undefined || (receiver === null && chain.lenient[at])) {
    return chain.missingKey === 'error' ? fail(chain, `nil data; no entry for key ${JSON.stringify(key)}`) : undefined;
  }
  if (receiver === null) return fail(chain, `nil pointer evaluating interface {}.${key}`);
  if (receiver instanceof Struct) {
    const values = args.map((arg) => arg(frame));
    run.site = { line: chain.line };
    return receiver.member(key, values);
  }
  if (!isMap(receiver)) return fail(chain, `can't evaluate field ${key} in type ${typeOf(receiver)}`);
  if (args.length > 0) fail(chain, `${key} is not a method but has arguments`);
  const value = lookUp(receiver, key);
  if (value !== undefined) return value;
  reportMissing(receiver, key, chain.keys.slice(at + 1));
  if (chain.missingKey === 'error') fail(chain, `map has no entry for key ${JSON.stringify(key)}`);
  return chain.missingKey === 'zero' ? zeroValue(receiver) : undefined;
}

/** Tells `onMissingKey` what a read wanted from a value that was missing already. */
function reportBelow(chain: Chain, frame: Frame): void {
  const absence = chain.absence(frame);
  run.absence = undefined;
  if (absence) reportAbsence({ map: absence.map, key: absence.key, below: absence.below.concat(chain.keys) });
}

/** The rest of a chain from the key `from` on, in every case. `compileChain` spells out only the common ones. */
function readFrom(chain: Chain, from: number, start: Value, frame: Frame): Value {
  if (from === 0 && start === undefined) reportBelow(chain, frame);
  else run.absence = undefined;
  let value = start;
  for (let at = from; at < chain.keys.length; at++) {
    if (value === undefined && chain.missingKey !== 'error') return undefined;
    value = readField(chain, at, value, frame);
  }
  return value === null ? chain.nil : value;
}

export function compileChain(chain: Chain): Expression {
  const { from } = chain;
  const start: Expression = typeof from === 'number' ? (frame) => frame[from] : from;
  // A key such as `constructor` would find what every object inherits.
  if (chain.args.length > 0 || chain.keys.some((key) => key in Object.prototype)) {
    return (frame) => readFrom(chain, 0, start(frame), frame);
  }
  const keys = chain.keys.map((key) => new LiteralKey(key));
  const missingIsNil = chain.missingKey === 'default';
  const slot = typeof from === 'number' ? from : -1;

  return (frame) => {
    let value = slot === -1 ? start(frame) : frame[slot];
    for (let at = 0; at < keys.length; at++) {
      let next: Value;
      if (value instanceof Dict) next = keys[at]!.get(value);
      else if (typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Boxed)) {
        next = value[keys[at]!.name];
      } else if (value !== undefined) return readFrom(chain, at, value, frame);
      if (next === undefined && missingIsNil && !run.options.onMissingKey) return undefined;
      if (next === undefined || next === null) return readFrom(chain, at, value, frame);
      value = next;
    }
    return value;
  };
}
