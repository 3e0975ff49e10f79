import { byteCharacter, mendBytes } from '../values/bytes.js';
import { fitsInt64, parseFloat64, parseInteger } from '../values/numbers.js';

/** An untyped constant, which takes the type of the parameter that it is passed to. */
export interface NumberLiteral {
  readonly text: string;
  /** Its value as an int, if it has one. */
  readonly int: bigint | undefined;
  readonly float: number;
  /** Where any type will do, it is a float64. */
  readonly looksFloat: boolean;
}

const ESCAPES = new Map(
  Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\\': '\\' }),
);
const ESCAPE = /\\(x[\da-fA-F]{2}|[0-3][0-7]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gs;

function unescaped(code: string, quote: string): string | undefined {
  if (code.length === 1) return code === quote ? quote : ESCAPES.get(code);
  const point = /^\d/.test(code) ? parseInt(code, 8) : parseInt(code.slice(1), 16);
  if (code.length === 3) return quote === '"' ? byteCharacter(point) : String.fromCharCode(point);
  return point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff) ? undefined : String.fromCodePoint(point);
}

/** The value of a quoted literal, or undefined when it has an escape that Go lacks. */
export function unquote(text: string): string | undefined {
  const inner = text.slice(1, -1);
  if (text.startsWith('`')) return inner.replaceAll('\r', '');
  if (!inner.includes('\\')) return inner;
  const parts = inner.split(ESCAPE).map((part, at) => (at % 2 ? unescaped(part, text.charAt(0)) : part));
  return parts.includes(undefined) ? undefined : mendBytes(parts.join(''));
}

export function characterLiteral(text: string): NumberLiteral | undefined {
  const value = unquote(text) ?? '';
  const point = value.codePointAt(0);
  if (point === undefined || String.fromCodePoint(point) !== value) return undefined;
  return { text, int: BigInt(point), float: point, looksFloat: false };
}

export function numberLiteral(text: string): NumberLiteral | undefined {
  const looksFloat = /^0[xX]/.test(text) ? /[pP]/.test(text) : /[.eEpP]/.test(text);
  const int = parseInteger(text);
  if (int !== undefined && fitsInt64(int)) return { text, int, float: Number(int), looksFloat };
  if (int !== undefined && /^\d/.test(text) && int < 2n ** 64n) {
    return { text, int: undefined, float: Number(int), looksFloat };
  }
  const float = looksFloat ? parseFloat64(text) : undefined;
  if (float === undefined || !Number.isFinite(float)) return undefined;
  const whole = Number.isInteger(float) && fitsInt64(BigInt(float));
  return { text, int: whole ? BigInt(float) : undefined, float, looksFloat };
}
