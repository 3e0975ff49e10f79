// A list of an enum's values, such as `zones` of `a|b|c`, is a class of its own: which values it holds is the choice.
import type { Json } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { Axis, Picks } from './axes.js';
import type { Space } from './space.js';

/** Up to this many values, every subset is tried. With more, subsets that together hold each pair. */
const MOST_VALUES = 6;
const MOST_SUBSETS = 128;

/** The lists of two or more values that a list of an enum may hold. None for any other list. */
export function subsetsOf(items: OpenApiSchema, least: number, most = Infinity): Json[][] {
  const values = (items.enum ?? []).filter((value) => value !== null);
  const subsets =
    values.length <= MOST_VALUES
      ? values.reduce<Json[][]>((all, value) => [...all, ...all.map((some) => [...some, value])], [[]])
      : pairsOf(values.slice(0, MOST_SUBSETS), least);
  return subsets.filter(({ length }) => length >= Math.max(2, least) && length <= most).slice(0, MOST_SUBSETS);
}

/** Each pair of values, neighbours first, filled up to the least length. */
function pairsOf(values: readonly Json[], least: number): Json[][] {
  return values.flatMap((_, gap) =>
    values
      .slice(gap + 1)
      .map((right, at) => [...new Set([values[at] as Json, right, ...values])].slice(0, Math.max(2, least))),
  );
}

/**
 * Repeats the combinations for each subset. If that makes more than `limit`, each subset gets only a few of them.
 * `isComplete` says whether every subset was tried in every combination.
 */
export function subsetCases(
  space: Space,
  combinations: readonly Picks[],
  limit: number,
): { cases: Picks[]; isComplete: boolean } {
  const sets = space.axes.filter((axis) => subsetOptions(axis).length > 0);
  const isWhole = (set: Axis): boolean =>
    space.axes.every(({ parent, options }) => parent !== set || options.length <= MOST_VALUES);
  const varied = (set: Axis, starts: readonly Picks[]): Picks[] => {
    const all = starts.flatMap((picks) => subsetOptions(set).map((option) => withSubset(space, picks, set, option)));
    return [...new Map(all.map((picks) => [picks.join(), picks])).values()];
  };
  let cases: Picks[] = [];
  for (const set of sets) {
    cases = [...cases, ...varied(set, [...combinations, ...cases])];
    if (combinations.length - 1 + cases.length > limit)
      return { cases: few(space, sets, combinations), isComplete: false };
  }
  return { cases: repaired(space, sets, cases), isComplete: sets.every(isWhole) };
}

/** Each subset with each value of each class. */
function few(space: Space, sets: readonly Axis[], combinations: readonly Picks[]): Picks[] {
  const rounds = Math.max(...space.axes.map(({ isClass, options }) => (isClass ? options.length : 2)));
  const cases = sets.flatMap((set) =>
    subsetOptions(set).flatMap((option) =>
      Array.from({ length: Math.min(rounds, MOST_VALUES) }, (_, round) => {
        const start = space.axes.reduce((picks, axis) => {
          const next = axis.isClass ? space.with(picks, axis, round % axis.options.length) : picks;
          return space.isActive(picks, axis) && space.isValid(next) ? next : picks;
        }, combinations[0] ?? space.plainest);
        return withSubset(space, start, set, option);
      }),
    ),
  );
  return repaired(space, sets, cases);
}

function subsetOptions({ options }: Axis): number[] {
  return [...options.keys()].filter((at) => options[at]?.role === 'subset');
}

/** The choices for the list's items no longer count, so they are reset. */
function withSubset(space: Space, picks: Picks, set: Axis, option: number): Picks {
  return space.with(picks, set, option).map((pick, at) => (space.axes[at]?.parent === set ? 0 : pick));
}

function repaired(space: Space, sets: readonly Axis[], cases: readonly Picks[]): Picks[] {
  return cases.flatMap((picks) => {
    const valid = space.repair(
      picks,
      sets.filter((set) => space.option(picks, set)?.role === 'subset'),
    );
    return valid ? [valid] : [];
  });
}
