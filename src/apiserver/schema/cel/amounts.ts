import { type CelLibrary, parsed } from './library.js';
import { Comparable } from './values.js';
import { comparePrereleases, order, quantityInNanos } from '../../../core/model/ordering.js';

const NANO = 1_000_000_000n;
const NUMBER = '(0|[1-9]\\d*)';
const WORD = '(?:0|[1-9]\\d*|\\d*[A-Za-z-][\\dA-Za-z-]*)';
const SEMVER = new RegExp(
  `^${NUMBER}\\.${NUMBER}\\.${NUMBER}(?:-(${WORD}(?:\\.${WORD})*))?(?:\\+[\\dA-Za-z-]+(?:\\.[\\dA-Za-z-]+)*)?$`,
);

export class Quantity extends Comparable {
  constructor(readonly nanos: bigint) {
    super();
  }

  compare(other: Quantity): number {
    return order(this.nanos, other.nanos);
  }

  get isInteger(): boolean {
    return this.nanos % NANO === 0n && BigInt.asIntN(64, this.nanos / NANO) === this.nanos / NANO;
  }
}

function parseQuantity(text: string): Quantity | undefined {
  const nanos = quantityInNanos(text);
  return nanos === undefined ? undefined : new Quantity(nanos);
}

export class Semver extends Comparable {
  constructor(
    readonly numbers: readonly bigint[],
    readonly prerelease: string,
  ) {
    super();
  }

  compare(other: Semver): number {
    const numbers = this.numbers.map((number, at) => order(number, other.numbers[at])).find(Boolean);
    return numbers ?? comparePrereleases(this.prerelease, other.prerelease);
  }
}

function parseSemver(text: string, normalize = false): Semver | undefined {
  const lenient = (): string => {
    const short = text
      .replace(/^v/, '')
      .replace(/^\d+(\.\d+)?$/, (numbers, minor) => `${numbers}${minor ? '.0' : '.0.0'}`);
    return short.replace(/^0*(\d+)\.0*(\d+)\.0*(?=\d)/, '$1.$2.');
  };
  const match = SEMVER.exec(normalize ? lenient() : text);
  return match ? new Semver(match.slice(1, 4).map(BigInt), match[4] ?? '') : undefined;
}

function comparisons(type: string): CelLibrary {
  return {
    [`${type}.compareTo(${type}): int`]: (left: Comparable, right: Comparable) => BigInt(left.compare(right)),
    [`${type}.isLessThan(${type}): bool`]: (left: Comparable, right: Comparable) => left.compare(right) < 0,
    [`${type}.isGreaterThan(${type}): bool`]: (left: Comparable, right: Comparable) => left.compare(right) > 0,
  };
}

const isSemver = (text: string, normalize?: boolean): boolean => parseSemver(text, normalize) !== undefined;
const semver = (text: string, normalize?: boolean): Semver => parsed(parseSemver(text, normalize), text, 'a version');

export const AMOUNTS: CelLibrary = {
  'isQuantity(string): bool': (text: string) => parseQuantity(text) !== undefined,
  'quantity(string): Quantity': (text: string) => parsed(parseQuantity(text), text, 'a quantity'),
  'sign(Quantity): int': ({ nanos }: Quantity) => BigInt(order(nanos, 0n)),
  'Quantity.isInteger(): bool': (amount: Quantity) => amount.isInteger,
  'Quantity.asInteger(): int': (amount: Quantity) =>
    parsed(amount.isInteger ? amount.nanos / NANO : undefined, `${amount.nanos}n`, 'an integer'),
  'Quantity.asApproximateFloat(): double': ({ nanos }: Quantity) => Number(nanos) / 1e9,
  'Quantity.add(Quantity): Quantity': (left: Quantity, right: Quantity) => new Quantity(left.nanos + right.nanos),
  'Quantity.add(int): Quantity': (left: Quantity, right: bigint) => new Quantity(left.nanos + right * NANO),
  'Quantity.sub(Quantity): Quantity': (left: Quantity, right: Quantity) => new Quantity(left.nanos - right.nanos),
  'Quantity.sub(int): Quantity': (left: Quantity, right: bigint) => new Quantity(left.nanos - right * NANO),
  ...comparisons('Quantity'),
  'isSemver(string): bool': isSemver,
  'isSemver(string, bool): bool': isSemver,
  'semver(string): Semver': semver,
  'semver(string, bool): Semver': semver,
  'Semver.major(): int': ({ numbers }: Semver) => numbers[0],
  'Semver.minor(): int': ({ numbers }: Semver) => numbers[1],
  'Semver.patch(): int': ({ numbers }: Semver) => numbers[2],
  ...comparisons('Semver'),
};
