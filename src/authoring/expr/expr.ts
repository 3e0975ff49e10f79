import { ABSENT, call, literal, misuse, NULL, type FunctionName, type Node } from './nodes.js';
import { fieldOf } from './objects.js';
import { decodeTokens, encodeToken, holdsToken } from './token-text.js';
import type { Expr } from './types.js';

const NODE = Symbol.for('cdk8s-airframe.node');

export function isExpr(value: unknown): value is { readonly [NODE]: Node } {
  return typeof value === 'function' && NODE in value;
}

/** The target is a function so that `expr.map(…)` reaches a trap that can explain itself. It returns the node. */
const TRAPS: ProxyHandler<() => Node> = {
  has: (_, key) => key === NODE || refuse('tested with "in"', 'Use isPresent(expr.field).'),
  get: (target, key) => (typeof key === 'symbol' ? symbolOf(target(), key) : propertyOf(target(), key)),
  set: () => refuse('assigned to', 'Build a new value with merge.'),
  ownKeys: () => refuse('spread, and its keys cannot be listed', 'Use merge(expr, { … }) or entries(expr).'),
  apply: (target) => {
    const node = target();
    const method = node.op === 'read' || node.op === 'field' ? String(node.path.at(-1)) : 'it';
    throw misuse(
      `An Expr has no methods, so ${method}() cannot be called: its value is known only in the cluster.`,
      'Use the functions of cdk8s-airframe, such as map, join, lower and replace, and only inside a Variant.',
    );
  },
};

/** Wraps a node so that property access reads a field, and whatever else JavaScript tries is an error. */
export function exprOf<T>(node: Node): Expr<T> {
  Object.freeze(node);
  return new Proxy(() => node, TRAPS) as unknown as Expr<T>;
}

/** The expression for a call of one of the template's functions. */
export function apply<T>(name: FunctionName, ...args: readonly unknown[]): Expr<T> {
  return exprOf(call(name, ...args.map(nodeOf)));
}

function refuse(how: string, fix: string): never {
  throw misuse(`An Expr cannot be ${how}: its value is known only in the cluster.`, fix);
}

function symbolOf(node: Node, key: symbol): unknown {
  if (key === NODE) return node;
  if (key === Symbol.iterator) return () => refuse('looped over or spread', 'Use map, concat or new Each(…).');
  if (key !== Symbol.toPrimitive) return undefined;
  return (hint: string) =>
    hint === 'string'
      ? refuse(
          'turned into a JavaScript string',
          'Use text`…`. For the key of a map, or where a library wants a string, use token(expr). For the id of a construct, use Each.',
        )
      : refuse('used with an operator', 'Use add, mul, gt, eq or text`…`.');
}

function propertyOf(node: Node, key: string): unknown {
  if (key === 'then' || key === 'constructor') return undefined;
  // JsonPatch copies its values as JSON.
  if (key === 'toJSON') return () => encodeToken(node, 'value');
  return exprOf(fieldOf(node, key));
}

/** The node for any input: plain data, expressions and tokens, mixed at any depth. */
export function nodeOf(input: unknown): Node {
  if (isExpr(input)) return input[NODE];
  if (input === undefined) return ABSENT;
  if (input === null) return NULL;
  if (typeof input === 'string') return decodeTokens(wellFormed(input));
  if (typeof input === 'boolean') return literal(input);
  if (typeof input === 'number') return literal(exact(input));
  if (Array.isArray(input)) return { op: 'list', items: Array.from(input, nodeOf) };
  if (!isPlainObject(input)) {
    const found = typeof input === 'object' ? input.constructor.name : typeof input;
    throw misuse(
      `A ${found} cannot be written into a resource.`,
      'Pass text, a number, a boolean, a list or an object.',
    );
  }
  const fixed: [string, Node][] = [];
  const withTokens: [string, unknown][] = [];
  for (const key of Object.keys(input)) {
    const value = input[key];
    if (value === undefined) continue;
    if (holdsToken(key)) withTokens.push([key, value]);
    else fixed.push([wellFormed(key), nodeOf(value)]);
  }
  const object: Node = { op: 'object', entries: fixed };
  if (withTokens.length === 0) return object;
  // A key that is written out wins, so that no request can replace its value.
  const computed = withComputedKeys(withTokens);
  return fixed.length === 0 ? computed : call('merge', computed, object);
}

/** The map for entries whose keys hold tokens. cdk8s sorts such keys by the random ids in them, so this sorts again. */
function withComputedKeys(entries: readonly (readonly [string, unknown])[]): Node {
  const withoutIds = (node: Node): string => JSON.stringify(node).replace(/"(id|item|loop)":"\w+"/g, '');
  const items = entries.map(([key, value]) => nodeOf({ key, value }));
  return call('fromEntries', { op: 'list', items: items.sort((a, b) => (withoutIds(a) < withoutIds(b) ? -1 : 1)) });
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function wellFormed(text: string): string {
  if (!/\p{Cs}/u.test(text)) return text;
  throw misuse(`The text ${JSON.stringify(text)} holds half of a character.`, 'Do not cut text inside an emoji.');
}

function exact(value: number): number {
  if (Number.isNaN(value)) {
    throw misuse(
      'A number is NaN, which is what arithmetic on a token gives.',
      'Use add or mul, and call token() last.',
    );
  }
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  throw misuse(`The number ${value} is past 2^53, where Crossplane rounds.`, 'Pass it as text.');
}
