import type { ASTNode } from '@marcbachmann/cel-js';
import { environment, OWN_FUNCTIONS, PREFIX } from './environment.js';
import { unifiedSpelling } from './field-names.js';

const QUANTIFIERS: Readonly<Record<string, string>> = {
  all: 'all',
  exists: 'exists',
  exists_one: 'exists_one',
  existsOne: 'exists_one',
};

/**
 * Restates a Kubernetes rule in the CEL that cel-js runs: with our functions and equality, and without the macros that
 * it lacks.
 */
export class Rewriter {
  readonly variables = new Set<string>();
  readonly source: string;

  constructor(expression: string) {
    this.source = this.#print(environment().parse(expression).ast);
  }

  readonly #print = (node: ASTNode): string => {
    const print = this.#print;
    switch (node.op) {
      case 'value':
        return node.input.slice(node.start, node.end);
      case 'id':
        this.variables.add(node.args);
        return node.args;
      case '.':
      case '.?':
        return this.#select(node.args, node.op);
      case '[]':
      case '[?]':
        return `${print(node.args[0])}${node.op.slice(0, -1)}${print(node.args[1])}]`;
      case 'list':
        return `[${node.args.map(print).join(', ')}]`;
      case 'map':
        // cel-js makes a plain object of a literal, which loses int keys and "constructor".
        return `${PREFIX}toMap([${node.args.map((pair) => `[${pair.map((part) => `dyn(${print(part)})`).join(', ')}]`).join(', ')}])`;
      case '?:':
        return `(${print(node.args[0])} ? ${print(node.args[1])} : ${print(node.args[2])})`;
      case '!_':
      case '-_':
        return `(${node.op[0]}${print(node.args)})`;
      case 'call':
        return this.#call(...node.args);
      case 'rcall':
        return this.#method(...node.args);
      case '+':
        return this.#sum(node.args);
      default:
        return this.#binary(node.op, print(node.args[0]), print(node.args[1]));
    }
  };

  #select([object, spelling]: readonly [ASTNode, string], dot: string): string {
    return `${this.#print(object)}${dot}${unifiedSpelling(spelling)}`;
  }

  #sum(operands: readonly ASTNode[]): string {
    const [left, right] = operands.map(this.#print);
    if (operands.some(({ op }) => op === 'value')) return `(${left} + ${right})`;
    const first = `${PREFIX}first`;
    return `cel.bind(${first}, ${left}, ${PREFIX}merged(${first}, ${first} + ${right}))`;
  }

  #binary(operator: string, left: string, right: string): string {
    if (operator === 'in') return `${PREFIX}in(${left}, ${right})`;
    if (operator !== '==' && operator !== '!=') return `(${left} ${operator} ${right})`;
    return `(${operator === '!=' ? '!' : ''}${PREFIX}equal(${left}, ${right}))`;
  }

  #call(name: string, args: readonly ASTNode[]): string {
    const [first] = args;
    // The has() of cel-js takes only a chain of names.
    if (name === 'has' && args.length === 1 && first?.op === '.' && !isPlainPath(first)) {
      return `${this.#select(first.args, '.?')}.hasValue()`;
    }
    return `${OWN_FUNCTIONS.has(name) ? PREFIX : ''}${name}(${args.map(this.#print).join(', ')})`;
  }

  #method(name: string, receiver: ASTNode, args: readonly ASTNode[]): string {
    const qualified = receiver.op === 'id' ? `${receiver.args}_${name}` : '';
    if (OWN_FUNCTIONS.has(qualified)) return this.#call(qualified, args);
    return this.#macro(name, receiver, args) ?? `${this.#print(receiver)}.${this.#call(name, args)}`;
  }

  #macro(name: string, receiver: ASTNode, args: readonly ASTNode[]): string | undefined {
    const isTransform = name === 'transformList' || name === 'transformMap';
    const isOptional = (name === 'optMap' || name === 'optFlatMap') && args.length === 2;
    if (!isOptional && !((isTransform || Object.hasOwn(QUANTIFIERS, name)) && args.length >= 3)) return undefined;
    const [range, key, value, ...bodies] = [receiver, ...args].map(this.#print);
    const item = `${PREFIX}item`;
    if (isOptional) {
      const result = name === 'optMap' ? `optional.of(${value})` : value;
      return `cel.bind(${item}, ${range}, ${item}.hasValue() ? dyn(cel.bind(${key}, ${item}.value(), ${result})) : dyn(optional.none()))`;
    }
    if (name === 'transformMap') bodies.push(`[dyn(${key}), dyn(${bodies.pop()})]`);
    const bound = bodies.map((body) => `cel.bind(${key}, ${item}[0], cel.bind(${value}, ${item}[1], ${body}))`);
    const loop = `${PREFIX}pairs(${range}).${QUANTIFIERS[name] ?? 'map'}(${item}, ${bound.join(', ')})`;
    return name === 'transformMap' ? `${PREFIX}toMap(${loop})` : loop;
  }
}

function isPlainPath(node: ASTNode): boolean {
  return node.op === '.' ? isPlainPath(node.args[0]) : node.op === 'id';
}
