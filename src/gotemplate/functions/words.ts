import { unsupported } from '../error.js';
import { checkTextSize } from '../limits.js';
import { spend } from '../run.js';
import { isAscii } from '../values/bytes.js';
import { fixed, type GoFunction, type Library } from './signature.js';

/** The libraries behind these functions treat other text in ways that differ from one to the next, and some garble it. */
function ascii(text: string): string {
  spend(20 * text.length);
  return isAscii(text) ? text : unsupported('text outside ASCII in this function');
}

const ofAscii = (convert: (text: string) => string): GoFunction => fixed(['string'], (text) => convert(ascii(text)));

const WORD =
  /([-_\s]+)|([!"#%&'()*,./:;?@[\\\]{}][-_!"#%&'()*,./:;?@[\\\]{}]*)|(\d+)|([a-z]+)|([A-Z][a-z]+|[A-Z]+(?![a-z]))|[^-\w\s!"#%&'()*,./:;?@[\\\]{}]+/g;

/** One letter for each word: separator, punctuation, number, lower-case word, capitalised word or other. */
function shapeOf(match: RegExpExecArray): string {
  return 'spnlc'.charAt(match.slice(1).findIndex(Boolean)) || 'o';
}

// Which words stay together: `http2xx` is `http_2xx`, but `Http2Server` is `http2_server`.
const UNIT = /n[nl]*|[lco](?:n(?!l))?|[sp]/g;

function joinWords(text: string, connector: string): string {
  const words = Array.from(text.matchAll(WORD));
  const shapes = words.map(shapeOf).join('');
  return Array.from(shapes.matchAll(UNIT), ({ 0: unit, index }) => {
    const spelled = words
      .slice(index, index + unit.length)
      .map(([word]) => word)
      .join('');
    if (unit === 's') return connector.repeat(spelled.length);
    const continues = unit !== 'p' && /[nlco]/.test(shapes.charAt(index + unit.length));
    return spelled.toLowerCase() + (continues ? connector : '');
  }).join('');
}

function pascalCase(text: string): string {
  // sprig repeats the last separator of a text that has nothing else.
  if (/^[-_\s]+$/.test(text)) return text + text.slice(-1);
  const firstWord = text.search(/[^-_\s]/);
  return text.replace(/([-_\s]?)([^-_\s]+)/g, (_, separator: string, word: string, at: number) => {
    const leads = at <= firstWord;
    const calmed = word.replace(/^[A-Z]+/, (capitals) => capitals.toLowerCase());
    return (leads ? separator : '') + calmed.charAt(0).toUpperCase() + calmed.slice(1);
  });
}

function abbreviate(text: string, width: number): string {
  return width < 4 || text.length <= width ? text : `${text.slice(0, width - 3)}...`;
}

function abbreviateBoth(left: number, width: number, text: string): string {
  if (width < 4 || (left > 0 && width < 7) || text.length <= width) return text;
  const start = Math.min(left, text.length - width + 3);
  return start <= 4 ? abbreviate(text, width) : `...${abbreviate(text.slice(start), width - 3)}`;
}

function wrap(limit: number, separator: string, text: string, breaksWords: boolean): string {
  const width = Math.max(1, limit);
  let wrapped = '';
  let at = 0;
  while (text.length - at > width) {
    if (text[at] === ' ') {
      at++;
      continue;
    }
    const space = text.slice(at, at + width + 1).lastIndexOf(' ');
    const end = space !== -1 ? at + space : breaksWords ? at + width : text.indexOf(' ', at);
    if (end === -1) break;
    checkTextSize((wrapped += text.slice(at, end) + (separator || '\n')).length);
    at = space === -1 && breaksWords ? end : end + 1;
  }
  return wrapped + text.slice(at);
}

const swapCase = (letter: string): string => (letter < 'a' ? letter.toLowerCase() : letter.toUpperCase());

export const words: Library = {
  snakecase: ofAscii((text) => joinWords(text, '_')),
  kebabcase: ofAscii((text) => joinWords(text, '-')),
  camelcase: ofAscii(pascalCase),
  swapcase: ofAscii((text) => text.replace(/[a-z]/gi, swapCase)),
  nospace: ofAscii((text) => text.replace(/\s/g, '')),
  initials: ofAscii((text) => text.replace(/\s+|(\S)\S*/g, '$1')),
  abbrev: fixed(['int', 'string'], (width, text) => abbreviate(ascii(text), width)),
  abbrevboth: fixed(['int', 'int', 'string'], (left, width, text) => abbreviateBoth(left, width, ascii(text))),
  wrap: fixed(['int', 'string'], (width, text) => wrap(width, '\n', ascii(text), false)),
  wrapWith: fixed(['int', 'string', 'string'], (width, separator, text) => wrap(width, separator, ascii(text), true)),
};
