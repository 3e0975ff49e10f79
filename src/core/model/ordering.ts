// How Kubernetes quantities and semantic versions are ordered.

const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const QUANTITY = /^([-+]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?\d{1,3}))?$/;

/** -1, 0 or 1, as `left` is less than, equal to or greater than `right`. */
export const order = <T>(left: T, right: T): number => (left < right ? -1 : left > right ? 1 : 0);

/** A Kubernetes quantity such as `10Gi` in billionths, rounded up. Undefined if the text is none. */
export function quantityInNanos(text: string): bigint | undefined {
  const match = text === '' ? null : QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', binary, decimal = '', exponent = '0'] = match;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binary ? 'KMGTPE'.indexOf(binary) + 1 : 0);
  const shift = DECIMAL_SUFFIXES.indexOf(decimal) * 3 + Number(exponent) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  const nanos = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === '-' ? -nanos : nanos;
}

/** Orders the pre-release parts of two semantic versions, such as `rc.1`. An empty one is a release, and comes last. */
export function comparePrereleases(left: string, right: string): number {
  if (!left || !right) return order(!left, !right);
  const [a, b] = [left.split('.'), right.split('.')];
  const at = a.findIndex((part, index) => part !== b[index]);
  const [x, y] = [a[at], b[at]];
  if (x === undefined || y === undefined) return order(a.length, b.length);
  const [xIsNumber, yIsNumber] = [/^\d+$/.test(x), /^\d+$/.test(y)];
  return xIsNumber && yIsNumber ? order(BigInt(x), BigInt(y)) : order(yIsNumber, xIsNumber) || order(x, y);
}
