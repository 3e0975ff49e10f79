import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isReportedError, type ReportedError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { asUnrelated, isManifest, type Dist, type DistIndex, type Document } from '../../core/manifests/index.js';
import { groupOf } from '../../core/model/objects.js';
import { platformFrom, type PlatformSources } from './load.js';
import type { LoadedPlatform } from './platform.js';

type GroupKind = readonly [group: string, kind: string];

/** `warnings` are about the XRDs and Compositions that were read. */
type Work<T> = (platform: LoadedPlatform, warnings: readonly Finding[]) => T;

/**
 * Does `work` on a platform that holds only the product of one request. Whenever it has looked for another product, it
 * is done again with that one too. After an error it is done with all, so that the error can name what there is, unless
 * the other products cannot be read.
 */
export function withNeededProducts<T>(
  index: DistIndex,
  documents: readonly Document[],
  sources: PlatformSources,
  work: Work<T>,
): T {
  const kinds = documents.flatMap(({ value }) =>
    isManifest(value) ? [[groupOf(value.apiVersion), value.kind] as const] : [],
  );
  const canExcerpt = kinds.length > 0 && canReadTwice(sources);
  const first = canExcerpt && documents.length === 1 && attempt(() => withKinds(index, kinds, sources, work));
  if (first && 'result' in first) return first.result;
  const whole = attempt(() => index.whole());
  if ('result' in whole) {
    const warnings: Finding[] = [];
    return work(platformFrom(whole.result, sources, warnings), warnings);
  }
  // Without an XRD for the request, what could not be read is the likely cause.
  if (!canExcerpt || excerptOf(index, kinds).xrds.length === 0) throw whole.error;
  if (first) throw first.error;
  const unrelated = whole.error.findings.map(asUnrelated);
  return withKinds(index, kinds, sources, (platform, warnings) =>
    work(platform, [
      ...warnings,
      ...unrelated.filter((it) => !warnings.some(({ code, file }) => code === it.code && file === it.file)),
    ]),
  );
}

function excerptOf(index: DistIndex, kinds: readonly GroupKind[]): Dist {
  return index.excerpt(
    kinds.map(([, kind]) => kind),
    kinds.map(([group]) => group),
  );
}

function attempt<T>(action: () => T): { result: T } | { error: ReportedError } {
  try {
    return { result: action() };
  } catch (error) {
    if (!isReportedError(error)) throw error;
    return { error };
  }
}

function withKinds<T>(index: DistIndex, kinds: readonly GroupKind[], sources: PlatformSources, work: Work<T>): T {
  const warnings: Finding[] = [];
  const sought = new Map<string, string[]>();
  const withCatalog = index.hasCatalogProduct();
  const platform = platformFrom(excerptOf(index, kinds), { ...sources, withCatalog }, warnings).with({
    onUnknownKind: (group, kind) => sought.set(`${group} ${kind}`, [group, kind]),
  });
  const result = work(platform, [...warnings, ...index.passedOver()]);
  const loaded = platform.xrds.flatMap(({ spec }) =>
    [spec.names, spec.claimNames].map((it) => `${spec.group} ${it?.kind}`),
  );
  const missed = [...sought.values(), ...platform.schemas.kindsSeen()]
    .map(([group = '', kind = '']): GroupKind => [group, kind])
    .filter(([group, kind]) => !loaded.includes(`${group} ${kind}`) && index.defines(group, kind));
  return missed.length === 0 ? result : withKinds(index, [...kinds, ...missed], sources, work);
}

/** A pipe, such as that of `<(command)`, can be read only once. */
function canReadTwice({ cwd, crds = [], environment }: PlatformSources): boolean {
  return [...crds, ...(environment === undefined ? [] : [environment])].every((path) => {
    const stats = statSync(resolve(cwd, path), { throwIfNoEntry: false });
    return stats?.isFile() === true || stats?.isDirectory() === true;
  });
}
