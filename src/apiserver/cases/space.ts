import { formatPath, type FieldPath, type Json } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { Problem } from '../schema/index.js';
import { axesOf, MAP_KEY_STEP, type Axis, type Build, type Option, type Picks } from './axes.js';

/** How many values one search for a valid one may try. */
const SEARCH_BUDGET = 600;

/** Every value that a schema's axes can make, and a way to find the valid ones among them. */
export class Space {
  readonly axes: readonly Axis[];
  readonly plainest: Picks;
  private readonly make: Build;
  private readonly checked = new Map<string, readonly Problem[]>();

  constructor(
    schema: OpenApiSchema,
    private readonly check: (value: Json) => readonly Problem[],
  ) {
    ({ axes: this.axes, build: this.make } = axesOf(schema));
    this.plainest = this.axes.map(() => 0);
  }

  build(picks: Picks): Json {
    return this.make(picks, 0) ?? null;
  }

  /** The plainest value in which a list or map has `count` items. */
  withItems(axis: Axis, count: number): Json {
    return this.make(this.with(this.plainest, axis, 0), 0, { axis, count }) ?? null;
  }

  problems(picks: Picks): readonly Problem[] {
    const key = picks.join();
    let problems = this.checked.get(key);
    if (!problems) this.checked.set(key, (problems = this.check(this.build(picks))));
    return problems;
  }

  isValid(picks: Picks): boolean {
    return this.problems(picks).length === 0;
  }

  option(picks: Picks, axis: Axis): Option | undefined {
    return axis.options[picks[axis.index] ?? 0];
  }

  /** Whether everything around the field is there. */
  isActive(picks: Picks, { parent }: Axis): boolean {
    return !parent || ((this.option(picks, parent)?.count ?? 0) > 0 && this.isActive(picks, parent));
  }

  /** `picks` with one option changed: what is around the field is made present, and what is inside an absent one is reset. */
  with(picks: Picks, axis: Axis, option: number): Picks {
    const next = picks.with(axis.index, option);
    for (let above = axis.parent; above; above = above.parent) {
      if ((this.option(next, above)?.count ?? 0) > 0) continue;
      next[above.index] = Math.max(
        0,
        above.options.findIndex(({ count = 0 }) => count > 0),
      );
    }
    if ((axis.options[option]?.count ?? 0) > 0 || axis.options[option]?.value !== undefined) return next;
    return next.map((pick, at) => (pick === 0 || this.isActive(next, this.axes[at] as Axis) ? pick : 0));
  }

  /** The nearest valid picks that keep the options of `pinned`. A best-first search on the number of problems. */
  repair(start: Picks, pinned: readonly Axis[] = []): Picks | undefined {
    if (this.isValid(start)) return start;
    const holds = (picks: Picks): boolean =>
      pinned.every((axis) => picks[axis.index] === start[axis.index] && this.isActive(picks, axis));
    const seen = new Set([start.join()]);
    const open = [{ picks: start, cost: 0, steps: 0 }];
    for (let state = open.pop(); state; state = open.pop()) {
      const problems = this.problems(state.picks);
      for (const axis of this.suspects(state.picks, problems)) {
        for (const option of pinned.includes(axis) ? [] : axis.options.keys()) {
          if (axis.options[option]?.role === 'subset') continue;
          const picks = this.with(state.picks, axis, option);
          if (seen.has(picks.join()) || !holds(picks)) continue;
          if (seen.add(picks.join()).size > SEARCH_BUDGET) return undefined;
          const left = this.problems(picks);
          if (left.length === 0) return picks;
          // A step that trades a problem for a new one, as adding an object does, is closer than one that does nothing.
          const unchanged = left.filter((problem) => problems.some((old) => sameProblem(old, problem))).length;
          const steps = state.steps + 1;
          open.push({ picks, steps, cost: left.length + steps / 100 + (unchanged === problems.length ? 10 : 0) });
        }
      }
      open.sort((left, right) => right.cost - left.cost);
    }
    return undefined;
  }

  /** The axes at, above or below a problem's field, those that its rule names first. */
  private suspects(picks: Picks, problems: readonly Problem[]): Axis[] {
    const words = new Set(problems.flatMap(({ message, expected }) => `${message} ${expected ?? ''}`.split(/\W+/)));
    const near = this.axes.filter(
      (axis) => this.isActive(picks, axis) && problems.some(({ path }) => related(path, axis.path)),
    );
    const isNamed = (axis: Axis): boolean => words.has(String(axis.path.at(-1)));
    return [...near.filter(isNamed), ...near.filter((axis) => !isNamed(axis))];
  }
}

function sameProblem(left: Problem, right: Problem): boolean {
  return left.message === right.message && formatPath(left.path) === formatPath(right.path);
}

/** Whether an axis may cause a problem. A rule can report at a sibling field, so the last step is not compared. */
function related(problem: FieldPath, axis: FieldPath): boolean {
  return problem.slice(0, -1).every((step, at) => {
    const other = axis[at];
    return (
      other === undefined || other === step || other === '*' || other === MAP_KEY_STEP || typeof other === 'number'
    );
  });
}
