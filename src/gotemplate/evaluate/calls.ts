import { TemplateError } from '../error.js';
import { FUNCTIONS } from '../functions/index.js';
import type { Parameter } from '../functions/signature.js';
import { checkListSize, checkTextSize } from '../limits.js';
import { run, spend, type Site } from '../run.js';
import type { Operand } from '../syntax/nodes.js';
import { ANY_MAP, Dict, nilMap } from '../values/dict.js';
import { floatOf } from '../values/numbers.js';
import { Int, isMap, typeOf, type Value } from '../values/value.js';
import type { Expression, Frame } from './scope.js';
import { shortcut } from './shortcuts.js';

export interface Argument {
  /** Absent for the value that is piped in. */
  readonly operand?: Operand;
  readonly evaluate: Expression;
}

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

function compileArgument({ operand, evaluate }: Argument, type: Parameter, site: Site): (frame: Frame) => unknown {
  if (type === 'any') return evaluate;
  if (operand?.type === 'constant' && type === 'string' && typeof operand.value === 'string') return evaluate;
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
      spend(value.length >> 3);
    }
  } else if (Array.isArray(value) && value.length > 64) {
    checkListSize(value.length);
    spend(value.length >> 3);
  }
  return value;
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
  const quick = shortcut(name, args, site);
  if (quick) return quick;

  const compiled = args.map((argument, at) => compileArgument(argument, parameters[at] ?? rest!, site));
  const [first, second] = compiled;
  if (cheap && first && second && compiled.length === 2) {
    return (frame) => {
      const a = first(frame);
      const b = second(frame);
      run.site = site;
      return call(a, b) ?? undefined;
    };
  }
  return (frame) => {
    const values = compiled.map((argument) => argument(frame));
    run.site = site;
    if (cheap) return call(...values) ?? undefined;
    for (const value of values) weighed(value);
    return weighed(call(...values)) ?? undefined;
  };
}
