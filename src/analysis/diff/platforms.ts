import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { DEFAULT_ENVIRONMENT } from '../../core/project-paths.js';
import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { distFromDocuments, readDist, type Document } from '../../core/manifests/index.js';
import { loadSchemas } from '../../apiserver/schema/load.js';
import { LoadedPlatform } from '../../simulator/index.js';
import { manifestsOf } from '../../simulator/platform/load.js';
import type { Base } from './base/base.js';
import { readPath } from './base/folder-base.js';
import { digestOf } from './fingerprint.js';
import { documentsOf, readSides, type Sides } from './sides.js';

interface Sources {
  readonly dist: string;
  readonly crds: readonly string[];
  readonly environment?: string;
}

/** What a control plane has installed, as plain data. */
export type Installed = Pick<LoadedPlatform, 'xrds' | 'compositions' | 'environment'>;

export function installedOn({ xrds, compositions, environment }: LoadedPlatform): Installed {
  return { xrds, compositions, environment };
}

export async function platformOf(installed: Installed, crds: readonly string[], cwd: string): Promise<LoadedPlatform> {
  return new LoadedPlatform({ ...installed, schemas: await loadSchemas({ cwd, crds, xrds: installed.xrds }) });
}

/** Both control planes. The providers' schemas are the head's on both sides. */
export async function loadPlatforms(
  base: Base,
  { dist, crds, environment }: Sources,
  cwd: string,
): Promise<{ platforms: Sides<LoadedPlatform>; digests: Sides<string>; warnings: Finding[] }> {
  // For its error, which says how to make the folder.
  if (!existsSync(resolve(cwd, dist))) readDist(dist, cwd);
  const files = readPath(dist, cwd);
  const environments = readEnvironments(base, environment, cwd);
  const load = (documents: readonly Document[], configs: readonly Document[]): Promise<LoadedPlatform> => {
    const found = distFromDocuments(documents);
    const xrds = found.xrds.map(({ value }) => value);
    const compositions = found.compositions.map(({ value }) => value);
    return platformOf({ xrds, compositions, environment: manifestsOf(configs) }, crds, cwd);
  };
  const platforms = {
    base: await load(
      documentsOf(base.dist, dist, (file) => base.show(file)),
      environments.base,
    ),
    head: await load(documentsOf(files, dist), environments.head),
  };
  const message = `${base.name} has no XRD in ${dist}, so everything counts as new.`;
  if (platforms.base.xrds.length + platforms.head.xrds.length === 0) {
    throw new InputError({
      code: 'no-products',
      file: dist,
      message: `There is no XRD to compare, here or in ${base.name}.`,
      fix: 'Run `airframe synth`, or name the folder with --dist.',
    });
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
