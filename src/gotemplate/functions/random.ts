import { refuse } from '../error.js';
import { checkListSize } from '../limits.js';
import { randomBelow, shuffled, spend } from '../run.js';
import { withoutStrayBytes } from '../values/bytes.js';
import { Int } from '../values/value.js';
import { fixed, variadic, type GoFunction, type Library } from './signature.js';

const DIGITS = '0123456789';
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, at) => 32 + at));

function draws(count: number, bound: number): number[] {
  checkListSize(count);
  spend(Math.max(0, count));
  return Array.from({ length: count }, () => randomBelow(bound));
}

function drawnFrom(alphabet: string): GoFunction {
  return fixed(['int'], (count) =>
    draws(count, alphabet.length)
      .map((at) => alphabet[at])
      .join(''),
  );
}

function uuid(): string {
  const digit = (mark: string): string => (mark === 'x' ? randomBelow(16) : 8 + randomBelow(4)).toString(16);
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, digit);
}

/** Values of the right shape from the caller's seeded source. They are no secrets. */
export const random: Library = {
  randAlphaNum: drawnFrom(LETTERS + DIGITS),
  randAlpha: drawnFrom(LETTERS),
  randNumeric: drawnFrom(DIGITS),
  randAscii: drawnFrom(PRINTABLE),
  randBytes: fixed(['int'], (count) =>
    count < 0 ? refuse('len out of range') : Buffer.from(draws(count, 256)).toString('base64'),
  ),
  randInt: fixed(['int', 'int'], (least, bound) =>
    bound > least ? new Int(least + randomBelow(bound - least)) : refuse('invalid argument to Intn'),
  ),
  randomChoice: variadic([], 'string', (...choices) => choices[randomBelow(choices.length)] ?? refuse('no choices')),
  shuffle: fixed(['string'], (text) => shuffled(Array.from(withoutStrayBytes(text))).join('')),
  uuidv4: fixed([], uuid),
};
