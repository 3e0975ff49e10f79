import type { Axis, Picks } from './axes.js';
import type { Space } from './space.js';

/** The positions of the options that are combined. */
export function mainOptions(axis: Axis): number[] {
  return [...axis.options.keys()].filter((at) => axis.options[at]?.role === 'main');
}

/** Every valid combination of some axes, or nothing if there are more combinations than `limit`. */
export function everyCombination(space: Space, axes: readonly Axis[], limit: number): Picks[] | undefined {
  let combinations: Picks[] = [space.plainest];
  for (const axis of axes) {
    // A class inside an optional object that is not combined itself brings the object with it.
    const isOff = (picks: Picks): boolean => axes.some((it) => isInside(axis, it) && !space.option(picks, it)?.count);
    combinations = combinations.flatMap((picks) =>
      isOff(picks) ? [picks] : mainOptions(axis).map((option) => space.with(picks, axis, option)),
    );
    if (combinations.length > limit) return undefined;
  }
  return combinations.flatMap((picks) => {
    const repaired = space.repair(
      picks,
      axes.filter((axis) => space.isActive(picks, axis)),
    );
    return repaired ? [repaired] : [];
  });
}

function isInside(axis: Axis, outer: Axis): boolean {
  return axis.parent !== undefined && (axis.parent === outer || isInside(axis.parent, outer));
}

interface Choice {
  readonly id: number;
  readonly axis: Axis;
  readonly option: number;
}

/** Valid cases that, together with `given`, hold every pair of options that can stand together. */
export function everyPair(space: Space, axes: readonly Axis[], given: readonly Picks[]): Picks[] {
  let size = 0;
  const choices = axes.map((axis) =>
    mainOptions(axis)
      .filter((option) => space.repair(space.with(space.plainest, axis, option), [axis]))
      .map((option): Choice => ({ id: size++, axis, option })),
  );
  const all = choices.flat();
  const covered = new Uint8Array(size * size);
  const heldBy = (picks: Picks): Choice[] =>
    all.filter(({ axis, option }) => picks[axis.index] === option && space.isActive(picks, axis));
  const cover = (picks: Picks): void => {
    const held = heldBy(picks);
    for (const left of held) for (const right of held) covered[left.id * size + right.id] = 1;
  };

  /** Gives each remaining axis the option that covers the most new pairs. */
  const fill = (seed: Picks, pinned: readonly Choice[], careful: boolean): Picks => {
    let picks = seed;
    const held = [...pinned];
    for (const options of choices) {
      const axis = options[0]?.axis;
      if (!axis || pinned.some((it) => it.axis === axis || isInside(it.axis, axis)) || !space.isActive(picks, axis))
        continue;
      const gain = ({ id, option }: Choice): number =>
        held.reduce((sum, other) => sum + 1 - (covered[id * size + other.id] ?? 0), 0) +
        // A present object is worth the pairs inside it.
        (axis.options[option]?.count === undefined ? 0 : 0.5);
      for (const choice of options.toSorted((left, right) => gain(right) - gain(left))) {
        const next = space.with(picks, axis, choice.option);
        if (careful && !space.isValid(next)) continue;
        picks = next;
        held.push(choice);
        break;
      }
    }
    return picks;
  };

  given.forEach(cover);
  const cases: Picks[] = [];
  for (const left of all) {
    for (const right of all) {
      if (right.id < left.id || covered[left.id * size + right.id] === 1) continue;
      const both = space.with(space.with(space.plainest, left.axis, left.option), right.axis, right.option);
      if (both[left.axis.index] !== left.option) continue;
      const seed = space.repair(both, [left.axis, right.axis]);
      if (!seed) continue;
      const hasty = fill(seed, [left, right], false);
      const picks = space.isValid(hasty) ? hasty : fill(seed, [left, right], true);
      cover(picks);
      cases.push(picks);
    }
  }
  return cases;
}

/** Cases that hold each field's lower or upper bound, as many in one case as the rules allow. */
export function atBounds(space: Space, start: Picks, side: 'low' | 'high'): Picks[] {
  const cases: Picks[] = [];
  for (const axis of space.axes) {
    const bound = axis.options.findIndex(({ role }) => role === side);
    if (bound === -1) continue;
    // Where a rule further up refuses the stated bound, one of its own numbers is the real one.
    const spares = [...axis.options.keys()].filter((at) => axis.options[at]?.role === 'spare');
    spares.sort((left, right) => (magnitude(axis, left) - magnitude(axis, right)) * (side === 'low' ? 1 : -1));
    for (const option of [bound, ...spares]) {
      const shared = cases.findIndex((picks) => keepsOthers(space, picks, axis, option));
      const alone = shared === -1 ? space.repair(space.with(start, axis, option), [axis]) : undefined;
      if (shared !== -1) cases[shared] = space.with(cases[shared] as Picks, axis, option);
      else if (alone) cases.push(alone);
      else continue;
      break;
    }
  }
  return cases;
}

/** Whether an option can be chosen without undoing other choices, as an empty list undoes those inside it. */
function keepsOthers(space: Space, picks: Picks, axis: Axis, option: number): boolean {
  const next = space.with(picks, axis, option);
  return picks.every((pick, at) => pick === 0 || pick === next[at]) && space.isValid(next);
}

function magnitude(axis: Axis, option: number): number {
  const { value, count = 0 } = axis.options[option] ?? {};
  return typeof value === 'number' ? value : typeof value === 'string' ? value.length : count;
}
