// Looks for requests that reach the branches which the cases of a contract leave out.
import type { Case } from '../../apiserver/cases/index.js';
import { SMALLEST } from '../../apiserver/cases/label.js';
import { leadingCases } from '../../apiserver/cases/leading.js';
import type { RequestSpace } from '../../apiserver/cases/requests.js';
import { admit } from '../../apiserver/schema/index.js';
import type { StepBranch } from '../../core/model/branch.js';
import { canonicalJson } from '../../core/model/json.js';
import type { Composition, Manifest } from '../../core/model/objects.js';
import { Simulation, type LoadedPlatform } from '../../simulator/index.js';
import { Reach } from './branches.js';
import { editsFor, together, withoutOwnNames, type Edit } from './edits.js';
import { Renames } from './renames.js';

/** A request that may become a case. */
export type Candidate = Pick<Case, 'label' | 'request'>;

export interface SearchArea {
  readonly platform: LoadedPlatform;
  readonly composition: Composition;
  readonly space: RequestSpace;
  /** Not empty. */
  readonly cases: readonly Case[];
  /** Each other name of a request is simulated to the end. */
  readonly isThorough?: boolean;
}

/** A found request, and the edit that made it from a case. */
interface Find extends Candidate {
  readonly edit?: Edit;
}

/**
 * How many simulations may reach nothing new, for one branch and for all. The likeliest edits come first, so every
 * branch gets a few, and only then do some get many. A branch that no request can take uses up all that it is given.
 */
const ROUNDS = [
  { branch: 8, all: 200 },
  { branch: 60, all: 60 },
];
const MOST_EDITS = 200;

/** Finds further cases for one Composition. It keeps a request only if that takes a branch which nothing else took. */
export class BranchSearch {
  readonly found: Case[] = [];
  readonly #finds: Find[] = [];
  readonly #platform: LoadedPlatform;
  readonly #tried: Set<string>;
  /** By the spec of each request that was simulated. */
  readonly #renames = new Map<string, Renames>();
  #misses = 0;

  constructor(
    private readonly area: SearchArea,
    private readonly wanted: readonly StepBranch[],
    private readonly reach: Reach,
  ) {
    this.#platform = reach.watching(area.platform);
    this.#tried = new Set(area.cases.map(({ request }) => canonicalJson(request)));
  }

  /** Tries a few edits for each open branch, as its condition suggests them. */
  followClues(): this {
    for (const round of ROUNDS) {
      const end = this.#misses + round.all;
      for (const branch of this.wanted) {
        const isOpen = (): boolean => !this.reach.has(branch);
        const limit = Math.min(this.#misses + round.branch, end);
        if (!isOpen() || this.#misses >= limit || (branch.parent && !this.reach.has(branch.parent))) continue;
        for (const candidate of this.#candidates(branch)) {
          if (!isOpen() || this.#misses >= limit) break;
          this.#try(candidate);
        }
      }
    }
    return this;
  }

  /** Tries requests as they are. They are asked for only if a branch is still open. */
  tryRequests(requests: () => readonly Candidate[]): this {
    const isOpen = (): boolean => this.#open() > 0;
    const before = this.found.length;
    for (const candidate of isOpen() ? requests() : []) if (isOpen()) this.#try(candidate);
    return this.found.length > before ? this.followClues() : this;
  }

  #open(): number {
    return this.wanted.filter((branch) => !this.reach.has(branch)).length;
  }

  #try(candidate: Find): void {
    const { space, cases } = this.area;
    const key = canonicalJson(candidate.request);
    if (this.#tried.has(key)) return;
    this.#tried.add(key);
    const { object, problems } = admit(space.kind, candidate.request);
    if (problems.length > 0) return;
    const [open, admitted] = [this.#open(), object as Manifest];
    this.#simulate(admitted, candidate.edit !== undefined);
    if (this.#open() === open) {
      this.#misses++;
      return;
    }
    const { label, request } = candidate;
    this.#finds.unshift(candidate);
    this.found.push({ label, request, admitted, picks: (cases[0] as Case).picks, isExtra: true, isFound: true });
  }

  #simulate(admitted: Manifest, isGuess: boolean): void {
    const { platform, composition, isThorough = false } = this.area;
    const [variant, spec] = [composition.metadata.name, canonicalJson(admitted.spec ?? {})];
    const renames = this.#renames.get(spec);
    if (isGuess && renames && !renames.takesNewWay(admitted)) return;
    const simulation = new Simulation(this.#platform, admitted, { variant, admitted: true });
    simulation.converge();
    if (!renames && !isThorough) this.#renames.set(spec, new Renames(platform, variant, simulation));
  }

  *#candidates(branch: StepBranch): Generator<Find> {
    const { space, cases, platform } = this.area;
    const edits = combined(branch.clues.map((clue) => editsFor(space, platform.environment, withoutOwnNames(clue))));
    const leading = leadingCases(space, cases);
    // The branch may lie inside one that only a found request reaches.
    const [smallest, ...others] = leading;
    const seeds: Find[] = [smallest ?? [], this.#finds, others].flat();
    for (const edit of edits) for (const seed of seeds) yield edited(seed, edit);
    // A name that was left out above may still be what a constant is compared with.
    for (const clue of (branch.isValue && !this.area.isThorough ? [] : branch.clues).filter(
      (it) => withoutOwnNames(it) !== it,
    ))
      for (const edit of editsFor(space, [], clue)) if (smallest) yield edited(smallest, edit);
    if (!this.#liesInFind(branch)) return;
    for (const edit of this.#finds.flatMap((find) => find.edit ?? []))
      for (const seed of [...leading, ...cases]) yield edited(seed, edit);
  }

  #liesInFind({ parent }: StepBranch): boolean {
    return parent !== undefined && this.wanted.includes(parent);
  }
}

export function edited(seed: Find, edit: Edit): Find {
  const label = seed.label === SMALLEST ? edit.label : `${seed.label}, ${edit.label}`;
  return { label, request: edit.apply(seed.request), edit: seed.edit ? together([seed.edit, edit]) : edit };
}

/** The edits of each test alone, and one of each test together, for a condition that needs all of them. */
function combined(byTest: readonly (readonly Edit[])[]): Edit[] {
  const distinct = (edits: readonly Edit[]): Edit[] => [...new Map(edits.map((it) => [it.label, it])).values()];
  const lists = [...new Map(byTest.map((edits) => [edits.map(({ label }) => label).join(), edits])).values()].filter(
    ({ length }) => length > 0,
  );
  const products = lists.reduce<Edit[][]>(
    (all, edits) => edits.flatMap((edit) => all.map((some) => [...some, edit])).slice(0, MOST_EDITS),
    [[]],
  );
  const joint = lists.length > 1 ? products.map(together) : [];
  const firsts = lists.flatMap((edits) => edits.slice(0, 1));
  return distinct([...firsts, ...joint.slice(0, 1), ...lists.flat(), ...joint]).slice(0, MOST_EDITS);
}
