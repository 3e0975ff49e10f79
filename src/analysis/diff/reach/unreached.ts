// Names the changed branches of a template that no compared request took.
import type { Finding } from '../../../core/findings/finding.js';
import { variantName } from '../../../core/manifests/index.js';
import type { StepBranch } from '../../../core/model/branch.js';
import { USAGE_API_VERSION } from '../../../core/model/crossplane.js';
import { jsonEqual } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { isResourcesMode, patchSources } from '../../../simulator/functions/patch-and-transform/read.js';
import { describeBranches, type Unreached } from '../../reach/branches.js';
import { requestKinds } from '../../shared/claims.js';
import { BaseMemory } from '../effects/base-memory.js';
import { rememberedFor } from '../effects/remembered.js';
import type { RequestPair } from '../effects/requests.js';
import type { Traced } from '../effects/tracer.js';
import { NEW_REQUESTS_DIFFER, type Outcome } from '../report.js';
import type { Sides } from '../sides.js';
import { takenInPassing } from './passing.js';
import {
  comparedOtherwise,
  editedWithoutEffect,
  matchedOtherwise,
  selectsOtherwise,
  type Touched,
} from './same-values.js';
import { StageComparison, stageKey, type StageResult } from './stages.js';
import { changedBranches, isTaken, takenBy, type Revision } from './taken.js';

/** What one set of requests reached of a changed Composition. */
export interface CompositionReach {
  readonly revisions: Sides<Revision>;
  readonly taken: ReadonlySet<string>;
  /** Some of its requests on which the change has an effect. */
  readonly samples: readonly Manifest[];
  /** Some on which it has none. */
  readonly unaffected: readonly Manifest[];
  readonly touched: readonly Touched[];
  /** The comparisons of stages that have been made already, by `stageKey`. */
  readonly compared: ReadonlyMap<string, StageResult>;
  /** The status fields in which some request was given the value that it waits for. */
  readonly assumed: readonly string[];
}

const MOST_NAMED = 5;
export const MOST_SAMPLES = 12;
const MOST_UNAFFECTED = 36;

export function reachOfEach(
  changed: readonly Sides<Revision>[],
  pairs: readonly RequestPair[],
  traced: readonly Traced[],
): Map<string, CompositionReach> {
  const taken = takenBy(traced);
  const compared = new Map(traced.flatMap(({ stages = [] }) => [...stages]));
  const assumptions = traced.flatMap(({ warnings }) => warnings.filter(({ code }) => code === 'readiness-assumed'));
  const assumed = [...new Set(assumptions.map(({ field = '' }) => field))];
  return new Map(
    changed.map((revisions) => {
      const { composition, platform } = revisions.head;
      const kinds = requestKinds(platform, composition);
      const own = traced.filter(isRequestOf(revisions));
      const affected = own.filter(isAffected);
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
      const fromBothEnds = others.flatMap((request, at) => [request, others.at(-1 - at) ?? request]);
      const unaffected = [...new Set(fromBothEnds)].slice(0, MOST_UNAFFECTED);
      const fields = affected
        .flatMap(({ outcomes, extraOutcomes }) => [...outcomes, ...extraOutcomes])
        .map(({ key, field = '' }): Touched => [key, field]);
      const touched = [...new Map(fields.map((it) => [it.join(' '), it])).values()];
      return [composition.metadata.name, { revisions, taken, samples, unaffected, touched, compared, assumed }];
    }),
  );
}

export function isRequestOf({ base, head }: Sides<Revision>): (request: Traced) => boolean {
  const kinds = requestKinds(head.platform, head.composition);
  const variants = [base.composition, head.composition].map(variantName);
  return ({ subject }) => kinds.includes(subject.product) && variants.includes(subject.variant ?? '');
}

export function isAffected({ outcomes, extraOutcomes }: Traced): boolean {
  const onlyOrders = ({ apiVersion, risky }: Outcome): boolean => apiVersion === USAGE_API_VERSION && !risky;
  return !outcomes.every(onlyOrders) || !extraOutcomes.every(onlyOrders);
}

/** Mode Resources leaves on a live request whatever it once wrote, so there any change may show only on a new one. */
export function mayDifferInStages({ base, head }: Sides<Revision>): boolean {
  return (
    changedBranches(base, head).length + changedBranches(head, base).length > 0 || isResourcesMode(base.composition)
  );
}

/** Why a changed Composition is not judged. `differs` says that a request was seen to differ at some stage. */
export interface Doubt {
  readonly message: string;
  readonly differs?: true;
}

/** Says how a request differs beyond its state at rest, or else what none of these runs reached. They compare the same two revisions. */
export function describeUnreached(runs: readonly CompositionReach[]): Doubt | undefined {
  const [first] = runs;
  if (!first) return undefined;
  const taken = new Set(runs.flatMap((run) => [...run.taken]));
  const samples = runs.flatMap((run) => run.samples);
  const { base, head } = first.revisions;
  const touched = runs.flatMap((run) => run.touched);
  const memory = BaseMemory.of(
    { base: base.platform, head: head.platform },
    `stages of ${base.composition.metadata.name}`,
  );
  const doubt = rememberedFor(['doubt', samples, first.unaffected], [base, head], taken, () =>
    doubtOf({ ...first, taken, samples }, memory),
  );
  return (
    doubt ??
    doubtOfValues(
      first.revisions,
      touched,
      runs.flatMap((run) => run.assumed),
    )
  );
}

/** Mode Resources also keeps a field whose value the environment no longer has, so no effect shows for that. */
export function newRequestsDiffer(reach: CompositionReach): Finding[] {
  const { base, head } = reach.revisions;
  if (!isResourcesMode(head.composition) || !jsonEqual(base.composition, head.composition)) return [];
  const doubt = describeUnreached([reach]);
  const where = [head.composition.metadata.name];
  return doubt ? [{ code: NEW_REQUESTS_DIFFER, severity: 'warning', where, message: doubt.message }] : [];
}

function doubtOfValues(
  revisions: Sides<Revision>,
  touched: readonly Touched[],
  assumed: readonly string[],
): Doubt | undefined {
  const edited = editedWithoutEffect(revisions, touched).map((branch) => ({ branch }));
  if (edited.length > 0)
    return {
      message: `These patches get other transforms, another policy or another order, which the values of the compared requests do not show. Other values may: ${named(edited)}.`,
    };
  const compared = [...comparedOtherwise(revisions, assumed), ...matchedOtherwise(revisions, assumed)];
  if (compared.length > 0)
    return {
      message: `The template compares a status with other values, and Airframe cannot tell which of them a provider reports: ${compared.slice(0, MOST_NAMED).join(', ')}${compared.length > MOST_NAMED ? ' and more' : ''}.`,
    };
  if (!selectsOtherwise(revisions)) return undefined;
  return {
    message: 'It selects EnvironmentConfigs in another way. That was tried only on those that Airframe was given.',
  };
}

function doubtOf(reach: CompositionReach, memory?: BaseMemory): Doubt | undefined {
  const { revisions, samples, compared } = reach;
  const { base, head } = revisions;
  const changed = { base: changedBranches(base, head), head: changedBranches(head, base) };
  const stages = new StageComparison(revisions, memory);
  const taken = new Set(reach.taken);
  const openOn = (side: keyof Sides<unknown>): StepBranch[] =>
    changed[side].filter((branch) => !isTaken(branch, revisions[side], taken));
  const doubtIn = ({ difference, branches }: StageResult): Doubt | undefined => {
    for (const key of branches) taken.add(key);
    return difference === undefined ? undefined : { message: difference, differs: true };
  };
  for (const [at, request] of (mayDifferInStages(revisions) ? reach.unaffected : []).entries()) {
    // Further ones are for branches that only some requests wait in.
    if (at >= MOST_SAMPLES && (samples.length > 0 || openOn('head').every(({ onlyFails }) => onlyFails))) break;
    const doubt = doubtIn(compared.get(stageKey(revisions, request)) ?? stages.differenceFor(request));
    if (doubt) return doubt;
  }
  // Patches can leave a value, or a whole resource, to a live request alone.
  for (const request of patchSources(head.composition).length > 0 ? samples.slice(0, MOST_SAMPLES) : []) {
    const doubt = doubtIn(stages.leftOverFor(request));
    if (doubt) return doubt;
  }
  const unreachedOn = (side: keyof Sides<unknown>): Unreached[] => {
    const own = revisions[side];
    return describeBranches(samples.length > 0 ? withoutRoutine(openOn(side), own, samples) : openOn(side), own.steps);
  };
  const added = unreachedOn('head');
  const whose = added.every(({ line }) => line === undefined) ? 'parts of it' : 'branches of its template';
  if (added.length > 0) return { message: `No compared request reaches these changed ${whose}: ${named(added)}.` };
  // An edited branch is in both lists, and one that the head reaches has been compared.
  const kept = new Set(changed.head.map(({ title }) => title));
  const removed = unreachedOn('base').filter(({ branch }) => !kept.has(branch));
  if (removed.length === 0) return undefined;
  return {
    message: `No compared request reaches these branches, which the change removes from its template: ${named(removed)}.`,
  };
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

function named(branches: readonly Pick<Unreached, 'line' | 'branch'>[]): string {
  const names = branches
    .slice(0, MOST_NAMED)
    .map(({ line, branch }) => (line === undefined ? branch : `line ${line} (${branch})`));
  return [...names, ...(branches.length > MOST_NAMED ? [`${branches.length - MOST_NAMED} more`] : [])].join(', ');
}
