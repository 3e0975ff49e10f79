// The clusters of a `dist/`. Each has a bootstrap file, and gets whatever the Applications in that file lead to.
import { join, posix, relative, sep } from 'node:path';
import { isManifest, type Document } from '../../core/manifests/index.js';
import { isJsonObject, valueAt } from '../../core/model/json.js';
import { BOOTSTRAP_PREFIX, clusterOfFile } from '../../core/project-paths.js';
import { sameRepository, sourcesOf, syncs, type ApplicationSource } from './applications.js';

export interface DistFile {
  /** From the `dist` folder, with forward slashes. */
  readonly name: string;
  readonly documents: readonly Document[];
}

export interface Cluster {
  readonly name: string;
  /** Where the bootstrap file is synced from: the platform's repository, its `dist` folder and its main branch. */
  readonly home: ApplicationSource;
  /** The revision whose `dist/` the cluster runs. */
  readonly revision: string;
  /** The files of `dist/` that it syncs. */
  readonly files: readonly DistFile[];
  /** Its sources outside `dist/`, which hold the requests. */
  readonly requestSources: readonly ApplicationSource[];
}

/** Groups the documents that were read from a folder by their file. */
export function distFilesOf(documents: readonly Document[], folder: string): DistFile[] {
  const files = new Map<string, Document[]>();
  for (const document of documents) {
    const own = files.get(document.file) ?? [];
    own.push(document);
    files.set(document.file, own);
  }
  return Array.from(files, ([file, own]) => ({ name: relative(folder, file).split(sep).join('/'), documents: own }));
}

/** `distAt` gives `dist/` at another revision. Without it, each cluster is read as if it ran `dist` itself. */
export function clustersOf(
  dist: readonly DistFile[],
  distAt: (revision: string, cluster: Pick<Cluster, 'name' | 'home'>) => readonly DistFile[] = () => dist,
): Cluster[] {
  return dist.flatMap((bootstrap): Cluster[] => {
    const name = bootstrap.name.startsWith(BOOTSTRAP_PREFIX) ? clusterOfFile(bootstrap.name) : undefined;
    const sources = bootstrap.documents.flatMap(sourcesOf);
    const own = sources.find((source) => source.include === bootstrap.name);
    const first = own ?? sources[0];
    if (name === undefined || first === undefined) return [];
    const home = own ?? { ...first, revision: 'HEAD' };
    const files = new Map([[bootstrap.name, bootstrap]]);
    const requestSources: ApplicationSource[] = [];
    const revisions: string[] = [];
    // The list grows while it is read: a synced file can hold more Applications.
    for (const source of sources) {
      if (source === own) continue;
      if (!sameRepository(source.repoUrl, home.repoUrl) || source.path !== home.path || source.tool) {
        requestSources.push(source);
        continue;
      }
      revisions.push(source.revision);
      for (const file of distAt(source.revision, { name, home })) {
        if (files.has(file.name) || !syncs(source, file.name)) continue;
        files.set(file.name, file);
        sources.push(...file.documents.flatMap(sourcesOf));
      }
    }
    return [{ name, home, revision: revisions[0] ?? home.revision, files: [...files.values()], requestSources }];
  });
}

/** Where a source lies in the project, given the path of `dist/`. Undefined if it is in another repository. */
export function folderOf(source: ApplicationSource, home: ApplicationSource, dist: string): string | undefined {
  return sameRepository(source.repoUrl, home.repoUrl) ? join(dist, posix.relative(home.path, source.path)) : undefined;
}

/** The document as Argo CD applies it: in the Application's namespace, unless it names one or its kind has none. */
export function inNamespace(document: Document, namespace: string | undefined, isNamespaced: boolean): Document {
  const { value } = document;
  if (namespace === undefined || !isNamespaced || !isManifest(value) || !isJsonObject(value.metadata)) return document;
  if (valueAt(value, ['metadata', 'namespace'])) return document;
  return { ...document, value: { ...value, metadata: { ...value.metadata, namespace } } };
}
