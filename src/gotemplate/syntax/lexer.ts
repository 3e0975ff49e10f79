import { TemplateError } from '../error.js';

type Punctuation = '(' | ')' | '|' | '=' | ':=' | ',' | '.';
type Term = 'word' | 'field' | 'variable' | 'string' | 'character' | 'number';
export type TokenType = 'text' | 'open' | 'close' | 'end' | Term | Punctuation;

export interface Token {
  readonly type: TokenType;
  readonly text: string;
  readonly line: number;
  /** White space stands before it. */
  readonly spaced: boolean;
}

// Most templates never need the second, which is slow to compile.
const ASCII_NAME = /\w*/y;
const NAME = /[\p{L}\p{Nd}_]*/uy;
const STRING = /"[^"\\\n]*(?:\\[^\n][^"\\\n]*)*"|`[^`]*`/y;
const CHARACTER = /'[^'\\\n]*(?:\\[^\n][^'\\\n]*)*'/y;
const NUMBER =
  /[+-]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][+-]?[\d_]*)?|0[oObB][\d_]*|[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?[\d_]*)?)i?/y;

const isSpace = (char: string): boolean => char === ' ' || char === '\n' || char === '\t' || char === '\r';
const isDigit = (char: string): boolean => char >= '0' && char <= '9';

export function tokenize(source: string, left: string, right: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  let line = 1;
  let nextBreak = source.indexOf('\n');
  let spaced = false;

  function advance(to: number): void {
    for (at = to; nextBreak !== -1 && nextBreak < to; line++) nextBreak = source.indexOf('\n', nextBreak + 1);
  }
  function emit(type: TokenType, to: number): void {
    tokens.push({ type, text: source.slice(at, to), line, spaced });
    spaced = false;
    advance(to);
  }
  function fail(reason: string): never {
    throw new TemplateError('parse', line, reason);
  }
  function endOf(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(source) ? pattern.lastIndex : -1;
  }
  /** Past the right delimiter that stands here and the white space that it trims, or -1. */
  function pastClose(from: number): number {
    if (source.startsWith(right, from)) return from + right.length;
    if (source.charAt(from + 1) !== '-' || !isSpace(source.charAt(from)) || !source.startsWith(right, from + 2))
      return -1;
    let to = from + 2 + right.length;
    while (isSpace(source.charAt(to))) to++;
    return to;
  }
  function name(type: TokenType, from: number): void {
    let to = endOf(ASCII_NAME, from);
    if (source.charCodeAt(to) > 0x7f) to = endOf(NAME, to);
    const next = source.charAt(to);
    const ends = isSpace(next) || '.,|:()'.includes(next) || source.startsWith(right, to);
    if (!ends || to === at) fail(`bad character ${JSON.stringify(next)}`);
    emit(type === 'field' && to === from ? '.' : type, to);
  }
  function quoted(type: TokenType, pattern: RegExp): void {
    const to = endOf(pattern, at);
    if (to === -1) fail(type === 'string' ? 'unterminated quoted string' : 'unterminated character constant');
    emit(type, to);
  }
  function token(char: string): void {
    if (char === '(' || char === ')' || char === '|' || char === '=' || char === ',') emit(char, at + 1);
    else if (char === '"' || char === '`') quoted('string', STRING);
    else if (char === '$') name('variable', at + 1);
    else if (char === '.' && !isDigit(source.charAt(at + 1))) name('field', at + 1);
    else if (char === ':') emit(':=', source.charAt(at + 1) === '=' ? at + 2 : fail('expected :='));
    else if (char === "'") quoted('character', CHARACTER);
    else if (isDigit(char) || char === '.' || char === '+' || char === '-')
      emit('number', endOf(ASCII_NAME, endOf(NUMBER, at)));
    else name('word', at);
  }
  function action(): void {
    emit('open', at);
    const opened = line;
    for (;;) {
      // Of a run of white space, only the last character can start a right delimiter.
      while (isSpace(source.charAt(at)) && isSpace(source.charAt(at + 1))) at++;
      const char = source.charAt(at);
      const closed = char === right[0] || source.charAt(at + 1) === '-' ? pastClose(at) : -1;
      if (closed !== -1) return emit('close', closed);
      if (!char) throw new TemplateError('parse', opened, 'unclosed action');
      if (isSpace(char)) {
        spaced = true;
        advance(at + 1);
      } else token(char);
    }
  }
  function comment(): void {
    const end = source.indexOf('*/', at + 2);
    if (end === -1) fail('unclosed comment');
    const closed = pastClose(end + 2);
    advance(closed === -1 ? fail('comment ends before closing delimiter') : closed);
  }

  for (let open = source.indexOf(left); open !== -1; open = source.indexOf(left, at)) {
    const inside = open + left.length;
    const trims = source.charAt(inside) === '-' && isSpace(source.charAt(inside + 1));
    let textEnd = open;
    while (trims && textEnd > at && isSpace(source.charAt(textEnd - 1))) textEnd--;
    if (textEnd > at) emit('text', textEnd);
    advance(trims ? inside + 2 : inside);
    if (source.startsWith('/*', at)) comment();
    else action();
  }
  if (at < source.length) emit('text', source.length);
  emit('end', at);
  return tokens;
}
