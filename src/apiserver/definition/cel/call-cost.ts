// The API server's price list for calls: cel-go's checker/cost.go, and Kubernetes' pkg/cel/library/cost.go.
import type { CelType } from './types.js';
import { sizeAtPath, times, type Estimate } from './value.js';

interface Price {
  readonly cost: number;
  readonly size?: number;
}

const scan = (size: number, passes = 1): number => Math.ceil(size * (passes * 0.1));
const search = (text: number, pattern: number): number => times(scan(text + 1), Math.ceil(pattern * 0.25));

const ORDERINGS = new Set(['<', '<=', '>', '>=']);
const LIST_SCANS = new Set(['.isSorted', '.sum', '.min', '.max', '.indexOf', '.lastIndexOf']);
const REWRITES = new Set(['.lowerAscii', '.upperAscii', '.substring', '.trim', 'url']);
const PARSERS = new Set(['cidr', 'isIP', 'isCIDR', 'ip', 'quantity', 'isQuantity', 'semver', 'isSemver', '.format']);
const FIXED_SIZE = new Set(['IP', 'CIDR', 'Quantity', 'Semver']);
const LONGEST_FORMAT_PATTERN = 128;

/** The price of one overload of `name`, without that of its arguments. `declared` are the overload's parameters. */
export function priceOf(name: string, declared: readonly CelType[], given: readonly Estimate[], self: CelType): Price {
  const [first = 0, second = 0, third = 0] = given.map(({ size }) => size);
  const [kind, secondKind] = declared.map((type) => type.name);
  const isText = kind === 'string' || kind === 'bytes';
  const itemSize = (): number => sizeAtPath(self, given[0]?.path && [...given[0].path, '@items']) ?? Infinity;
  if (ORDERINGS.has(name) && isText) return { cost: scan(Math.min(first, second)) };
  if (REWRITES.has(name)) return { cost: scan(first), size: first };
  if (PARSERS.has(name)) return { cost: scan(first) };
  if (LIST_SCANS.has(name)) {
    const item = given[0]?.type.of?.[0]?.name;
    if (item === undefined) return { cost: scan(first) };
    return { cost: times(first, 1 + (item === 'string' || item === 'bytes' ? scan(itemSize()) : 0)) };
  }
  switch (name) {
    case '&&':
    case '||':
      return { cost: 0 };
    case '==':
    case '!=':
      return { cost: name === '==' && FIXED_SIZE.has(given[0]?.type.name ?? '') ? 1 : scan(Math.min(first, second)) };
    case '+':
      if (isText || kind === 'list') return { cost: isText ? scan(first + second) : 1, size: first + second };
      return { cost: 1 };
    case 'in':
      return { cost: secondKind === 'list' ? second : 1 };
    case 'dyn':
      return { cost: 1, size: first };
    case 'bytes':
      return kind === 'string' ? { cost: scan(first), size: first * 4 } : { cost: 1 };
    case 'string':
      return kind === 'bytes' ? { cost: scan(first), size: first } : { cost: 1 };
    case 'strings.quote':
      return { cost: scan(first), size: first * 2 + 2 };
    case '.startsWith':
    case '.endsWith':
      return { cost: scan(second) };
    case '.contains':
      return { cost: times(scan(first), scan(second)) };
    case '.matches':
      return { cost: search(first, second) };
    case '.find':
    case '.findAll':
      return { cost: search(first, second), size: first };
    case '.split':
      return { cost: scan(first, 2), size: typeof given[2]?.literal === 'bigint' ? Number(given[2].literal) : first };
    case '.replace':
      return { cost: scan(first, 2), size: sizeAfterReplacing(first, given[1]?.literal, third) };
    case '.join': {
      const size = times(first, itemSize()) + times(second, Math.max(first - 1, 0));
      return { cost: scan(size), size };
    }
    case 'ip.isCanonical':
      return { cost: scan(first, 2) };
    case '.containsIP':
    case '.containsCIDR':
      return { cost: (name === '.containsIP' ? 4 : 7) + (secondKind === 'string' ? scan(second) : 0) };
    case '.validate':
      return { cost: search(second - 1, LONGEST_FORMAT_PATTERN) };
    case 'sets.contains':
    case 'sets.intersects':
    case 'sets.equivalent':
      return { cost: 1 + times(first, second) * (name === 'sets.equivalent' ? 2 : 1) };
    default:
      return { cost: 1 };
  }
}

function sizeAfterReplacing(text: number, sought: unknown, replacement: number): number {
  const shortest = typeof sought === 'string' ? Array.from(sought).length : 0;
  if (shortest === 0) return times(text + 1, replacement) + text;
  return replacement <= shortest ? text : times(Math.ceil(text / shortest), replacement);
}
