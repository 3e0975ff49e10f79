// The request files that each cluster syncs, before and after the change.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { FindingsError, InputError } from '../../../core/findings/errors.js';
import type { Finding } from '../../../core/findings/finding.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import type { Document } from '../../../core/manifests/index.js';
import {
  ARGO_CD_ENTERS,
  isSkipped,
  sameRepository,
  syncs,
  type ApplicationSource,
} from '../../clusters/applications.js';
import { folderOf } from '../../clusters/cluster.js';
import { leftOut, misreadings } from '../../clusters/file-faults.js';
import { ifReadable } from '../../reach/real-requests.js';
import type { Snapshot, Side, SourceFile } from '../snapshots/snapshot.js';
import { readPath } from '../snapshots/folder.js';
import type { UncheckedRequests } from '../report.js';
import type { RequestFiles } from '../requests.js';
import type { Sides, SidesReader } from '../sides.js';
import type { ClusterPlan, ClusterState } from './plan.js';
import type { ClusterRevisions } from './revisions.js';

export interface ClusterRequests extends Sides<RequestFiles[]> {
  readonly notChecked: readonly UncheckedRequests[];
  /** Folders that the base has no record of, so that their requests count as live and unchanged. */
  readonly unrecorded: readonly string[];
  /** About files in its folders that the cluster does not get after the change. */
  readonly warnings: readonly Finding[];
}

/** Finds the checkout of a source in another repository. */
export type Checkouts = (source: ApplicationSource) => string | undefined;

const teamOf = ({ application }: ApplicationSource): string => application.replace(/\.[^.]*$/, '');

/** Reads `--checkout`: each entry is a team or a repository's URL, `=`, and a folder. */
export function checkoutsOf(entries: readonly string[], plans: readonly ClusterPlan[], cwd: string): Checkouts {
  const sources = plans
    .flatMap(({ before, after, latest }) => [before, after, latest.base, latest.head])
    .flatMap((it) => it?.requestSources.filter(({ repoUrl }) => !sameRepository(repoUrl, it.home.repoUrl)) ?? []);
  const folders = entries.flatMap((entry) => {
    const [, name = '', folder = ''] = /^([^=]+)=(.+)$/s.exec(entry) ?? [];
    const refuse = (message: string, expected: string): InputError =>
      new InputError({ code: 'invalid-checkout', message, found: entry, expected });
    if (name === '') throw refuse('--checkout takes a team and a folder.', 'TEAM=DIR, such as maps=../maps-requests');
    const named = sources.filter((source) => teamOf(source) === name || sameRepository(source.repoUrl, name));
    const teams = [...new Set(sources.map(teamOf))];
    if (named.length === 0) {
      const message = `No team of this name has its requests in another repository.${didYouMean(name, teams)}`;
      throw refuse(message, teams.join(', ') || 'no --checkout');
    }
    if (!existsSync(resolve(cwd, folder)))
      throw refuse('There is no such folder.', "a checkout of the team's repository");
    return named.map(({ repoUrl }) => ({ repoUrl, folder }));
  });
  return (source) => folders.find(({ repoUrl }) => sameRepository(repoUrl, source.repoUrl))?.folder;
}

export function readClusterRequests(
  { before, after, isRelease }: ClusterPlan,
  { reader, revisions, checkouts }: { reader: SidesReader; revisions: ClusterRevisions; checkouts: Checkouts },
): ClusterRequests {
  const { cwd } = reader.surroundings;
  const notChecked = new Map<string, UncheckedRequests>();
  const unrecorded: string[] = [];
  const [warnings, errors]: [Finding[], Finding[]] = [[], []];

  const read = (side: Side, cluster: ClusterState, source: ApplicationSource): RequestFiles | undefined => {
    const { application, repoUrl, path: inRepository, revision, namespace } = source;
    const found = (from: Snapshot, path: string, files: readonly SourceFile[]): RequestFiles => {
      const taken = files.filter((file) => syncs(source, file.name) && !isSkipped(file));
      if (side === 'head') {
        const parse = (file: SourceFile): Document[] => reader.documents(from, path, [file]);
        for (const file of files) warnings.push(...leftOut(source, file, () => ifReadable(() => parse(file))));
        for (const file of taken)
          errors.push(...misreadings(file.content, from.show(join(path, file.name)), parse(file)));
      }
      return { from, path, application, namespace, files: taken };
    };
    const miss = (reason: string, fix?: string): undefined => {
      notChecked.set(`${application} ${inRepository}`, { application, repoUrl, path: inRepository, reason, fix });
    };
    if (source.tool)
      return miss(`Argo CD renders them with ${source.tool}`, 'Give the output with --cluster and --requests.');
    const path = folderOf(source, cluster.home, reader.names.dist);
    if (path === undefined) {
      const checkout = checkouts(source);
      if (checkout === undefined)
        return miss('they are in another repository', `Add --checkout ${teamOf(source)}=DIR.`);
      const folder = join(checkout, inRepository);
      if (!existsSync(resolve(cwd, folder))) return miss(`there is no folder ${folder}`, 'Check the --checkout.');
      return { ...found(reader.workTree(), folder, readPath(folder, cwd, ARGO_CD_ENTERS)), isCheckout: true };
    }
    const current = isRelease ? reader.workTree() : reader[side];
    const from = revisions.follows(revision, cluster) ? current : revisions.open(revision);
    if (!from) return miss(`this clone lacks their revision ${revision}`, 'Run "git fetch --tags".');
    const files = from.read(path, ARGO_CD_ENTERS);
    if (files) return found(from, path, files);
    // Without a record on one side, both sides get the same files.
    const other = side === 'base' && reader.head.read(path) ? reader.head : reader.workTree();
    const standIn = found(other, path, other.read(path, ARGO_CD_ENTERS) ?? []);
    if (side === 'base' && standIn.files.length > 0) unrecorded.push(path);
    return standIn;
  };
  const readAll = (side: Side, cluster?: ClusterState): RequestFiles[] =>
    cluster?.requestSources.flatMap((source) => read(side, cluster, source) ?? []) ?? [];

  const [base, head] = [readAll('base', before), readAll('head', after)];
  // As with a file that is not YAML, no comparison of such a file says what the cluster will get.
  if (errors.length > 0) throw new FindingsError(errors);
  // What an Application synced stays when it is removed, and is taken to stay when its new source cannot be read.
  const left = base.filter(({ application }) => !head.some((it) => it.application === application));
  return { base, head: [...head, ...left], notChecked: [...notChecked.values()], unrecorded, warnings };
}
