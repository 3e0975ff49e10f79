import { misuse } from './misuse.js';
import { call, literal, read, type Node } from './nodes.js';

// A token holds its whole expression, so no table has to be shared between two loaded copies of the library.
const TOKEN = /\$\{Airframe:(text|value|name):([\w-]+)\}/g;
const TRACE_OF_TOKEN = /\$\{airframe:|%7Bairframe%3A/i;

/** A `text` token may be joined with other text. A `value` token stands for a whole value of any type. */
export function encodeToken(node: Node, use: 'text' | 'value'): string {
  return `\${Airframe:${use}:${Buffer.from(JSON.stringify(node)).toString('base64url')}}`;
}

/** Short, because cdk8s-plus cuts the names that it derives from it to 63 characters. */
export function nameToken(resource: string): string {
  return `\${Airframe:name:${resource}}`;
}

export function holdsToken(text: string): boolean {
  return TRACE_OF_TOKEN.test(text);
}

/** The expression that a string stands for: itself, unless there are tokens in it. */
export function decodeTokens(text: string): Node {
  if (!holdsToken(text)) return literal(text);
  const parts: Node[] = [];
  let end = 0;
  const addText = (piece: string): void => {
    if (holdsToken(piece)) throw damaged();
    if (piece !== '') parts.push(literal(piece));
  };
  for (const { 0: token, 1: use, 2: payload = '', index } of text.matchAll(TOKEN)) {
    const node = use === 'name' ? read({ from: 'identity', resource: payload }, 'name') : parse(payload);
    if (token === text) return node;
    if (use === 'value' || /^\s*[[{]\s*"/.test(text)) {
      throw misuse(
        'An expression went through JSON.stringify, which cannot escape a value that is not known yet.',
        'Use toJson({ … }).',
      );
    }
    addText(text.slice(end, index));
    parts.push(node);
    end = index + token.length;
  }
  addText(text.slice(end));
  return call('text', ...parts);
}

function parse(payload: string): Node {
  try {
    return JSON.parse(Buffer.from(payload, 'base64url').toString()) as Node;
  } catch {
    throw damaged();
  }
}

function damaged(): Error {
  return misuse(
    'A token was cut or changed by a string method, here or in a library that it was passed to.',
    'Compute the text first, with text`…`, lower or replace, and call token() last.',
  );
}
