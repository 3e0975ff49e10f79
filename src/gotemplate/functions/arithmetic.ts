import { refuse } from '../error.js';
import { shortestDigits } from '../format/floats.js';
import { show } from '../format/printf.js';
import { checkListSize } from '../limits.js';
import { spend } from '../run.js';
import { fitsInt64, makeFloat, makeInt, toFloat, toInteger } from '../values/numbers.js';
import { Int, typedList, type Value } from '../values/value.js';
import { fixed, variadic, type GoFunction, type Library } from './signature.js';

/** Folds the operands as int64, which wraps around. */
function integers(operate: (left: bigint, right: bigint) => bigint): (...operands: Value[]) => Value {
  return (...operands) => {
    const values = operands.map((operand) => BigInt(toInteger(operand)));
    return makeInt(
      values.reduce((left, right) => BigInt.asIntN(64, operate(left, right))),
      'int64',
    );
  };
}

const divisor = (value: bigint): bigint => (value === 0n ? refuse('integer divide by zero') : value);
const sum = integers((left, right) => left + right);

/** units × 10^exponent. sprig computes in decimal, so `addf 0.1 0.2` is 0.3. */
type Decimal = readonly [units: bigint, exponent: number];

const DIVISION_PLACES = 16;
const scale = (units: bigint, places: number): bigint => units * 10n ** BigInt(Math.max(0, places));
const size = (units: bigint): bigint => (units < 0n ? -units : units);

function toDecimal(operand: Value): Decimal {
  const value = toFloat(operand);
  if (!Number.isFinite(value)) refuse(`cannot create a decimal from ${show(value)}`);
  const { digits, point } = shortestDigits(value);
  return [value < 0 ? -BigInt(digits) : BigInt(digits), point - digits.length];
}

const addDecimals = ([a, x]: Decimal, [b, y]: Decimal): Decimal => [scale(a, x - y) + scale(b, y - x), Math.min(x, y)];

function divideDecimals([a, x]: Decimal, [b, y]: Decimal): Decimal {
  if (b === 0n) refuse('decimal division by 0');
  const shift = x - y + DIVISION_PLACES;
  const below = scale(size(b), -shift);
  const nearest = (2n * scale(size(a), shift) + below) / (2n * below);
  return [a < 0n === b < 0n ? nearest : -nearest, -DIVISION_PLACES];
}

function decimals(operate: (left: Decimal, right: Decimal) => Decimal): (...operands: Value[]) => Value {
  return (...operands) => {
    spend(10 * operands.length);
    const [units, exponent] = operands.map(toDecimal).reduce(operate);
    return makeFloat(Number(`${units}e${exponent}`));
  };
}

const decimalSum = decimals(addDecimals);

function round(value: Value, places: number, threshold = 0.5): Value {
  const factor = places < 0 ? 1 / Number(`1e${-places}`) : Number(`1e${places}`);
  const scaled = factor * toFloat(value);
  return makeFloat((scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / factor);
}

function steps(start: number, stop: number, step: number): number[] {
  const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step));
  checkListSize(length);
  spend(length);
  return Array.from({ length }, (_, at) => start + at * step);
}

function intList(values: number[]): Value {
  return typedList(
    values.map((value) => new Int(value)),
    '[]int',
  );
}

function sequence(...bounds: number[]): string {
  const end = bounds.at(-1);
  if (end === undefined || bounds.length > 3) return '';
  const start = bounds.length === 1 ? 1 : bounds[0]!;
  const direction = end < start ? -1 : 1;
  return steps(start, end + direction, bounds.length === 3 ? bounds[1]! : direction).join(' ');
}

/** Go's Atoi gives 0 for other text, and the nearest int for a number that is too large. */
function atoi(text: string): Value {
  if (!/^[+-]?\d+$/.test(text)) return new Int(0);
  const value = Math.abs(Number(text)) < 1e19 ? BigInt(text) : undefined;
  return makeInt(
    value !== undefined && fitsInt64(value) ? value : text.startsWith('-') ? -(2n ** 63n) : 2n ** 63n - 1n,
  );
}

function fromOctal(value: Value): Value {
  const [, sign, digits] = /^([+-]?)([0-7]{1,64})$/.exec(show(value)) ?? [];
  const number = digits ? BigInt(`0o${digits}`) * (sign === '-' ? -1n : 1n) : 0n;
  return makeInt(fitsInt64(number) ? number : 0, 'int64');
}

const atLeastOne = (call: (...operands: Value[]) => Value): GoFunction => variadic(['any'], 'any', call);
const exactlyTwo = (call: (...operands: Value[]) => Value): GoFunction => fixed(['any', 'any'], call);
const max = atLeastOne(integers((left, right) => (right > left ? right : left)));

export const arithmetic: Library = {
  int: fixed(['any'], (value) => makeInt(toInteger(value))),
  int64: fixed(['any'], (value) => makeInt(toInteger(value), 'int64')),
  float64: fixed(['any'], (value) => makeFloat(toFloat(value))),
  atoi: fixed(['string'], atoi),
  toDecimal: fixed(['any'], fromOctal),
  add: variadic([], 'any', (...operands) => sum(0, ...operands)),
  add1: fixed(['any'], (operand) => sum(operand, 1)),
  sub: exactlyTwo(integers((left, right) => left - right)),
  mul: atLeastOne(integers((left, right) => left * right)),
  div: exactlyTwo(integers((left, right) => left / divisor(right))),
  mod: exactlyTwo(integers((left, right) => left % divisor(right))),
  max,
  biggest: max,
  min: atLeastOne(integers((left, right) => (right < left ? right : left))),
  addf: variadic([], 'any', (...operands) => decimalSum(0, ...operands)),
  add1f: fixed(['any'], (operand) => decimalSum(operand, 1)),
  subf: atLeastOne(decimals((left, [units, exponent]) => addDecimals(left, [-units, exponent]))),
  mulf: atLeastOne(decimals(([a, x], [b, y]) => [a * b, x + y])),
  divf: atLeastOne(decimals(divideDecimals)),
  maxf: atLeastOne((...operands) => makeFloat(Math.max(...operands.map(toFloat)))),
  minf: atLeastOne((...operands) => makeFloat(Math.min(...operands.map(toFloat)))),
  floor: fixed(['any'], (value) => makeFloat(Math.floor(toFloat(value)))),
  ceil: fixed(['any'], (value) => makeFloat(Math.ceil(toFloat(value)))),
  round: variadic(['any', 'int'], 'float64', round),
  until: fixed(['int'], (count) => intList(steps(0, count, count < 0 ? -1 : 1))),
  untilStep: fixed(['int', 'int', 'int'], (start, stop, step) => intList(steps(start, stop, step))),
  seq: variadic([], 'int', sequence),
};
