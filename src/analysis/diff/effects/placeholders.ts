import { formatPath, type FieldPath, type Json } from '../../../core/model/json.js';
import type { Simulation } from '../../../simulator/index.js';
import { withNested } from './run.js';

/** An id, an address or a hash; not a word that an ordinary value could hold too. */
const DISTINCTIVE = /^(?=.*\d).{8,}$/;

/**
 * What the simulated providers made up, each with where it comes from: `<firewall status.atProvider.id>`. Shown as
 * they are, such values would look real, and differ on every request.
 */
export function placeholdersOf(states: readonly Simulation[]): [value: string, name: string][] {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  // A provider goes on reporting what an earlier state asked for, if it refuses the change or the field is dropped.
  const asked = new Map<string, string>();
  for (const [{ resources }, prefix] of states.flatMap(withNested)) {
    for (const [key, { desired, object }] of resources) {
      const stated = `${asked.get(prefix + key) ?? ''}${JSON.stringify(desired)}`;
      asked.set(prefix + key, stated);
      for (const [value, path] of textsIn(object.status, ['status'])) {
        if (names.has(value) || path[1] === 'conditions' || !DISTINCTIVE.test(value) || isStated(value, stated))
          continue;
        const place = `${prefix}${key} ${formatPath(path)}`;
        names.set(value, taken.has(place) ? `<new ${place}>` : `<${place}>`);
        taken.add(place);
      }
    }
  }
  return [...names];
}

/** Whether a status text only repeats what the manifests, as JSON, ask for. */
function isStated(text: string, manifests: string): boolean {
  return manifests.includes(JSON.stringify(text).slice(1, -1));
}

/** The strings in a value. An `id` comes first, because other fields often repeat it. */
function* textsIn(value: Json | undefined, path: FieldPath): Generator<[string, FieldPath]> {
  if (typeof value === 'string') yield [value, path];
  if (typeof value !== 'object' || value === null) return;
  const members = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  for (const [key, member] of members.sort(([left], [right]) => Number(right === 'id') - Number(left === 'id'))) {
    yield* textsIn(member, [...path, key]);
  }
}

/** Nearly no text holds a placeholder, and finding that out is far cheaper than listing them. */
export function mayHoldPlaceholder(text: string, states: readonly Simulation[]): boolean {
  const isIn = (value: Json | undefined, desired: Json): boolean => {
    if (typeof value === 'string') {
      return text.includes(value) && DISTINCTIVE.test(value) && !isStated(value, JSON.stringify(desired));
    }
    return typeof value === 'object' && value !== null && Object.values(value).some((member) => isIn(member, desired));
  };
  return states
    .flatMap(withNested)
    .some(([{ resources }]) => [...resources.values()].some(({ object, desired }) => isIn(object.status, desired)));
}
