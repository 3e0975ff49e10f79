import type { Manifest, Xrd } from '../../core/model/objects.js';
import { admit } from '../schema/index.js';
import { MAP_KEY_STEP, type Axis, type Option, type Picks } from './axes.js';
import { atBounds, everyCombination, everyPair, mainOptions } from './combine.js';
import { fieldLabel, labelOf, optionLabel } from './label.js';
import { RequestSpace, type SampleOptions } from './requests.js';
import { subsetCases } from './subsets.js';

/** A request that the API server accepts. */
export interface Case {
  /** What sets it apart: `size=small, availability=production`. */
  readonly label: string;
  /** As a consumer writes it. */
  readonly request: Manifest;
  /** With its defaults. */
  readonly admitted: Manifest;
  readonly picks: Picks;
  /** The first release did not derive it, so it must stay out of the ids that users have acknowledged. */
  readonly isExtra?: true;
  /** It was not built from its `picks`, which are those of the smallest case. */
  readonly isFound?: true;
}

/**
 * `exhaustive`: every combination of classes, booleans, sets of classes and optional fields. `classes`: every
 * combination of classes and booleans, and the others pairwise. `pairwise`: every pair of any of them.
 */
export type Coverage = 'exhaustive' | 'classes' | 'pairwise';

export interface CaseSet {
  /** The smallest first. Empty if no valid request was found. */
  readonly cases: readonly Case[];
  readonly coverage: Coverage;
  /** Options for which no valid request was found. */
  readonly untried: readonly string[];
  readonly space: RequestSpace | undefined;
}

export interface CaseOptions extends SampleOptions {
  /** The most combinations to try before falling back on pairs. */
  readonly limit?: number;
}

export const DEFAULT_CASE_LIMIT = 128;

export function casesOf(xrd: Xrd, { limit = DEFAULT_CASE_LIMIT, ...options }: CaseOptions = {}): CaseSet {
  const space = RequestSpace.of(xrd, options);
  const smallest = space?.repair(space.plainest);
  if (!space || !smallest) return { cases: [], coverage: 'exhaustive', untried: [], space };
  const axes = space.axes.filter((axis) => mainOptions(axis).length > 1);
  const classes = axes.filter((axis) => axis.isClass);
  const exhaustive = everyCombination(space, axes, limit);
  const byClass = exhaustive ?? everyCombination(space, classes, limit);
  const combined = [smallest, ...(byClass ?? [])];
  const all = [
    ...combined,
    ...(exhaustive ? [] : everyPair(space, axes, combined)),
    ...boundCases(space, smallest, classes),
  ];
  const subsets = subsetCases(space, combined, limit);
  const distinct = new Map<string, Picks>();
  for (const picks of [all, subsets.cases].flatMap((some) => some.toSorted((a, b) => size(a) - size(b)))) {
    const key = JSON.stringify(space.build(picks));
    if (!distinct.has(key)) distinct.set(key, picks);
  }
  const extras = new Set(subsets.cases);
  return {
    cases: [...distinct.values()].map((picks) => ({
      ...caseOf(space, picks),
      ...(extras.has(picks) && { isExtra: true }),
    })),
    coverage: !byClass ? 'pairwise' : exhaustive && subsets.isComplete ? 'exhaustive' : 'classes',
    untried: space.axes.flatMap((axis) => untriedOf(space, axis, [...all, ...extras])),
    space,
  };
}

/** Cases with every field at its lower or upper bound, repeated for each value of the classes. */
function boundCases(space: RequestSpace, smallest: Picks, classes: readonly Axis[]): Picks[] {
  const rounds = Math.max(1, ...classes.map((axis) => axis.options.length));
  return (['low', 'high'] as const).flatMap((side) =>
    atBounds(space, smallest, side).flatMap((bounded) =>
      Array.from({ length: rounds }, (_, round) =>
        classes.reduce((picks, axis) => {
          if (round === 0 || !space.isActive(picks, axis)) return picks;
          const next = space.with(picks, axis, round % axis.options.length);
          return space.isValid(next) ? next : picks;
        }, bounded),
      ),
    ),
  );
}

function untriedOf(space: RequestSpace, axis: Axis, cases: readonly Picks[]): string[] {
  const active = cases.filter((picks) => space.isActive(picks, axis));
  // The field around it is reported in its place.
  if (active.length === 0 || axis.path.at(-1) === MAP_KEY_STEP) return [];
  const isSet = (option: Option | undefined): boolean => option?.value !== undefined || option?.count !== undefined;
  if (!axis.isClass) return active.some((picks) => isSet(space.option(picks, axis))) ? [] : [fieldLabel(axis)];
  return mainOptions(axis)
    .filter((option) => isSet(axis.options[option]) && !active.some((picks) => picks[axis.index] === option))
    .map((option) => optionLabel(axis, option));
}

export function caseOf(space: RequestSpace, picks: Picks): Case {
  const request = space.request(picks);
  return { label: labelOf(space, picks), request, admitted: admit(space.kind, request).object as Manifest, picks };
}

/** The same case with the longest name and namespace. Nothing if it has them already, or cannot. */
export function withLongestName(space: RequestSpace, { picks, isFound }: Case): Case | undefined {
  if (isFound) return undefined;
  const longest = space.axes.reduce((next, axis) => {
    const high = axis.path[0] === 'metadata' ? axis.options.findIndex(({ role }) => role === 'high') : -1;
    return high === -1 ? next : space.with(next, axis, high);
  }, picks);
  return longest.join() !== picks.join() && space.isValid(longest) ? caseOf(space, longest) : undefined;
}

function size(picks: Picks): number {
  return picks.filter((pick) => pick !== 0).length;
}
