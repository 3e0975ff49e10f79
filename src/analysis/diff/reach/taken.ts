// The branches that the compared requests take, under keys that can leave a thread.
import type { StepBranch } from '../../../core/model/branch.js';
import { jsonEqual } from '../../../core/model/json.js';
import type { Composition } from '../../../core/model/objects.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { branchesIn } from '../../reach/branches.js';
import type { Sides } from '../sides.js';

/** One side of a Composition. */
export interface Revision {
  readonly platform: LoadedPlatform;
  readonly composition: Composition;
  /** The name of each branch's step. */
  readonly steps: ReadonlyMap<StepBranch, string>;
  readonly keys: ReadonlyMap<StepBranch, string>;
}

/** The Compositions of both sides that change, or whose XRD or environment does. */
export function changedRevisions(platforms: Sides<LoadedPlatform>): Sides<Revision>[] {
  const isSameEnvironment = jsonEqual(platforms.base.environment, platforms.head.environment);
  const inputsOn = (platform: LoadedPlatform, it: Composition): unknown => [
    it,
    platform.xrdOf(it.spec.compositeTypeRef),
  ];
  return platforms.head.compositions.flatMap((after) => {
    const { name } = after.metadata;
    const before = platforms.base.compositions.find(({ metadata }) => metadata.name === name);
    if (!before) return [];
    if (isSameEnvironment && jsonEqual(inputsOn(platforms.base, before), inputsOn(platforms.head, after))) return [];
    const revision = (side: keyof Sides<unknown>, composition: Composition): Revision => {
      const steps = branchesIn(platforms[side], composition);
      const keys = new Map(Array.from(steps.keys(), (branch, at) => [branch, `${side} ${name} ${at}`]));
      return { platform: platforms[side], composition, steps, keys };
    };
    return [{ base: revision('base', before), head: revision('head', after) }];
  });
}

/** Copies of the platforms, and a function that returns the branches taken on them for the first time since its last call. */
export function watchBranches(given: Sides<LoadedPlatform>): Sides<LoadedPlatform> & { newlyTaken: () => string[] } {
  const revisions = changedRevisions(given);
  const taken: string[] = [];
  const watched = (side: keyof Sides<unknown>): LoadedPlatform => {
    const open = new Map(
      revisions.flatMap((both) => Array.from(both[side].keys, ([{ id }, key]) => [id, key] as const)),
    );
    const onBranch = (id: object): void => {
      const key = open.get(id);
      if (key !== undefined && open.delete(id)) taken.push(key);
    };
    return open.size > 0 ? given[side].watchedBy(onBranch) : given[side];
  };
  return { base: watched('base'), head: watched('head'), newlyTaken: () => taken.splice(0) };
}

export function takenBy(requests: readonly { readonly branches: readonly string[] }[]): Set<string> {
  return new Set(requests.flatMap(({ branches }) => branches));
}

/** Whether the branch was taken, with all that it lies in. */
export function isTaken(branch: StepBranch, revision: Revision, taken: ReadonlySet<string>): boolean {
  const { parent } = branch;
  return taken.has(revision.keys.get(branch) ?? '') && (!parent || isTaken(parent, revision, taken));
}

/** The branches of one side that the other has less often, or not at all. */
export function changedBranches(own: Revision, other: Revision): StepBranch[] {
  const surplus = new Map<string, number>();
  const tally = ({ steps }: Revision, by: number): void => {
    for (const { signature } of steps.keys()) surplus.set(signature, (surplus.get(signature) ?? 0) + by);
  };
  tally(own, 1);
  tally(other, -1);
  return [...own.steps.keys()].filter(({ signature }) => (surplus.get(signature) ?? 0) > 0);
}
