// What the change does to one cluster.
import type { Finding } from '../../../core/findings/finding.js';
import type { Document } from '../../../core/manifests/index.js';
import { jsonEqual } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { BOOTSTRAP_PREFIX } from '../../../core/project-paths.js';
import type { Installed } from '../../../simulator/platform/load.js';
import type { DistFile } from '../../clusters/cluster.js';
import type { Side, Snapshot } from '../snapshots/snapshot.js';
import { compareContracts } from '../contract/compare.js';
import { fingerprint } from '../fingerprint.js';
import type { Judgement, ObjectChange } from '../objects/change.js';
import { compareObjects } from '../objects/compare.js';
import { installedInCluster } from '../platforms.js';
import type { ContractChange } from '../report.js';
import { requestDocuments, type RequestFiles } from '../requests.js';
import type { Sides, SidesReader } from '../sides.js';
import { holdsRequests, simulateChange, type Simulated, type SimulationSettings } from '../simulate.js';
import type { ClusterPlan, ClusterState } from './plan.js';
import type { ClusterRequests } from './requests.js';
import type { ClusterRevisions } from './revisions.js';
import { checkoutRefusals, platformObjects, syncedIn, syncObstacles, type SyncedState } from './sync.js';

export interface ClusterInputs {
  readonly reader: SidesReader;
  readonly revisions: ClusterRevisions;
  readonly settings: SimulationSettings;
  readonly example: Sides<Manifest[]>;
  /** The files under `--requests` that no cluster syncs. */
  readonly loose: Sides<readonly RequestFiles[]>;
  /** What the comparison of the two `dist` folders simulates. Undefined with `--cluster`, which leaves that out. */
  readonly compared?: Sides<Installed>;
}

export interface ClusterComparison {
  readonly plan: ClusterPlan;
  readonly requests: ClusterRequests;
  readonly contract: readonly ContractChange[];
  readonly objects: readonly ObjectChange[];
  readonly simulations: readonly Simulated[];
  /** What its edited EnvironmentConfigs will do once it is moved to a revision that has them. */
  readonly later: readonly Simulated[];
  readonly notes: readonly Finding[];
  /** What it has after the change. */
  readonly result: { readonly files: readonly DistFile[]; readonly requests: readonly Document[] };
}

export async function compareCluster(
  plan: ClusterPlan,
  requests: ClusterRequests,
  inputs: ClusterInputs,
): Promise<ClusterComparison> {
  const { reader, example, compared } = inputs;
  const { before, after } = plan;
  // A cluster that leaves the settings keeps what it has, apart from its bootstrap file.
  const kept = before?.files.filter(({ name }) => !name.startsWith(BOOTSTRAP_PREFIX)) ?? [];
  const files = { base: before?.files ?? [], head: after?.files ?? kept };
  const installed = installedInCluster(files, example);
  const own = requestDocuments(reader, requests, installed);
  const loose = requestDocuments(reader, inputs.loose, installed);
  // With `--cluster`, every given request is that cluster's.
  const documents = compared ? own : { base: [...own.base, ...loose.base], head: [...own.head, ...loose.head] };

  const run = async (sides: Sides<Installed>, base: Snapshot, needsStandIns: boolean): Promise<Simulated[]> => {
    const has = (some: Sides<readonly Document[]>): boolean => holdsRequests(some, sides);
    const runs: (Sides<readonly Document[]> | undefined)[] = has(documents) ? [documents] : [];
    const isComplete = has(documents) && (requests.notChecked.length === 0 || (!compared && has(loose)));
    const isNews = needsStandIns && before && !jsonEqual(sides.base, sides.head) && !jsonEqual(sides, compared);
    // The given requests, or else derived ones, stand in for those that are not known.
    if (!isComplete && isNews) runs.push(compared && has(loose) ? loose : undefined);
    const simulations: Simulated[] = [];
    for (const some of runs)
      simulations.push(await simulateChange({ installed: sides, base, requests: some }, inputs.settings));
    return simulations;
  };

  const synced = (side: Side, groups = requests[side]): SyncedState => ({
    installed: installed[side],
    platform: platformObjects(plan.name, files[side]),
    requests: groups.flatMap((group) => {
      const found = requestDocuments(reader, { base: [], head: [], [side]: [group] }, installed)[side];
      return syncedIn(found, group.application ?? '');
    }),
  });

  const simulations = await run(installed, before?.source ?? reader.base, plan.state !== 'stays' || !compared);
  const pending = plan.state === 'stays' && compared ? editedEnvironment(plan, example) : undefined;
  const checkedOut = after ? requests.head.filter(({ isCheckout }) => isCheckout) : [];
  return {
    plan,
    requests,
    contract: before ? compareContracts(installed.base.xrds, installed.head.xrds) : [],
    objects: [
      ...(after ? syncObstacles({ base: synced('base'), head: synced('head') }) : []),
      ...(before ? withRevisionJudged(compareObjects(files), plan, inputs.revisions) : []),
    ],
    simulations,
    later: pending ? await run(pending, reader.base, true) : [],
    notes: [
      ...notesOf(plan, requests, simulations, reader),
      ...checkoutRefusals(plan.name, synced('head', checkedOut)),
    ],
    result: { files: files.head, requests: documents.head },
  };
}

/** The cluster on the base's `dist/` and on the head's, if the change edits its EnvironmentConfigs. */
function editedEnvironment({ latest }: ClusterPlan, example: Sides<Manifest[]>): Sides<Installed> | undefined {
  if (!latest.base || !latest.head) return undefined;
  const unedited = { base: example.head, head: example.head };
  const { base, head } = installedInCluster({ base: latest.base.files, head: latest.head.files }, unedited);
  return jsonEqual(base.environment, head.environment) ? undefined : { base, head };
}

/** Adds what only the history can say about a move to another revision. */
function withRevisionJudged(
  changes: ObjectChange[],
  { name, state, before, after }: ClusterPlan,
  revisions: ClusterRevisions,
): ObjectChange[] {
  if (state !== 'moves' || !before || !after) return changes;
  const file = `${BOOTSTRAP_PREFIX}${name}.k8s.yaml`;
  const differs = changes.some((change) => change.file !== file);
  const judgement = judgeMove(before, after, differs && revisions.goesBack(before.source, after.source));
  if (!judgement) return changes;
  const [from, to] = [before.revision, after.revision];
  const application = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', name: `airframe-${name}`, file };
  const id = fingerprint(judgement.grade, [from, to]);
  return [{ id, ...judgement, ...application, action: 'changed', field: 'targetRevision', from, to }, ...changes];
}

function judgeMove(before: ClusterState, after: ClusterState, goesBack: boolean): Judgement | undefined {
  const unknown = [before, after].filter(({ isUnknown }) => isUnknown).map(({ revision }) => revision);
  if (unknown.length > 0) {
    return {
      grade: 'undecided',
      message: `This clone has no ${unknown.join(' and no ')}, so what the cluster gets is not known.`,
      fix: 'Push the tag, then run "git fetch --tags". On GitHub, set "fetch-depth: 0" on actions/checkout.',
    };
  }
  const message =
    'The cluster goes back to an earlier state. What was stored or migrated since does not go back with it.';
  return goesBack ? { grade: 'rollback', message } : undefined;
}

function notesOf(
  { name, state, after }: ClusterPlan,
  { unrecorded, warnings }: ClusterRequests,
  simulations: readonly Simulated[],
  { base }: SidesReader,
): Finding[] {
  const warning = { severity: 'warning', where: [name] } as const;
  const assumed = state !== 'moves' && after?.isUnknown && simulations.length > 0;
  return [
    ...warnings,
    ...unrecorded.map((path) => ({
      ...warning,
      code: 'requests-not-in-base',
      message: `${base.name} has no record of ${path}, so its requests count as live and unchanged.`,
    })),
    ...(assumed ? [after] : []).map(({ revision, source }) => ({
      ...warning,
      code: 'unknown-revision',
      message: `The cluster runs ${revision}, which this clone lacks. The dist/ of ${source.name} stands in for it.`,
      fix: 'Run "git fetch --tags".',
    })),
  ];
}
