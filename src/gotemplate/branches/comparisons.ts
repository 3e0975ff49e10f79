// Lists the constants with which a template compares the fields of its data. It follows variables, and a status into
// named templates, but it does not know which way a test has to go. So these are guesses, to be tried.
import type { FieldPath } from '../../core/model/json.js';
import type { Node, Operand, Pipeline } from '../syntax/nodes.js';

type Constant = string | number | boolean;

export interface Comparison {
  /** The keys that lead to the field, as far back as they are known. 0 stands for any item of a list. */
  readonly path: FieldPath;
  /** A value with which the test holds. Absent where the field is only taken for true or false. */
  readonly value?: Constant;
  /** The value is a regular expression or a range of versions that the field is matched with. */
  readonly isPattern?: true;
}

/** What an expression may be. The items of a list count as the list. */
interface Origin {
  readonly paths: readonly FieldPath[];
  readonly constants: readonly Constant[];
  /** Those of a table. */
  readonly keys?: readonly Constant[];
}

/** The variables in scope, with dot under the name `.`. The innermost block comes first. */
type Scopes = readonly Map<string, Origin>[];

const UNKNOWN: Origin = { paths: [], constants: [] };
const MOST_PATHS = 8;
const MOST_KEYS = 20;
const MOST_CONSTANTS = 40;
const MOST_CALLS = 200;

const words = (text: string): Set<string> => new Set(text.split(' '));
const EQUALITIES = words('eq ne deepEqual contains hasPrefix hasSuffix');
const MATCHES = words('regexMatch mustRegexMatch regexFind mustRegexFind semverCompare');
/** How far from the constant a field on the left has to be. */
const ORDERS = new Map(Object.entries({ gt: 1, ge: 0, lt: -1, le: 0 }));
const PASSING = words(
  'list tuple default coalesce required int int64 float64 toString toJson mustToJson lower upper trim',
);
/** These may give back a text as it is. Their constants only say how to format or edit it. */
const EDITING = words('print printf title nospace replace trimAll trimPrefix trimSuffix toYaml');

type Templates = ReadonlyMap<string, readonly Node[]>;

export function comparisonsOf(templates: Templates): Comparison[] {
  const walk = new Walk(templates);
  for (const nodes of templates.values()) walk.list(nodes, [new Map()]);
  return walk.found;
}

function either(origins: readonly Origin[]): Origin {
  const known = origins.filter((origin) => origin !== UNKNOWN);
  if (known.length < 2) return known[0] ?? UNKNOWN;
  return {
    paths: [...new Set(known.flatMap(({ paths }) => paths))].slice(-MOST_PATHS),
    constants: [...new Set(known.flatMap(({ constants }) => constants))].slice(-MOST_CONSTANTS),
  };
}

function below({ paths }: Origin, keys: FieldPath): Origin {
  const starts = paths.length > 0 ? paths : [[]];
  return { paths: starts.map((path) => [...path, ...keys].slice(-MOST_KEYS)), constants: [] };
}

function statusIn({ paths }: Origin): Origin {
  const own = paths.filter((path) => path.includes('status'));
  return own.length > 0 ? { paths: own, constants: [] } : UNKNOWN;
}

function itemOf(list: Origin): Origin {
  return list.paths.length > 0 ? { paths: below(list, [0]).paths, constants: list.constants } : list;
}

/** A computed key of a table can give any of the table's constants. */
function lookUp(map: Origin, keys: readonly Origin[]): Origin {
  const path = keys.map(({ paths, constants: [key = '*'] }) =>
    paths.length > 0 || typeof key === 'boolean' ? '*' : key,
  );
  return { paths: below(map, path).paths, constants: map.constants };
}

class Walk {
  readonly found: Comparison[] = [];
  readonly #calls = new Set<string>();

  constructor(private readonly templates: Templates) {}

  list(nodes: readonly Node[], scopes: Scopes): void {
    for (const node of nodes) {
      if (node.type === 'pipeline') this.#bind(node, this.#commands(node, scopes), scopes);
      else if (node.type === 'template' && node.pipeline) this.#enter(node.name, this.#commands(node.pipeline, scopes));
      if (!('body' in node)) continue;
      const value = this.#commands(node.pipeline, scopes);
      const dot = node.type === 'range' ? itemOf(value) : this.#asTruth(value);
      const inner = [new Map<string, Origin>(), ...scopes];
      this.#bind(node.pipeline, dot, inner);
      this.list(node.body, node.type === 'if' ? inner : [new Map([['.', dot]]), ...inner]);
      this.list(node.otherwise, inner);
    }
  }

  /** Walks a named template once more for each part of a status that it is given. */
  #enter(name: Constant | undefined, argument: Origin): Origin {
    const dot = statusIn(argument);
    const nodes = dot === UNKNOWN ? undefined : this.templates.get(String(name));
    const call = nodes && JSON.stringify([name, dot.paths]);
    if (!call || this.#calls.has(call) || this.#calls.size >= MOST_CALLS) return UNKNOWN;
    this.#calls.add(call);
    this.list(nodes, [new Map(Object.entries({ '.': dot, $: dot }))]);
    return UNKNOWN;
  }

  #bind({ variables, assigns }: Pipeline, value: Origin, scopes: Scopes): Origin {
    const name = variables.at(-1);
    if (name === undefined) return value;
    const scope = assigns ? scopes.find((it) => it.has(name)) : scopes[0];
    scope?.set(name, assigns ? either([scope.get(name) ?? UNKNOWN, value]) : value);
    return value;
  }

  #commands({ commands }: Pipeline, scopes: Scopes): Origin {
    let piped: Origin | undefined;
    for (const { head, args } of commands) {
      const given = args.map((operand) => this.#operand(operand, scopes));
      if (piped) given.push(piped);
      piped = head.type === 'function' ? this.#call(head.name, given) : this.#operand(head, scopes);
    }
    return piped ?? UNKNOWN;
  }

  #operand(operand: Operand, scopes: Scopes): Origin {
    switch (operand.type) {
      case 'constant':
        return { paths: [], constants: [operand.value] };
      case 'number':
        return { paths: [], constants: [operand.value.float] };
      case 'dot':
      case 'variable': {
        const name = 'name' in operand ? operand.name : '.';
        return scopes.find((it) => it.has(name))?.get(name) ?? UNKNOWN;
      }
      case 'fields':
        return below(this.#operand(operand.of, scopes), operand.keys);
      case 'pipeline':
        return this.#bind(operand, this.#commands(operand, scopes), scopes);
      default:
        return UNKNOWN;
    }
  }

  #call(name: string, args: readonly Origin[]): Origin {
    const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN] = args;
    switch (name) {
      case 'index':
      case 'get':
      case 'hasKey':
        if (first.keys) this.#compare(second, { paths: [], constants: first.keys });
        return name === 'hasKey' ? UNKNOWN : lookUp(first, args.slice(1));
      case 'dig':
        return lookUp(args.at(-1) ?? UNKNOWN, args.slice(0, -2));
      case 'dict': {
        const everyOther = (from: number): Origin => either(args.filter((_, at) => at % 2 === from));
        return { paths: [], constants: everyOther(1).constants, keys: everyOther(0).constants };
      }
      case 'and':
      case 'or':
        return either(args.map((arg) => this.#asTruth(arg)));
      case 'ternary':
        this.#asTruth(third);
        return either([first, second]);
      case 'not':
      case 'set':
        this.#asTruth(args.at(-1) ?? UNKNOWN);
        return UNKNOWN;
      case 'has':
      case 'mustHas':
        return this.#compare(first, itemOf(second));
      case 'include':
        return this.#enter(first.constants[0], second);
      case 'splitList': {
        const constants = second.constants.flatMap((text) => String(text).split(String(first.constants[0])));
        return { paths: [], constants: constants.slice(0, MOST_CONSTANTS) };
      }
      case 'getResourceCondition':
        return this.#compare({ paths: [['status', 'conditions', 0, 'type']], constants: [] }, first);
      default:
        if (EQUALITIES.has(name)) return this.#compare(first, either(args.slice(1)));
        if (ORDERS.has(name)) return this.#compare(first, second, ORDERS.get(name));
        for (const path of MATCHES.has(name) ? second.paths : [])
          for (const value of first.constants) this.found.push({ path, value, isPattern: true });
        if (EDITING.has(name)) return statusIn(either(args));
        return PASSING.has(name) ? either(args) : UNKNOWN;
    }
  }

  #compare(left: Origin, right: Origin, step = 0): Origin {
    const add = ({ paths }: Origin, { constants }: Origin, by: number): void => {
      for (const path of paths)
        for (const value of constants) this.found.push({ path, value: typeof value === 'number' ? value + by : value });
    };
    add(left, right, step);
    add(right, left, -step);
    return UNKNOWN;
  }

  #asTruth(origin: Origin): Origin {
    for (const path of origin.paths) this.found.push({ path });
    return origin;
  }
}
