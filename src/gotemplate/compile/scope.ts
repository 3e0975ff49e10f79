import { Variables } from '../syntax/variables.js';
import type { MissingKey } from '../evaluate/fields.js';

/** A JavaScript expression. It is made only of fixed text and of names that a `Scope` gave. */
export interface Expression {
  readonly code: string;
  /** Where the type of its value is certain. */
  readonly type?: 'bool' | 'string';
}

/** Where a variable is kept, and with it the absence that its missing value came from. */
export interface Slot {
  readonly value: string;
  readonly absence: string;
}

/** Further values are kept in a list, so that no template can overflow the stack with them. */
const MOST_LOCALS = 1000;

/** The one copy of a text that V8 keeps for the names of properties. Two of those are compared by their address. */
export function interned(text: string): string {
  // An object without a prototype is a plain table, for which V8 makes no hidden class.
  return text.length > 100 ? text : Object.keys({ __proto__: null, [text]: 0 })[0]!;
}

/** Names the variables and constants of the JavaScript function that one template becomes. */
export class Scope {
  /** The variable that holds dot: the function's parameter, and a new one in each `with` and `range`. */
  dot = 'dot';
  /** The label of the innermost `range`. */
  loop = '';
  /** Operands compiled so far: the price of a loop's body is known from the difference. */
  operands = 0;
  /** All that the code refers to, each with its name. Nothing of a template's text gets into the code itself. */
  readonly constants = new Map<unknown, string>();
  private locals = 0;
  private readonly variables = new Variables<Slot>({ value: 'root', absence: 'rootAbsence' });

  constructor(readonly missingKey: MissingKey) {}

  constant(value: unknown): string {
    let name = this.constants.get(value);
    if (name === undefined) {
      name = `k${this.constants.size}`;
      this.constants.set(typeof value === 'string' ? interned(value) : value, name);
    }
    return name;
  }

  /** A call of one of our functions. */
  call(target: (...args: never[]) => unknown, ...args: readonly string[]): string {
    return `${this.constant(target)}(${args.join()})`;
  }

  allocate(): string {
    const at = this.locals++;
    return at < MOST_LOCALS ? `v${at}` : `more[${at - MOST_LOCALS}]`;
  }

  declare(name: string): Slot {
    const slot = { value: this.allocate(), absence: this.allocate() };
    this.variables.declare(name, slot);
    return slot;
  }

  find(name: string): Slot | undefined {
    return this.variables.find(name);
  }

  /** Variables declared by `compile` end with it. */
  block<T>(compile: () => T, dot = this.dot): T {
    const outer = this.dot;
    this.dot = dot;
    const result = this.variables.block(compile);
    this.dot = outer;
    return result;
  }

  /**
   * The source of a function that takes the constants and returns the template's function. In that, `t` holds a value
   * from one operator to the next, and nothing is evaluated in between.
   */
  source(statements: string): string {
    const constants = Array.from(this.constants.values(), (name, at) => `${name}=constants[${at}]`);
    const locals = Array.from({ length: Math.min(this.locals, MOST_LOCALS) }, (_, at) => `,v${at}`);
    if (this.locals > MOST_LOCALS) locals.push(`,more=new Array(${this.locals - MOST_LOCALS})`);
    return `"use strict";var ${constants.join()};return (function template(run,dot){
var t,root=dot,rootAbsence${locals.join('')};
${statements}})`;
  }
}
