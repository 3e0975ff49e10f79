/** The digits of a float without its sign: the value is 0.digits × 10^point. */
interface Decimal {
  readonly digits: string;
  readonly point: number;
}

const ZERO: Decimal = { digits: '', point: 0 };

function trimmed(digits: string, point: number): Decimal {
  const significant = digits.replace(/0+$/, '');
  return significant ? { digits: significant, point } : ZERO;
}

export function shortestDigits(value: number): Decimal {
  const [mantissa = '', exponent] = Math.abs(value).toExponential().split('e');
  return trimmed(mantissa.replace('.', ''), Number(exponent) + 1);
}

function exactDigits(value: number): Decimal {
  let scaled = Math.abs(value);
  let halvings = 0;
  for (; !Number.isInteger(scaled); halvings++) scaled *= 2;
  const digits = String(BigInt(scaled) * 5n ** BigInt(halvings));
  return trimmed(digits, digits.length - halvings);
}

/** Ties go to the even digit, where `toFixed` would round them up. */
function rounded({ digits, point }: Decimal, keep: number): Decimal {
  if (keep >= digits.length) return { digits, point };
  if (keep < 0) return ZERO;
  const head = BigInt(digits.slice(0, keep));
  const tail = digits.slice(keep);
  const result = String(tail > '5' || (tail === '5' && head % 2n === 1n) ? head + 1n : head);
  return trimmed(result, point + result.length - keep);
}

function fixed({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  const fraction = point < 0 ? '0'.repeat(-point) + digits : digits.slice(point);
  return places > 0 ? `${whole}.${fraction.padEnd(places, '0')}` : whole;
}

function scientific({ digits, point }: Decimal, places: number): string {
  const exponent = digits ? point - 1 : 0;
  return `${fixed({ digits, point: 1 }, places)}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

/** A finite float without its sign, as Go's `%e`, `%f` or `%g` prints it. */
export function formatFloat(value: number, verb: 'e' | 'f' | 'g', precision?: number): string {
  if (verb !== 'g') {
    const places = precision ?? 6;
    const exact = exactDigits(value);
    if (verb === 'e') return scientific(rounded(exact, places + 1), places);
    return fixed(rounded(exact, exact.point + places), places);
  }
  const decimal = precision === undefined ? shortestDigits(value) : rounded(exactDigits(value), precision || 1);
  const { length } = decimal.digits;
  let threshold = precision === undefined ? 6 : precision || 1;
  if (precision !== undefined && threshold > length && length >= decimal.point) threshold = length;
  const exponent = decimal.point - 1;
  if (exponent < -4 || exponent >= threshold) return scientific(decimal, length - 1);
  return fixed(decimal, length - decimal.point);
}
