import type { StepBranch } from '../../core/model/branch.js';
import type { Composition } from '../../core/model/objects.js';
import { planPipeline, type LoadedPlatform } from '../../simulator/index.js';

/** A branch that no request took, as plain data. */
export interface Unreached {
  readonly step: string;
  /** In the step's template. A patch has none. */
  readonly line?: number;
  /** What leads into it. */
  readonly branch: string;
  /** The kinds of the resources that it composes. */
  readonly composes: readonly string[];
}

const LONGEST_TITLE = 100;

/** The branches of all steps of a Composition, each with the name of its step. */
export function branchesIn(platform: LoadedPlatform, composition: Composition): Map<StepBranch, string> {
  return new Map(
    planPipeline(platform, composition).steps.flatMap(({ step, fn }) =>
      (fn.branches?.(step) ?? []).map((branch) => [branch, step.step] as const),
    ),
  );
}

/** Records the branches that simulations take. */
export class Reach {
  /** The last lap in which each branch was taken. */
  readonly #taken = new Map<object, number>();
  #lap = 0;

  add(id: object): void {
    this.#taken.set(id, this.#lap);
  }

  /** Text that stands for the branches taken since the last call, other than `ignored`. */
  lap(ignored?: ReadonlySet<object>): string {
    let way = '';
    for (const [id, lap] of this.#taken) way += lap === this.#lap && !ignored?.has(id) ? '1' : '0';
    this.#lap++;
    return way.slice(0, way.lastIndexOf('1') + 1);
  }

  /** A copy of the platform whose simulations are recorded here. */
  watching(platform: LoadedPlatform): LoadedPlatform {
    return platform.watchedBy((id) => this.add(id));
  }

  /** A value inside one that was not picked is evaluated all the same, so the branches around it count too. */
  has({ id, parent }: StepBranch): boolean {
    return this.#taken.has(id) && (!parent || this.has(parent));
  }
}

/** Describes the outermost of some branches, with the resources of all that lie in it. */
export function describeBranches(some: readonly StepBranch[], steps: ReadonlyMap<StepBranch, string>): Unreached[] {
  const members = new Set(some);
  const kinds = new Map<StepBranch, string[]>();
  for (const branch of some) {
    let outermost = branch;
    while (outermost.parent && members.has(outermost.parent)) outermost = outermost.parent;
    kinds.set(outermost, [...(kinds.get(outermost) ?? []), ...(branch.composes ? [branch.composes] : [])]);
  }
  return Array.from(kinds, ([branch, composes]) => ({
    step: steps.get(branch) ?? '',
    line: branch.line,
    branch: branch.title.length > LONGEST_TITLE ? `${branch.title.slice(0, LONGEST_TITLE)}…` : branch.title,
    composes,
  }));
}
