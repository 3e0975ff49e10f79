// A Go string is bytes. Ours is a JavaScript string in which each byte that is no part of a UTF-8 character
// (half a character after `trunc`, binary data after `b64dec`) stands as a lone surrogate, U+DC80 to U+DCFF.
import { isUtf8 } from 'node:buffer';

const STRAY_BYTE = /[\udc80-\udcff]/u;
const STRAY_BYTES = /[\udc80-\udcff]/gu;
const STRAY_PAIR = /[\udcc2-\udcf4][\udc80-\udcbf]/;
const SURROGATE = /[\udc80-\udcff]/;
const NOT_ASCII = /[\u0080-\uffff]/;

export const isAscii = (text: string): boolean => !NOT_ASCII.test(text);

export const hasStrayBytes = (text: string): boolean => SURROGATE.test(text) && STRAY_BYTE.test(text);

export const byteCharacter = (byte: number): string => String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte);

export function toBytes(text: string): Buffer {
  if (!hasStrayBytes(text)) return Buffer.from(text);
  const bytes = Buffer.alloc(3 * text.length);
  let size = 0;
  for (const character of text) {
    const code = character.charCodeAt(0);
    if (code < 0x80 || (code >= 0xdc80 && code <= 0xdcff)) bytes[size++] = code & 0xff;
    else size += bytes.write(character, size);
  }
  return bytes.subarray(0, size);
}

/** How many bytes the character at `at` has, or 0 if a character of several bytes does not start there. */
function characterSize(bytes: Buffer, at: number): number {
  const lead = bytes[at]!;
  if (lead < 0xc2 || (bytes[at + 1] ?? 0) >> 6 !== 2) return 0;
  const size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  return isUtf8(bytes.subarray(at, at + size)) ? size : 0;
}

export function fromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let text = '';
  for (let at = 0; at < bytes.length;) {
    const size = characterSize(bytes, at);
    text += size ? bytes.toString('utf8', at, at + size) : byteCharacter(bytes[at]!);
    at += size || 1;
  }
  return text;
}

/** Joins stray bytes that have come to stand together as a character. */
export function mendBytes(text: string): string {
  return STRAY_PAIR.test(text) ? fromBytes(toBytes(text)) : text;
}

/** The text of an output that was printed in parts. */
export const joinParts = (parts: readonly string[]): string => mendBytes(parts.join(''));

/** What Go sees when it reads the string rune by rune. */
export function withoutStrayBytes(text: string): string {
  return hasStrayBytes(text) ? mendBytes(text).replace(STRAY_BYTES, '\ufffd') : text;
}

export function byteLength(text: string): number {
  return isAscii(text) ? text.length : toBytes(text).length;
}

export function sliceBytes(text: string, start: number, end?: number): string {
  return isAscii(text) ? text.slice(start, end) : fromBytes(toBytes(text).subarray(start, end));
}

/** Go's order of strings, which is that of their bytes. */
export function compareStrings(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let at = 0; at < shared; at++) {
    const a = left.charCodeAt(at);
    const b = right.charCodeAt(at);
    if (a !== b) return a < 0xd800 && b < 0xd800 ? a - b : Buffer.compare(toBytes(left), toBytes(right));
  }
  return left.length - right.length;
}
