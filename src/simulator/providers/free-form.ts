// Where no schema says what a provider reports, it reports what the template reads. Trial runs find out what that is.
import { memoized } from '../../core/memo.js';
import { isBelow, mapOf, valueAt, type FieldPath } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import { schemaAt } from '../../apiserver/schema/index.js';
import { builtinStatus } from './builtin-status.js';
import { writesConnectionSecret } from '../reconcile/connection-details.js';
import { expectedValues, revisionsOf } from './expected.js';
import { guessedValue, landingType, valueOfType, type Guess } from './guesses.js';
import { jsonPlaceholder, jsonTextsFor, parsedFieldsOf } from './json-texts.js';
import { liveOf, type Invented } from '../reconcile/live.js';
import { isRemoteObject, REMOTE_STATUS } from './managed.js';
import { runPipeline } from '../reconcile/pipeline.js';
import type { DesiredState } from '../functions/function.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { Fatal } from '../reconcile/result.js';
import type { State } from '../reconcile/state.js';
import { isUsage } from '../reconcile/usages.js';
import type { World } from '../reconcile/world.js';

const MOST_ROUNDS = 40;
/** Keeps a map from being empty, and so from being swapped for another by `default` or `or`. */
const TRIAL_KEY = 'airframe-trial';

/** The part of a resource that is free-form. */
interface FreeFormParts {
  readonly status?: readonly string[];
  readonly connectionDetails: boolean;
}

const freeFormPartsOf = memoized((platform: LoadedPlatform, stored: Manifest): FreeFormParts | null => {
  if (platform.xrdOf(stored) || builtinStatus(stored) || isUsage(stored)) return null;
  const connectionDetails =
    writesConnectionSecret(stored) && !platform.factsOf(stored.apiVersion, stored.kind).connectionKeys?.length;
  const status = freeFormStatus(platform, stored);
  return status || connectionDetails ? { status, connectionDetails } : null;
});

const FREE_FORM_PLACES = [['status'], ['status', 'atProvider'], ['status', 'atProvider', 'outputs']];

function freeFormStatus(platform: LoadedPlatform, object: Manifest): readonly string[] | undefined {
  if (isRemoteObject(object)) {
    const known = builtinStatus(mapOf(valueAt(object, ['spec', 'forProvider', 'manifest'])));
    return known ? undefined : REMOTE_STATUS;
  }
  const schema = platform.schemas.find(object.apiVersion, object.kind)?.schema;
  return FREE_FORM_PLACES.find((path) => {
    const found = schema ? schemaAt(schema, path) : 'free-form';
    return found === 'free-form' || (found && !found.properties);
  });
}

export function fillFreeForm(world: World, given: State, reportsChanged: boolean): State {
  const { platform } = world;
  const composition = given.last?.composition;
  if (!composition || (!reportsChanged && given.probed?.stated === given.stated && given.probed.platform === platform))
    return given;
  const probed = { stated: given.stated, platform };
  const [first, current = first] = revisionsOf(world, composition);
  const parsed = parsedFieldsOf(current);
  const jsonTexts = (parsed.size === 0 ? [] : [...given.resources]).flatMap(([key, live]) =>
    platform.xrdOf(live.stored) ? [] : jsonTextsFor(live, parsed).map((text) => ({ key, ...text })),
  );
  const informed = first !== current ? withGuesses(given, expectedValues(platform, first, given)) : given;
  const state = withGuesses(informed, [...jsonTexts, ...expectedValues(platform, current, informed)]);
  const freeForm = new Map<string, FreeFormParts>();
  for (const [key, live] of state.resources) {
    const parts = live.report?.status && freeFormPartsOf(platform, live.stored);
    if (parts) freeForm.set(key, parts);
  }
  if (freeForm.size === 0) return { ...state, probed };

  const trial = (guesses: readonly Guess[]): { outcome?: DesiredState; reads: Guess[] } => {
    const tried = withGuesses(state, guesses, freeForm);
    const reads = new Map<string, Guess>();
    const onMissingKey: World['onMissingKey'] = ({ key, path }) => {
      const live = tried.resources.get(key);
      if (!live || !isOpen(freeForm.get(key), path)) return;
      const [plain, inside] = [guessedValue(live, path), parsed.get(path.at(-1) ?? '')];
      const value = inside ? jsonPlaceholder(inside, JSON.stringify(plain)) : plain;
      reads.set(JSON.stringify([key, path]), { key, path, value });
    };
    try {
      const run = { world: { ...world, engine: undefined, onMissingKey }, state: tried, warnings: [], runs: [] };
      return { outcome: runPipeline(run, current), reads: [...reads.values()] };
    } catch (error) {
      if (!(error instanceof Fatal)) throw error;
      return { reads: [...reads.values()] };
    }
  };

  let guesses: Guess[] = [];
  let result = trial(guesses);
  for (let round = 0; round < MOST_ROUNDS && result.reads.length > 0; round++) {
    let fresh = deepest(result.reads);
    // A read can go on through a variable, which shows only once there is a map to read from.
    for (let deeper = fresh, depth = 0; deeper.length > 0 && depth < MOST_ROUNDS; depth++) {
      const asMaps = fresh.map((guess) =>
        guess.path[0] === 'status' ? { ...guess, value: { [TRIAL_KEY]: '' } } : guess,
      );
      deeper = trial([...guesses, ...asMaps]).reads.filter((read) => fresh.some((guess) => isWithin(read, guess)));
      fresh = deepest([...fresh, ...deeper]);
    }
    result = trial([...guesses, ...fresh]);
    // A template that fails on text may want a list or a number.
    for (const [at, guess] of fresh.entries()) {
      for (const type of result.outcome || guess.path[0] !== 'status' ? [] : (['array', 'number'] as const)) {
        const changed = fresh.with(at, { ...guess, value: valueOfType({ type }, guess) });
        const retried = trial([...guesses, ...changed]);
        if (retried.outcome && !result.outcome) [fresh, result] = [changed, retried];
      }
    }
    guesses = [...guesses, ...fresh];
  }
  const { outcome } = result;
  const typed = guesses.map((guess) => {
    const schema =
      outcome && guess.path[0] === 'status' ? landingType(platform, state.request, outcome, guess.value) : undefined;
    return schema ? { ...guess, value: valueOfType(schema, guess) } : guess;
  });
  return { ...withGuesses(state, typed), probed };
}

function isOpen(parts: FreeFormParts | undefined, path: FieldPath): path is readonly string[] {
  if (!parts || path.includes('conditions') || path.some((step) => typeof step === 'number')) return false;
  if (path[0] === 'connectionDetails') return parts.connectionDetails && path.length === 2;
  return parts.status !== undefined && isBelow(path, parts.status);
}

function isWithin(inner: Guess, outer: Guess): boolean {
  return inner.key === outer.key && isBelow(inner.path, outer.path);
}

function deepest(guesses: readonly Guess[]): Guess[] {
  return guesses.filter((guess) => !guesses.some((other) => isWithin(other, guess)));
}

/** Adds guesses to what providers report. With `freeForm` it is for a trial run: no faults, and no empty map. */
export function withGuesses(
  state: State,
  guesses: readonly Guess[],
  freeForm?: ReadonlyMap<string, FreeFormParts>,
): State {
  if (guesses.length === 0 && !freeForm) return state;
  const resources = new Map(state.resources);
  for (const [key, { desired, stored, report }] of state.resources) {
    const parts = freeForm?.get(key);
    const roots = [parts?.status, parts?.connectionDetails && ['connectionDetails']];
    const padding = roots.flatMap((root): Invented[] => (root ? [{ path: [...root, TRIAL_KEY], value: '' }] : []));
    const added = [
      ...padding,
      ...guesses
        .filter((guess) => guess.key === key)
        .map(({ path, value, meets, awaited }) => ({ path, value, meets, awaited })),
    ];
    if (!report || added.length === 0) continue;
    const fault = state.faults.get(key);
    const invented = [...(report.invented ?? []), ...added];
    resources.set(
      key,
      liveOf(desired, stored, { ...report, invented }, freeForm ? { overrides: fault?.overrides } : fault),
    );
  }
  return { ...state, resources };
}
