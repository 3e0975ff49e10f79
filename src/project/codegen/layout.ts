import { propertyKey, stringLiteral, templateText } from './source-text.js';

/** Source text that is put on one line where it fits, and broken where it does not. */
export type SourceCode =
  | string
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'member'; readonly key: string; readonly value: SourceCode }
  | { readonly kind: 'chain'; readonly head: SourceCode; readonly calls: readonly SourceCode[] }
  | Group;

interface Group {
  readonly kind: 'group';
  readonly open: string;
  readonly items: readonly SourceCode[];
  readonly close: string;
  /** One item a line, even where they would fit on one. */
  readonly isBlock?: boolean;
  /** @default a comma */
  readonly separator?: string;
}

const WIDTH = 120;
const STEP = '  ';

export function object(members: readonly (readonly [string, SourceCode])[], isBlock = false): SourceCode {
  const items = members.map(([name, value]): SourceCode => {
    // A plain __proto__ in an object literal would set its prototype.
    return { kind: 'member', key: name === '__proto__' ? "['__proto__']" : propertyKey(name), value };
  });
  return { kind: 'group', open: '{', items, close: '}', isBlock: isBlock && items.length > 0 };
}

/** The type of an object. `mark` makes each member optional. */
export function objectType(members: readonly (readonly [string, SourceCode])[], mark: '' | '?'): SourceCode {
  const items = members.map(([name, value]): SourceCode => ({ kind: 'member', key: propertyKey(name) + mark, value }));
  return { kind: 'group', open: '{', items, close: '}', separator: ';' };
}

export function list(items: readonly SourceCode[]): SourceCode {
  return { kind: 'group', open: '[', items, close: ']' };
}

/** A call. A last argument in brackets stays on the call's line, as in `z.object({`. */
export function call(name: string, ...parts: SourceCode[]): SourceCode {
  const last = parts.at(-1);
  const before = parts.slice(0, -1);
  if (
    typeof last === 'object' &&
    last.kind === 'group' &&
    /^[{[]$/.test(last.open) &&
    before.every((part) => typeof part === 'string')
  ) {
    return { ...last, open: `${name}(${[...before, last.open].join(', ')}`, close: `${last.close})` };
  }
  return { kind: 'group', open: `${name}(`, items: parts, close: ')' };
}

/** `code` with text in front of it, which stays on its first line. */
export function prefixed(start: string, code: SourceCode): SourceCode {
  if (typeof code === 'string') return start + code;
  if (code.kind === 'group') return { ...code, open: start + code.open };
  return code.kind === 'chain' ? { ...code, head: prefixed(start, code.head) } : start + flat(code);
}

/** `code` with text after it, which stays on its last line. */
export function suffixed(code: SourceCode, end: string): SourceCode {
  return typeof code === 'object' && code.kind === 'group' ? { ...code, close: code.close + end } : flat(code) + end;
}

export function chain(head: SourceCode, calls: readonly SourceCode[]): SourceCode {
  if (typeof head === 'object' && head.kind === 'chain') return { ...head, calls: [...head.calls, ...calls] };
  return calls.length === 0 ? head : { kind: 'chain', head, calls };
}

/** A JSON value, or undefined, as source text. */
export function data(value: unknown): SourceCode {
  return dataWith(value, (text) => ({ kind: 'text', text }));
}

/** The same, with each text of several lines as a template literal that keeps them. */
export function verbatim(value: unknown): SourceCode {
  return dataWith(value, (text) => (/\n./.test(text) ? `\`${templateText(text)}\`` : quoted(text)));
}

function dataWith(value: unknown, printText: (text: string) => SourceCode): SourceCode {
  if (typeof value === 'string') return printText(value);
  if (Array.isArray(value)) return list(value.map((item) => dataWith(item, printText)));
  if (typeof value !== 'object' || value === null) return String(value);
  return object(Object.entries(value).map(([name, member]) => [name, dataWith(member, printText)]));
}

/** Prints code on one line. A block is padded so that it never fits. */
export function flat(code: SourceCode): string {
  if (typeof code === 'string') return code;
  if (code.kind === 'text') return quoted(code.text);
  if (code.kind === 'member')
    return code.value === code.key && /^(?!(?:true|false|null|string|number|boolean|unknown)$)[\w$]+$/.test(code.key)
      ? code.key
      : `${code.key}: ${flat(code.value)}`;
  if (code.kind === 'chain') return [code.head, ...code.calls].map(flat).join('');
  const pad = code.isBlock ? ' '.repeat(WIDTH) : code.open.endsWith('{') && code.items.length > 0 ? ' ' : '';
  return `${code.open}${pad}${code.items.map(flat).join(`${code.separator ?? ','} `)}${pad}${code.close}`;
}

/**
 * Prints code, breaking what does not fit. `column` is where the code starts on its first line, and `indent` is that
 * line's indentation.
 */
export function print(code: SourceCode, indent: string, column: number): string {
  const line = flat(code);
  if (typeof code === 'string' || (column + line.length < WIDTH && !line.includes('\n'))) return line;
  const inner = indent + STEP;
  switch (code.kind) {
    case 'text':
      return wrap(code.text, Math.max(WIDTH - column - 8, 40))
        .map(quoted)
        .join(` +\n${inner}`);
    case 'member':
      return `${code.key}: ${print(code.value, indent, column + code.key.length + 2)}`;
    case 'group': {
      if (code.items.length === 0) return line;
      const items = code.items.map((item) => `${inner}${print(item, inner, inner.length)}${code.separator ?? ','}\n`);
      return `${code.open}\n${items.join('')}${indent}${code.close}`;
    }
    case 'chain': {
      const head = print(code.head, indent, column);
      const calls = code.calls.map(flat).join('');
      const isOpen = head.includes('\n');
      if (isOpen && indent.length + calls.length + 3 < WIDTH) return head + calls;
      return head + code.calls.map((part) => `\n${inner}${print(part, inner, inner.length)}`).join('');
    }
  }
}

/** A string literal, in double quotes where that saves escapes, as in CEL rules. */
function quoted(text: string): string {
  const literal = stringLiteral(text);
  return text.includes("'") && !text.includes('"') ? `"${literal.slice(1, -1).replaceAll("\\'", "'")}"` : literal;
}

/** Cuts a long text into pieces that end after a line break or a space. */
function wrap(text: string, width: number): string[] {
  const pieces = [''];
  for (const word of text.split(/(?<=[ \n])(?![ \n])/)) {
    const last = pieces.at(-1) ?? '';
    if (last !== '' && (last.includes('\n') || last.length + word.length > width)) pieces.push(word);
    else pieces[pieces.length - 1] = last + word;
  }
  return pieces;
}
