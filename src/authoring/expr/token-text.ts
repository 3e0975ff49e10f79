import { call, literal, misuse, read, type Node } from './nodes.js';

// A token holds its whole expression, so no table has to be shared between two loaded copies of the library.
// JSON and YAML must escape the control character in it, which gives away a token that was serialised.
const SEAL = '\u0001';
const TOKEN = new RegExp(`\\$\\{Airframe:(?:(text|value):([\\w-]+)${SEAL}|name:(\\w+))\\}`, 'g');
const SERIALISED = /\$\{Airframe:\w+:[\w-]+\\/;
// The start of a token: as it is, URL-encoded, and in base64 at each of the three offsets.
const TRACE_OF_TOKEN = /\$\{airframe:|%7Bairframe%3A|JHtBaXJmcmFtZT|R7QWlyZnJhbWU6|ke0FpcmZyYW1lO/i;

/** A string that carries an expression. A `text` token may be joined with other text; a `value` token stands alone. */
export function encodeToken(node: Node, use: 'text' | 'value'): string {
  return `\${Airframe:${use}:${Buffer.from(JSON.stringify(node)).toString('base64url')}${SEAL}}`;
}

/** The token for a resource's name. It is short, because cdk8s-plus cuts derived names to 63 characters. */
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
    if (holdsToken(piece)) throw SERIALISED.test(piece) ? serialised() : damaged();
    if (piece !== '') parts.push(literal(piece));
  };
  for (const { 0: token, 1: use, 2: payload = '', 3: resource, index } of text.matchAll(TOKEN)) {
    const node = resource ? read({ from: 'identity', resource }, 'name') : parse(payload);
    if (token === text) return node;
    if (use === 'value' || (use && /^\s*[[{]\s*"/.test(text))) throw serialised();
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
    'A token was cut, changed or encoded, here or in a library that it was passed to.',
    'Compute the text first, with text`…`, lower, replace or base64, and call token() last.',
  );
}

function serialised(): Error {
  return misuse(
    'An expression was written into JSON or YAML, which cannot escape a value that is not known yet.',
    'Use toJson({ … }). JSON is valid YAML too.',
  );
}

/** Another library's complaint about a token, in the user's terms. */
export function explainTokens(message: string): { readonly message: string; readonly fix?: string } {
  const own = message.replace(/^Failed serializing construct at path .*?': (Error: )?/, '');
  if (!holdsToken(own)) return { message: own };
  return {
    message: own.replace(TOKEN, 'token(…)'),
    fix: 'The library computes with this value, which a token does not allow. Give it a fixed one, and set the field with addJsonPatch.',
  };
}
