import { hash } from 'node:crypto';
import { textOf, type Json } from './json.js';

/** The SHA-256 of a text or of bytes, in hexadecimal. */
export function digest(content: string | Uint8Array): string {
  return hash('sha256', content, 'hex');
}

const DIGESTS = new WeakMap<object, string>();

/** The digest of an object's JSON, worked out once. Nobody may change the object. */
export function digestOfJson(value: object): string {
  let known = DIGESTS.get(value);
  if (known === undefined) DIGESTS.set(value, (known = digest(JSON.stringify(value))));
  return known;
}

/** A UID in the format of Kubernetes, the same for the same seed. */
export function uidFrom(seed: string): string {
  const hex = digest(seed);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

export function toBase64(text: string): string {
  return Buffer.from(text).toString('base64');
}

export function fromBase64(text: Json): string {
  return Buffer.from(textOf(text), 'base64').toString();
}
