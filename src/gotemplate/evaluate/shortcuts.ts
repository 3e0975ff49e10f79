// The calls that make up most of a template, compiled without the general machinery; and `and` and `or`, which are lazy.
import { run, type Site } from '../run.js';
import { compareStrings } from '../values/bytes.js';
import { equals, equalsNil } from '../values/compare.js';
import { Dict, LiteralKey } from '../values/dict.js';
import { writable } from '../values/maps.js';
import { Shape } from '../values/shape.js';
import { isTrue, kindOf, type GoMap, type Value } from '../values/value.js';
import type { Argument } from './calls.js';
import type { Expression, Frame } from './scope.js';

function literalText({ operand }: Argument): string | undefined {
  return operand?.type === 'constant' && typeof operand.value === 'string' ? operand.value : undefined;
}

function lazy(args: readonly Argument[], stopsAt: boolean): Expression {
  const leading = args.map((argument) => argument.evaluate);
  const last = leading.pop()!;
  const [only] = leading;
  if (only && leading.length === 1) {
    return (frame) => {
      const value = only(frame);
      return (isTrue(value) === stopsAt ? value : last(frame)) ?? undefined;
    };
  }
  return (frame) => {
    for (let at = 0; at < leading.length; at++) {
      const value = leading[at]!(frame);
      if (isTrue(value) === stopsAt) return value ?? undefined;
    }
    return last(frame) ?? undefined;
  };
}

/** Fills an array in the order of the arguments. Constants stand in it beforehand. */
function filler(args: readonly Argument[], places: readonly number[]): (frame: Frame) => Value[] {
  if (args.length === 0) return () => [];
  const blank: Value[] = args.map(() => null);
  const computed: Expression[] = [];
  const targets: number[] = [];
  args.forEach(({ operand, evaluate }, at) => {
    if (operand?.type === 'constant') blank[places[at]!] = operand.value;
    else {
      computed.push(evaluate);
      targets.push(places[at]!);
    }
  });
  return (frame) => {
    const values = blank.slice();
    for (let at = 0; at < computed.length; at++) values[targets[at]!] = computed[at]!(frame) ?? null;
    return values;
  };
}

function dict(args: readonly Argument[]): Expression | undefined {
  const given = args.filter((_, at) => at % 2 === 0).map(literalText);
  if (args.length % 2 === 1 || !given.every((key) => key !== undefined)) return undefined;
  const keys = given.toSorted(compareStrings);
  const places = new Map(keys.map((key, at) => [key, at]));
  if (places.size < keys.length) return undefined;
  const fill = filler(
    args.filter((_, at) => at % 2 === 1),
    given.map((key) => places.get(key)!),
  );
  const shape = Shape.lasting(keys);
  return (frame) => new Dict(shape, fill(frame));
}

/** `set` with a literal key. `target` gives the map, with its type checked. */
export function setLiteral(
  target: Expression,
  key: Argument,
  { evaluate }: Argument,
  site: Site,
): Expression | undefined {
  const name = literalText(key);
  if (name === undefined) return undefined;
  const literal = new LiteralKey(name);
  return (frame) => {
    const map = target(frame) as GoMap;
    const value = evaluate(frame);
    run.site = site;
    literal.set(writable(map), value);
    return map;
  };
}

function equality(left: Argument, right: Argument, expected: boolean, site: Site): Expression {
  const [first, second] = [left.evaluate, right.evaluate];
  if (right.operand?.type === 'nil') return (frame) => equalsNil(first(frame)) === expected;
  const text = literalText(right);
  return (frame) => {
    const a = first(frame);
    if (text !== undefined && typeof a === 'string') return (a === text) === expected;
    const b = second(frame);
    run.site = site;
    return equals(a, b) === expected;
  };
}

/** The number of arguments is already checked. */
export function shortcut(name: string, args: readonly Argument[], site: Site): Expression | undefined {
  const [first, second] = args as [Argument, Argument];
  switch (name) {
    case 'and':
    case 'or':
      return lazy(args, name === 'or');
    case 'not': {
      const { evaluate } = first;
      return (frame) => !isTrue(evaluate(frame));
    }
    case 'eq':
    case 'ne':
      return args.length === 2 ? equality(first, second, name === 'eq', site) : undefined;
    case 'kindIs': {
      const kind = literalText(first);
      const { evaluate } = second;
      return kind === undefined ? undefined : (frame) => kindOf(evaluate(frame)) === kind;
    }
    case 'list':
      return filler(args, [...args.keys()]);
    case 'dict':
      return dict(args);
    default:
      return undefined;
  }
}
