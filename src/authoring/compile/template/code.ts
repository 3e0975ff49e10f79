import type { FieldPath } from '../../../core/model/json.js';

/** One operand of a Go template: a constant, a variable, a field chain, or a call in parentheses. */
export type Code = string;

export const ABSENT_CODE: Code = '$absent';
const WIDTH = 70;
const PLAIN = /^[\w ./-]*$/;
const IDENTIFIER = /^[A-Za-z_]\w*$/;

/** A string literal, the only way for text into a template. It is printable ASCII, which survives YAML and JSON. */
export function quote(text: string): Code {
  if (PLAIN.test(text)) return `"${text}"`;
  const escaped = text.replace(/["\\]|[^ -~]/gu, (char) => {
    if (char === '"' || char === '\\') return `\\${char}`;
    if (char === '\n') return '\\n';
    const point = (char.codePointAt(0) ?? 0).toString(16);
    return point.length > 4 ? `\\U${point.padStart(8, '0')}` : `\\u${point.padStart(4, '0')}`;
  });
  return `"${escaped}"`;
}

export function invoke(name: string, ...args: readonly Code[]): Code {
  return args.length === 0 ? name : `(${name} ${args.join(' ')})`;
}

/** A call without its parentheses, for where it is the whole pipeline. */
export function bare(code: Code): string {
  return code.endsWith(')') ? code.slice(1, -1) : code;
}

export function present(code: Code): Code {
  return invoke('ne', code, 'nil');
}

export function every(tests: readonly Code[]): Code {
  return tests.length === 1 ? tests.join('') : invoke('and', ...tests);
}

/** A call of `dict` with one key on each line, so that a changed value is a changed line. */
export function dict(entries: readonly (readonly [string, Code])[]): Code {
  const pairs = entries.map((entry) => `${quote(entry[0])} ${entry[1]}`);
  return pairs.length === 1 && fits(pairs) ? invoke('dict', ...pairs) : lines('dict', pairs);
}

export function list(items: readonly Code[]): Code {
  return fits(items) ? invoke('list', ...items) : lines('list', items);
}

function fits(parts: readonly string[]): boolean {
  const line = parts.join(' ');
  return line.length <= WIDTH && !line.includes('\n');
}

function lines(name: string, parts: readonly string[]): Code {
  return parts.length === 0 ? name : `(${name}\n  ${parts.join('\n').replaceAll('\n', '\n  ')})`;
}

/** Reads a path, giving nil wherever it breaks off. A plain chain fails on a null, so `passesNull` adds parentheses. */
export function access(base: Code, path: FieldPath, passesNull: boolean): Code {
  return path.reduce<Code>((code, step, at) => {
    if (typeof step === 'number') {
      // `index` fails past the end of a list, so the list is read only when it is long enough.
      const items = invoke('or', code, 'list');
      if (step === 0) return invoke('first', items);
      return `(first (or (and (gt (len ${items}) ${step}) (slice ${items} ${step})) list))`;
    }
    if (!IDENTIFIER.test(step)) return invoke('index', invoke('or', code, 'dict'), quote(step));
    const needsParentheses = !/^[$(]/.test(code) || (passesNull && at > 0 && !code.endsWith(')'));
    return needsParentheses ? `(${code}).${step}` : `${code}.${step}`;
  }, base);
}
