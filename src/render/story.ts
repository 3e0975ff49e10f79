// A request's convergence, step by step, as data.
import { formatPath, isJsonObject, jsonEqual, valueAt, type FieldPath, type JsonObject } from '../model/json.js';
import type { Condition, Convergence, Reconcile, Simulation } from '../simulate/index.js';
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

/** Tells the steps that `start` is about to take. Those are known, as simulations are deterministic. */
export function tell(start: Simulation, { steps }: Pick<Convergence, 'steps'>, withProviders: boolean): StoryStep[] {
  const simulation = start.fork();
  const told = steps.map((step) => {
    const before = simulation.fork();
    if (withProviders) simulation.step();
    else simulation.reconcile();
    return { step, events: eventsOf(before, simulation, '', withProviders) };
  });
  const appears = (key: string): number =>
    told.findIndex(({ events }) => events.some((event) => event.action === 'create' && event.key === key));
  const story = told.map(({ step: { status = {}, conditions, ready }, events }, at): StoryStep => {
    const later = told
      .slice(at + 1)
      .flatMap((next) => next.events.filter(({ action, key }) => action === 'create' && appears(key) > at));
    // What appeared before this step has reported by now.
    const waits = later.flatMap(({ key, kind, needs = [] }): Event[] => {
      const missing = needs.filter((need) => appears(need.key) >= at);
      const isNested = told.some(
        (other, when) =>
          when >= at &&
          other.events.some((event) => event.action === 'create' && key.startsWith(`${event.key}/`) && event.nests),
      );
      return isNested ? [] : [{ action: 'wait', key, kind, needs: missing.length > 0 ? missing : needs }];
    });
    return { events: [...events.map(({ nests: _, ...event }) => event), ...waits], status, conditions, ready };
  });
  // The last step of a convergence only shows that nothing changes any more.
  const last = story.at(-1);
  return last?.events.length === 0 && jsonEqual(last, { ...story.at(-2), events: [] }) ? story.slice(0, -1) : story;
}

function eventsOf(
  before: Simulation | undefined,
  after: Simulation,
  prefix: string,
  withProviders: boolean,
): (Event & { nests?: boolean })[] {
  const step = after.last;
  if (!step || step === before?.last) return [];
  const prepared = before?.fork();
  if (withProviders) prepared?.provide();
  const needs = prepared ? needsOf(prepared, step.created) : new Map<string, Need[]>();
  const event = (action: Event['action'], key: string): Event => {
    const kind = (step.desired.get(key)?.manifest ?? step.observed.get(key)?.desired)?.kind ?? '';
    return { action, key: `${prefix}${key}`, kind };
  };
  const earlier = before?.nested;
  return [
    ...step.deleted.map((key) => event('delete', key)),
    ...step.created.map((key) => ({
      ...event('create', key),
      needs: (needs.get(key) ?? []).map((need) => ({ ...need, key: `${prefix}${need.key}` })),
      nests: after.platform.xrdOf(step.desired.get(key)?.manifest ?? { apiVersion: '', kind: '' }) !== undefined,
    })),
    ...step.updated.flatMap((key) => {
      const fields = changedFields(step, key);
      return fields.length > 0 ? [{ ...event('update', key), fields }] : [];
    }),
    ...[...after.nested].flatMap(([key, child]) =>
      eventsOf(earlier?.get(key), child, `${prefix}${key}/`, withProviders),
    ),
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
