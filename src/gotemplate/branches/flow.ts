// What flows into an expression through variables: the fields that it reads, and the constants that it compares.
import type { Clue } from '../../core/model/branch.js';

export interface Flow extends Clue {
  readonly clues: readonly Clue[];
  /** Stands for the definitions of the variables that it reads. */
  readonly origin: string;
}

export const NO_FLOW: Flow = { fields: [], values: [], clues: [], origin: '' };

/** A variable that gathers everything, such as a list of all resources, must not make the rest quadratic. */
const MOST_WORDS = 40;
const MOST_CLUES = 8;

export function joined(flows: readonly Flow[]): Flow {
  const filled = flows.filter((flow) => flow !== NO_FLOW);
  if (filled.length < 2) return filled[0] ?? NO_FLOW;
  const last = <T>(most: number, of: (flow: Flow) => readonly T[]): T[] => {
    const all: T[] = [];
    for (const flow of filled) for (const item of of(flow)) if (!all.includes(item)) all.push(item);
    return all.length > most ? all.slice(-most) : all;
  };
  return {
    fields: last(MOST_WORDS, ({ fields }) => fields),
    values: last(MOST_WORDS, ({ values }) => values),
    clues: last(MOST_CLUES, ({ clues }) => clues),
    origin: filled.map(({ origin }) => origin).join(''),
  };
}

/** The flow with what it reads and compares as one more clue. */
export function asTest(flow: Flow): Flow {
  const { fields, values, clues } = flow;
  return fields.length === 0 ? flow : { ...flow, values: [], clues: [...clues, { fields, values }].slice(-MOST_CLUES) };
}

/** The variables in scope, with dot under the name `.`. */
export class Flows {
  readonly #own = new Map<string, Flow>();

  constructor(private readonly outer?: Flows) {}

  get(name: string): Flow {
    return this.#own.get(name) ?? this.outer?.get(name) ?? NO_FLOW;
  }

  declare(name: string, flow: Flow): void {
    this.#own.set(name, flow);
  }

  /** An assignment in an inner block may not happen, so `conditional` is also given the value from before. */
  assign(name: string, flow: Flow, conditional: (before: Flow) => Flow): void {
    if (this.#own.has(name)) this.#own.set(name, flow);
    else if (this.outer) this.outer.#replace(name, conditional(this.get(name)));
  }

  #replace(name: string, flow: Flow): void {
    if (this.#own.has(name)) this.#own.set(name, flow);
    else if (this.outer) this.outer.#replace(name, flow);
  }
}
