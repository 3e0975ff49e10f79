import { hash } from 'node:crypto';
import { refuse, unsupported } from '../error.js';
import { JsonWriter } from '../format/json.js';
import { orElse, spend } from '../run.js';
import { fromBytes, toBytes, withoutStrayBytes } from '../values/bytes.js';
import { Dict } from '../values/dict.js';
import { makeFloat } from '../values/numbers.js';
import type { Value } from '../values/value.js';
import { fixed, remembered, withMust, type GoFunction, type Library } from './signature.js';

/** Where Go's decoder gives up, or -1. It passes over line breaks and insists on padding. */
function base64Fault(text: string): number {
  const pastBreaks = (from: number): number => from + text.slice(from).search(/[^\r\n]|$/);
  const stop = text.search(/[^A-Za-z\d+/\r\n]|$/);
  const left = text.slice(0, stop).replace(/[\r\n]/g, '').length % 4;
  if (stop === text.length) return left === 0 ? -1 : stop - left;
  if (text[stop] !== '=' || left < 2) return stop;
  let at = pastBreaks(stop + 1);
  if (left === 2) {
    if (text[at] !== '=') return at === text.length ? at : at - 1;
    at = pastBreaks(at + 1);
  }
  return at < text.length ? at : -1;
}

function decodeBase64(text: string): string {
  const fault = base64Fault(text);
  // sprig returns the error as the value.
  return fault === -1 ? fromBytes(Buffer.from(text, 'base64')) : `illegal base64 data at input byte ${fault}`;
}

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

/** Cuts a run of `from`-bit numbers into `to`-bit numbers; the last is filled up with zeros. */
function regroup(numbers: Iterable<number>, from: number, to: number): number[] {
  const bits = Array.from(numbers, (number) => number.toString(2).padStart(from, '0')).join('');
  spend(bits.length);
  return Array.from({ length: Math.ceil(bits.length / to) }, (_, at) =>
    parseInt(bits.slice(at * to, (at + 1) * to).padEnd(to, '0'), 2),
  );
}

function encodeBase32(text: string): string {
  const digits = regroup(toBytes(text), 8, 5).map((digit) => BASE32[digit]);
  return digits.join('').padEnd(Math.ceil(digits.length / 8) * 8, '=');
}

function decodeBase32(text: string): string {
  const digits = Array.from(text.replaceAll('=', ''), (digit) => BASE32.indexOf(digit));
  const decoded = fromBytes(Buffer.from(regroup(digits, 5, 8).slice(0, (digits.length * 5) >> 3)));
  return encodeBase32(decoded) === text ? decoded : unsupported('text that is not canonical base32');
}

function fromParsed(value: unknown): Value {
  if (typeof value === 'number') return Number.isFinite(value) ? makeFloat(value) : refuse('a number is too large');
  if (typeof value === 'string') return value.replace(/[\ud800-\udfff]/gu, '\ufffd');
  if (typeof value !== 'object' || value === null) return value as Value;
  if (Array.isArray(value)) return value.map(fromParsed);
  return Dict.of(Object.entries(value).map(([key, member]) => [fromParsed(key) as string, fromParsed(member)]));
}

/** Every number becomes a float64, unlike those of the request. */
function fromJson(text: string): Value {
  try {
    return fromParsed(JSON.parse(withoutStrayBytes(text)));
  } catch (error) {
    if (error instanceof SyntaxError) refuse(`invalid JSON: ${error.message}`);
    throw error;
  }
}

function adler32(text: string): string {
  let [low, high] = [1, 0];
  for (const byte of toBytes(text)) {
    low = (low + byte) % 65_521;
    high = (high + low) % 65_521;
  }
  return String(high * 65_536 + low);
}

const digest = (algorithm: string): GoFunction =>
  remembered(fixed(['string'], (text) => hash(algorithm, toBytes(text), 'hex')));

const compact = new JsonWriter({ escapesHtml: true, indents: false });
const pretty = new JsonWriter({ escapesHtml: true, indents: true });
const raw = new JsonWriter({ escapesHtml: false, indents: false });

export const encodings: Library = {
  b64enc: remembered(fixed(['string'], (text) => toBytes(text).toString('base64'))),
  b64dec: fixed(['string'], decodeBase64),
  b32enc: fixed(['string'], encodeBase32),
  b32dec: fixed(['string'], decodeBase32),
  sha1sum: digest('sha1'),
  sha256sum: digest('sha256'),
  sha512sum: digest('sha512'),
  adler32sum: fixed(['string'], adler32),
  mustToJson: fixed(['any'], (value) => compact.write(value)),
  toJson: fixed(['any'], (value) => orElse(() => compact.write(value), '')),
  mustToPrettyJson: fixed(['any'], (value) => pretty.write(value)),
  toPrettyJson: fixed(['any'], (value) => orElse(() => pretty.write(value), '')),
  ...withMust({ toRawJson: fixed(['any'], (value) => raw.write(value)) }),
  mustFromJson: fixed(['string'], fromJson),
  fromJson: fixed(['string'], (text) => orElse(() => fromJson(text), undefined)),
};
