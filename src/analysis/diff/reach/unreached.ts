// Names the changed branches of a template that no compared request took.
import { variantName } from '../../../core/manifests/index.js';
import type { StepBranch } from '../../../core/model/branch.js';
import type { Manifest } from '../../../core/model/objects.js';
import { describeBranches, type Unreached } from '../../reach/branches.js';
import { requestKinds } from '../../shared/claims.js';
import type { RequestPair } from '../effects/requests.js';
import type { Traced } from '../effects/tracer.js';
import type { Sides } from '../sides.js';
import { describeNewRequests } from './created.js';
import { takenInPassing } from './passing.js';
import { changedBranches, isTaken, takenBy, type Revision } from './taken.js';

/** What one set of requests reached of a changed Composition. */
export interface CompositionReach {
  readonly revisions: Sides<Revision>;
  readonly taken: ReadonlySet<string>;
  /** Some of its requests on which the change has an effect. */
  readonly samples: readonly Manifest[];
  /** Some on which it has none. */
  readonly unaffected: readonly Manifest[];
}

const MOST_NAMED = 5;
const MOST_SAMPLES = 12;

export function reachOfEach(
  changed: readonly Sides<Revision>[],
  pairs: readonly RequestPair[],
  traced: readonly Traced[],
): Map<string, CompositionReach> {
  const taken = takenBy(traced);
  return new Map(
    changed.map((revisions) => {
      const { composition, platform } = revisions.head;
      const kinds = requestKinds(platform, composition);
      const own = traced.filter(
        ({ subject }) => kinds.includes(subject.product) && subject.variant === variantName(composition),
      );
      const affected = own.filter(({ outcomes, extraOutcomes }) => outcomes.length + extraOutcomes.length > 0);
      const names = new Set(affected.map(({ subject }) => subject.name));
      const requests = pairs.flatMap(({ name, head }) =>
        head && kinds.includes(head.kind) && names.has(name) ? [head] : [],
      );
      // The last derived requests are those with the most fields, and those that were found for a branch.
      const samples = requests.reverse().slice(0, MOST_SAMPLES);
      const quiet = new Set(own.filter(({ holds }) => holds.size === 0).map(({ subject }) => subject.name));
      const others = pairs.flatMap(({ name, head }) =>
        head && kinds.includes(head.kind) && quiet.has(name) && !names.has(name) ? [head] : [],
      );
      const unaffected = [...new Set([...others.slice(0, MOST_SAMPLES / 2), ...others.slice(-MOST_SAMPLES / 2)])];
      return [composition.metadata.name, { revisions, taken, samples, unaffected }];
    }),
  );
}

/** Says what none of these runs reached, or else how a new request differs. They compare the same two revisions. */
export function describeUnreached(runs: readonly CompositionReach[]): string | undefined {
  const [first] = runs;
  if (!first) return undefined;
  const taken = new Set(runs.flatMap((run) => [...run.taken]));
  const samples = runs.flatMap((run) => run.samples);
  const unreachedOn = (own: Revision, other: Revision): Unreached[] => {
    const open = changedBranches(own, other).filter((branch) => !isTaken(branch, own, taken));
    const shown = samples.length > 0 ? withoutRoutine(open, own, samples) : open;
    return describeBranches(shown, own.steps);
  };
  const { base, head } = first.revisions;
  const added = unreachedOn(head, base);
  if (added.length > 0) return `No compared request reaches these changed branches of its template: ${named(added)}.`;
  // An edited branch is in both lists, and one that the head reaches has been compared.
  const kept = new Set(changedBranches(head, base).map(({ title }) => title));
  const removed = unreachedOn(base, head).filter(({ branch }) => !kept.has(branch));
  if (removed.length === 0) return kept.size === 0 ? undefined : describeNewRequests(first.revisions, first.unaffected);
  return `No compared request reaches these branches, which the change removes from its template: ${named(removed)}.`;
}

/** Each new resource brings branches that wait for it and that check its input. Its effect is the news, and `verify` runs them. */
function withoutRoutine(
  branches: readonly StepBranch[],
  revision: Revision,
  samples: readonly Manifest[],
): StepBranch[] {
  const others = branches.filter(({ onlyFails }) => !onlyFails);
  const passing = takenInPassing(revision, samples, others);
  return others.filter((branch) => !passing.has(branch));
}

function named(branches: readonly Unreached[]): string {
  const names = branches
    .slice(0, MOST_NAMED)
    .map(({ line, branch }) => (line === undefined ? branch : `line ${line} (${branch})`));
  return [...names, ...(branches.length > MOST_NAMED ? [`${branches.length - MOST_NAMED} more`] : [])].join(', ');
}
