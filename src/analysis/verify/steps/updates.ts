import type { Axis, Picks } from '../../../apiserver/cases/axes.js';
import { optionLabel } from '../../../apiserver/cases/label.js';
import type { Manifest } from '../../../core/model/objects.js';
import { admit } from '../../../apiserver/schema/index.js';
import type { Simulation } from '../../../simulator/index.js';
import { checkChanges, checkSwaps } from '../checks/changes.js';
import type { Trial } from '../trial.js';
import { checkReady, inspect, reportFatal, convergeChecked } from '../converge.js';

/**
 * Applies each update of one field that the contract allows. A class changes in each combination of classes. Any other field changes
 * in the first case that holds each of its options, and back again.
 */
export function tryUpdates(trial: Trial, converged: Simulation): void {
  const { space } = trial.subject;
  const { picks } = trial.given;
  const classes = picks.filter((_, at) => space.axes[at]?.isClass);
  const isNewCombination = trial.notes.isFirst(`classes ${classes.join()}`) || !trial.isPartial;
  for (const axis of space.axes) {
    const from = picks[axis.index] ?? 0;
    if (axis.path[0] !== 'spec' || !space.isActive(picks, axis)) continue;
    const isFirst = trial.notes.isFirst(`update ${axis.index} ${from}`);
    if (!isFirst && (!axis.isClass || !isNewCombination || trial.subject.isPairwise)) continue;
    for (const [to, { role }] of axis.options.entries()) {
      if (to === from || role === 'spare' || (role !== 'main' && axis.options[from]?.role !== 'main')) continue;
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
  const label = `an update to ${before}${optionLabel(axis, to[axis.index] ?? 0)}`;
  trial.step = { label, update, from: before === '' ? undefined : space.request(from) };
  return checkUpdate(trial, start, admitted);
}

/** Applies the update of `trial.step` to a copy of a request, and returns the copy if that went well. */
export function checkUpdate(trial: Trial, start: Simulation, admitted: Manifest): Simulation | undefined {
  const simulation = start.fork().update(admitted, { admitted: true });

  if (trial.isPartial) {
    const member = { keys: [], simulation };
    const reconcile = simulation.reconcile();
    for (const check of [inspect, checkSwaps, checkChanges, reportFatal]) check(trial, member, reconcile);
    return reconcile.fatal ? undefined : simulation;
  }
  const settled = convergeChecked(trial, simulation, checkSwaps);
  return settled && (!start.ready || checkReady(trial, simulation)) ? simulation : undefined;
}

/** The admitted request of each update that the contract allows. It is the same for every variant of a product. */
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
