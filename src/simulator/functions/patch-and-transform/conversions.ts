// The `convert` transform.
import { quantityInNanos } from '../../../core/model/ordering.js';
import { formatFloat, shortestDigits } from '../../../gotemplate/format/floats.js';
import { show } from '../../../gotemplate/format/printf.js';
import { fitsInt64, floatOf, integerOf, makeFloat, makeInt } from '../../../gotemplate/values/numbers.js';
import { parseFloat64, toFloat, toInteger } from '../../../gotemplate/values/numbers.js';
import { isMap, isNil, kindOf, nilList, typeOf, type Value } from '../../../gotemplate/values/value.js';
import { nilMap } from '../../../gotemplate/values/dict.js';
import { fail } from './failure.js';
import { sprig } from './go-values.js';
import type { Transform, ValueType } from './model.js';

const BOOLEANS = new Map([
  ...['1', 't', 'T', 'true', 'True', 'TRUE'].map((text) => [text, true] as const),
  ...['0', 'f', 'F', 'false', 'False', 'FALSE'].map((text) => [text, false] as const),
]);

export function convert(value: Value, { toType, format }: Extract<Transform, { type: 'convert' }>): Value {
  const from = kindOf(value);
  if (!['string', 'bool', 'int64', 'float64'].includes(from)) fail(`invalid input type ${typeOf(value)}`);
  if (from === toType) return value;
  const result =
    typeof value === 'string'
      ? fromText(value, toType, format)
      : format === 'none'
        ? fromScalar(value, toType)
        : undefined;
  return result ?? fail(`conversion from ${from} to ${toType} is not supported with format ${format}`);
}

function fromText(text: string, to: ValueType, format: string): Value {
  const refuse = (): never => fail(`${JSON.stringify(text)} is no ${format === 'quantity' ? format : to}`);
  switch (`${to} ${format}`) {
    case 'int64 none':
      return /^[+-]?0*\d{1,19}$/.test(text) && fitsInt64(BigInt(text)) ? makeInt(BigInt(text), 'int64') : refuse();
    case 'bool none':
      return BOOLEANS.get(text) ?? refuse();
    case 'float64 none':
      return makeFloat(parseFloat64(text) ?? refuse());
    case 'float64 quantity':
      return makeFloat(approximateQuantity(text) ?? refuse());
    case 'object json': {
      const parsed = sprig('mustFromJson', text);
      return isNil(parsed) ? nilMap() : isMap(parsed) ? parsed : refuse();
    }
    case 'array json': {
      const parsed = sprig('mustFromJson', text);
      return isNil(parsed) ? nilList() : Array.isArray(parsed) ? parsed : refuse();
    }
    default:
      return undefined;
  }
}

function fromScalar(value: Value, to: ValueType): Value {
  if (to === 'int64') return makeInt(toInteger(value), 'int64');
  if (to === 'float64') return makeFloat(toFloat(value));
  if (to === 'bool') return (integerOf(value) ?? floatOf(value)) === 1;
  if (to !== 'string') return undefined;
  const float = floatOf(value);
  if (float === undefined || !Number.isFinite(float)) return show(value);
  const { digits, point } = shortestDigits(float);
  const sign = float < 0 || Object.is(float, -0) ? '-' : '';
  return (
    sign + (point >= digits.length ? digits.padEnd(point || 1, '0') : formatFloat(float, 'f', digits.length - point))
  );
}

/** Kubernetes keeps a quantity as digits and a power of ten, and multiplies them as floats: `0.3` is 0.30000000000000004. */
function approximateQuantity(text: string): number | undefined {
  const nanos = quantityInNanos(text);
  if (nanos === undefined) return undefined;
  const [, whole = '', fraction = '', suffix = ''] = /^[-+]?0*(\d*)(?:\.(\d*))?(.*)$/.exec(text) ?? [];
  const times = (digits: bigint, power: number): number =>
    Number(digits) * (power < 0 ? 1 / Number(`1e${-power}`) : Number(`1e${power}`));
  const length = (whole.length || 1) + fraction.length;
  if (suffix.endsWith('i')) {
    const most = (2n ** 63n - 1n) * 10n ** 9n;
    if (nanos > most || nanos < -most) return nanos < 0 ? -(2 ** 63) : 2 ** 63;
    const isShort = fraction === '' && length + 3 * ('KMGTPE'.indexOf(suffix.charAt(0)) + 1) <= 14;
    return isShort ? times(nanos / 10n ** 9n, 0) : times(nanos, -9);
  }
  const unit = /^[eE]./.test(suffix) ? Number(suffix.slice(1)) : 3 * ('num kMGTPE'.indexOf(suffix || ' ') - 3);
  const power = unit - fraction.length;
  return length <= 18 && power >= -9 ? times(nanos / 10n ** BigInt(power + 9), power) : times(nanos, -9);
}
