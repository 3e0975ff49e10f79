import { relative, resolve, sep } from 'node:path';
import type { Dist } from '../../core/manifests/index.js';
import { syncs } from './applications.js';
import { clustersOf, distFilesOf, folderOf } from './cluster.js';

/** A cluster that gets the requests of a file, and the namespace that it gives to those without one. */
export interface Destination {
  readonly cluster: string;
  readonly namespace?: string;
}

/** Tells which clusters sync a file of the project, by the Applications of `dist`, which was read from `folder`. */
export function destinationsIn(dist: Dist, folder: string, cwd: string): (file: string) => Destination[] {
  const sources = clustersOf(distFilesOf(dist.others, folder)).flatMap(({ name, home, requestSources }) =>
    requestSources.map((source) => ({ cluster: name, source, path: folderOf(source, home, folder) })),
  );
  return (file) => {
    const absolute = resolve(cwd, file).split(sep).join('/');
    const found = sources.filter(({ source, path }) => {
      // Where another repository is checked out is not known, but the path within it is.
      const at = absolute.lastIndexOf(`/${source.path}/`);
      if (path === undefined) return at >= 0 && syncs(source, absolute.slice(at + source.path.length + 2));
      const name = relative(resolve(cwd, path), absolute).split(sep).join('/');
      return !name.startsWith('../') && syncs(source, name);
    });
    return found.map(({ cluster, source }) => ({ cluster, namespace: source.namespace }));
  };
}
