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
  private readonly names = ['$'];
  private readonly places = [this.allocate()];

  constructor(readonly missingKey: MissingKey) {}

  /** Two slots: the second remembers which absence a missing value came from. */
  allocate(): number {
    return (this.slots += 2) - 2;
  }

  declare(name: string): number {
    const slot = this.allocate();
    this.names.push(name);
    this.places.push(slot);
    return slot;
  }

  find(name: string): number | undefined {
    return this.places[this.names.lastIndexOf(name)];
  }

  /** Variables declared by `compile` end with it. */
  block<T>(compile: () => T, dot = this.dot): T {
    const outer = { dot: this.dot, known: this.names.length };
    this.dot = dot;
    const result = compile();
    this.dot = outer.dot;
    this.names.length = this.places.length = outer.known;
    return result;
  }
}
