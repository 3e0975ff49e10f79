import type { Defect, Problem } from './problem.js';

export interface WalkOptions {
  /** What messages call the schema: a kind. */
  readonly owner?: string;
  /** Server-side apply, which keeps a null until validation refuses it. */
  readonly apply?: boolean;
  /** The server decodes the object into a Go struct, not by a CRD. */
  readonly builtIn?: boolean;
}

/** Where a walk over a value stands, and what it has found. */
export class Walk {
  readonly problems: Problem[] = [];

  constructor(
    readonly options: WalkOptions = {},
    readonly path: (string | number)[] = [],
  ) {}

  report(defect: Defect, ...below: (string | number)[]): void {
    this.problems.push({ ...defect, path: [...this.path, ...below] });
  }
}
