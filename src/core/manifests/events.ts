import { EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE, YAMLException, type Event } from 'js-yaml';
import { InputError } from '../findings/errors.js';
import type { FieldPath } from '../model/json.js';
import { LIMITS, mebibytes } from './limits.js';
import { controlCharacter, markdownFences, misplacedSpaces, type PastedMistake } from './pasted.js';
import { resolvePlainScalar } from './scalars.js';
import { Lines, type Chunk } from './split.js';

export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** How many characters may be parsed again in one document to mend its indentation. */
const MENDING_BUDGET = 20_000_000;

/** The parser's events for one chunk, with the way back from an event to its place in the file. */
export class ParsedChunk {
  readonly events: readonly Event[];
  text: string;
  private readonly children = new Map<number, Map<string | number, number>>();
  private lines: Lines | undefined;

  constructor(
    private readonly chunk: Chunk,
    private readonly file: string,
  ) {
    this.text = chunk.text;
    if (this.text.length > LIMITS.documentCharacters) {
      const message = `The document is larger than the limit of ${mebibytes(LIMITS.documentCharacters)}.`;
      throw new InputError({ code: 'input-too-large', ...this.position(0), message, fix: 'Split it with `---`.' });
    }
    const control = controlCharacter(this.text);
    if (control) throw this.refusal(control);
    this.events = this.parse();
    this.refuseMisplacedSpaces();
  }

  position(offset: number): Position {
    if (this.lines?.text !== this.text) this.lines = new Lines(this.text);
    const { line, column } = this.lines.placeOf(offset);
    return { file: this.file, line: this.chunk.line() + line - 1, column };
  }

  positionOf(at: number): Position {
    // An empty scalar has no place of its own.
    for (let index = at; index >= 0; index--) {
      const offset = offsetOf(this.events[index]);
      if (offset >= 0) return this.position(offset);
    }
    return this.position(0);
  }

  /** The place of the key or item at `path` below the node `root`, or of its nearest ancestor that is written there. */
  locate(root: number, path: FieldPath): Position {
    let [node, shown] = [root, root];
    for (const step of path) {
      const child = this.childrenOf(node).get(step);
      if (child === undefined) break;
      shown = child;
      node = this.events[node]?.type === EVENT_ID.MAPPING ? this.after(child) : child;
    }
    return this.positionOf(shown);
  }

  /** Where each key or item of a node starts. */
  private childrenOf(node: number): ReadonlyMap<string | number, number> {
    let found = this.children.get(node);
    if (found) return found;
    this.children.set(node, (found = new Map()));
    const type = this.events[node]?.type;
    if (type !== EVENT_ID.MAPPING && type !== EVENT_ID.SEQUENCE) return found;
    for (let at = node + 1, index = 0; this.events[at]?.type !== EVENT_ID.POP; at = this.after(at), index++) {
      const event = this.events[at];
      if (type === EVENT_ID.SEQUENCE) found.set(index, at);
      else if (index % 2 === 0 && event?.type === EVENT_ID.SCALAR) {
        const key = getScalarValue(this.text, event);
        found.set(event.style === SCALAR_STYLE.PLAIN ? String(resolvePlainScalar(key)) : key, at);
      }
    }
    return found;
  }

  private after(node: number): number {
    let at = node;
    for (let open = 0; ;) {
      const type = this.events[at++]?.type;
      if (type === EVENT_ID.MAPPING || type === EVENT_ID.SEQUENCE) open++;
      else if (type === EVENT_ID.POP) open--;
      if (open === 0) return at;
    }
  }

  private parse(): Event[] {
    let [opened, lastMended] = [0, -1];
    for (let spent = 0; ; spent += this.text.length) {
      try {
        return parseEvents(this.text, { maxDepth: LIMITS.depth });
      } catch (error) {
        if (!(error instanceof YAMLException)) throw error;
        const offset = error.mark?.position ?? 0;
        const position = this.position(offset);
        if (error.reason !== 'deficient indentation')
          throw this.pastedNear(position) ?? syntaxError(error.reason, position);
        // A run of such lines starts just below the line that opened the quote or bracket.
        if (position.line > lastMended + 1) opened = position.line - 1;
        lastMended = position.line;
        if (spent > MENDING_BUDGET || !this.indent(offset)) {
          const reason = 'a quote or bracket is never closed, or too many lines inside one lack their indentation';
          throw syntaxError(reason, { ...position, line: opened, column: 1 });
        }
      }
    }
  }

  /** The parser notices such a mistake on its line, or takes it for text and fails a little later. */
  private pastedNear({ line }: Position): InputError | undefined {
    const mistake = [...markdownFences(this.text), ...misplacedSpaces(this.text)].find(({ offset }) =>
      [0, 1, 2].includes(line - this.position(offset).line),
    );
    return mistake && this.refusal(mistake);
  }

  /** A false space can also give valid YAML, in which a key has moved up a level or a map has become text. */
  private refuseMisplacedSpaces(): void {
    const spaces = misplacedSpaces(this.text);
    let next = 0;
    for (const event of spaces.length > 0 ? this.events : []) {
      if (event.type !== EVENT_ID.SCALAR || event.style !== SCALAR_STYLE.PLAIN) continue;
      while ((spaces[next]?.offset ?? Infinity) < event.valueStart) next++;
      const space = spaces[next];
      if (space && space.offset < event.valueEnd) throw this.refusal(space);
    }
  }

  private refusal({ offset, ...words }: PastedMistake): InputError {
    return new InputError({ code: 'invalid-yaml', ...this.position(offset), ...words });
  }

  /** kubectl lets the lines inside brackets and quotes start anywhere. More blanks there change no value. */
  private indent(offset: number): boolean {
    const start = this.text.lastIndexOf('\n', offset - 1) + 1;
    if (offset >= this.text.length || offset - start > 4 * LIMITS.depth) return false;
    this.text = `${this.text.slice(0, start)}${' '.repeat(offset - start + 8)}${this.text.slice(start)}`;
    return true;
  }
}

function offsetOf(event: Event | undefined): number {
  if (event === undefined) return -1;
  if (event.type === EVENT_ID.SCALAR) return event.valueStart;
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart - 1;
  return 'start' in event ? event.start : -1;
}

export function tooDeep(position: Position): InputError {
  const message = `The document is nested deeper than the limit of ${LIMITS.depth} levels.`;
  return new InputError({ code: 'input-too-deep', ...position, message });
}

function syntaxError(reason: string, position: Position): InputError {
  if (reason.includes('maxDepth')) return tooDeep(position);
  return new InputError({
    code: 'invalid-yaml',
    ...position,
    message: `This is not valid YAML or JSON: ${reason}.`,
    fix: 'Indent with spaces, close every quote and bracket, and quote text that holds ": " or " #".',
  });
}
