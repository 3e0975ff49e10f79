import type { Case } from './cases.js';
import type { Space } from './space.js';

/** A few cases, the smallest among them, that together hold every class, boolean and optional field each way. */
export function leadingCases(space: Space, cases: readonly Case[]): Set<Case> {
  const held = cases.map(({ picks }) =>
    space.axes
      .filter((axis) => space.isActive(picks, axis) && space.option(picks, axis)?.role === 'main')
      .map((axis) => `${axis.index} ${picks[axis.index]}`),
  );
  const covered = new Set<string>();
  const leading = new Set<Case>();
  for (let best = 0, gain = 1; gain > 0;) {
    const chosen = cases[best];
    if (chosen) leading.add(chosen);
    for (const option of held[best] ?? []) covered.add(option);
    const gains = held.map((options) => options.filter((option) => !covered.has(option)).length);
    gain = gains.reduce((most, next) => Math.max(most, next), 0);
    best = gains.indexOf(gain);
  }
  return leading;
}
