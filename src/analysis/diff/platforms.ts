import { DEFAULT_ENVIRONMENT } from '../../core/project-paths.js';
import { distFromDocuments, type Document } from '../../core/manifests/index.js';
import { catalogProductsIn } from '../../core/model/catalog-products.js';
import type { Manifest } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import {
  commonEnvironment,
  environmentConfigsIn,
  joinEnvironments,
  notNamedIn,
} from '../../simulator/platform/environment.js';
import { installedFrom, manifestsOf, platformOf, type Installed } from '../../simulator/platform/load.js';
import type { DistFile } from '../clusters/cluster.js';
import { readPath } from './snapshots/folder.js';
import type { Sides, SidesReader } from './sides.js';

export function installedOn({
  xrds,
  compositions,
  environment,
  installedFunctions,
  running,
}: LoadedPlatform): Installed {
  return { xrds, compositions, environment, installedFunctions, running };
}

/** The objects of the `--environment` file, before and after the change. */
export function readExampleEnvironment(reader: SidesReader, file: string | undefined): Sides<Manifest[]> {
  const path = file ?? DEFAULT_ENVIRONMENT;
  const { base, head } = reader;
  const before = path === '' ? undefined : base.read(path);
  const recorded = path === '' ? [] : head.read(path);
  // A copy of the project may just lack the file, while in a commit or the work tree it has been removed.
  const isRemoved = Boolean(before?.length) && (head.commit !== undefined || head === reader.workTree());
  const read = (): Document[] => {
    if (recorded?.length || (recorded && isRemoved)) return reader.documents(head, path, recorded);
    const files = file === undefined ? (reader.workTree().read(path) ?? []) : readPath(path, reader.surroundings.cwd);
    return reader.documents(reader.workTree(), path, files);
  };
  const after = manifestsOf(read());
  const earlier = manifestsOf(reader.earlierDocuments(base, path, before ?? []));
  // A file that is new to Git describes a cluster that was there before.
  return { base: earlier.length === 0 ? after : earlier, head: after };
}

/** What two whole `dist` folders install, for no cluster in particular. */
export function installedByDist(files: Sides<readonly DistFile[]>, example: Sides<Manifest[]>): Sides<Installed> {
  return installedBy(files, example, commonEnvironment);
}

/** What one cluster has installed. Its own EnvironmentConfigs take the place of the example's. */
export function installedInCluster(files: Sides<readonly DistFile[]>, example: Sides<Manifest[]>): Sides<Installed> {
  return installedBy(files, example, (documents, others) => joinEnvironments(environmentConfigsIn(documents), others));
}

function installedBy(
  files: Sides<readonly DistFile[]>,
  example: Sides<Manifest[]>,
  environmentOf: (documents: readonly Document[], example: readonly Manifest[]) => Manifest[],
): Sides<Installed> {
  const documentsOf = (side: readonly DistFile[]): Document[] => side.flatMap(({ documents }) => documents);
  const [before, after] = [documentsOf(files.base), documentsOf(files.head)];
  // The example must not stand in for an EnvironmentConfig that is pruned.
  const pruned = notNamedIn(environmentConfigsIn(before), environmentConfigsIn(after));
  return {
    base: installedFrom(distFromDocuments(before), environmentOf(before, example.base)),
    head: installedFrom(distFromDocuments(after), environmentOf(after, notNamedIn(example.head, pruned))),
  };
}

/** Both control planes. The providers' schemas are the work tree's on both sides. */
export function platformsOf(installed: Sides<Installed>, crds: readonly string[], cwd: string): Sides<LoadedPlatform> {
  // A change from a copy to the library removes the imports that the base was written against.
  const withCatalog = catalogProductsIn([...installed.base.xrds, ...installed.head.xrds]).length > 0;
  const schemas = { cwd, crds, withCatalog };
  return { base: platformOf(installed.base, schemas), head: platformOf(installed.head, schemas) };
}
