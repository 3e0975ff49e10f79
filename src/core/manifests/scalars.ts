const WORDS = new Map<string, boolean | null | number>([
  ...spellings(true, 'y', 'yes', 'true', 'on'),
  ...spellings(false, 'n', 'no', 'false', 'off'),
  ...spellings(null, '', '~', 'null'),
  ...['.nan', '.NaN', '.NAN'].map((word) => [word, NaN] as const),
  ...['.inf', '.Inf', '.INF'].flatMap((word) => [
    [word, Infinity] as const,
    [`+${word}`, Infinity] as const,
    [`-${word}`, -Infinity] as const,
  ]),
]);

const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const FRACTION = /^\.\d+(_\d+)*(e[-+]?\d+(_\d+)*)?$/i;

function spellings<T>(value: T, ...words: string[]): (readonly [string, T])[] {
  return words
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .map((word) => [word, value]);
}

/**
 * An unquoted YAML word as go-yaml v2 reads it for kubectl: `no` is false and `012` is 10, while `1:30` and dates
 * are strings. `.inf` and `.nan` give numbers that JSON cannot hold.
 */
export function resolvePlainScalar(text: string): string | number | boolean | null {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  const first = text.charAt(0);
  if (!'0123456789+-.'.includes(first) || (first === '.' && !FRACTION.test(text))) return text;
  const digits = text.replaceAll('_', '');
  const number = prefixedInteger(digits) ?? (FLOAT.test(digits) ? Number(digits) : NaN);
  // Adding 0 turns -0 into 0.
  return Number.isFinite(number) ? number + 0 : text;
}

function prefixedInteger(text: string): number | undefined {
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const largest = sign === '' ? 2n ** 64n - 1n : 2n ** 63n - (sign === '+' ? 1n : 0n);
  if (size > largest) return undefined;
  return Number(sign === '-' ? -size : size);
}
