// What comes along when YAML is copied from a web page or a chat, and which the parser's own errors do not name.
import type { Finding } from '../findings/finding.js';
import { FALSE_SPACE, REFUSED_IN_YAML } from '../findings/text.js';

export interface PastedMistake extends Pick<Finding, 'message' | 'fix'> {
  readonly offset: number;
}

const SPACE = FALSE_SPACE.source;
/** In the indentation, after the dash of an item, or after the colon of a key. */
const MISPLACED_SPACE = new RegExp(`^ *(?:(?:- +)*(?:-|["']?[\\w./-]+["']?:))?(?=${SPACE})`, 'gm');
const FENCE = /^ *(?=```|~~~)/gm;

/** The false spaces that stand where YAML needs a real one, unless they turn out to be inside a quote or a block. */
export function misplacedSpaces(text: string): PastedMistake[] {
  if (text.search(FALSE_SPACE) === -1) return [];
  return Array.from(text.matchAll(MISPLACED_SPACE), (match) => {
    const offset = match.index + match[0].length;
    const code = codeAt(text, offset);
    const name = ['00A0', '2007', '202F'].includes(code) ? 'A no-break space' : 'An invisible character';
    return {
      offset,
      message: `${name} (U+${code}) stands here, which YAML reads as text and not as a space.`,
      fix: 'Replace each with a plain space. They come with text that is copied from a web page or a document.',
    };
  });
}

/** The first control character for which kubectl refuses the text. It reads JSON with a parser that takes them. */
export function controlCharacter(text: string): PastedMistake | undefined {
  const offset = text.search(REFUSED_IN_YAML);
  if (offset === -1 || /^\s*\{/.test(text)) return undefined;
  const code = codeAt(text, offset);
  return {
    offset,
    message: `A control character (U+${code}) stands here, which kubectl refuses in YAML.`,
    fix: `Remove it, or write it as \\u${code} inside double quotes.`,
  };
}

function codeAt(text: string, offset: number): string {
  return text.charCodeAt(offset).toString(16).toUpperCase().padStart(4, '0');
}

export function markdownFences(text: string): PastedMistake[] {
  return Array.from(text.matchAll(FENCE), (match) => ({
    offset: match.index + match[0].length,
    message: 'This line is a Markdown code fence, which is not YAML.',
    fix: 'Keep only what stands between the two fences.',
  }));
}
