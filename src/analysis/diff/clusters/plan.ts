// Which files of `dist/` each cluster has before and after the change.
import { InputError } from '../../../core/findings/errors.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import { isSkipped } from '../../clusters/applications.js';
import { clustersOf, type Cluster, type DistFile } from '../../clusters/cluster.js';
import type { Snapshot, Side } from '../snapshots/snapshot.js';
import type { ClusterReport } from '../report.js';
import type { Sides, SidesReader } from '../sides.js';
import type { ClusterRevisions } from './revisions.js';

/** A cluster on one side of the change. */
export interface ClusterState extends Cluster {
  /** Where its `dist/` was read. */
  readonly source: Snapshot;
  /** The clone lacks its revision, and `source` stands in for it. */
  readonly isUnknown: boolean;
}

export interface ClusterPlan {
  readonly name: string;
  readonly state: ClusterReport['state'];
  readonly before?: ClusterState;
  readonly after?: ClusterState;
  /** `--base` is a tag that the cluster runs, and so says nothing about today's requests. */
  readonly isRelease: boolean;
  /** The cluster as it would be if it ran the base's `dist/` and then the head's. */
  readonly latest: Partial<Sides<Cluster>>;
}

export function planClusters(reader: SidesReader, revisions: ClusterRevisions): ClusterPlan[] {
  const distOf = (snapshot: Snapshot): DistFile[] => {
    const skipped = new Set(snapshot.dist.filter(isSkipped).map(({ name }) => name));
    return reader.dist(snapshot).filter(({ name }) => !skipped.has(name));
  };
  const latest = { base: clustersOf(distOf(reader.base)), head: clustersOf(distOf(reader.head)) };
  const names = [...new Set([...latest.head, ...latest.base].map(({ name }) => name))];
  return names.map((name): ClusterPlan => {
    const [old, next] = [latest.base, latest.head].map((clusters) => clusters.find((it) => it.name === name));
    const read = (side: Side, cluster: Cluster, standIn: Snapshot, tag?: string): ClusterState => {
      const open = (revision: string): Snapshot | undefined =>
        tag === undefined && revisions.follows(revision, cluster) ? reader[side] : revisions.open(tag ?? revision);
      const all = clustersOf(distOf(reader[side]), (revision, other) =>
        other.name === name ? distOf(open(revision) ?? standIn) : [],
      );
      const source = open(cluster.revision);
      const found = all.find((it) => it.name === name) ?? cluster;
      return { ...found, revision: tag ?? found.revision, source: source ?? standIn, isUnknown: !source };
    };
    const tags = old && next ? releaseTags(reader, revisions, old, next) : {};
    const before = old && read('base', old, reader.base, tags.base);
    const after = next && read('head', next, before?.source ?? reader.head, tags.head);
    const state = stateOf(before, after, after?.source === reader.head && before?.source === reader.base);
    return { name, state, before, after, isRelease: tags.base !== undefined, latest: { base: old, head: next } };
  });
}

/**
 * A tag is made before a cluster is moved to it, so its own bootstrap file names an older one. When `--base` is a tag
 * that a pinned cluster has run, that is what the cluster runs before; and a tag as `--head` is what it runs after.
 */
function releaseTags(
  { names }: SidesReader,
  revisions: ClusterRevisions,
  old: Cluster,
  next: Cluster,
): Partial<Sides<string>> {
  if (revisions.follows(next.revision, next) || !revisions.isTag(names.base)) return {};
  const head = revisions.isTag(names.head) ? names.head : undefined;
  const hasRun = [old.revision, next.revision].includes(names.base) || revisions.hasRun(next.name, names.base);
  return hasRun ? { base: names.base, head } : {};
}

function stateOf(before?: ClusterState, after?: ClusterState, isOnBranch = false): ClusterReport['state'] {
  if (!before) return 'added';
  if (!after) return 'removed';
  if (isOnBranch && !before.isUnknown && !after.isUnknown) return 'follows';
  return before.revision === after.revision ? 'stays' : 'moves';
}

/** The cluster that `--cluster` names, or all. */
export function chooseClusters<T extends { readonly name: string }>(all: readonly T[], name?: string): readonly T[] {
  if (name === undefined) return all;
  const chosen = all.filter((cluster) => cluster.name === name);
  if (chosen.length > 0) return chosen;
  const known = all.map((cluster) => cluster.name);
  throw new InputError({
    code: 'unknown-cluster',
    message: `There is no cluster ${JSON.stringify(name)}.${didYouMean(name, known)}`,
    ...(known.length > 0
      ? { expected: known.join(', ') }
      : { fix: 'Add a ControlPlane with that environment, or leave --cluster out.' }),
  });
}
