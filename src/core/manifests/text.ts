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

/** The text of a file in UTF-8 or UTF-16, without its byte order mark. */
export function decodeText(bytes: Uint8Array, file: string): string {
  if (bytes.length > LIMITS.fileBytes) throw tooLarge(file);
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const text = new TextDecoder(encoding).decode(bytes);
    throw new InputError({
      code: 'invalid-encoding',
      file,
      line: text.slice(0, text.indexOf('\uFFFD')).split('\n').length,
      message: `The file is not valid ${encoding.toUpperCase()} text.`,
      fix: 'Save it as UTF-8.',
    });
  }
}

function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}
