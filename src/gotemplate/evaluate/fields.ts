import { TemplateError } from '../error.js';
import { run, type Absence } from '../run.js';
import { Dict } from '../values/dict.js';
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
  readonly line: number;
  readonly missingKey: MissingKey;
}

/** One step of a chain, in every case. The common cases are also spelled out in `compileChain`. */
function readField(chain: Chain, at: number, receiver: Value, frame: Frame): Value {
  const key = chain.keys[at]!;
  const args = at === chain.keys.length - 1 ? chain.args : [];
  const fail = (reason: string): never => {
    throw new TemplateError('execution', chain.line, `at <.${chain.keys.join('.')}>: ${reason}`);
  };
  if (receiver === undefined || (receiver === null && chain.lenient[at])) {
    return chain.missingKey === 'error' ? fail(`nil data; no entry for key ${JSON.stringify(key)}`) : undefined;
  }
  if (receiver === null) return fail(`nil pointer evaluating interface {}.${key}`);
  if (receiver instanceof Struct) {
    const values = args.map((arg) => arg(frame));
    run.site = { line: chain.line };
    return receiver.member(key, values);
  }
  if (!isMap(receiver)) return fail(`can't evaluate field ${key} in type ${typeOf(receiver)}`);
  if (args.length > 0) fail(`${key} is not a method but has arguments`);
  const value = lookUp(receiver, key);
  if (value !== undefined) return value;
  reportMissing(receiver, key, chain.keys.slice(at + 1));
  if (chain.missingKey === 'error') fail(`map has no entry for key ${JSON.stringify(key)}`);
  return chain.missingKey === 'zero' ? zeroValue(receiver) : undefined;
}

function readCarefully(chain: Chain, start: Value, frame: Frame): Value {
  const absence = chain.absence(frame);
  run.absence = undefined;
  if (start === undefined && absence) reportAbsence({ ...absence, below: [...absence.below, ...chain.keys] });
  let value = start;
  for (let at = 0; at < chain.keys.length; at++) value = readField(chain, at, value, frame);
  return value;
}

export function compileChain(chain: Chain): Expression {
  const { from, keys } = chain;
  const start: Expression = typeof from === 'number' ? (frame) => frame[from] : from;
  const carefully: Expression = (frame) => readCarefully(chain, start(frame), frame);
  // A key such as `constructor` would find what every object inherits.
  if (chain.args.length > 0 || keys.some((key) => key in Object.prototype)) return carefully;
  const missingIsNil = chain.missingKey === 'default';
  const slot = typeof from === 'number' ? from : -1;

  return (frame) => {
    if (run.options.onMissingKey) return carefully(frame);
    let value = slot === -1 ? start(frame) : frame[slot];
    for (let at = 0; at < keys.length; at++) {
      let next: Value;
      if (typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Boxed)) {
        next = value instanceof Dict ? value.get(keys[at]!) : value[keys[at]!];
        if (next === undefined && missingIsNil) return undefined;
      } else if (value === undefined && missingIsNil) return undefined;
      value = next === undefined ? readField(chain, at, value, frame) : next;
    }
    return value;
  };
}
