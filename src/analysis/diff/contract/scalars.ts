import { around, matching, stretched, similarTexts } from '../../../apiserver/cases/texts.js';
import type { Json } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { Mentions } from './mentions.js';

/** A longer witness would show nothing to a reader. */
const LONGEST = 5000;
const CHARACTERS = ['a', 'z', 'A', '0', '9', '-', '_', '.', '/', ':', ' ', 'é'];

/** Lengths at and beside the numbers that the mentions mention. */
export function sizesNear({ numbers }: Mentions): number[] {
  const sizes = [0, 1, 2, ...numbers.flatMap((size) => [size - 1, size, size + 1])];
  return [...new Set(sizes)].filter((size) => Number.isInteger(size) && size >= 0 && size <= LONGEST);
}

/** Values to try for a schema that is neither a list nor an object. Not all of them are valid. */
export function* scalarsOf(schema: OpenApiSchema, mentions: Mentions, start: Json | undefined): Generator<Json> {
  const may = (...types: string[]): boolean => schema.type === undefined || types.includes(schema.type);
  if (may('boolean')) yield* [false, true];
  if (may('integer', 'number')) yield* numbers(schema, mentions);
  if (may('string')) yield* strings(schema, mentions, typeof start === 'string' ? start : '');
  if (schema.type === undefined) yield* [{}, []];
}

function* numbers({ multipleOf: step = 1 }: OpenApiSchema, mentions: Mentions): Generator<number> {
  for (const number of [...mentions.numbers, 0, 2]) {
    const near = Math.round(number / step) * step;
    yield* [near, near + step, near - step];
  }
  for (const number of [...mentions.numbers, 0]) yield* [number, number + 0.5, number - 0.5];
  yield* [2 ** 32, -(2 ** 32)];
}

function* strings(schema: OpenApiSchema, mentions: Mentions, start: string): Generator<string> {
  yield* around(mentions.texts);
  for (const size of sizesNear(mentions)) yield* stretched(start || 'a', size);
  yield* ['example', 'other'];
  // A pattern usually differs from the next in one character class, at the start, in the middle or at the end.
  for (const char of CHARACTERS) {
    yield* [start + char, char + start, start + char + start, char + start.slice(1), start.slice(0, -1) + char];
  }
  if (schema.pattern !== undefined) yield* matching(schema.pattern);
  yield* similarTexts(start);
  for (const times of [2, 8, 64]) yield start.repeat(times);
}
