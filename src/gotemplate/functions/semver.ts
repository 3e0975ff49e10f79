import { refuse, unsupported } from '../error.js';
import { makeInt } from '../values/numbers.js';
import { Struct, type Value } from '../values/value.js';
import { fixed, type Library } from './signature.js';
import { comparePrereleases } from '../../core/model/ordering.js';

const LABELS = String.raw`(?:-([\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*))?(?:\+([\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*))?`;
const VERSION = new RegExp(String.raw`^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?${LABELS}$`);
const PARTIAL = new RegExp(
  String.raw`^(!=|>=|=>|<=|=<|~>|[=<>~^]|)v?(\d+|[xX*])(?:\.(\d+|[xX*]))?(?:\.(\d+|[xX*]))?${LABELS}$`,
);

class Version extends Struct {
  readonly type = '*semver.Version';
  readonly kind = 'ptr';
  readonly numbers: readonly number[];
  readonly prerelease: string;
  private readonly metadata: string;

  constructor(private readonly original: string) {
    super();
    const [, major, minor = 0, patch = 0, prerelease = '', metadata = ''] = VERSION.exec(original) ?? [];
    if (major === undefined || /(^|\.)0\d+(\.|$)/.test(prerelease)) refuse('invalid semantic version');
    this.numbers = [major, minor, patch].map(Number);
    if (!this.numbers.every(Number.isSafeInteger)) unsupported('a version with so large a number');
    this.prerelease = prerelease;
    this.metadata = metadata;
  }

  /** Compares the first `parts` numbers only. */
  compareStart(other: Version, parts: number): number {
    return (
      this.numbers
        .slice(0, parts)
        .map((number, at) => number - other.numbers[at]!)
        .find(Boolean) ?? 0
    );
  }

  compare(other: Version): number {
    return Math.sign(this.compareStart(other, 3) || comparePrereleases(this.prerelease, other.prerelease));
  }

  member(name: string, [other, ...more]: readonly Value[]): Value {
    if (other instanceof Version && more.length === 0) {
      if (name === 'Compare') return makeInt(this.compare(other));
      const order = ['LessThan', 'Equal', 'GreaterThan'].indexOf(name);
      if (order !== -1) return this.compare(other) === order - 1;
    } else if (other === undefined) {
      const number = this.numbers[['Major', 'Minor', 'Patch'].indexOf(name)];
      if (number !== undefined) return makeInt(number, 'uint64');
      const texts = {
        Prerelease: this.prerelease,
        Metadata: this.metadata,
        Original: this.original,
        String: this.text(),
      };
      if (Object.hasOwn(texts, name)) return texts[name as keyof typeof texts];
    }
    return unsupported(`this use of .${name} on a version`);
  }

  text(): string {
    return this.numbers.join('.') + (this.prerelease && `-${this.prerelease}`) + (this.metadata && `+${this.metadata}`);
  }

  json(): string {
    return this.text();
  }
}

interface Constraint {
  readonly operator: string;
  readonly bound: Version;
  /** How many of the three numbers it states: 2 for `1.2` and `1.2.x`. */
  readonly stated: number;
}

function parseConstraint(text: string): Constraint {
  const [, operator, major, minor, patch, prerelease] = PARTIAL.exec(text) ?? [];
  if (operator === undefined) {
    // Go's reading of a stray `|` or `x` in a number is an accident of its pattern.
    if (/\||[xX*]\d|[\dxX*][xX*]/.test(text)) unsupported(`the constraint ${JSON.stringify(text)}`);
    refuse(`improper constraint: ${text}`);
  }
  const numbers = [major, minor, patch, undefined];
  const stated = numbers.findIndex((part) => !/^\d/.test(part ?? ''));
  const bound = new Version((numbers.slice(0, stated).join('.') || '0') + (prerelease ? `-${prerelease}` : ''));
  return { operator: operator.replace(/^=([<>])/, '$1=').replace('~>', '~'), bound, stated };
}

function holds({ operator, bound, stated }: Constraint, version: Version): boolean {
  const order = version.compare(bound);
  const start = (parts: number): number => version.compareStart(bound, parts);
  const partial = stated === 1 || stated === 2;
  const anything = !partial && !bound.numbers.some(Boolean);
  const near = order >= 0 && (anything || start(stated === 1 ? 1 : 2) === 0);
  switch (operator) {
    case '<':
      return order < 0;
    case '>=':
      return order >= 0;
    case '>':
      return (partial ? start(stated) : order) > 0;
    case '<=':
      return (stated === 3 ? order : start(stated || 2)) <= 0;
    case '!=':
      if (!partial) return order !== 0;
      return start(stated) !== 0 || (stated === 2 && version.prerelease !== bound.prerelease);
    case '^':
      return order >= 0 && start(Math.min(bound.numbers.findIndex(Boolean) + 1 || 3, stated || 3)) === 0;
    case '~':
      return near;
    default:
      return stated === 3 ? order === 0 : near;
  }
}

function satisfies(constraints: string, text: string): boolean {
  if (constraints.length > 500) unsupported('a constraint of more than 500 characters');
  const alternatives = constraints.split('||').map((all) =>
    all
      .replace(/(\S+)\s+-\s+(\S+)/g, '>=$1 <=$2')
      .replace(/([=<>~^])\s+/g, '$1')
      .trim()
      .split(/\s*,\s*|\s+/)
      .map(parseConstraint),
  );
  const version = new Version(text);
  return alternatives.some(
    (all) =>
      (!version.prerelease || all.some(({ bound }) => bound.prerelease)) && all.every((one) => holds(one, version)),
  );
}

export const semver: Library = {
  semver: fixed(['string'], (text) => new Version(text)),
  semverCompare: fixed(['string', 'string'], satisfies),
};
