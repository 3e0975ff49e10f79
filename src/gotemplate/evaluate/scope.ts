import { Variables } from '../syntax/variables.js';
import type { Value } from '../values/value.js';

export type MissingKey = 'default' | 'zero' | 'error';

/** The variables of one template call. Dot has a slot too: the first, and a new one in each `with` and `range`. */
export type Frame = Value[];

export type Expression = (frame: Frame) => Value;

/** Gives each variable its place in the frame while a template is compiled, so that a run looks up no names. */
export class Scope {
  /** The slot that holds dot. */
  dot = 0;
  slots = 1;
  /** Operands compiled so far: the price of a loop's body is known from the difference. */
  operands = 0;
  private readonly variables = new Variables(this.allocate());

  constructor(readonly missingKey: MissingKey) {}

  /** Two slots: the second remembers which absence a missing value came from. */
  allocate(): number {
    return (this.slots += 2) - 2;
  }

  declare(name: string): number {
    const slot = this.allocate();
    this.variables.declare(name, slot);
    return slot;
  }

  find(name: string): number | undefined {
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
}
