import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { DEFAULT_ENVIRONMENT } from '../../core/project-paths.js';
import type { Finding } from '../../core/findings/finding.js';
import { distFromDocuments, readDist, type Document } from '../../core/manifests/index.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import { installedFrom, manifestsOf, noProducts, platformOf, type Installed } from '../../simulator/platform/load.js';
import type { Base } from './base/base.js';
import { readPath } from './base/folder-base.js';
import { digestOf } from './fingerprint.js';
import { documentsOf, readSides, type Sides } from './sides.js';

interface Sources {
  readonly dist: string;
  readonly crds: readonly string[];
  readonly environment?: string;
}

export function installedOn({ xrds, compositions, environment }: LoadedPlatform): Installed {
  return { xrds, compositions, environment };
}

/** Both control planes. The providers' schemas are the head's on both sides. */
export function loadPlatforms(
  base: Base,
  { dist, crds, environment }: Sources,
  cwd: string,
): { platforms: Sides<LoadedPlatform>; digests: Sides<string>; warnings: Finding[] } {
  // For its error, which says how to make the folder.
  if (!existsSync(resolve(cwd, dist))) readDist(dist, cwd);
  const files = readPath(dist, cwd);
  const environments = readEnvironments(base, environment, cwd);
  const load = (documents: readonly Document[], configs: readonly Document[]): LoadedPlatform =>
    platformOf(installedFrom(distFromDocuments(documents), manifestsOf(configs)), { cwd, crds });
  const platforms = {
    base: load(
      documentsOf(base.dist, dist, (file) => base.show(file)),
      environments.base,
    ),
    head: load(documentsOf(files, dist), environments.head),
  };
  const message = `${base.name} has no XRD in ${dist}, so everything counts as new.`;
  if (platforms.base.xrds.length + platforms.head.xrds.length === 0) {
    throw noProducts(dist, `There is no XRD to compare, here or in ${base.name}.`);
  }
  return {
    platforms,
    digests: { base: digestOf(base.dist), head: digestOf(files) },
    warnings: [
      ...environments.warnings,
      ...(platforms.base.xrds.length === 0 ? [{ code: 'empty-base', severity: 'warning' as const, message }] : []),
    ],
  };
}

function readEnvironments(
  base: Base,
  file: string | undefined,
  cwd: string,
): Sides<Document[]> & { warnings: readonly Finding[] } {
  const path = file ?? DEFAULT_ENVIRONMENT;
  if (file === undefined && !existsSync(resolve(cwd, path)) && !base.read(path)?.length)
    return { base: [], head: [], warnings: [] };
  const sides = readSides(base, path, cwd);
  // A file that is new to Git describes a cluster that was there before.
  return sides.base.length === 0 ? { ...sides, base: sides.head } : sides;
}
