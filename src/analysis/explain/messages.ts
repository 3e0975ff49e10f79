// Makes what controllers wrote fit to print: decoded, without secrets, and of bounded length.
import { stripVTControlCharacters } from 'node:util';
import { constants, gunzipSync } from 'node:zlib';
import { fromBase64 } from '../../core/model/encoding.js';
import { mapOf, textOf } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import {
  HIDDEN,
  hideInError,
  isPlainEntry,
  isSecret,
  isSecretName,
  secretsIn,
  SHORTEST_SECRET,
} from '../../core/model/secrets.js';
import { TYPES } from './objects.js';
import { isOfType } from './sources/source.js';

/** provider-opentofu and provider-terraform end an error with all of stderr, as gzip in base64. It may be cut off. */
const ENCODED = /(?: To see the full error run: echo \\?")?(H4sI[A-Za-z\d+/=]*)(?:\\?" \| base64 -d \| gunzip)?/g;
/** The provider keeps 64 KiB of stderr. */
const MOST_DECODED_BYTES = 256 * 1024;
const MOST_LINES = 60;
const MOST_CHARACTERS = 6000;
/** A run of this many such characters inside a secret, such as the token in a kubeconfig, is a secret by itself. */
const SECRET_PART = /[\w+/=-]{24,}/g;

export class Messages {
  readonly #secrets: readonly string[];
  /** A value such as "password" is hidden last, as it also marks the secret that follows it. */
  readonly #wordLike: readonly string[];

  /** `objects` are all that were read. The secret values in them are hidden wherever a message quotes one. */
  constructor(objects: Iterable<Manifest>) {
    const values = [...objects].flatMap(secretValuesOf);
    const forms = values.flatMap((value) => [
      value,
      value.trim(),
      JSON.stringify(value).slice(1, -1),
      ...(value.length >= SHORTEST_SECRET ? [Buffer.from(value).toString('base64')] : []),
      ...(value.match(SECRET_PART) ?? []),
    ]);
    const long = forms.filter((form) => form.length >= SHORTEST_SECRET);
    const all = [...new Set(long)].sort((left, right) => right.length - left.length);
    const isWordLike = (value: string): boolean => /^[\w.-]+$/.test(value) && isSecretName(value);
    this.#secrets = all.filter((value) => !isWordLike(value));
    this.#wordLike = all.filter(isWordLike);
  }

  /** The whole message, followed by the output that is encoded in it. */
  full(message: string): string {
    const outputs = Array.from(message.matchAll(ENCODED), ([, encoded = '']) => encoded).slice(0, 1);
    const text = this.#hide([message.replace(ENCODED, ''), ...outputs.map(decoded)].join('\n'));
    const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
    const shown = lines.slice(0, MOST_LINES).join('\n').slice(0, MOST_CHARACTERS);
    return shown.length < lines.join('\n').length ? `${shown}\n(The rest is left out.)` : shown;
  }

  /** The message on one line, without encoded output. */
  line(message: string): string {
    const text = this.#hide(message.replace(ENCODED, '')).replace(/\s+/g, ' ').trim();
    return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
  }

  #hide(text: string): string {
    const without = (secrets: readonly string[], whole: string): string =>
      secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), whole);
    return without(this.#wordLike, hideInError(without(this.#secrets, stripVTControlCharacters(text))));
  }
}

function decoded(encoded: string): string {
  try {
    const options = { maxOutputLength: MOST_DECODED_BYTES, finishFlush: constants.Z_SYNC_FLUSH };
    const packed = Buffer.from(encoded, 'base64');
    const output = gunzipSync(packed, options);
    // A whole gzip stream ends with the size of its content.
    const isWhole = packed.length >= 4 && packed.readUInt32LE(packed.length - 4) === output.length;
    return isWhole ? output.toString() : `${output.toString()}\n(The provider's message is cut off here.)`;
  } catch (error) {
    const isLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    return `(The full error is left out: it ${isLarge ? `is larger than ${MOST_DECODED_BYTES / 1024} KiB` : 'cannot be decoded'}.)`;
  }
}

function secretValuesOf(object: Manifest): string[] {
  // Its `connectionSecretKeys` are names.
  if (isOfType(object, TYPES.xrd)) return [];
  // An Object of provider-kubernetes can hold a Secret.
  const secret = [object, mapOf(mapOf(mapOf(object.spec).forProvider).manifest)].find(isSecret);
  const entries = [
    ...Object.entries(mapOf(secret?.data)).map(([key, value]) => [key, fromBase64(value)] as const),
    ...Object.entries(mapOf(secret?.stringData)).map(([key, value]) => [key, textOf(value)] as const),
  ];
  const plain = entries.filter(([key, text]) => !isPlainEntry(key, text)).map(([, text]) => text);
  return [...plain, ...secretsIn(object)];
}
