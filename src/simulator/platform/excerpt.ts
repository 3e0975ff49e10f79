import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isReportedError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { isManifest, type DistIndex, type Document } from '../../core/manifests/index.js';
import { platformFrom, type PlatformSources } from './load.js';
import type { LoadedPlatform } from './platform.js';

/** `warnings` are about the XRDs and Compositions that were read. */
type Work<T> = (platform: LoadedPlatform, warnings: readonly Finding[]) => T;

/**
 * Does `work` on a platform that holds only the product of one request. Whenever it has looked for another product, it
 * is done again with that one too. After an error it is done with all, so that the error can name what there is.
 */
export function withNeededProducts<T>(
  index: DistIndex,
  [first, ...others]: readonly Document[],
  sources: PlatformSources,
  work: Work<T>,
): T {
  try {
    if (isManifest(first?.value) && others.length === 0 && canReadTwice(sources))
      return withKinds(index, [first.value.kind], sources, work);
  } catch (error) {
    if (!isReportedError(error)) throw error;
  }
  const warnings: Finding[] = [];
  return work(platformFrom(index.whole(), sources, warnings), warnings);
}

function withKinds<T>(index: DistIndex, kinds: readonly string[], sources: PlatformSources, work: Work<T>): T {
  const warnings: Finding[] = [];
  const sought = new Map<string, string[]>();
  const withCatalog = index.hasCatalogProduct();
  const platform = platformFrom(index.excerpt(kinds), { ...sources, withCatalog }, warnings).with({
    onUnknownKind: (group, kind) => sought.set(`${group} ${kind}`, [group, kind]),
  });
  const result = work(platform, warnings);
  const loaded = platform.xrds.flatMap(({ spec }) => [spec.names.kind, spec.claimNames?.kind]);
  const missed = [...sought.values(), ...platform.schemas.kindsSeen()]
    .filter(([group = '', kind = '']) => !loaded.includes(kind) && index.defines(group, kind))
    .map(([, kind = '']) => kind);
  return missed.length === 0 ? result : withKinds(index, [...kinds, ...missed], sources, work);
}

/** A pipe, such as that of `<(command)`, can be read only once. */
function canReadTwice({ cwd, crds = [], environment }: PlatformSources): boolean {
  return [...crds, ...(environment === undefined ? [] : [environment])].every((path) => {
    const stats = statSync(resolve(cwd, path), { throwIfNoEntry: false });
    return stats?.isFile() === true || stats?.isDirectory() === true;
  });
}
