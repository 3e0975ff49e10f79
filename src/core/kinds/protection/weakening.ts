// Compares two states of a resource in the fields that protect it.
import { pairItems } from '../../model/differences.js';
import { canonicalJson, isJsonObject, jsonEqual, valueAt } from '../../model/json.js';
import type { FieldPath, Json, JsonObject } from '../../model/json.js';
import type { KindFacts, Protection } from '../facts.js';
import { isReferenced } from '../names.js';
import { protectionsByName } from './by-name.js';
import { compareValues, isSameScalar, type Loss } from './compare.js';

/** A change that leaves a resource less protected. */
export interface Weakening extends Loss {
  readonly guards: Protection['guards'];
  readonly requestMayChange?: boolean;
  readonly path: FieldPath;
  readonly from?: Json;
  readonly to?: Json;
}

/** Where the walk along a field's path stands in one of the two states. */
interface Cursor {
  readonly path: FieldPath;
  /** The value after each step so far, starting with the object. Of a list, it is the current item. */
  readonly trail: readonly (Json | undefined)[];
  /** The path leads through a list item that only the other state has. */
  readonly lacksItem: boolean;
}

/** Every loss of protection from `before` to `after`. Without `before`, what a new resource opens or lets expire. */
export function findWeakenings(facts: KindFacts, before: JsonObject | undefined, after: JsonObject): Weakening[] {
  const stated = facts.protections ?? [];
  const isStated = (guess: Protection): boolean =>
    stated.some(({ field, when }) => field === guess.field && (!when || !guess.when || jsonEqual(when, guess.when)));
  const guessed = protectionsByName(before, after).filter((guess) => !isStated(guess));
  const start = (object?: JsonObject): Cursor => ({ path: [], trail: [object], lacksItem: !object });
  const found = [...stated, ...guessed].flatMap((protection) =>
    walk(protection.field.split('.'), start(before), start(after)).flatMap((pair) => judge(protection, ...pair)),
  );
  return [...new Map(found.map((weakening) => [canonicalJson([weakening.path, weakening.to]), weakening])).values()];
}

function judge(protection: Protection, before: Cursor, after: Cursor): Weakening[] {
  const { field, when, guards, requestMayChange } = protection;
  const sideOf = (cursor: Cursor): { applies: boolean; value?: Json } => {
    const applies = !cursor.lacksItem && (!when || holds(when, field, cursor));
    return { applies, value: applies ? (cursor.trail.at(-1) ?? undefined) : undefined };
  };
  const [from, to] = [sideOf(before), sideOf(after)];
  // The provider fills in a field that is left to a reference.
  const holder = after.trail.at(-2);
  if (to.value === undefined && isJsonObject(holder) && isReferenced(holder, String(after.path.at(-1)))) return [];
  // A named item, such as a container, takes its own settings with it.
  const isNamed = before.trail.some((item, at) => !after.trail[at] && valueAt(item, ['name']) !== undefined);
  if (after.lacksItem && !when && isNamed) return [];
  if (from.applies === to.applies && jsonEqual(from.value, to.value)) return [];
  const { path } = after.lacksItem ? before : after;
  return compareValues(protection, from, to).map(({ within = [], ...loss }) => ({
    guards,
    ...(requestMayChange && { requestMayChange }),
    path: [...path, ...within],
    from: from.value,
    to: to.value,
    ...loss,
  }));
}

/** Whether a condition holds in the same list items as the field that it belongs to. */
function holds({ field, is }: NonNullable<Protection['when']>, own: string, { trail }: Cursor): boolean {
  const [steps, ownSteps] = [field.split('.'), own.split('.')];
  const parting = steps.findIndex((step, at) => step !== ownSteps[at]);
  const shared = parting === -1 ? steps.length : parting;
  let values = [trail[shared]];
  for (const step of steps.slice(shared)) values = values.flatMap((value) => valueAt(value, [step]));
  return values.some((value) => value !== undefined && (!is || is.some((one) => isSameScalar(one, value))));
}

/** The places of a field in both states: one, or one for each pair of items of the lists on the way. */
function walk([step, ...rest]: readonly string[], before: Cursor, after: Cursor): [Cursor, Cursor][] {
  if (step === undefined) return [[before, after]];
  const [from, to] = [before, after].map(({ trail }) => valueAt(trail.at(-1), [step]));
  const into = ({ path, trail, lacksItem }: Cursor, value: Json | undefined, at?: number): Cursor => ({
    path: [...path, step, ...(at === undefined ? [] : [at])],
    trail: [...trail, value],
    lacksItem: lacksItem || (at !== undefined && value === undefined),
  });
  if (rest.length === 0 || !(Array.isArray(from) || Array.isArray(to))) {
    return walk(rest, into(before, from), into(after, to));
  }
  // One version of a kind can have an object where another has a list of one.
  const [old, next] = [[from ?? []].flat(), [to ?? []].flat()];
  return pairItems(old, next).flatMap(([was, is]) =>
    walk(rest, into(before, old[was], was), into(after, next[is], is)),
  );
}
