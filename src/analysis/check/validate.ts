import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readCrds } from '../../apiserver/schema/load.js';
import type { Finding } from '../../core/findings/finding.js';
import { count } from '../../core/findings/text.js';
import { distFromDocuments, readFiles, type Document } from '../../core/manifests/index.js';
import { EXAMPLE_REQUESTS, TEAM_REQUESTS } from '../../core/project-paths.js';
import type { DistFile } from '../clusters/cluster.js';
import type { Comparison, DiffOptions } from '../diff/index.js';
import { nameFirst } from '../diff/objects/lists.js';
import { withoutFiles } from '../diff/requests.js';
import type { SidesReader } from '../diff/sides.js';
import { validationOf } from '../validate/index.js';

interface RequestSet {
  readonly place: string;
  readonly cluster?: string;
  readonly files: readonly DistFile[];
  readonly requests: readonly Document[];
}

/** Validates each cluster's requests against the XRDs that it will run, and the others against those of the head. */
export function validateRequests(
  reader: SidesReader,
  { clusters, loose }: Comparison,
  options: DiffOptions,
): { findings: Finding[]; summary: string; requests: number } {
  const { cwd } = reader.surroundings;
  const files = reader.dist(reader.head);
  const sets: RequestSet[] = clusters.map(({ plan, result }) => ({
    place: `for ${plan.name}`,
    cluster: plan.name,
    ...result,
  }));
  if (options.cluster === undefined && options.requests.length > 0) {
    sets.push({ place: 'under --requests', files, requests: loose });
  } else if (options.cluster === undefined && existsSync(resolve(cwd, EXAMPLE_REQUESTS))) {
    sets.push({ place: `in ${EXAMPLE_REQUESTS}`, files, requests: readFiles([EXAMPLE_REQUESTS], cwd) });
  }
  const crds = options.crds.flatMap((path) => readCrds(path, cwd));
  const results = sets
    .filter(({ requests }) => requests.length > 0)
    .map(({ place, cluster, files: own, requests }) => {
      const validation = validationOf(distFromDocuments(own.flatMap(({ documents }) => documents)), crds);
      for (const request of requests) validation.add(request, cluster === undefined ? [] : [{ cluster }]);
      validation.finish();
      return { place, ...validation.counts, findings: validation.findings };
    });
  const total = (key: 'requests' | 'invalid' | 'skipped'): number => results.reduce((sum, it) => sum + it[key], 0);
  const places = results.map(({ place, requests }) => `${requests} ${place}`).join(', ');
  const verdict = total('invalid') > 0 ? `${total('invalid')} invalid` : 'all valid';
  const others = total('skipped') > 0 ? ` ${count(total('skipped'), 'other document')} skipped.` : '';
  const unsynced =
    options.cluster === undefined && options.requests.length === 0 ? unsyncedFiles(reader, clusters) : [];
  const left = unsynced.length > 0 ? ` Not checked, because no cluster syncs them: ${nameFirst(unsynced)}.` : '';
  return {
    findings: results.flatMap(({ findings }) => findings),
    requests: total('requests'),
    summary: `${count(total('requests'), 'request')} (${places}): ${verdict}.${others}${left}`,
  };
}

/** The files below `requests/` that no Application reads, as in a misspelt folder. They never reach a cluster. */
function unsyncedFiles({ head, surroundings }: SidesReader, clusters: Comparison['clusters']): string[] {
  if (clusters.length === 0) return [];
  const all = [{ from: head, path: TEAM_REQUESTS, files: head.read(TEAM_REQUESTS) ?? [] }];
  const synced = clusters.map(({ requests }) => ({ base: [], head: requests.head }));
  const left = withoutFiles({ base: [], head: all }, synced, surroundings.cwd).head;
  return left.flatMap(({ path, files }) => files.map(({ name }) => `${path}/${name}`));
}
