// One printf verb applied to one scalar. Each function gives undefined for a verb that does not suit the type.
import { unsupported } from '../error.js';
import { toBytes } from '../values/bytes.js';
import type { Integer } from '../values/numbers.js';
import { formatFloat } from './floats.js';
import { hex, isPrintable, quote } from './quote.js';

export interface Directive {
  readonly verb: string;
  /** Any of `+-# 0`. */
  readonly flags: string;
  readonly width?: number | undefined;
  readonly precision?: number | undefined;
}

const padsWithZeros = ({ flags }: Directive): boolean => flags.includes('0') && !flags.includes('-');

export function pad(text: string, directive: Directive, zeros = padsWithZeros(directive)): string {
  if (!directive.width) return text;
  const padding = (zeros ? '0' : ' ').repeat(Math.max(0, directive.width - Array.from(text).length));
  return directive.flags.includes('-') ? text + padding : padding + text;
}

function signOf(negative: boolean, { verb, flags }: Directive): string {
  return negative ? '-' : flags.includes('+') && verb !== 'v' ? '+' : flags.includes(' ') ? ' ' : '';
}

function hexBytes(text: string, { verb, flags, precision }: Directive): string {
  const prefix = flags.includes('#') ? '0x' : '';
  const bytes = Array.from(toBytes(text).subarray(0, precision), (byte) => hex(byte, 2));
  const joined = bytes.length === 0 ? '' : prefix + bytes.join(flags.includes(' ') ? ` ${prefix}` : '');
  return verb === 'X' ? joined.toUpperCase() : joined;
}

export function formatString(text: string, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  if (verb === 'x' || verb === 'X') return pad(hexBytes(text, directive), directive);
  const cut = precision === undefined ? text : Array.from(text).slice(0, precision).join('');
  if (verb === 's' || verb === 'v') return pad(verb === 'v' && flags.includes('#') ? quote(cut) : cut, directive);
  if (verb !== 'q') return undefined;
  const raw = flags.includes('#') && !/[^\t -_a-~\u0080-\ud7ff\ue000-\ufefe\uff00-\u{10ffff}]/u.test(cut);
  return pad(raw ? `\`${cut}\`` : quote(cut, '"', flags.includes('+')), directive);
}

function formatRune(value: Integer, directive: Directive): string {
  const { verb, flags, precision = 0 } = directive;
  const valid = value >= 0 && value <= 0x10ffff && !(value >= 0xd800 && value <= 0xdfff);
  const character = valid ? String.fromCodePoint(Number(value)) : '\ufffd';
  if (verb !== 'U') return pad(verb === 'c' ? character : quote(character, "'", flags.includes('+')), directive);
  const digits = BigInt.asUintN(64, BigInt(value)).toString(16).toUpperCase().padStart(Math.max(4, precision), '0');
  const shown = flags.includes('#') && valid && isPrintable(character) ? ` '${character}'` : '';
  return pad(`U+${digits}${shown}`, directive, false);
}

const BASES = new Map(Object.entries({ v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 }));

export function formatInteger(value: Integer, directive: Directive): string | undefined {
  const { verb, flags, width, precision } = directive;
  if (verb === 'c' || verb === 'q' || verb === 'U') return formatRune(value, directive);
  const base = BASES.get(verb);
  if (base === undefined) return undefined;
  if (precision === 0 && value === 0) return pad('', directive, false);
  const sign = signOf(value < 0, directive);
  const least = precision ?? (width !== undefined && padsWithZeros(directive) ? width - sign.length : 0);
  let digits = (value < 0 ? -value : value).toString(base).padStart(least, '0');
  if (flags.includes('#') && base === 8) digits = digits.replace(/^0?/, '0');
  else if (flags.includes('#') && base !== 10) digits = (base === 2 ? '0b' : '0x') + digits;
  return pad(sign + (verb === 'O' ? `0o${digits}` : verb === 'X' ? digits.toUpperCase() : digits), directive, false);
}

export function formatFloat64(value: number, directive: Directive): string | undefined {
  const { verb, flags, width = 0, precision } = directive;
  if (!'veEfFgGbxX'.includes(verb)) return undefined;
  if ('bxX'.includes(verb) || flags.includes('#')) unsupported(`%${flags}${verb} of a float`);
  const sign = signOf(value < 0 || Object.is(value, -0), directive);
  if (!Number.isFinite(value)) return pad(Number.isNaN(value) ? `${sign}NaN` : `${sign || '+'}Inf`, directive, false);
  const digits = formatFloat(value, (verb === 'v' ? 'g' : verb.toLowerCase()) as 'e' | 'f' | 'g', precision);
  const cased = verb === 'E' || verb === 'G' ? digits.toUpperCase() : digits;
  return padsWithZeros(directive) ? sign + cased.padStart(width - sign.length, '0') : pad(sign + cased, directive);
}
