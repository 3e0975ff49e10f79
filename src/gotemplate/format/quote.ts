import { mendBytes } from '../values/bytes.js';

const ESCAPES = new Map(
  Object.entries({ '\x07': 'a', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't', '\v': 'v', '\\': '\\' }),
);

// The second pattern takes a millisecond to build, and most texts never need it.
export const isPrintable = (character: string): boolean =>
  /^[ -~]$/.test(character) || !/[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/u.test(character);

export const hex = (value: number, width: number): string => value.toString(16).padStart(width, '0');

/** A Go string or rune literal. */
export function quote(text: string, mark: '"' | "'" = '"', asciiOnly = false): string {
  const escaped = mendBytes(text).replace(/[^ -~]|["'\\]/gu, (character) => {
    const short = character === mark ? mark : ESCAPES.get(character);
    if (short) return `\\${short}`;
    const point = character.codePointAt(0)!;
    if (isPrintable(character) && (!asciiOnly || point < 0x80)) return character;
    if (point < 0x80 || (point >= 0xdc80 && point <= 0xdcff)) return `\\x${hex(point & 0xff, 2)}`;
    return point > 0xffff ? `\\U${hex(point, 8)}` : `\\u${hex(point, 4)}`;
  });
  return mark + escaped + mark;
}
