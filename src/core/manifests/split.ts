/** The text of one document. Documents are parsed one by one, so memory follows the largest and not the file. */
export interface Chunk {
  readonly text: string;
  /** The line of the file on which it starts. */
  readonly line: number;
}

/** Cuts a stream at `---`, or between the values of a JSON stream. */
export function splitStream(text: string): Chunk[] {
  // Concatenated files carry their byte order marks along.
  const unix = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  const clean = unix.includes('\uFEFF') ? unix.replace(/(^|\n)\uFEFF/g, '$1') : unix;
  const starts = jsonStarts(clean) ?? yamlStarts(clean);
  let line = 1;
  return starts.map((start, at) => {
    const chunk = { text: clean.slice(start, starts[at + 1]), line };
    if (at + 1 < starts.length) line += chunk.text.split('\n').length - 1;
    return chunk;
  });
}

export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

function yamlStarts(text: string): number[] {
  const starts = [0];
  let afterDirective = false;
  for (const match of text.matchAll(/(?<![^\n])(?:---(?![^ \t\n])|%(?:YAML|TAG) )/g)) {
    if (!afterDirective && match.index > 0) starts.push(match.index);
    afterDirective = match[0] !== '---';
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
