import { TemplateError } from '../error.js';
import { run, type Absence } from '../run.js';
import { lookUp, reportAbsence, reportMissing, zeroValue } from '../values/maps.js';
import { isMap, Struct, typeOf, type Value } from '../values/value.js';
import type { Expression, Frame, MissingKey } from './scope.js';

/** `$a.b.c` or `(($a).b).c`, as one flat read. */
export interface Chain {
  readonly from: Expression;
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

export function compileChain(chain: Chain): Expression {
  return (frame) => {
    let value = chain.from(frame);
    if (value === undefined) reportBelow(chain, frame);
    else run.absence = undefined;
    for (let at = 0; at < chain.keys.length; at++) {
      if (value === undefined && chain.missingKey !== 'error') return undefined;
      value = readField(chain, at, value, frame);
    }
    return value === null ? chain.nil : value;
  };
}
