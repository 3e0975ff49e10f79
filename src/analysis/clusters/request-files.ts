import { relative, resolve, sep } from 'node:path';
import { isManifest, type Dist } from '../../core/manifests/index.js';
import type { Manifest } from '../../core/model/objects.js';
import type { ApplicationSource } from './applications.js';
import { clustersOf, distFilesOf, folderOf } from './cluster.js';
import { projectOf } from './projects.js';

/** A cluster that gets the requests of a file, and the namespace that it gives to those without one. */
export interface Destination {
  readonly cluster: string;
  readonly namespace?: string;
  /** The Argo CD project that has to admit them. */
  readonly project?: Manifest;
}

/** A source whose folder holds a file, whether or not it takes that file. */
export interface Holder extends Destination {
  readonly source: ApplicationSource;
  /** Of the file, from the source's folder. */
  readonly name: string;
}

/** Tells whose folders hold a file of the project, by the Applications of `dist`, which was read from `folder`. */
export function holdersIn(dist: Dist, folder: string, cwd: string): (file: string) => Holder[] {
  const sources = clustersOf(distFilesOf(dist.others, folder)).flatMap(({ name, home, files, requestSources }) => {
    const objects = files.flatMap(({ documents }) =>
      documents.flatMap(({ value }) => (isManifest(value) ? value : [])),
    );
    return requestSources.map((source) => {
      const path = folderOf(source, home, folder);
      return {
        holder: { cluster: name, namespace: source.namespace, project: projectOf(objects, source.application), source },
        path: path === undefined ? undefined : resolve(cwd, path),
      };
    });
  });
  return (file) => {
    const absolute = resolve(cwd, file).split(sep).join('/');
    return sources.flatMap(({ holder, path }): Holder[] => {
      if (path === undefined) {
        // Where another repository is checked out is not known, but the path within it is.
        const at = absolute.lastIndexOf(`/${holder.source.path}/`);
        return at < 0 ? [] : [{ ...holder, name: absolute.slice(at + holder.source.path.length + 2) }];
      }
      const name = relative(path, absolute).split(sep).join('/');
      return name.startsWith('../') ? [] : [{ ...holder, name }];
    });
  };
}
