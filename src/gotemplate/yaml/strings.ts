// How go-yaml v3 writes a string.
import { unsupported } from '../error.js';
import { hex } from '../format/quote.js';
import { hasStrayBytes } from '../values/bytes.js';
import { isAmbiguous } from './scalars.js';

// To go-yaml, emoji are unprintable too.
const UNPRINTABLE = /[^\t\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const ESCAPED = /[^ !#-[\]-~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu;
const NOT_PLAIN = /^(?:[ #,[\]{}&*!|>'"%@`]|---|\.\.\.|[?-](?: |$))|:(?: |$)| #| $/;
const SHORT_ESCAPES = '\x000\x07a\bb\tt\nn\vv\ff\rr\x1be""\\\\\x85N\xa0_\u2028L\u2029P'.match(/../gs)!;

function escape(character: string): string {
  const short = SHORT_ESCAPES.find((pair) => pair.startsWith(character));
  if (short) return `\\${short.charAt(1)}`;
  const point = character.codePointAt(0)!;
  const [letter, width] = point <= 0xff ? ['x', 2] : point <= 0xffff ? ['u', 4] : ['U', 8];
  return `\\${letter}${hex(point, width).toUpperCase()}`;
}

/** After a leading byte order mark, go-yaml escapes every character. */
const doubleQuoted = (text: string): string =>
  `"${text.replace(text.startsWith('\ufeff') ? /./gsu : ESCAPED, escape)}"`;

function literalBlock(text: string, indent: number): string {
  const indicator = /^[ \n]/.test(text) ? '4' : '';
  const chomping = !text.endsWith('\n') ? '-' : text === '\n' || text.endsWith('\n\n') ? '+' : '';
  const body = text.replace(/^(?=.)/gm, ' '.repeat(indent)).replace(/\n$/, '');
  // go-yaml lets a leading line break end the header, and so loses it.
  return `|${indicator}${chomping}${text.startsWith('\n') ? '' : '\n'}${body}`;
}

/** `indent` is that of the lines of a block. The result has no final line break. */
export function yamlString(text: string, indent: number): string {
  if (hasStrayBytes(text)) unsupported('toYaml of text that is not UTF-8');
  if (UNPRINTABLE.test(text)) return doubleQuoted(text);
  if (/[\u2028\u2029]/.test(text)) unsupported('a Unicode line break in YAML');
  if (text.includes('\n')) return / \n| $/.test(text) ? doubleQuoted(text) : literalBlock(text, indent);
  if (text.includes('\t') || isAmbiguous(text)) return doubleQuoted(text);
  return NOT_PLAIN.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}
