import { Environment, type ASTNode } from '@marcbachmann/cel-js';
import { messageOf } from '../../../core/findings/errors.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import { celFieldName } from '../../schema/index.js';
import { estimateCall } from './calls.js';
import { estimateMacro, type CelScope } from './macros.js';
import { OVERLOADS } from './signatures.js';
import {
  BOOL,
  DYN,
  listType,
  mapType,
  NO_ITEM,
  optionalType,
  STRING,
  typeName,
  unifyTypes,
  type CelType,
} from './types.js';
import { CelError, sizeAtPath, sizeOfType, type Estimate } from './value.js';
import type { ServerVerdict } from '../place.js';
import { compileDefect } from '../../schema/cel/program.js';

const TYPE_NAMES = new Set(['int', 'uint', 'double', 'bool', 'string', 'bytes', 'list', 'map', 'null_type', 'type']);

let parser: Environment | undefined;

export type Compiled =
  { type: CelType; cost: number; readsOldSelf: boolean } | { error: string; verdict: ServerVerdict };

/** Types and prices an expression as the API server does when it is given a CRD. */
export function compileCel(expression: string, self: CelType, optionalOldSelf = false): Compiled {
  let tree;
  try {
    parser ??= new Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true });
    tree = parser.parse(expression).ast;
  } catch (error) {
    const verdict = compileDefect(expression, error).code === 'unsupported-rule' ? 'unknown' : 'refuses';
    return { error: `It is not valid CEL: ${messageOf(error).replace('\n\n', '\n')}`, verdict };
  }
  const size = self.maxSize ?? 0;
  const oldSelf = { type: optionalOldSelf ? optionalType(self) : self, cost: 1, size, path: ['oldSelf'] };
  let readsOldSelf = false;
  const scope: CelScope = {
    self,
    variables: new Map([
      ['self', { type: self, cost: 1, size, path: ['self'] }],
      ['oldSelf', oldSelf],
    ]),
    estimate(node, inner) {
      const result = estimateNode(node, inner);
      readsOldSelf ||= result === oldSelf;
      if (/^(optional<)*nothing/.test(typeName(result.type)))
        throw new CelError('It reads from an empty list or map.', result.type);
      return result;
    },
  };
  try {
    const { type, cost } = scope.estimate(tree, scope);
    return { type, cost, readsOldSelf };
  } catch (error) {
    if (error instanceof CelError) return { error: error.message, verdict: error.isCertain ? 'refuses' : 'unknown' };
    throw error;
  }
}

function estimateNode(node: ASTNode, scope: CelScope): Estimate {
  const each = (nodes: readonly ASTNode[]): Estimate[] => nodes.map((part) => scope.estimate(part, scope));
  switch (node.op) {
    case 'value':
      return literal(node.args);
    case 'id':
      return variable(node.args, scope);
    case '.':
    case '.?':
      return select(scope.estimate(node.args[0], scope), node.args[1], node.op === '.?', scope.self);
    case 'list':
      return listLiteral(each(node.args), true);
    case 'map':
      return mapLiteral(each(node.args.map(([key]) => key)), each(node.args.map(([, value]) => value)));
    case '!_':
    case '-_':
      return estimateCall(node.op, each([node.args]), scope.self);
    case 'call':
      return node.args[0] === 'has'
        ? presence(node.args[1], scope)
        : estimateCall(node.args[0], each(node.args[1]), scope.self);
    case 'rcall': {
      const [name, target, parts] = node.args;
      const qualified = target.op === 'id' ? `${target.args}.${name}` : '';
      if (OVERLOADS.has(qualified)) return estimateCall(qualified, each(parts), scope.self);
      // Only format() takes a list of mixed types.
      const mixed = name === 'format' && parts.length === 1 && parts[0]?.op === 'list' ? parts[0].args : undefined;
      if (mixed) return estimateCall('.format', [...each([target]), listLiteral(each(mixed), false)], scope.self);
      return (
        estimateMacro(name, target, parts, scope) ?? estimateCall(`.${name}`, each([target, ...parts]), scope.self)
      );
    }
    default:
      return estimateCall(node.op, each(node.args), scope.self);
  }
}

const LITERAL_TYPES: Readonly<Record<string, string>> = { bigint: 'int', number: 'double', boolean: 'bool' };

function literal(value: unknown): Estimate {
  if (typeof value === 'string') return { type: STRING, cost: 0, size: Array.from(value).length, literal: value };
  if (ArrayBuffer.isView(value)) return { type: { name: 'bytes' }, cost: 0, size: value.byteLength };
  if (typeof value === 'bigint' && value >= 2n ** 63n) throw new CelError(`${value} is too large for an int.`);
  const name = value === null ? 'null' : (LITERAL_TYPES[typeof value] ?? 'uint');
  return { type: { name }, cost: 0, size: 1, literal: value };
}

function variable(name: string, { variables, self }: CelScope): Estimate {
  const known = variables.get(name);
  if (known) return known;
  if (TYPE_NAMES.has(name)) return { type: { name: 'type' }, cost: 1, size: self.maxSize ?? 0 };
  const advice = self.fields?.has(name) ? ` Did you mean "self.${name}"?` : didYouMean(name, variables.keys());
  throw new CelError(`There is no variable ${JSON.stringify(name)}: a rule reads self and oldSelf.${advice}`);
}

function select(from: Estimate, name: string, isOptional: boolean, self: CelType): Estimate {
  const isWrapped = from.type.name === 'optional';
  const found = fieldType(isWrapped ? (from.type.of?.[0] ?? DYN) : from.type, name);
  const type = isWrapped || isOptional ? optionalType(found) : found;
  if (isOptional) return { type, cost: from.cost + 1, size: sizeOfType(type) };
  const path = [...(from.path ?? []), name];
  return { type, cost: from.cost + 1, path, size: sizeAtPath(self, path) ?? sizeOfType(type) };
}

function fieldType(owner: CelType, name: string): CelType {
  if (owner.name === 'dyn') return DYN;
  if (owner.name === 'map' && unifyTypes(STRING, owner.of?.[0] ?? DYN)) return owner.of?.[1] ?? DYN;
  if (!owner.fields) throw new CelError(`A value of type ${typeName(owner)} has no field ${JSON.stringify(name)}.`);
  const escaped = celFieldName(name) === `__${name}__` ? `__${name}__` : name;
  const field = owner.fields.get(name) ?? owner.fields.get(escaped);
  if (field) return field;
  const dashed = [...owner.fields.keys()].find((key) => key.startsWith(`${name}__`));
  const advice = dashed === undefined ? didYouMean(name, owner.fields.keys()) : ` Did you mean "${dashed}"?`;
  throw new CelError(`There is no field ${JSON.stringify(name)} that CEL can read.${advice}`);
}

function presence([field, ...rest]: readonly ASTNode[], scope: CelScope): Estimate {
  if (field?.op !== '.' || rest.length > 0) throw new CelError('has() takes one field, as in has(self.name).');
  return { type: BOOL, cost: scope.estimate(field, scope).cost - 1, size: 1 };
}

function listLiteral(items: readonly Estimate[], mustBeAlike: boolean): Estimate {
  const type = listType(mustBeAlike ? commonType(items) : DYN);
  const entry = { key: 1, value: largest(items) };
  return { type, cost: totalCost(items) + 10, size: items.length, entry, literal: items.map((item) => item.type) };
}

function mapLiteral(keys: readonly Estimate[], values: readonly Estimate[]): Estimate {
  const cost = totalCost(keys) + totalCost(values) + 30;
  const entry = { key: largest(keys), value: largest(values) };
  return { type: mapType(commonType(keys), commonType(values)), cost, size: keys.length, entry };
}

const totalCost = (parts: readonly Estimate[]): number => parts.reduce((sum, { cost }) => sum + cost, 0);
const largest = (parts: readonly Estimate[]): number => parts.reduce((most, { size }) => Math.max(most, size), 0);

function commonType(parts: readonly Estimate[]): CelType {
  const first = parts[0]?.type ?? NO_ITEM;
  const odd = parts.find(({ type }) => typeName(type) !== typeName(first) || !unifyTypes(first, type));
  if (!odd) return first;
  throw new CelError(`A literal list or map cannot mix ${typeName(first)} and ${typeName(odd.type)}.`, first, odd.type);
}
