// Lets a provider report the value that a template waits for. A comparison in a template may just as well look for a
// failure, so each value is tried, and kept only if the request gets further with it and loses nothing.
import { memoized } from '../../core/memo.js';
import { ASSUMED_STATUS_ANNOTATION, PROGRESS_CONDITION } from '../../core/model/conventions.js';
import { parseFieldPath } from '../../core/model/field-path.js';
import { formatPath, isJsonObject, jsonEqual, mapOf, parseJson, textOf, valueAt } from '../../core/model/json.js';
import { annotationsOf, groupKindOf, type Composition, type Manifest } from '../../core/model/objects.js';
import { exactly, type DesiredState, type Expectation } from '../functions/function.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { runPipeline } from '../reconcile/pipeline.js';
import { Fatal } from '../reconcile/result.js';
import { withAllHealed, type State } from '../reconcile/state.js';
import type { World } from '../reconcile/world.js';
import { awaitedBy, forSchemaOf, meeting, refusalOf, revisionsOf } from './expected.js';
import { fillFreeForm, withGuesses } from './free-form.js';
import type { Guess } from './guesses.js';
import { isRemoteObject } from './managed.js';

/** For one step forward. It covers every combination of eight values. */
const MOST_TRIALS = 512;

const FAILURE =
  /fail|error|fatal|crash|degrad|broken|impair|invalid|incompatible|inaccessible|denied|reject|abort|cancel|expired|revoked|timed?.?out|stalled|unhealthy|unavailable|not.?ready/i;
const SUCCESS =
  /(?<!in|un|not.?)(active|available|ready|running|succe|complete|healthy|bound|online|issued|provisioned|deployed|established)/i;
/** Whole words only: a certificate stays `PENDING_VALIDATION` until the template has composed its record. */
const PASSING =
  /^(pending|creating|provisioning|initiali[sz]ing|starting|updating|modifying|stopping|deleting|terminating|(\w+_)?in.?progress)$/i;

/** Whether the words of a value say that all is well, that something has gone wrong, or that it is under way. */
export function meaningOf({
  path,
  awaited,
}: Pick<Expectation, 'path' | 'awaited'>): 'success' | 'failure' | 'passing state' | undefined {
  const isCondition = isJsonObject(awaited);
  const text = textOf(isCondition ? awaited.type : typeof awaited === 'string' ? awaited : path.at(-1));
  const isDenied = isCondition ? awaited.status === 'False' : awaited === false || awaited === 0;
  if (FAILURE.test(text)) return isDenied ? undefined : 'failure';
  if (PASSING.test(text)) return isDenied ? undefined : 'passing state';
  return SUCCESS.test(text) ? (isDenied ? 'failure' : 'success') : undefined;
}

/** Why a resource never gets a value with which a template compares its status. Worded to follow "because". */
export function whyNotAssumed(platform: LoadedPlatform, stored: Manifest, wish: Expectation): string | undefined {
  const fitted = forSchemaOf(platform, stored, wish);
  const meaning = meaningOf(fitted);
  return (
    refusalOf(platform, stored, fitted) ?? (meaning && meaning !== 'success' ? `it marks a ${meaning}` : undefined)
  );
}

/** The values that a resource's annotation gives for its status. Undefined if the annotation cannot be read. */
export function statedValues(stored: Manifest): Expectation[] | undefined {
  // What a `Remote` composes has its annotations in the manifest of an Object.
  const remote = isRemoteObject(stored) ? valueAt(stored, ['spec', 'forProvider', 'manifest']) : undefined;
  const text =
    annotationsOf(stored)[ASSUMED_STATUS_ANNOTATION] ??
    (remote && annotationsOf(mapOf(remote))[ASSUMED_STATUS_ANNOTATION]);
  if (text === undefined) return [];
  const stated = parseJson(textOf(text));
  const values = Object.entries(mapOf(stated)).flatMap(([field, awaited]) => {
    const path = parseFieldPath(field);
    if ('problem' in path || path[0] !== 'status' || path.length < 2 || typeof awaited === 'object') return [];
    return path.includes('conditions') ? [] : [{ path, awaited, ...exactly(awaited) }];
  });
  return isJsonObject(stated) && values.length === Object.keys(stated).length ? values : undefined;
}

/** Adds the values that a request waits for, once its providers have nothing else to report. */
export function withAwaitedValues(world: World, state: State): State {
  const { last } = state;
  if (world.keepsPlaceholders || !last?.composition || last.fatal) return state;
  // A template of Airframe's is never Ready while it leaves a resource out.
  if (last.ready && last.conditions.some(({ type }) => type === PROGRESS_CONDITION.type)) return state;
  const revisions = revisionsOf(world, last.composition);
  for (const composition of revisions) {
    // A later revision must do with the values of the first, or a wrong change would never show.
    const search = new Search(world, state, composition, composition === revisions[0]);
    const guesses = search.stated(revisions.length === 1) ?? search.compared();
    if (guesses.length > 0) return fillFreeForm(world, withGuesses(state, guesses), true);
  }
  return state;
}

/** A value for some resources of one kind. They are tried together, so that a long list costs no more trials. */
interface Option {
  readonly kind: string;
  readonly wish: Expectation;
  readonly keys: string[];
}

const possibleFor = memoized((platform: LoadedPlatform, stored: Manifest, wishes: readonly Expectation[]) =>
  wishes.filter((wish) => whyNotAssumed(platform, stored, wish) === undefined),
);

class Search {
  #trials = 0;

  constructor(
    private readonly world: World,
    private readonly state: State,
    private readonly composition: Composition,
    private readonly mayReplace: boolean,
  ) {}

  /** The values of annotations that are not reported yet. They need no trial, as the author has chosen them. */
  stated(mayReplace: boolean): Guess[] | undefined {
    const { platform } = this.world;
    const guesses = [...this.state.resources].flatMap(([key, live]) => {
      const wishes = statedValues(live.stored)?.filter((wish) => !refusalOf(platform, live.stored, wish)) ?? [];
      return wishes.length === 0 ? [] : meeting(platform, key, live, wishes, mayReplace);
    });
    return guesses.length > 0 ? guesses : undefined;
  }

  /** The values of the templates' comparisons that bring the request further. */
  compared(): Guess[] {
    const wishes = awaitedBy(this.world.platform, this.composition);
    if (wishes.length === 0) return [];
    // A fault only hides a value, so it must not change which one is reported.
    let state = withAllHealed(this.state);
    const all: Guess[] = [];
    for (let found = this.#next(state, wishes, all); found.length > 0; found = this.#next(state, wishes, all)) {
      all.push(...found);
      state = withGuesses(state, found);
    }
    return all;
  }

  #next(state: State, wishes: readonly Expectation[], earlier: readonly Guess[]): Guess[] {
    const all = this.#options(state, wishes, earlier);
    const before = all.length > 0 ? this.#outcome(state) : undefined;
    if (!before) return [];
    const unready = [...before.resources].some(([key]) => state.resources.has(key) && !isReady(before, key));
    const isHeld = before.composite?.ready === 'False';
    // Where nothing shows that the template waits, only the value's own words can.
    const options = unready || isHeld ? all : all.filter(({ wish }) => meaningOf(wish) === 'success');
    const gains = (guesses: readonly Guess[]): DesiredState | undefined => {
      const after = this.#outcome(withGuesses(state, guesses));
      return after && isFurther(before, after, !unready) ? after : undefined;
    };
    this.#trials = 0;
    for (let size = 1; size <= options.length && this.#trials <= MOST_TRIALS; size++) {
      for (const chosen of combinations(options, size)) {
        if (this.#trials > MOST_TRIALS) break;
        const forAll = this.#guesses(state, chosen);
        // A resource of the same kind that is ready may need the value that it has.
        const forUnready = forAll.filter(({ key }) => !isReady(before, key));
        for (const guesses of forUnready.length > 0 && forUnready.length < forAll.length
          ? [forUnready, forAll]
          : [forAll]) {
          const after = gains(guesses);
          if (after) return needed(guesses, (key) => isReady(after, key) && !isReady(before, key), gains);
        }
      }
    }
    return [];
  }

  #options(state: State, wishes: readonly Expectation[], earlier: readonly Guess[]): Option[] {
    const { platform } = this.world;
    const options = new Map<string, Option>();
    for (const [key, live] of state.resources) {
      for (const possible of possibleFor(platform, live.stored, wishes)) {
        const wish = forSchemaOf(platform, live.stored, possible);
        const [guess] = meeting(platform, key, live, [wish], this.mayReplace);
        const isTaken = ({ key: other, meets }: Guess): boolean => other === key && meets === formatPath(wish.path);
        if (
          !guess ||
          earlier.some(isTaken) ||
          statedValues(live.stored)?.some(({ path }) => jsonEqual(path, wish.path))
        )
          continue;
        const kind = groupKindOf(live.stored);
        const id = JSON.stringify([kind, wish.path, wish.awaited]);
        if (!options.has(id)) options.set(id, { kind, wish, keys: [] });
        options.get(id)?.keys.push(key);
      }
    }
    const rank = ({ wish }: Option): number => Number(meaningOf(wish) !== 'success');
    return [...options.values()].sort((a, b) => rank(a) - rank(b));
  }

  #guesses(state: State, chosen: readonly Option[]): Guess[] {
    return [...state.resources].flatMap(([key, live]) => {
      const wishes = chosen.filter(({ keys }) => keys.includes(key)).map(({ wish }) => wish);
      return wishes.length === 0 ? [] : meeting(this.world.platform, key, live, wishes, this.mayReplace);
    });
  }

  #outcome(state: State): DesiredState | undefined {
    this.#trials++;
    // Nothing checks a trial, so the branches that it takes do not count as reached.
    const world = {
      ...this.world,
      platform: this.world.platform.unwatched,
      engine: undefined,
      onMissingKey: undefined,
    };
    try {
      return runPipeline({ world, state, warnings: [], runs: [] }, this.composition);
    } catch (error) {
      if (error instanceof Fatal) return undefined;
      throw error;
    }
  }
}

function isReady({ resources }: DesiredState, key: string): boolean {
  return resources.get(key)?.ready === 'True';
}

/** Whether something has become ready, or with `countsNew` has been added, while nothing is lost. */
function isFurther(before: DesiredState, after: DesiredState, countsNew: boolean): boolean {
  const keys = [...before.resources.keys()];
  if (keys.some((key) => !after.resources.has(key) || (isReady(before, key) && !isReady(after, key)))) return false;
  const [was, is] = [before, after].map(({ composite }) => composite?.ready);
  if (after.resources.size > keys.length && countsNew) return true;
  if (is === 'False' && was !== 'False' && after.resources.size === keys.length) return false;
  return (was === 'False' && is !== 'False') || keys.some((key) => isReady(after, key) && !isReady(before, key));
}

/** Leaves out the guesses for resources that only share the kind of one that is waited for. */
function needed(all: Guess[], becameReady: (key: string) => boolean, gains: (some: Guess[]) => unknown): Guess[] {
  const sure = all.filter(({ key }) => becameReady(key));
  if (sure.length === all.length || (sure.length > 0 && gains(sure))) return sure;
  return [...new Set(all.map(({ key }) => key))].reduce((kept, key) => {
    const fewer = kept.filter((guess) => guess.key !== key);
    return fewer.length > 0 && gains(fewer) ? fewer : kept;
  }, all);
}

/** The choices of `size` options that give no field two values. */
function* combinations(options: readonly Option[], size: number): Generator<Option[]> {
  if (size === 0) return yield [];
  const fieldOf = ({ kind, wish }: Option): string => JSON.stringify([kind, wish.path, mapOf(wish.awaited).type]);
  for (const [at, first] of options.entries()) {
    const others = options.slice(at + 1).filter((other) => fieldOf(other) !== fieldOf(first));
    if (others.length >= size - 1) for (const rest of combinations(others, size - 1)) yield [first, ...rest];
  }
}
