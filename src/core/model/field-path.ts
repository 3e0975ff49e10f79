import type { FieldPath } from './json.js';

const LARGEST_INDEX = 2 ** 32 - 1;

/** Why a text is no field path, such as `unexpected '.' at position 4`. */
interface FieldPathProblem {
  readonly problem: string;
}

/**
 * Parses a field path as Crossplane writes it: `spec.rules[0].port`, or `metadata.labels[a.b/c]`. Only digits in
 * brackets are a position in a list. The wildcard `[*]` is the key `*`.
 */
export function parseFieldPath(text: string): FieldPath | FieldPathProblem {
  const path: (string | number)[] = [];
  const refuse = (what: string, at: number): FieldPathProblem => ({ problem: `${what} at position ${at}` });
  for (let at = 0; at < text.length;) {
    const found = text.slice(at).search(/[.[\]]/);
    const end = found < 0 ? text.length : at + found;
    if (end > at) path.push(unquoted(text.slice(at, end)));
    at = end + 1;
    if (text[end] === ']') return refuse("unexpected ']'", end);
    if (text[end] === '.' && (end === 0 || at === text.length)) return refuse("unexpected '.'", end);
    if (text[end] === '.' && (text[at] === '.' || text[at] === '[')) return refuse(`unexpected '${text[at]}'`, at);
    if (text[end] !== '[') continue;
    const close = text.indexOf(']', at);
    if (close < 0) return refuse("unterminated '['", end);
    const inside = text.slice(at, close);
    if (inside === '') return refuse("unexpected ']'", at);
    if (inside.includes('[')) return refuse("unexpected '['", at + inside.indexOf('['));
    path.push(/^\d+$/.test(inside) && Number(inside) <= LARGEST_INDEX ? Number(inside) : unquoted(inside));
    at = close + 1;
  }
  return path;
}

/** A path as Crossplane writes it. */
export function formatFieldPath(path: FieldPath): string {
  return path
    .map((step) => (typeof step === 'number' || step === '*' || step.includes('.') ? `[${step}]` : `.${step}`))
    .join('')
    .replace(/^\./, '');
}

function unquoted(key: string): string {
  let [start, end] = [0, key.length];
  while (start < end && `'"`.includes(key.charAt(start))) start++;
  while (start < end && `'"`.includes(key.charAt(end - 1))) end--;
  return key.slice(start, end);
}
