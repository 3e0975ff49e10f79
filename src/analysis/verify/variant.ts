import { caseOf } from '../../apiserver/cases/cases.js';
import type { Case } from '../../apiserver/cases/index.js';
import { closest } from '../../core/findings/suggest.js';
import type { Policy } from '../policy/types.js';
import { unfilledStatus } from './checks/results.js';
import { live, liveWithLongestName } from './life.js';
import { Memory, Trial, type Sighting, type Subject } from './trial.js';

/** A cause, with the smallest case that shows it. */
export interface Witnessed extends Sighting {
  readonly given: Case;
}

export interface VariantResult {
  readonly causes: ReadonlyMap<string, Witnessed>;
  readonly reconciles: number;
  readonly inFull: number;
  readonly appliedPolicies: ReadonlyMap<Policy, boolean>;
}

/** How many smaller cases may be run for one variant's findings. */
const SHRINK_BUDGET = 150;

/** What a missing value turns into further on. */
const ECHOES_OF_A_READ = new Set(['no-value', 'null-value', 'value-dropped']);

export function verifyVariant(
  subject: Subject,
  cases: readonly Case[],
  leading: ReadonlySet<Case>,
  onCase: (done: number) => void,
): VariantResult {
  const memory = new Memory();
  const causes = new Map<string, Witnessed>();
  const keep = ({ sightings, given }: Trial): void => {
    for (const [id, sighting] of sightings) {
      const known = causes.get(id);
      // A cause that needs no further step is shown better than one that does.
      if (!known || (known.update && !sighting.update)) causes.set(id, { ...sighting, given });
    }
  };
  let [reconciles, inFull] = [0, 0];
  const named: Trial[] = [];
  for (const [at, given] of cases.entries()) {
    onCase(at);
    const trial = live(subject, memory, given, leading.has(given));
    reconciles += trial.reconciles;
    inFull += Number(!trial.isPartial);
    keep(trial);
    const longest = trial.needsLongestName ? liveWithLongestName(trial) : undefined;
    if (longest) named.push(longest);
  }
  // These come last, because a cause that a short name shows is shown better by it.
  for (const trial of named) {
    reconciles += trial.reconciles;
    keep(trial);
  }
  shrink(subject, causes);
  const hasRead = (): boolean => [...causes.values()].some(({ finding }) => finding.code === 'unknown-read');
  [...misspeltKeys(subject, memory), ...(hasRead() ? [] : emptyKeys(subject, memory))].forEach(keep);
  if (memory.firstReady) keep(unfilled(subject, memory, memory.firstReady, hasRead()));
  for (const [id, { finding }] of hasRead() ? causes : []) if (ECHOES_OF_A_READ.has(finding.code)) causes.delete(id);
  return { causes, reconciles, inFull, appliedPolicies: memory.appliedPolicies };
}

/** Takes each choice out of a case for as long as the cause still shows. */
function shrink(subject: Subject, causes: Map<string, Witnessed>): void {
  const { space } = subject;
  const trials = new Map<string, Trial>();
  for (const [id, first] of causes) {
    let best = first;
    for (const axis of space.axes) {
      if (best.given.picks[axis.index] === 0) continue;
      const picks = space.with(best.given.picks, axis, 0);
      if (!space.isValid(picks) || (trials.size >= SHRINK_BUDGET && !trials.has(picks.join()))) continue;
      const trial = trials.get(picks.join()) ?? live(subject, new Memory(), caseOf(space, picks), true);
      trials.set(picks.join(), trial);
      const sighting = trial.sightings.get(id);
      if (sighting && (best.update || !sighting.update)) best = { ...sighting, given: trial.given };
    }
    causes.set(id, best);
  }
}

/** A key that no case composes may be one that an older revision did. One that is nearly a real key is a mistake. */
function misspeltKeys(subject: Subject, memory: Memory): Trial[] {
  return [...memory.soughtKeys].map(([key, given]) => {
    const trial = new Trial(subject, memory, given);
    const meant = memory.composedKeys.has(trial.pattern(key)) ? undefined : closest(key, memory.composedKeys);
    if (meant !== undefined) {
      const message = `The template looks for the resource "${key}", which no case composes. Did you mean "${meant}"?`;
      trial.report({ code: 'unknown-key', severity: 'warning', message, cause: key });
    }
    return trial;
  });
}

function emptyKeys(subject: Subject, memory: Memory): Trial[] {
  return [...memory.emptyKeys].flatMap(([name, empty]) => {
    if (!empty) return [];
    const trial = new Trial(subject, memory, empty.given);
    const message = `The key "${name}" of this Secret is empty in every case.`;
    trial.report({ code: 'connection-key-unfilled', key: empty.key, path: ['data', name], message });
    return [trial];
  });
}

function unfilled(subject: Subject, memory: Memory, given: Case, hasUnknownRead: boolean): Trial {
  const trial = new Trial(subject, memory, given);
  const text = JSON.stringify(subject.composition.spec);
  for (const symptom of unfilledStatus(subject.xrd, memory.filledStatus)) {
    // If the template names the field, the wrong read is the likely cause, and is reported.
    if (!hasUnknownRead || !text.includes(String(symptom.path?.at(-1)))) trial.report(symptom);
  }
  return trial;
}
