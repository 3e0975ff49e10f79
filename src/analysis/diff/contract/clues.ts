import type { OpenApiSchema } from '../../../core/model/openapi.js';

/** What a node's own constraints mention: the values and fields that are worth trying against it. */
export interface Clues {
  readonly numbers: readonly number[];
  readonly texts: readonly string[];
  readonly words: ReadonlySet<string>;
}

const SIZES = [
  'minimum',
  'maximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
] as const;

export function cluesIn(schema: OpenApiSchema): Clues {
  const rules = (schema['x-kubernetes-validations'] ?? []).map(({ rule }) => rule).join('\n');
  const alternatives = JSON.stringify([schema.allOf, schema.anyOf, schema.oneOf, schema.not]);
  const source = `${rules}\n${alternatives}`;
  const texts = [...source.matchAll(/'([^'\n]*)'|"([^"\n]*)"/g)].map((match) => match[1] ?? match[2] ?? '');
  const numbers = [
    ...SIZES.flatMap((size) => schema[size] ?? []),
    ...(source.match(/-?\b\d+(\.\d+)?\b/g) ?? []).map(Number),
  ];
  return {
    numbers: [...new Set(numbers)],
    texts: [...new Set(texts)],
    words: new Set([...(source.match(/\w+/g) ?? []), ...texts]),
  };
}

export function joinClues(first: Clues, second: Clues): Clues {
  return {
    numbers: [...new Set([...first.numbers, ...second.numbers])],
    texts: [...new Set([...first.texts, ...second.texts])],
    words: new Set([...first.words, ...second.words]),
  };
}
