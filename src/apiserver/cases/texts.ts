import type RandExp from 'randexp';
import { lazily } from '../../core/lazy-package.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { formatNamed } from '../schema/formats.js';

const generator = lazily<typeof RandExp>('randexp');

const WORDS = ['example', 'sample', 'a', 'b'];

/** What rules and patterns most often ask for. */
const COMMON = [
  '10.0.0.0/16',
  '10.0.0.1',
  'https://example.org',
  'db.example.org',
  'team@example.org',
  '1Gi',
  '1h',
  '1.0.0',
  '1',
  'A',
  '2001:db8::/32',
];

const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  digit: '0-9',
  lower: 'a-z',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9a-f',
};

const RANDOM_ATTEMPTS = 200;
const VARIATIONS = 120;

/** Strings that may satisfy a schema, the plainest first. The caller checks them. */
export function* candidateTexts(schema: OpenApiSchema, literals: readonly string[]): Generator<string> {
  const example = schema.format === undefined ? undefined : formatNamed(schema.format)?.example;
  const plain = [...(example === undefined ? [] : [example]), ...WORDS, ...around(literals), ...COMMON];
  const { minLength = 0, pattern } = schema;
  for (const text of plain) {
    yield* text.length < minLength ? stretched(text, minLength) : [text];
  }
  for (const source of pattern === undefined ? literals : [pattern, ...literals]) {
    for (const text of matching(source)) yield* text.length < minLength ? stretched(text, minLength) : [text];
  }
}

/** Texts that equal, start with and end with each string literal of a rule. */
export function around(literals: readonly string[]): string[] {
  return [...literals, ...literals.flatMap((literal) => [`${literal}a`, `a${literal}`])];
}

/** Texts like `text` that differ in one place, for lists of many distinct items. */
export function* similarTexts(text: string): Generator<string> {
  for (let n = 2; n < VARIATIONS; n++) {
    if (/\d/.test(text)) yield text.replace(/^(\d+\.)\d+|\d+/, (_, head?: string) => `${head ?? ''}${n}`);
    else yield `${text}${n.toString(26).replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 26)))}`;
  }
}

/** `text` brought to `length` by repeating one of its characters, the last one first. */
export function* stretched(text: string, length: number): Generator<string> {
  if (text.length >= length) return yield text.slice(0, length);
  for (let at = text.length - 1; at >= 0; at--) {
    yield text.slice(0, at) + text.charAt(at).repeat(length - text.length) + text.slice(at);
  }
}

/** Strings made from a pattern, the same on every run. With `longest`, each repetition takes its most. */
export function* matching(pattern: string, longest = false): Generator<string> {
  const generator = generatorOf(pattern);
  if (!generator) return;
  let state = 1;
  generator.defaultRange.subtract(32, 96).subtract(123, 126).add(45, 57).add(65, 90);
  for (let attempt = 0; attempt < RANDOM_ATTEMPTS; attempt++) {
    generator.max = 2 + Math.floor(attempt / 10);
    generator.randInt = (low, high) => {
      state = (state * 48_271) % 2_147_483_647;
      return longest && attempt === 0 ? high : low + (state % (high - low + 1));
    };
    yield generator.gen();
  }
}

function generatorOf(pattern: string): RandExp | undefined {
  // Repetitions inside repetitions multiply, and a schema may come from anywhere.
  const counts = [...pattern.matchAll(/(\d+)\}|[*+](?=[)}]*\)[*+{])/g)].map(([, count]) => Number(count ?? 20));
  const [first = 1, second = 1, third = 1] = counts.sort((left, right) => right - left);
  if (first * second * third > 5_000_000) return undefined;
  const source = pattern
    .replace(/\(\?[imsU]+\)|\\[Az]/g, '')
    .replace(/\(\?(P?<\w+>|[imsU]+:)/g, '(?:')
    .replace(/\[:(\w+):\]/g, (whole, name: string) => POSIX_CLASSES[name] ?? whole)
    .replace(/\\p\{?(L[lu]?|Nd?)\}?/g, (_, name: string) => (name === 'Lu' ? 'A' : name.startsWith('L') ? 'a' : '1'));
  const Generator = generator();
  try {
    return new Generator(source);
  } catch {
    return undefined;
  }
}
