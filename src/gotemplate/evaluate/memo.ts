import type { Value } from '../values/value.js';

const LONGEST_ARGUMENT = 512;
const MOST_RESULTS = 1000;

interface Branch {
  result: Value;
  next: Map<unknown, Branch> | undefined;
}

/**
 * The results of one call of a pure function, by the strings that it was given. Reconciles of one request hash and
 * clean the same names over and over. A remembered result is also the same string each time, which is quick to look up.
 */
export class Memo {
  private readonly root: Branch = { result: undefined, next: undefined };
  private size = 0;

  /** `varying` are the positions of the arguments that are not literals. */
  constructor(private readonly varying: readonly number[]) {}

  /** Where the result for these arguments is kept, if they are fit to be remembered. */
  entry(values: readonly unknown[]): { result: Value } | undefined {
    let branch = this.root;
    for (let at = 0; at < this.varying.length; at++) {
      const value = values[this.varying[at]!];
      if (typeof value !== 'string' || value.length > LONGEST_ARGUMENT) return undefined;
      let next = branch.next?.get(value);
      if (!next) {
        next = { result: undefined, next: undefined };
        (branch.next ??= new Map()).set(value, next);
        if (++this.size > MOST_RESULTS) [this.root.next, this.size] = [undefined, 0];
      }
      branch = next;
    }
    return branch;
  }
}

/** Lists and maps can be changed by their receiver, so only short text is kept. */
export const isMemorable = (result: Value): boolean =>
  typeof result === 'boolean' || (typeof result === 'string' && result.length <= LONGEST_ARGUMENT);
