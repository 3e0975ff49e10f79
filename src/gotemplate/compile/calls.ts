import { callCheap, callEquals, callWeighed, CHEAP_CALLS, CONVERSIONS, failAt } from '../evaluate/calls.js';
import { callSet, makeDict, makeList, SetSite, type CallSite } from '../evaluate/calls.js';
import { FUNCTIONS } from '../functions/index.js';
import type { Parameter } from '../functions/signature.js';
import { exceeded, LIMITS } from '../limits.js';
import { run } from '../run.js';
import type { Operand } from '../syntax/nodes.js';
import { equalsNil } from '../values/compare.js';
import { Shape } from '../values/shape.js';
import { isTrue } from '../values/value.js';
import { interned, type Expression, type Scope } from './scope.js';

export interface Argument extends Expression {
  /** Absent for the value that is piped in. */
  readonly operand?: Operand;
  /** Which absence a missing value came from. */
  readonly absence: string;
}

const PREDICATES = new Set(['eq', 'ne', 'lt', 'le', 'gt', 'ge', 'has', 'hasKey', 'kindIs', 'empty']);

export function failing(line: number, reason: string, scope: Scope): Expression {
  return { code: scope.call(failAt, scope.constant(line), scope.constant(reason)) };
}

function refuseArguments(site: CallSite): never {
  run.site = site;
  return exceeded('arguments', 'arguments in one call');
}

/** Code that tells whether Go takes the value for true. */
export function truthOf({ code, type }: Expression, scope: Scope): string {
  return type === 'bool' ? code : scope.call(isTrue, code);
}

/** An argument as its function takes it. */
function converted({ operand, code, type }: Argument, wanted: Parameter, site: CallSite, scope: Scope): string {
  if (wanted === 'any' || wanted === type) return code;
  if (operand?.type === 'number') {
    const { int, float } = operand.value;
    const number = wanted === 'float64' ? float : wanted === 'int' && int !== undefined ? Number(int) : undefined;
    // A table takes 0 and -0 for one key.
    if (number !== undefined) return Object.is(number, -0) ? '(-0)' : scope.constant(number);
  }
  return scope.call(CONVERSIONS[wanted], scope.constant(site), code);
}

/** `and` and `or` evaluate no argument after the one that decides. */
function compileLazy(args: readonly Argument[], operator: '&&' | '||', scope: Scope): Expression {
  if (args.every(({ type }) => type === 'bool'))
    return { code: `(${args.map(({ code }) => code).join(operator)})`, type: 'bool' };
  const tests = args.map(({ code, type }, at) =>
    at === args.length - 1 ? `(t=${code})` : truthOf({ code: `(t=${code})`, type }, scope),
  );
  return { code: `(${tests.join(operator)},t??undefined)` };
}

const codeOf = (args: readonly Argument[]): string => args.map(({ code }) => code).join();

/** A `dict` whose keys are constants that all differ. */
function compileDict(args: readonly Argument[], scope: Scope): Expression | undefined {
  const keys = new Set<string>();
  for (const { operand } of args.filter((_, at) => at % 2 === 0))
    if (operand?.type === 'constant' && typeof operand.value === 'string') keys.add(interned(operand.value));
  if (2 * keys.size !== args.length) return undefined;
  const values = codeOf(args.filter((_, at) => at % 2 === 1));
  return { code: scope.call(makeDict, scope.constant(Shape.of([...keys])), values) };
}

function compileEquals(left: Argument, right: Argument, site: CallSite, scope: Scope): string {
  if (right.operand?.type === 'nil') return scope.call(equalsNil, left.code);
  return scope.call(callEquals, scope.constant(site), left.code, right.code);
}

function compileSet(site: CallSite, args: readonly Argument[], scope: Scope): Expression {
  const [map, key, value] = args as [Argument, Argument, Argument];
  const own = scope.constant(new SetSite(site.line, 'set', site.call));
  const [target, name] = [converted(map, 'map', site, scope), converted(key, 'string', site, scope)];
  return { code: scope.call(callSet, own, target, name, value.code) };
}

/** The commonest functions, which need no general call. */
function compileInPlace(site: CallSite, args: readonly Argument[], scope: Scope): Expression | undefined {
  const [first, second] = args as [Argument, Argument];
  switch (site.calling) {
    case 'and':
      return compileLazy(args, '&&', scope);
    case 'or':
      return compileLazy(args, '||', scope);
    case 'not':
      return { code: `(!${truthOf(first, scope)})`, type: 'bool' };
    case 'eq':
      return args.length === 2 ? { code: compileEquals(first, second, site, scope), type: 'bool' } : undefined;
    case 'ne':
      return { code: `(!${compileEquals(first, second, site, scope)})`, type: 'bool' };
    case 'set':
      return compileSet(site, args, scope);
    case 'list':
      return { code: scope.call(makeList, codeOf(args)) };
    case 'dict':
      return compileDict(args, scope);
    default:
      return undefined;
  }
}

export function compileCall(name: string, args: readonly Argument[], line: number, scope: Scope): Expression {
  const { parameters, rest, call, cheap } = FUNCTIONS.get(name)!;
  if (args.length < parameters.length || (!rest && args.length > parameters.length)) {
    const wanted = `${rest ? 'at least ' : ''}${parameters.length}`;
    return failing(line, `wrong number of args for ${name}: want ${wanted} got ${args.length}`, scope);
  }
  const site: CallSite = { line, calling: name, call };
  if (args.length > LIMITS.arguments) return { code: scope.call(refuseArguments, scope.constant(site)) };
  const inPlace = compileInPlace(site, args, scope);
  if (inPlace) return inPlace;
  const values = args.map((argument, at) => converted(argument, parameters[at] ?? rest!, site, scope));
  const caller = cheap ? (CHEAP_CALLS[args.length] ?? callCheap) : callWeighed;
  const code = scope.call(caller, scope.constant(site), values.join());
  return { code, type: PREDICATES.has(name) ? 'bool' : undefined };
}
