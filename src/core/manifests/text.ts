import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../findings/errors.js';
import { LIMITS, mebibytes } from './limits.js';

export function tooLarge(file: string): InputError {
  return new InputError({
    code: 'input-too-large',
    file,
    message: `The input is larger than the limit of ${mebibytes(LIMITS.fileBytes)}.`,
    fix: 'Split it into several files.',
  });
}

/** The text of a file in UTF-8, or in UTF-16 with a byte order mark, as the Encoding Standard decodes it. */
export function decodeText(bytes: Uint8Array, file: string): string {
  if (bytes.length > LIMITS.fileBytes) throw tooLarge(file);
  const text = legacyHookDecode(bytes, 'utf-8');
  // The decoder writes U+FFFD for what it cannot read, and UTF-16 without a mark comes out full of NULs.
  // oxlint-disable-next-line no-control-regex
  const damage = text.search(isUtf8(bytes) ? /\0/ : /[\0\uFFFD]/);
  if (damage === -1) return text;
  const [line, message] = [text.slice(0, damage).split('\n').length, 'The file is not valid UTF-8 text.'];
  throw new InputError({ code: 'invalid-encoding', file, line, message, fix: 'Save it as UTF-8.' });
}
