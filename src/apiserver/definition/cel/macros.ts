import type { ASTNode } from '@marcbachmann/cel-js';
import {
  BOOL,
  DYN,
  INT,
  listType,
  mapType,
  NO_ITEM,
  optionalType,
  typeName,
  unifyTypes,
  type CelType,
} from './types.js';
import { CelError, sizeAtPath, sizeOfType, times, type Estimate } from './value.js';

export interface CelScope {
  readonly self: CelType;
  readonly variables: ReadonlyMap<string, Estimate>;
  estimate(node: ASTNode, scope: CelScope): Estimate;
}

/** By name and number of arguments: how many variables each macro binds, and what one turn of its loop costs. */
const LOOPS = new Map<string, { variables: number; turn: number; gives: 'bool' | 'same' | 'list' | 'map' }>([
  ['all/2', { variables: 1, turn: 3, gives: 'bool' }],
  ['all/3', { variables: 2, turn: 3, gives: 'bool' }],
  ['exists/2', { variables: 1, turn: 4, gives: 'bool' }],
  ['exists/3', { variables: 2, turn: 4, gives: 'bool' }],
  ['exists_one/2', { variables: 1, turn: 2, gives: 'bool' }],
  ['exists_one/3', { variables: 2, turn: 2, gives: 'bool' }],
  ['existsOne/3', { variables: 2, turn: 2, gives: 'bool' }],
  ['filter/2', { variables: 1, turn: 13, gives: 'same' }],
  ['map/2', { variables: 1, turn: 12, gives: 'list' }],
  ['map/3', { variables: 1, turn: 12, gives: 'list' }],
  ['transformList/3', { variables: 2, turn: 12, gives: 'list' }],
  ['transformList/4', { variables: 2, turn: 12, gives: 'list' }],
  ['transformMap/3', { variables: 2, turn: 3, gives: 'map' }],
  ['transformMap/4', { variables: 2, turn: 3, gives: 'map' }],
]);

/** Types and prices a macro such as `all` or `map`. Undefined if the call is no macro. */
export function estimateMacro(name: string, target: ASTNode, parts: ASTNode[], scope: CelScope): Estimate | undefined {
  if ((name === 'optMap' || name === 'optFlatMap') && parts.length === 2)
    return mapOptional(name, target, parts, scope);
  const loop = LOOPS.get(`${name}/${parts.length}`);
  if (!loop) return undefined;
  const range = scope.estimate(target, scope);
  const [key, value] = entryOf(name, range, scope.self);
  const single = range.type.name === 'list' ? value : key;
  const inner = withVariables(scope, parts, loop.variables === 1 ? [single] : [key, value]);
  const bodies = parts.slice(loop.variables).map((part) => scope.estimate(part, inner));
  const result = loop.gives === 'same' ? single : (bodies.at(-1) ?? single);
  const tests = loop.gives === 'bool' || loop.gives === 'same' ? bodies : bodies.slice(0, -1);
  const notBool = tests.find(({ type }) => !unifyTypes(BOOL, type));
  if (notBool) throw new CelError(`The condition of ${name}() gives ${typeName(notBool.type)}, not bool.`);
  const turn = bodies.reduce((sum, body) => sum + body.cost, loop.turn);
  const cost = range.cost + times(range.size, turn);
  if (loop.gives === 'bool') return { type: BOOL, cost: cost + (/one/i.test(name) ? 2 : 1), size: 1 };
  if (loop.gives === 'map') return { type: mapType(key.type, result.type), cost: cost + 31, size: range.size };
  return { type: listType(result.type), cost: cost + 11, size: range.size };
}

function entryOf(macro: string, { type, path = [], entry }: Estimate, self: CelType): [Estimate, Estimate] {
  if (!['list', 'map', 'dyn'].includes(type.name) || type.of?.[0] === NO_ITEM) {
    throw new CelError(`${macro}() needs a list or a map, not ${typeName(type)}.`, type);
  }
  const variable = (of: CelType, step: string, known = Infinity): Estimate => {
    const size = sizeAtPath(self, [...path, step]) ?? Math.min(sizeOfType(of), known);
    return { type: of, cost: 1, path: [...path, step], size };
  };
  const [first = DYN, second = DYN] = type.of ?? [];
  return type.name === 'list'
    ? [variable(INT, '@indices'), variable(first, '@items', entry?.value)]
    : [variable(first, '@keys', entry?.key), variable(second, '@values', entry?.value)];
}

function withVariables(scope: CelScope, parts: readonly ASTNode[], values: readonly Estimate[]): CelScope {
  const named = new Map<string, Estimate>();
  for (const [at, value] of values.entries()) {
    const part = parts[at];
    if (part?.op !== 'id' || named.has(part.args)) throw new CelError("A macro's variables must be distinct names.");
    named.set(part.args, value);
  }
  return { ...scope, variables: new Map([...scope.variables, ...named]) };
}

function mapOptional(name: string, target: ASTNode, parts: ASTNode[], scope: CelScope): Estimate {
  const { type, cost } = scope.estimate(target, scope);
  const [held] = type.name === 'optional' ? (type.of ?? []) : [];
  if (!held || !parts[1]) throw new CelError(`${name}() needs an optional value, not ${typeName(type)}.`);
  const body = scope.estimate(parts[1], withVariables(scope, parts, [{ type: held, cost: 1, size: sizeOfType(held) }]));
  const result = name === 'optMap' ? optionalType(body.type) : body.type;
  if (result.name !== 'optional') throw new CelError('The expression of optFlatMap() must give an optional value.');
  return { type: result, cost: 2 * cost + body.cost + 13, size: sizeOfType(result) };
}
