import type { CelRule } from '../../core/model/openapi.js';

/** The literals of the CEL rules that concern a field: values that the rules are likely to accept. */
export interface Hints {
  readonly texts: readonly string[];
  readonly numbers: readonly number[];
}

const MOST = 12;
const STRING = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g;

export function hintsOf(rules: readonly CelRule[]): Hints {
  const source = rules.map(({ rule }) => rule).join('\n');
  const texts = [...source.matchAll(STRING)].map((match) => (match[1] ?? match[2] ?? '').replace(/\\(.)/g, '$1'));
  const numbers = (source.replace(STRING, '').match(/(?<![\w.])-?\d+(\.\d+)?/g) ?? []).map(Number);
  return {
    texts: [...new Set(texts)].filter((text) => text !== '').slice(0, MOST),
    numbers: [...new Set(numbers.flatMap((number) => [number, number + 1, number - 1]))].slice(0, MOST),
  };
}

/** The rules that name a field. */
export function mentioning(rules: readonly CelRule[], name: string): CelRule[] {
  return rules.filter(({ rule }) => rule.split(/\W+/).includes(name));
}
