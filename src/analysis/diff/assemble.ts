// Judges what the comparisons found against the acknowledgements, and puts it into one report.
import type { Finding } from '../../core/findings/finding.js';
import type { Acknowledgements } from './acknowledgements.js';
import type { ClusterComparison } from './clusters/compare.js';
import { judgeCluster } from './clusters/judge.js';
import { changeGraphs } from './graphs.js';
import { isBlocking, type ObjectChange } from './objects/change.js';
import { describeUnreached, newRequestsDiffer } from './reach/unreached.js';
import type { ContractChange, DiffReport, InCluster } from './report.js';
import type { Simulated } from './simulate.js';

export interface Found {
  /** The changes between the two `dist` folders. */
  readonly contract: readonly ContractChange[];
  readonly objects: readonly ObjectChange[];
  /** The effects on the requests that belong to no cluster. */
  readonly general: readonly Simulated[];
  /** Further simulations, which are not reported, but whose entries approve the same effects in a cluster. */
  readonly broader: readonly Simulated[];
  readonly clusters: readonly ClusterComparison[];
  readonly warnings: readonly Finding[];
  /** False with `--cluster`, which reports only what reaches that cluster. */
  readonly isWhole: boolean;
  /** Whether there is a `--requests`. */
  readonly isGiven: boolean;
}

export function assembleReport(
  { contract, objects, general, broader, clusters, warnings, isWhole, isGiven }: Found,
  acknowledgements: Acknowledgements,
): Omit<DiffReport, 'base' | 'head' | 'acknowledgementsFile'> {
  const shared = { ids: new Set([...contract, ...objects].map(({ id }) => id)), broader: [...general, ...broader] };
  const parts = clusters.map((cluster) => judgeCluster(cluster, shared, acknowledgements));
  const isShown = ({ id }: { id: string }): boolean =>
    isWhole || parts.some(({ cluster }) => cluster.gets.includes(id));
  const runs = [...general, ...clusters.flatMap(({ simulations }) => simulations)];
  // A cluster on another revision runs other Compositions under the same names.
  const runsOf = ({ id, cluster: name }: ObjectChange & InCluster): Simulated[] => [
    ...(name === undefined ? general : []),
    ...clusters.flatMap(({ plan, simulations }, at) => {
      const gets = name === undefined ? parts[at]?.cluster.gets.includes(id) : plan.name === name;
      return gets ? simulations : [];
    }),
  ];
  const counts = [
    ...general,
    ...parts.map(({ cluster: { checked } }) => ({ ...checked, count: checked.requests + checked.derived })),
  ];
  const sum = (key: 'count' | 'affected'): number => counts.reduce((total, each) => total + each[key], 0);
  const isReal = isWhole ? isGiven : runs.some(({ derived }) => !derived);
  const judged = {
    contract: [
      ...contract.filter(isShown).map((change) => acknowledgements.judge(change, change.verdict !== 'safe')),
      ...parts.flatMap((part) => part.contract),
    ],
    effects: [
      ...general.flatMap(({ effects }) => effects).map((effect) => acknowledgements.judge(effect, effect.risky)),
      ...parts.flatMap((part) => part.effects),
    ],
    objects: [
      ...objects.filter(isShown).map((change) => acknowledgements.judge(change, isBlocking(change))),
      ...parts.flatMap((part) => part.objects),
    ].map((change) => unlessUnreached(change, runsOf(change))),
  };
  const notes = [
    ...warnings,
    ...general.flatMap((run) => [...run.findings, ...run.warnings]),
    ...parts.flatMap((part) => part.notes),
    ...runs.flatMap(({ branches }) => [...branches.values()].flatMap(newRequestsDiffer)),
    ...acknowledgements.findings(!isWhole),
  ];
  return {
    checked: { source: isReal ? 'requests' : 'cases', count: sum('count'), affected: sum('affected') },
    ...judged,
    graphs: () =>
      changeGraphs(judged.effects, [
        ...general.map((run) => ({ run })),
        ...clusters.flatMap((it) => [...it.simulations, ...it.later].map((run) => ({ run, cluster: it.plan.name }))),
      ]),
    clusters: parts.map(({ cluster }) => cluster),
    heldBack: [...general, ...parts].flatMap(({ heldBack }) => heldBack),
    notes: [...new Map(notes.map((note) => [JSON.stringify(note), note])).values()],
  };
}

/** A changed Composition, branch or EnvironmentConfig that no request reached has not been judged by the simulation. */
function unlessUnreached<T extends ObjectChange>(change: T, runs: readonly Simulated[]): T {
  const isUnselected = runs.length > 0 && runs.every(({ unselected }) => unselected.includes(change.name));
  if (change.kind === 'EnvironmentConfig' && change.grade === 'simulated' && isUnselected)
    return {
      ...change,
      grade: 'not-judged',
      message: 'A selector may match it, and that of no compared request does.',
    };
  if (change.kind !== 'Composition' || change.grade !== 'simulated' || change.action !== 'changed') return change;
  const doubt = runs.some(({ reached }) => reached.has(change.name))
    ? describeUnreached(runs.flatMap(({ branches }) => branches.get(change.name) ?? []))
    : { message: 'None of the compared requests runs this Composition.' };
  return doubt ? { ...change, grade: 'not-judged', ...doubt } : change;
}
