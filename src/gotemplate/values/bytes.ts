// A Go string is bytes. Ours is a JavaScript string in which each byte that is no part of a UTF-8 character
// (half a character after `trunc`, binary data after `b64dec`) stands as a lone surrogate, U+DC80 to U+DCFF.
import { isUtf8 } from 'node:buffer';

const STRAY_BYTE = /[\udc80-\udcff]/u;
const STRAY_BYTES = /([\udc80-\udcff])/gu;
const SURROGATE = /[\udc80-\udcff]/;
const NOT_ASCII = /[\u0080-\uffff]/;

export const isAscii = (text: string): boolean => !NOT_ASCII.test(text);

export const hasStrayBytes = (text: string): boolean => SURROGATE.test(text) && STRAY_BYTE.test(text);

export const byteCharacter = (byte: number): string => String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte);

export function toBytes(text: string): Buffer {
  if (!hasStrayBytes(text)) return Buffer.from(text);
  const parts = text.split(STRAY_BYTES);
  return Buffer.concat(parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) & 0xff) : Buffer.from(part))));
}

export function fromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let text = '';
  for (let at = 0; at < bytes.length;) {
    const lead = bytes[at]!;
    const character = bytes.subarray(at, at + (lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2));
    const whole = lead >= 0xc2 && isUtf8(character);
    text += whole ? character.toString() : byteCharacter(lead);
    at += whole ? character.length : 1;
  }
  return text;
}

/** Joins stray bytes that have come to stand together as a character. */
export function mendBytes(text: string): string {
  return hasStrayBytes(text) ? fromBytes(toBytes(text)) : text;
}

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
