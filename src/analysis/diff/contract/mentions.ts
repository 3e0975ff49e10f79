import type { OpenApiSchema } from '../../../core/model/openapi.js';

/** What a node's own constraints mention: the values and fields that are worth trying against it. */
export interface Mentions {
  readonly numbers: readonly number[];
  readonly texts: readonly string[];
  readonly words: ReadonlySet<string>;
}

const SIZE_KEYWORD = /^(min|max|multipleOf)/;

export function mentionsIn(schema: OpenApiSchema): Mentions {
  const rules = (schema['x-kubernetes-validations'] ?? []).map(({ rule }) => rule).join('\n');
  const alternatives = JSON.stringify([schema.allOf, schema.anyOf, schema.oneOf, schema.not]);
  const source = `${rules}\n${alternatives}`;
  const texts = [...source.matchAll(/'([^'\n]*)'|"([^"\n]*)"/g)].map((match) => match[1] ?? match[2] ?? '');
  const numbers = [
    ...Object.entries(schema).flatMap(([keyword, size]) => (SIZE_KEYWORD.test(keyword) ? Number(size) : [])),
    ...(source.match(/-?\b\d+(\.\d+)?\b/g) ?? []).map(Number),
  ];
  return {
    numbers: [...new Set(numbers)],
    texts: [...new Set(texts)],
    words: new Set([...(source.match(/\w+/g) ?? []), ...texts]),
  };
}

export function joinMentions(first: Mentions, second: Mentions): Mentions {
  return {
    numbers: [...new Set([...first.numbers, ...second.numbers])],
    texts: [...new Set([...first.texts, ...second.texts])],
    words: new Set([...first.words, ...second.words]),
  };
}
