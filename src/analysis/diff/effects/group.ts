import { byCodeUnit, fingerprint } from '../fingerprint.js';
import { GRADES, type Effect, type Outcome } from '../report.js';
import { asInIds } from './failures.js';

/** Past this many values of single requests, or twice as many shared ones, a field is reported as varying by request. */
const MOST_VALUES = 6;

export interface TracedRequest {
  readonly name: string;
  readonly product: string;
  readonly variant?: string;
}

interface EqualOutcomes {
  readonly outcome: Outcome;
  readonly subject: TracedRequest;
  readonly requests: Set<string>;
}

function placeOf({ product, variant }: TracedRequest, outcome: Outcome): string {
  const { grade, risky, removal, key, apiVersion, kind, field } = outcome;
  return JSON.stringify([product, variant, key, apiVersion, kind, field, grade, risky, removal]);
}

/** Gathers equal outcomes as they come, so that no request's state has to be kept. */
export class EffectGroups {
  private readonly places = new Map<string, Map<string, EqualOutcomes>>();

  add(subject: TracedRequest, outcome: Outcome): void {
    const { from, to, message } = outcome;
    const place = placeOf(subject, outcome);
    const values = JSON.stringify({ from, to, message });
    const alikes = this.places.get(place) ?? new Map<string, EqualOutcomes>();
    const alike = alikes.get(values) ?? { outcome, subject, requests: new Set() };
    alike.requests.add(subject.name);
    this.places.set(place, alikes.set(values, alike));
  }

  /** Whether some request has an outcome of this grade in this place. */
  has(subject: TracedRequest, outcome: Outcome): boolean {
    return this.places.has(placeOf(subject, outcome));
  }

  /** The gravest first, and in an order that does not depend on how the requests are filed. */
  effects(): Effect[] {
    const effects = [...this.places.values()].flatMap((place) => {
      const alikes = [...place.values()];
      const shared = alikes.filter(({ requests }) => requests.size > 1);
      const apart = shared.length > 2 * MOST_VALUES ? [] : shared;
      const rest = alikes.filter((alike) => !apart.includes(alike));
      if (rest.length <= MOST_VALUES) return alikes.map((alike) => toEffect([alike]));
      return [...apart.map((alike) => toEffect([alike])), toEffect(rest)];
    });
    const place = ({ product, variant, key, field }: Effect): string => [product, variant, key, field].join('\0');
    return withRemovalsJoined(effects).toSorted(
      (left, right) =>
        GRADES.indexOf(left.grade) - GRADES.indexOf(right.grade) ||
        Number(right.holdsData ?? false) - Number(left.holdsData ?? false) ||
        byCodeUnit(place(left), place(right)) ||
        right.requests.length - left.requests.length ||
        byCodeUnit(left.id, right.id),
    );
  }
}

/** Gives all effects of a product's removed requests one id, made from their own, so one entry acknowledges them. */
function withRemovalsJoined(effects: readonly Effect[]): Effect[] {
  const removals = new Set(effects.filter(({ removal, risky }) => removal && risky));
  const idOf = (product: string): string =>
    fingerprint('removed', [...removals].flatMap((it) => (it.product === product ? it.id : [])).toSorted(byCodeUnit));
  const products = new Set([...removals].map(({ product }) => product));
  const ids = new Map([...products].map((product) => [product, idOf(product)]));
  return effects.map((effect) => (removals.has(effect) ? { ...effect, id: ids.get(effect.product) ?? '' } : effect));
}

function toEffect(alikes: readonly EqualOutcomes[]): Effect {
  const reached = alikes
    .flatMap((alike) => [...alike.requests].map((name) => ({ name, ...alike })))
    .toSorted((left, right) => byCodeUnit(left.name, right.name));
  const { outcome: first, subject } = reached[0] as EqualOutcomes;
  const { formerFailure, ...outcome } = first;
  const { key, kind, field } = outcome;
  const grade = formerFailure === undefined ? outcome.grade : 'failed';
  // Our own wording is no part of the id, except where it is all that tells one failure from another.
  const facts = reached.map(({ name, outcome: { from, to, message, formerFailure: former } }) => [
    name,
    from,
    to,
    field === undefined && grade === 'failed' ? asInIds(former ?? message) : null,
  ]);
  return {
    id: fingerprint(grade, [subject.product, subject.variant, key, kind, field, facts]),
    product: subject.product,
    variant: subject.variant,
    ...outcome,
    requests: [...new Set(reached.map(({ name }) => name))],
    ...(alikes.length > 1 && { varies: true }),
  };
}
