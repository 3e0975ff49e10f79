import { admit } from '../../../apiserver/schema/index.js';
import { formatPath, isJsonObject, valueAt, withValue, type Json } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { Simulation } from '../../../simulator/index.js';
import type { Trial } from '../trial.js';
import { checkUpdate } from './updates.js';

const FIX =
  'Compute the field from the item and not from its position, or add a rule with oldSelf that lets items come and go only at the end.';

/**
 * Moves the items of each list and map to other positions, which other updates never do: they change a list at its end.
 * Each is tried in the first case that has several items and this set of resources.
 */
export function tryListEdits(trial: Trial, converged: Simulation): void {
  const { kind, axes } = trial.subject.space;
  const { request } = trial.given;
  const collections = axes.filter(
    ({ path, options }) => path[0] === 'spec' && options.some(({ count = 0 }) => count > 1),
  );
  for (const { index, path } of collections) {
    const edits = editsOf(valueAt(request, path));
    if (edits.length === 0) continue;
    const keys = new Set([...converged.resources.keys()].map((key) => trial.pattern(key)));
    if (!trial.notes.isFirst(`positions ${index} ${[...keys].join()}`)) continue;
    // One edit that the contract allows is enough to move an item.
    for (const [edit, value] of edits) {
      const update = withValue(request, path, value) as Manifest;
      const { object, problems } = admit(kind, update, { old: request });
      if (problems.length > 0) continue;
      trial.step = { label: `an update that ${edit} ${formatPath(path.slice(1))}`, update, fix: FIX };
      checkUpdate(trial, converged, object as Manifest);
      break;
    }
  }
}

function editsOf(value: Json | undefined): (readonly [edit: string, value: Json])[] {
  if (Array.isArray(value) && value.length > 1) {
    return [
      ['removes the first item of', value.slice(1)],
      ['reverses', value.toReversed()],
    ];
  }
  // A template runs over a map in the order of its keys.
  const rest = isJsonObject(value)
    ? Object.entries(value)
        .toSorted(([a], [b]) => (a < b ? -1 : 1))
        .slice(1)
    : [];
  return rest.length > 0 ? [['removes the first entry of', Object.fromEntries(rest)]] : [];
}
