import type { Axis, Picks } from '../../cases/axes.js';
import { optionLabel } from '../../cases/label.js';
import type { Manifest } from '../../model/objects.js';
import { admit } from '../../schema/index.js';
import type { Simulation } from '../../simulate/index.js';
import { checkSwaps } from '../checks/changes.js';
import type { Trial } from '../trial.js';
import { checkReady, settle } from '../watch.js';

/**
 * Applies each update of one field that the contract allows. A class changes in every case. Any other field changes
 * in the first case that holds each of its options, and back again.
 */
export function tryUpdates(trial: Trial, converged: Simulation): void {
  const { space } = trial.subject;
  const { picks } = trial.given;
  for (const axis of space.axes) {
    const from = picks[axis.index] ?? 0;
    if (axis.path[0] !== 'spec' || !space.isActive(picks, axis)) continue;
    const isFirst = trial.memory.isFirst(`update ${axis.index} ${from}`);
    if (!isFirst && (!axis.isClass || trial.subject.isPairwise)) continue;
    for (const [to, { role }] of axis.options.entries()) {
      if (to === from || role === 'spare') continue;
      const next = space.with(picks, axis, to);
      const there = updated(trial, converged, picks, next, axis, '');
      // No case starts from such a value.
      if (there && role === 'other') updated(trial, there, next, picks, axis, `${optionLabel(axis, to)}, then `);
    }
  }
}

function updated(
  trial: Trial,
  start: Simulation,
  from: Picks,
  to: Picks,
  axis: Axis,
  before: string,
): Simulation | undefined {
  const { space } = trial.subject;
  if (!space.isValid(to)) return undefined;
  const update = space.request(to);
  const admitted = allowed(trial, from, to);
  if (!admitted) return undefined;
  trial.step = { label: `an update to ${before}${optionLabel(axis, to[axis.index] ?? 0)}`, update };
  const simulation = start.fork().update(admitted, { admitted: true });
  return settle(trial, simulation, checkSwaps) && checkReady(trial, simulation) ? simulation : undefined;
}

/** The same for every variant of a product. */
const ALLOWED = new WeakMap<object, Map<string, Manifest | undefined>>();

function allowed({ subject: { space } }: Trial, from: Picks, to: Picks): Manifest | undefined {
  const known = ALLOWED.get(space) ?? new Map<string, Manifest | undefined>();
  const id = `${from.join()} ${to.join()}`;
  if (!known.has(id)) {
    const { object, problems } = admit(space.kind, space.request(to), { old: space.request(from) });
    ALLOWED.set(space, known.set(id, problems.length === 0 ? (object as Manifest) : undefined));
  }
  return known.get(id);
}
