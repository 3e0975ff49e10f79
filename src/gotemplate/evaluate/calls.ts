import { TemplateError } from '../error.js';
import { FUNCTIONS } from '../functions/index.js';
import type { GoFunction, Parameter } from '../functions/signature.js';
import { checkListSize, checkTextSize } from '../limits.js';
import { run, spend, type Absence, type Site } from '../run.js';
import type { Operand } from '../syntax/nodes.js';
import { compareStrings, isAscii } from '../values/bytes.js';
import { ANY_MAP, Dict, nilMap } from '../values/dict.js';
import { floatOf } from '../values/numbers.js';
import { Int, isMap, isTrue, typeOf, type Value } from '../values/value.js';
import type { Expression, Frame } from './scope.js';

export interface Argument {
  /** Absent for the value that is piped in. */
  readonly operand?: Operand;
  readonly evaluate: Expression;
  /** Which absence a missing value came from. */
  readonly absence: (frame: Frame) => Absence | undefined;
}

/** An argument as its function takes it. */
type Converted = (frame: Frame) => unknown;

/** Each gives what the function takes, or undefined for a value of another type. */
const CONVERSIONS: Record<Exclude<Parameter, 'any'>, (value: Value) => unknown> = {
  string: (value) => (typeof value === 'string' ? value : undefined),
  bool: (value) => (typeof value === 'boolean' ? value : undefined),
  int: (value) => (value instanceof Int && value.type === 'int' ? Number(value.value) : undefined),
  float64: floatOf,
  map: (value) => {
    if (value instanceof Dict) return value.type === ANY_MAP ? value : undefined;
    return value === undefined ? nilMap() : isMap(value) ? value : undefined;
  },
  'time.Time': (value) => (typeOf(value) === 'time.Time' ? value : undefined),
};

function compileArgument({ operand, evaluate }: Argument, type: Parameter, site: Site): Converted {
  if (type === 'any') return evaluate;
  if (operand?.type === 'constant' && typeof operand.value === type) return evaluate;
  if (operand?.type === 'number') {
    const { int, float } = operand.value;
    const number = type === 'float64' ? float : type === 'int' && int !== undefined ? Number(int) : undefined;
    if (number !== undefined) return () => number;
  }
  const convert = CONVERSIONS[type];
  const expected = type === 'map' ? ANY_MAP : type;
  return (frame) => {
    const value = evaluate(frame);
    const converted = convert(value);
    if (converted !== undefined) return converted;
    const reason =
      value === undefined
        ? `invalid value; expected ${expected}`
        : `wrong type for value; expected ${expected}; got ${typeOf(value)}`;
    throw new TemplateError('execution', site.line, reason, site.calling);
  };
}

/** Charges the run for the size of a value that a function takes or gives. */
function weighed<T>(value: T): T {
  if (typeof value === 'string') {
    if (value.length > 64) {
      checkTextSize(value.length);
      // Long text outside ASCII is worked on character by character.
      spend(value.length > 4096 && !isAscii(value) ? value.length : value.length >> 3);
    }
  } else if (Array.isArray(value) && value.length > 64) {
    checkListSize(value.length);
    spend(value.length >> 3);
  }
  return value;
}

/** Compiles `and` or `or`, which evaluate no argument after the one that decides. */
function compileLazy(args: readonly Argument[], stopsAt: boolean): Expression {
  return (frame) => {
    let value: Value;
    for (const { evaluate } of args) if (isTrue((value = evaluate(frame))) === stopsAt) break;
    return value ?? undefined;
  };
}

// Most calls are of the next two kinds. Making no list of their arguments saves a tenth of `verify`'s processor time.

function compileDict(args: readonly Argument[]): Expression | undefined {
  const pairs: { key: string; evaluate: Expression }[] = [];
  for (let at = 0; at < args.length; at += 2) {
    const { operand } = args[at]!;
    const value = args[at + 1];
    if (operand?.type !== 'constant' || typeof operand.value !== 'string' || !value) return undefined;
    pairs.push({ key: operand.value, evaluate: value.evaluate });
  }
  const keys = [...new Set(pairs.map(({ key }) => key))].sort(compareStrings);
  return (frame) => {
    const entries = new Map<string, Value>();
    for (const { key, evaluate } of pairs) entries.set(key, evaluate(frame) ?? null);
    return new Dict(entries, ANY_MAP, false, keys);
  };
}

function compileCheap(call: GoFunction['call'], args: readonly Converted[], site: Site): Expression | undefined {
  const [first, second, third] = args;
  if (!first || args.length > 3) return undefined;
  return (frame) => {
    const a = first(frame);
    const b = second?.(frame);
    const c = third?.(frame);
    run.site = site;
    return (third ? call(a, b, c) : second ? call(a, b) : call(a)) ?? undefined;
  };
}

export function compileCall(name: string, args: readonly Argument[], line: number): Expression {
  const { parameters, rest, call, cheap } = FUNCTIONS.get(name)!;
  const site: Site = { line, calling: name };
  if (args.length < parameters.length || (!rest && args.length > parameters.length)) {
    const reason = `wrong number of args for ${name}: want ${rest ? 'at least ' : ''}${parameters.length} got ${args.length}`;
    return () => {
      throw new TemplateError('execution', line, reason);
    };
  }
  if (name === 'and' || name === 'or') return compileLazy(args, name === 'or');

  const compiled = args.map((argument, at) => compileArgument(argument, parameters[at] ?? rest!, site));
  const direct = name === 'dict' ? compileDict(args) : cheap ? compileCheap(call, compiled, site) : undefined;
  if (direct) return direct;
  return (frame) => {
    const values: unknown[] = [];
    for (const argument of compiled) values.push(argument(frame));
    run.site = site;
    spend(10);
    if (!cheap) for (const value of values) weighed(value);
    return weighed(call(...values)) ?? undefined;
  };
}
