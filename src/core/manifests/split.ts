/** A text that counts its lines only if a place in it is asked for, which few readers do. */
export class Lines {
  #starts: number[] | undefined;

  constructor(readonly text: string) {}

  /** Both count from 1. */
  placeOf(offset: number): { line: number; column: number } {
    const starts = (this.#starts ??= lineStarts(this.text));
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  }
}

/** The text of one document. Documents are parsed one by one, so memory follows the largest and not the file. */
export interface Chunk {
  readonly text: string;
  /** The line of the file on which it starts. */
  line(): number;
}

/** Cuts a stream at `---`, or between the values of a JSON stream. */
export function splitStream(text: string): Chunk[] {
  // Concatenated files carry their byte order marks along.
  const unix = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  const clean = unix.includes('\uFEFF') ? unix.replace(/(^|\n)\uFEFF/g, '$1') : unix;
  const starts = jsonStarts(clean) ?? yamlStarts(clean);
  const lines = new Lines(clean);
  return starts.map((start, at) => ({
    text: clean.slice(start, starts[at + 1]),
    line: () => lines.placeOf(start).line,
  }));
}

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

const MARKER = /\n(?:---(?![^ \t\n])|%(?:YAML|TAG) )/g;

function yamlStarts(text: string): number[] {
  const starts = [0];
  let afterDirective = text.startsWith('%YAML ') || text.startsWith('%TAG ');
  MARKER.lastIndex = 0;
  for (let match = MARKER.exec(text); match; match = MARKER.exec(text)) {
    if (!afterDirective) starts.push(match.index + 1);
    afterDirective = match[0] !== '\n---';
  }
  return starts;
}

/** Where each object starts, if the text is nothing but objects in braces. */
function jsonStarts(text: string): number[] | undefined {
  if (!/^\s*\{\s*"/.test(text)) return undefined;
  const starts: number[] = [];
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (quoted) {
      if (char === '\\') at++;
      else if (char === '"') quoted = false;
    } else if (char === '{') {
      if (depth++ === 0) starts.push(starts.length === 0 ? 0 : at);
    } else if (char === '#' || char === "'" || (depth === 0 && char.trim() !== '')) return undefined;
    else if (char === '}') depth--;
    else if (char === '"') quoted = true;
  }
  return starts;
}
