import { around, matching, stretched, variations } from '../../../apiserver/cases/texts.js';
import type { Json } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { Clues } from './clues.js';

/** A longer witness would show nothing to a reader. */
const LONGEST = 5000;
const CHARACTERS = ['a', 'z', 'A', '0', '9', '-', '_', '.', '/', ':', ' ', 'é'];

/** Lengths at and beside the numbers that the clues mention. */
export function sizesNear({ numbers }: Clues): number[] {
  const sizes = [0, 1, 2, ...numbers.flatMap((size) => [size - 1, size, size + 1])];
  return [...new Set(sizes)].filter((size) => Number.isInteger(size) && size >= 0 && size <= LONGEST);
}

/** Values to try for a schema that is neither a list nor an object. Not all of them are valid. */
export function* scalarsOf(schema: OpenApiSchema, clues: Clues, start: Json | undefined): Generator<Json> {
  const may = (...types: string[]): boolean => schema.type === undefined || types.includes(schema.type);
  if (may('boolean')) yield* [false, true];
  if (may('integer', 'number')) yield* numbers(schema, clues);
  if (may('string')) yield* strings(schema, clues, typeof start === 'string' ? start : '');
  if (schema.type === undefined) yield* [{}, []];
}

function* numbers({ multipleOf: step = 1 }: OpenApiSchema, clues: Clues): Generator<number> {
  for (const number of [...clues.numbers, 0, 2]) {
    const near = Math.round(number / step) * step;
    yield* [near, near + step, near - step];
  }
  for (const number of [...clues.numbers, 0]) yield* [number, number + 0.5, number - 0.5];
  yield* [2 ** 32, -(2 ** 32)];
}

function* strings(schema: OpenApiSchema, clues: Clues, start: string): Generator<string> {
  yield* around(clues.texts);
  for (const size of sizesNear(clues)) yield* stretched(start || 'a', size);
  yield* ['example', 'other'];
  // A pattern usually differs from the next in one character class, at the start, in the middle or at the end.
  for (const char of CHARACTERS) {
    yield* [start + char, char + start, start + char + start, char + start.slice(1), start.slice(0, -1) + char];
  }
  if (schema.pattern !== undefined) yield* matching(schema.pattern);
  yield* variations(start);
  for (const times of [2, 8, 64]) yield start.repeat(times);
}
