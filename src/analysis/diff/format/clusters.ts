// The sentences about clusters, and about what a run did not judge.
import { count } from '../../../core/findings/text.js';
import type { ClusterReport, DiffReport } from '../report.js';

function revisionOf(side: ClusterReport['before']): string {
  return side?.commit === undefined ? String(side?.revision) : `${side.revision} (${side.commit.slice(0, 12)})`;
}

export function clusterHeadline({ name, state, before, after }: ClusterReport): string {
  const states = {
    follows: `follows ${after?.revision}, and gets the change when it is merged`,
    stays: `stays on ${after?.revision}${after?.commit === undefined ? ', which this clone lacks' : ''}`,
    moves: `moves from ${revisionOf(before)} to ${revisionOf(after)}`,
    added: `is new, on ${revisionOf(after)}`,
    removed: 'is no longer in dist/',
  };
  return `Cluster ${name} ${states[state]}`;
}

/** `3 requests and 108 derived requests`. */
export function countRequests(requests: number, derived: number): string {
  const parts = [
    requests > 0 || derived === 0 ? count(requests, 'request') : [],
    derived > 0 ? count(derived, 'derived request') : [],
  ];
  return parts.flat().join(' and ');
}

/** What was compared for a cluster, and what was not. */
export function clusterLines({ checked, folders, notChecked, gets }: ClusterReport): string[] {
  const from = checked.requests > 0 && folders.length > 0 ? ` Its requests are in ${folders.join(', ')}.` : '';
  return [
    checked.requests + checked.derived > 0
      ? `Compared ${countRequests(checked.requests, checked.derived)}: ${checked.affected} affected.${from}`
      : 'No request of its own was compared.',
    gets.length > 0 ? `It gets ${count(gets.length, 'change')} to dist/.` : [],
    notChecked.map(({ application, repoUrl, path, reason, fix = '' }) =>
      `Not checked: the requests of ${application} in ${path} of ${repoUrl}, because ${reason}. ${fix}`.trim(),
    ),
  ].flat();
}

/** The sentences of the summary that say what the verdict leaves out. */
export function gapsOf({ objects, clusters }: DiffReport): string[] {
  const unjudged = objects.filter(({ grade }) => grade === 'not-judged').length;
  const unread = clusters.flatMap(({ notChecked }) => notChecked.map(({ application }) => application));
  return [
    unjudged > 0 ? `${count(unjudged, 'change is', 'changes are')} not judged.` : [],
    unread.length > 0 ? `Not checked: the requests of ${[...new Set(unread)].join(', ')}.` : [],
  ].flat();
}
