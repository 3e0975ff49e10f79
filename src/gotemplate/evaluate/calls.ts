import { TemplateError } from '../error.js';
import { FUNCTIONS } from '../functions/index.js';
import type { Parameter } from '../functions/signature.js';
import { checkListSize, checkTextSize } from '../limits.js';
import { run, spend, type Absence, type Site } from '../run.js';
import type { Operand } from '../syntax/nodes.js';
import { isAscii } from '../values/bytes.js';
import { ANY_MAP, Dict, nilMap } from '../values/dict.js';
import { floatOf } from '../values/numbers.js';
import { Int, isMap, typeOf, type Value } from '../values/value.js';
import { isMemorable, Memo } from './memo.js';
import type { Expression, Frame } from './scope.js';
import { setLiteral, shortcut } from './shortcuts.js';

export interface Argument {
  /** Absent for the value that is piped in. */
  readonly operand?: Operand;
  readonly evaluate: Expression;
  /** Which absence a missing value came from. */
  readonly absence: (frame: Frame) => Absence | undefined;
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
  const checked = (value: Value): unknown => {
    const converted = convert(value);
    if (converted !== undefined) return converted;
    const reason =
      value === undefined
        ? `invalid value; expected ${expected}`
        : `wrong type for value; expected ${expected}; got ${typeOf(value)}`;
    throw new TemplateError('execution', site.line, reason, site.calling);
  };
  return (frame) => {
    const value = evaluate(frame);
    if (
      typeof value === 'string' ? type === 'string' : type === 'map' && value instanceof Dict && value.type === ANY_MAP
    )
      return value;
    return checked(value);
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

const isFixed = ({ operand }: Argument): boolean => operand?.type === 'constant' || operand?.type === 'number';

export function compileCall(name: string, args: readonly Argument[], line: number): Expression {
  const { parameters, rest, call, cheap, pure } = FUNCTIONS.get(name)!;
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
  const [first, second, third] = compiled;
  const setter = name === 'set' ? setLiteral(first as Expression, args[1]!, args[2]!, site) : undefined;
  if (setter) return setter;
  if (cheap && first && compiled.length <= 3) {
    return (frame) => {
      const a = first(frame);
      const b = second?.(frame);
      const c = third?.(frame);
      run.site = site;
      return (third ? call(a, b, c) : second ? call(a, b) : call(a)) ?? undefined;
    };
  }

  const varying = [...args.keys()].filter((at) => !isFixed(args[at]!));
  const blank: unknown[] = compiled.map(() => null);
  const memo = pure ? new Memo(varying) : undefined;
  return (frame) => {
    const values = blank.slice();
    for (let at = 0; at < compiled.length; at++) values[at] = compiled[at]!(frame);
    const entry = memo?.entry(values);
    if (entry?.result !== undefined) return entry.result;
    run.site = site;
    spend(10);
    if (!cheap) for (let at = 0; at < values.length; at++) weighed(values[at]);
    const result = weighed(call(...values)) ?? undefined;
    if (entry && isMemorable(result)) entry.result = result;
    return result;
  };
}
