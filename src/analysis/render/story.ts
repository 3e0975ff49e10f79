// A request's convergence, step by step, as data.
import { formatPath, isJsonObject, jsonEqual, valueAt } from '../../core/model/json.js';
import type { FieldPath, JsonObject } from '../../core/model/json.js';
import type { Condition, Convergence, Reconcile, Simulation } from '../../simulator/index.js';
import { needsOf, type Need } from './needs.js';

/** A key inside a nested request follows that request's key and a slash. */
export interface Event {
  readonly action: 'create' | 'update' | 'delete' | 'wait';
  readonly key: string;
  readonly kind: string;
  /** For `create`, what let it appear; for `wait`, what is still missing. */
  readonly needs?: readonly Need[];
  /** For `update`. */
  readonly fields?: readonly string[];
}

export interface StoryStep {
  readonly events: readonly Event[];
  /** The request's, without its conditions. */
  readonly status: JsonObject;
  readonly conditions: readonly Condition[];
  readonly ready: boolean;
}

/** Describes what each step changes and waits for, by running the same steps again from `start`. */
export function explainSteps(
  start: Simulation,
  { steps }: Pick<Convergence, 'steps'>,
  withProviders: boolean,
): StoryStep[] {
  const simulation = start.fork();
  const told = steps.map((step) => {
    const before = simulation.fork();
    if (withProviders) simulation.step();
    else simulation.reconcile();
    return { step, events: eventsOf(before, simulation, [], withProviders) };
  });
  const creations = new Map<string, { at: number; event: OwnedEvent }>();
  for (const [at, { events }] of told.entries()) {
    for (const event of events)
      if (event.action === 'create' && !creations.has(event.key)) creations.set(event.key, { at, event });
  }
  const createdAt = (key: string): number => creations.get(key)?.at ?? -1;
  const story = told.map(({ step: { status = {}, conditions, ready }, events }, now): StoryStep => {
    // A nested request's resources wait only once that request exists.
    const waiting = [...creations.values()].filter(({ at, event }) => at > now && createdAt(event.owner) < now);
    const waits = waiting.map(({ event: { key, kind, needs = [] } }): Event => {
      // What appeared before this step has reported by now.
      const missing = needs.filter((need) => createdAt(need.key) >= now);
      return { action: 'wait', key, kind, needs: missing.length > 0 ? missing : needs };
    });
    const happened = events.map(({ action, key, kind, needs, fields }) => ({ action, key, kind, needs, fields }));
    return { events: [...happened, ...waits], status, conditions, ready };
  });
  // The last step of a convergence only shows that nothing changes any more.
  const last = story.at(-1);
  return last?.events.length === 0 && jsonEqual(last, { ...story.at(-2), events: [] }) ? story.slice(0, -1) : story;
}

interface OwnedEvent extends Event {
  /** The key of the nested request that composes it; empty at the top. */
  readonly owner: string;
}

function eventsOf(
  before: Simulation | undefined,
  after: Simulation,
  outer: readonly string[],
  withProviders: boolean,
): OwnedEvent[] {
  const fullKey = (key: string): string => [...outer, key].join('/');
  const step = after.last;
  if (!step || step === before?.last) return [];
  const prepared = before?.fork();
  if (withProviders) prepared?.provide();
  const needs = prepared ? needsOf(prepared, step.created) : new Map<string, Need[]>();
  const event = (action: Event['action'], key: string): OwnedEvent => {
    const kind = (step.desired.get(key)?.manifest ?? step.observed.get(key)?.desired)?.kind ?? '';
    return { action, key: fullKey(key), kind, owner: outer.join('/') };
  };
  const earlier = before?.nested;
  return [
    ...step.deleted.map((key) => event('delete', key)),
    ...step.created.map((key) => ({
      ...event('create', key),
      needs: (needs.get(key) ?? []).map((need) => ({ ...need, key: fullKey(need.key) })),
    })),
    ...step.updated.flatMap((key) => {
      const fields = changedFields(step, key);
      return fields.length > 0 ? [{ ...event('update', key), fields }] : [];
    }),
    ...[...after.nested].flatMap(([key, child]) => eventsOf(earlier?.get(key), child, [...outer, key], withProviders)),
  ];
}

function changedFields({ observed, desired }: Reconcile, key: string): string[] {
  const live = observed.get(key);
  const manifest = desired.get(key)?.manifest;
  // An object that was read from a cluster also holds what others wrote, and we do not know which fields those are.
  const removals = live?.report?.fromCluster !== true;
  const visit = (path: FieldPath): string[] => {
    const [from, to] = [valueAt(live?.desired, path), valueAt(manifest, path)];
    if (!isJsonObject(from) || !isJsonObject(to)) return jsonEqual(from, to) ? [] : [formatPath(path)];
    return Object.keys(removals ? { ...from, ...to } : to).flatMap((name) => visit([...path, name]));
  };
  return visit([]);
}
