// Which branches of a variant's templates its cases reach.
import type { Case } from '../../apiserver/cases/index.js';
import type { StepBranch } from '../../core/model/branch.js';
import { branchesIn, describeBranches, type Reach, type Unreached } from '../reach/branches.js';
import { candidatesAmong } from '../reach/real-requests.js';
import { BranchSearch } from '../reach/search.js';
import type { CheckedComposition, Symptom } from './trial.js';

export interface BranchCoverage {
  /** Without those that can only fail, and those of the named templates that Airframe writes itself. */
  readonly total: number;
  readonly reached: number;
  /** The outermost ones. */
  readonly unreached: readonly Unreached[];
}

export const NO_BRANCHES: BranchCoverage = { total: 0, reached: 0, unreached: [] };

export class VariantReach {
  readonly #steps: ReadonlyMap<StepBranch, string>;
  readonly #counted: readonly StepBranch[];

  constructor(
    private readonly subject: CheckedComposition,
    private readonly reach: Reach,
    isCompiled: boolean,
  ) {
    this.#steps = branchesIn(subject.platform, subject.composition);
    this.#counted = [...this.#steps.keys()].filter((it) => !it.onlyFails && !(isCompiled && it.isHelper));
  }

  /** Further cases, each of which reaches a branch that nothing has reached so far. */
  findCases(cases: readonly Case[]): Case[] {
    const { subject, reach } = this;
    const open = this.#counted.filter((branch) => !reach.has(branch));
    return new BranchSearch({ ...subject, cases }, open, reach)
      .followClues()
      .tryRequests(() => candidatesAmong(subject.realRequests(), subject.space)).found;
  }

  coverage(): BranchCoverage {
    const open = this.#counted.filter((branch) => !this.reach.has(branch));
    const total = this.#counted.length;
    return { total, reached: total - open.length, unreached: describeBranches(open, this.#steps) };
  }
}

/** A resource that no case composes has passed none of the checks, so it is a finding and not only a count. */
export function unreachedResources({ unreached }: BranchCoverage): Symptom[] {
  return unreached
    .filter(({ composes }) => composes.length > 0)
    .map(({ step, line, branch, composes }) => ({
      code: 'resource-unreached',
      severity: 'warning',
      message: `No case composes the ${composes.join(' and the ')}${line === undefined ? '' : ` at line ${line}`} of step "${step}", so nothing of it was checked.`,
      found: branch,
      cause: `${step} ${line} ${branch}`,
      fix: 'Add a request that needs it to examples/requests, or the value that it depends on to the environment.',
    }));
}
