import { caseOf } from '../../apiserver/cases/cases.js';
import type { Case } from '../../apiserver/cases/index.js';
import { closest } from '../../core/findings/suggest.js';
import type { Policy } from '../policy/types.js';
import { branchesIn, Reach } from '../reach/branches.js';
import { unfilledStatus } from './checks/results.js';
import { runLifecycle, runWithLongestName } from './lifecycle.js';
import { unreachedResources, VariantReach, type BranchCoverage } from './reach.js';
import { VariantNotes, Trial, type Detection, type CheckedComposition } from './trial.js';
import type { WaiverUse } from './waived.js';

/** A cause, with the smallest case that shows it. */
export interface DetectedCause extends Detection {
  readonly given: Case;
}

export interface VariantResult {
  readonly causes: ReadonlyMap<string, DetectedCause>;
  /** Those of the contract, and those that were found for further branches. */
  readonly cases: number;
  readonly branches: BranchCoverage;
  readonly waived: ReadonlyMap<string, WaiverUse>;
  readonly reconciles: number;
  readonly inFull: number;
  readonly repeats: number;
  readonly appliedPolicies: ReadonlyMap<Policy, boolean>;
}

/** How many smaller cases may be run for one variant's findings. */
const SHRINK_BUDGET = 150;

/** The findings that follow from reading a field that does not exist. */
const CAUSED_BY_UNKNOWN_READ = new Set(['no-value', 'null-value', 'value-dropped']);

export function verifyVariant(
  unwatched: CheckedComposition,
  cases: readonly Case[],
  leading: ReadonlySet<Case>,
  onCase: (done: number) => void,
): VariantResult {
  const reach = new Reach();
  const subject = { ...unwatched, platform: reach.watching(unwatched.platform), bare: reach.watching(unwatched.bare) };
  const all = [...branchesIn(subject.platform, subject.composition).keys()];
  const values = new Set(all.filter(({ isValue }) => isValue).map(({ id }) => id));
  const notes = new VariantNotes(subject.isThorough ? undefined : () => reach.lap(values));
  const causes = new Map<string, DetectedCause>();
  const keep = ({ detections, given }: Trial): void => {
    for (const [id, detection] of detections) {
      const known = causes.get(id);
      // Prefer an example that needs no update.
      if (!known || (known.update && !detection.update)) causes.set(id, { ...detection, given });
    }
  };
  let [reconciles, inFull, repeats] = [0, 0, 0];
  const named: Trial[] = [];
  const run = (given: Case, isLeading: boolean): void => {
    const trial = runLifecycle(subject, notes, given, isLeading);
    reconciles += trial.reconciles;
    inFull += Number(!trial.isPartial && !trial.isRepeat);
    repeats += Number(trial.isRepeat);
    keep(trial);
    const longest = trial.needsLongestName ? runWithLongestName(trial) : undefined;
    if (longest) named.push(longest);
  };
  for (const [at, given] of cases.entries()) {
    onCase(at);
    run(given, leading.has(given));
  }
  const branches = new VariantReach(subject, reach, notes.isCompiled);
  const found = branches.findCases(cases);
  for (const given of found) run(given, subject.isThorough);
  // The first example of a cause is kept, and one with a short name is easier to read, so these come last.
  for (const trial of named) {
    reconciles += trial.reconciles;
    keep(trial);
  }
  shrink(subject, causes);
  const hasRead = [...causes.values()].some(({ finding }) => finding.code === 'unknown-read');
  const report = (given: Case, describe: (trial: Trial) => void): void => {
    const trial = new Trial(subject, notes, given);
    describe(trial);
    keep(trial);
  };
  for (const [key, given] of notes.soughtKeys) report(given, (trial) => checkSoughtKey(trial, key));
  for (const [name, empty] of hasRead ? [] : notes.emptyKeys) {
    const message = `The key "${name}" of this Secret is empty in every case.`;
    const symptom = { code: 'connection-key-unfilled', key: empty?.key, path: ['data', name], message };
    if (empty) report(empty.given, (trial) => trial.report(symptom));
  }
  if (notes.firstReady) report(notes.firstReady, (trial) => checkStatusFilled(trial, hasRead));
  const coverage = branches.coverage();
  // A template that never gets a request Ready leaves much of itself unreached, and another finding says why.
  const { firstReady } = notes;
  if (firstReady)
    for (const symptom of unreachedResources(coverage)) report(firstReady, (trial) => trial.report(symptom));
  for (const [id, { finding }] of hasRead ? causes : [])
    if (CAUSED_BY_UNKNOWN_READ.has(finding.code)) causes.delete(id);
  const counts = { cases: cases.length + found.length, branches: coverage, reconciles, inFull, repeats };
  return { causes, ...counts, waived: notes.waived, appliedPolicies: notes.appliedPolicies };
}

/** Simplifies each cause's case: every field goes back to its plainest value, if the cause still shows then. */
function shrink(subject: CheckedComposition, causes: Map<string, DetectedCause>): void {
  const { space } = subject;
  const trials = new Map<string, Trial>();
  for (const [id, first] of causes) {
    let best = first;
    for (const axis of space.axes) {
      if (best.given.picks[axis.index] === 0) continue;
      const picks = space.with(best.given.picks, axis, 0);
      if (!space.isValid(picks) || (trials.size >= SHRINK_BUDGET && !trials.has(picks.join()))) continue;
      const trial = trials.get(picks.join()) ?? runLifecycle(subject, new VariantNotes(), caseOf(space, picks), true);
      trials.set(picks.join(), trial);
      const detection = trial.detections.get(id);
      if (detection && (best.update || !detection.update)) best = { ...detection, given: trial.given };
    }
    causes.set(id, best);
  }
}

/** Reports a key that the template looks for and that is nearly a real one. Any other may be an older revision's. */
function checkSoughtKey(trial: Trial, key: string): void {
  const { composedKeys } = trial.notes;
  const meant = composedKeys.has(trial.pattern(key)) ? undefined : closest(key, composedKeys);
  if (meant === undefined) return;
  const message = `The template looks for the resource "${key}", which no case composes. Did you mean "${meant}"?`;
  trial.report({ code: 'unknown-key', severity: 'warning', message, cause: key });
}

function checkStatusFilled(trial: Trial, hasUnknownRead: boolean): void {
  const { subject, notes } = trial;
  const text = JSON.stringify(subject.composition.spec);
  for (const symptom of unfilledStatus(subject.xrd, notes.filledStatus)) {
    // If the template names the field, the wrong read is the likely cause, and is reported.
    if (!hasUnknownRead || !text.includes(String(symptom.path?.at(-1)))) trial.report(symptom);
  }
}
