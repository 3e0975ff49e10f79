// The requests that the repository holds, as further cases.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { RequestSpace } from '../../apiserver/cases/requests.js';
import { isReportedError } from '../../core/findings/errors.js';
import { isManifest, listFiles, readFiles, type Document } from '../../core/manifests/index.js';
import { canonicalJson, mapOf } from '../../core/model/json.js';
import { nameOf, namespaceOf, type Manifest } from '../../core/model/objects.js';
import { EXAMPLE_REQUESTS } from '../../core/project-paths.js';
import { CROSSPLANE_FIELD } from '../../simulator/reconcile/crossplane-fields.js';
import { clustersOf, folderOf, inNamespace, type DistFile } from '../clusters/cluster.js';
import type { Candidate } from './search.js';

/** Of one product. Those that differ most come first. */
const MOST_REQUESTS = 100;

export interface RequestFolder {
  readonly path: string;
  /** Given to the requests that name none. */
  readonly namespace?: string;
}

/** The folders of this repository that the clusters sync, and that of the examples. */
export function requestFolders(dist: readonly DistFile[], folder: string): RequestFolder[] {
  const synced = clustersOf(dist).flatMap(({ home, requestSources }) =>
    requestSources.flatMap((source) => {
      const path = source.tool ? undefined : folderOf(source, home, folder);
      return path === undefined ? [] : [{ path, namespace: source.namespace }];
    }),
  );
  return [...new Map([...synced, { path: EXAMPLE_REQUESTS }].map((it) => [it.path, it])).values()];
}

export function readRequests(folders: readonly RequestFolder[], cwd: string): Document[] {
  return folders
    .filter(({ path }) => existsSync(resolve(cwd, path)))
    .flatMap(({ path, namespace }) =>
      ifReadable(() => listFiles([path], cwd))
        .flatMap((file) => ifReadable(() => readFiles([file], cwd)))
        .map((document) => inNamespace(document, namespace, true)),
    );
}

/** A broken file is a finding of `validate`. Without it, the branches that only it reaches are reported as not reached. */
export function ifReadable<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (!isReportedError(error)) throw error;
    return [];
  }
}

/** The requests of one product, without their choice of a variant. */
export function candidatesAmong(documents: readonly Document[], { kind }: RequestSpace): Candidate[] {
  const own = documents.flatMap(({ value, file }): Candidate[] => {
    if (!isManifest(value) || value.kind !== kind.kind || value.apiVersion !== kind.apiVersion) return [];
    const spec = Object.fromEntries(Object.entries(mapOf(value.spec)).filter(([name]) => !CROSSPLANE_FIELD.test(name)));
    const { namespace: _, ...rest } = mapOf(value.metadata);
    const metadata = kind.namespaced ? { ...rest, namespace: namespaceOf(value) || 'default' } : rest;
    return [{ label: `${nameOf(value)} of ${file}`, request: { ...value, metadata, spec } }];
  });
  const firstOfEach = (of: (request: Manifest) => string): Candidate[] =>
    [...new Map(own.toReversed().map((it) => [of(it.request), it])).values()].reverse();
  const varied = [...firstOfEach(namespaceOf), ...firstOfEach(({ spec }) => canonicalJson(spec ?? {}))];
  return [...new Set([...varied, ...own])].slice(0, MOST_REQUESTS);
}
