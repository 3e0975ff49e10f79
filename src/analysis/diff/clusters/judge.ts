// Turns the comparison of a cluster into its part of the report.
import type { Finding } from '../../../core/findings/finding.js';
import type { Acknowledgements } from '../acknowledgements.js';
import { idInCluster } from '../fingerprint.js';
import { isBlocking } from '../objects/change.js';
import type { ClusterReport, Effect, DiffReport } from '../report.js';
import type { Simulated } from '../simulate.js';
import type { ClusterComparison } from './compare.js';
import type { ClusterState } from './plan.js';

const LATER = 'This comes once the cluster is moved to a revision with this change.';

export interface ClusterPart extends Pick<DiffReport, 'contract' | 'effects' | 'objects' | 'heldBack'> {
  readonly cluster: ClusterReport;
  readonly notes: readonly Finding[];
}

export interface SharedChanges {
  /** The ids of the changes between the two `dist` folders. A cluster that gets one needs no entry of its own. */
  readonly ids: ReadonlySet<string>;
  /** Effects on requests outside any cluster, whose entries approve the same effect within one. */
  readonly broader: readonly Simulated[];
}

export function judgeCluster(
  { plan, requests, contract, objects, simulations, later, notes }: ClusterComparison,
  shared: SharedChanges,
  acknowledgements: Acknowledgements,
): ClusterPart {
  const { name: cluster, state, before, after } = plan;
  const isOwn = ({ id }: { readonly id: string }): boolean => !shared.ids.has(id);
  const own = <T extends { readonly id: string }>(change: T): T & { cluster: string } => ({
    ...change,
    id: idInCluster(change.id, cluster),
    cluster,
  });
  const runs = [...simulations, ...later];
  const marks = ({ derived }: Simulated): { derived?: true } => (derived ? { derived } : {});
  const effects = runs.flatMap((run) =>
    run.effects.map((effect) => {
      const isOnBranch = state === 'follows' || later.includes(run);
      const broader = shared.broader.flatMap((other) => idsThatInclude(effect, run, other, isOnBranch));
      const message = later.includes(run) ? `${effect.message ?? ''} ${LATER}`.trim() : effect.message;
      return acknowledgements.judge({ ...own(effect), ...marks(run), message }, effect.risky, broader);
    }),
  );
  // The later run repeats the requests of the first.
  const counted = later.length > 0 ? later : simulations;
  const total = (derived: boolean): number =>
    counted.reduce((sum, run) => sum + (run.derived === derived ? run.count : 0), 0);
  const affected = new Set(effects.flatMap(({ product, requests: names }) => names.map((it) => `${product} ${it}`)));
  return {
    cluster: {
      name: cluster,
      state,
      before: before && revisionOf(before),
      after: after && revisionOf(after),
      folders: [...new Set(requests.head.map(({ path }) => path))],
      checked: { requests: total(false), derived: total(true), affected: affected.size },
      notChecked: requests.notChecked,
      gets: [...new Set([...contract, ...objects].filter((it) => !isOwn(it)).map(({ id }) => id))],
    },
    contract: contract.filter(isOwn).map((change) => acknowledgements.judge(own(change), change.verdict !== 'safe')),
    objects: objects.filter(isOwn).map((change) => acknowledgements.judge(own(change), isBlocking(change))),
    effects,
    heldBack: simulations.flatMap((run) => run.heldBack.map((held) => ({ ...held, cluster, ...marks(run) }))),
    notes: [
      ...notes,
      ...runs.flatMap(({ findings }) => findings),
      ...runs.flatMap(({ warnings }) => warnings.map((it) => ({ ...it, where: [cluster, ...(it.where ?? [])] }))),
    ],
  };
}

function revisionOf({ revision, source, isUnknown }: ClusterState): ClusterReport['before'] {
  return { revision, commit: isUnknown ? undefined : source.commit };
}

/**
 * The effects of `other` that are this one, on these requests and maybe more. Derived requests stand for every request
 * that the change does not edit, on a cluster that gets the same two `dist` folders.
 */
function idsThatInclude(effect: Effect, run: Simulated, other: Simulated, isOnBranch: boolean): string[] {
  const place = ({ grade, product, variant, key, kind, field, removal }: Effect): string =>
    JSON.stringify([grade, product, variant, key, kind, field, removal]);
  const values = ({ from, to }: Effect): string => JSON.stringify([from, to]);
  const includes = (wide: Effect): boolean => {
    const isAlike = Boolean(wide.varies) || values(wide) === values(effect);
    if (!other.derived) return isAlike && effect.requests.every((name) => wide.requests.includes(name));
    return isOnBranch && isAlike && !effect.requests.some((name) => run.edited.has(`${effect.product} ${name}`));
  };
  return other.effects.filter((wide) => place(wide) === place(effect) && includes(wide)).map(({ id }) => id);
}
