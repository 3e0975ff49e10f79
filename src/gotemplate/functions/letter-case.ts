import { spend } from '../run.js';
import { isAscii, withoutStrayBytes } from '../values/bytes.js';
import { fixed, type Library } from './signature.js';
import { isSpace } from './strings.js';

// Go maps one rune to one rune, so "ß" stays and a final "Σ" is no special case.
function oneToOne(character: string, mapped: string): string {
  return Array.from(mapped).length === 1 ? mapped : character;
}

const upperRune = (character: string): string => oneToOne(character, character.toUpperCase());
const lowerRune = (character: string): string =>
  character === 'İ' ? 'i' : oneToOne(character, character.toLowerCase());

function mapRunes(text: string, map: (character: string, previous: string) => string): string {
  spend(2 * text.length);
  return Array.from(withoutStrayBytes(text))
    .map((character, at, all) => map(character, all[at - 1] ?? ' '))
    .join('');
}

const endsWord = (character: string): boolean => (isAscii(character) ? /\W/.test(character) : isSpace(character));

export const letterCase: Library = {
  upper: fixed(['string'], (text) => (isAscii(text) ? text.toUpperCase() : mapRunes(text, upperRune))),
  lower: fixed(['string'], (text) => (isAscii(text) ? text.toLowerCase() : mapRunes(text, lowerRune))),
  title: fixed(['string'], (text) => mapRunes(text, (rune, previous) => (endsWord(previous) ? upperRune(rune) : rune))),
  untitle: fixed(['string'], (text) =>
    mapRunes(text, (rune, previous) => (isSpace(previous) ? lowerRune(rune) : rune)),
  ),
};
