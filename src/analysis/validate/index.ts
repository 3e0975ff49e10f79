import { basename, join } from 'node:path';
import { isReportedError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { count } from '../../core/findings/text.js';
import { isHidden, listFiles, parseDocuments, readBytes, readDist, readDocuments } from '../../core/manifests/index.js';
import type { Dist, Enters } from '../../core/manifests/index.js';
import { asServed } from '../../apiserver/schema/index.js';
import { readCrds } from '../../apiserver/schema/load.js';
import { xrdRefusals } from '../../apiserver/definition/refusals.js';
import { noProducts } from '../../simulator/platform/load.js';
import type { Crd } from '../../core/model/objects.js';
import { ARGO_CD_ENTERS, isSkipped, syncs } from '../clusters/applications.js';
import { leftOut, misreadings } from '../clusters/file-faults.js';
import { holdersIn } from '../clusters/request-files.js';
import { KnownKinds } from './known-kinds.js';
import { ReferenceCheck } from './references.js';
import { selectionCheck } from './selection.js';
import { type Counts, Validation } from './validation.js';

export interface ValidateOptions {
  readonly cwd: string;
  readonly stdin: AsyncIterable<Uint8Array | string>;
  readonly dist: string;
  readonly crds: readonly string[];
  readonly onProgress?: (text: string) => void;
}

export interface ValidationResult {
  readonly findings: readonly Finding[];
  /** Why files could not be read. The other files are still checked. */
  readonly unreadable: readonly Finding[];
  readonly counts: Counts;
}

/** Checks the requests in files, folders and standard input (`-`). */
export async function validate(paths: readonly string[], options: ValidateOptions): Promise<ValidationResult> {
  const { cwd, onProgress } = options;
  const dist = readDist(options.dist, cwd);
  const crds = options.crds.flatMap((path) => readCrds(path, cwd));
  if (dist.xrds.length + crds.length === 0) throw noProducts(options.dist);
  const validation = validationOf(dist, crds);
  const holdersOf = holdersIn(dist, options.dist, cwd);
  const unreadable: Finding[] = [];
  const report = (error: unknown): void => {
    if (!isReportedError(error)) throw error;
    (error.exitCode === 2 ? unreadable : validation.findings).push(...error.findings);
  };
  const checkFile = (file: string): void => {
    const content = readBytes(file, cwd);
    const [documents, holders] = [parseDocuments(content, file), holdersOf(file)];
    const destinations = holders.filter(({ source, name }) => syncs(source, name) && !isSkipped({ content }));
    validation.findings.push(
      ...(destinations.length > 0
        ? misreadings(content, file, documents)
        : holders.flatMap(({ source, name }) => leftOut(source, { name, content }, () => documents)).slice(0, 1)),
    );
    for (const document of documents) validation.add(document, destinations);
  };
  const enters: Enters = (folder, isLink) =>
    !isHidden(basename(folder)) || (ARGO_CD_ENTERS(folder, isLink) && holdersOf(join(folder, 'any.yaml')).length > 0);
  const files = filesOf(
    paths.filter((path) => path !== '-'),
    { cwd, enters },
    unreadable,
  );
  for (const [done, file] of files.entries()) {
    onProgress?.(`Checked ${done} of ${count(files.length, 'file')}`);
    try {
      checkFile(file);
    } catch (error) {
      report(error);
    }
  }
  if (paths.includes('-'))
    await readDocuments(['-'], options)
      .then((documents) => documents.forEach((document) => validation.add(document)))
      .catch(report);
  validation.finish();
  const { findings, counts } = validation;
  if (counts.requests + findings.length + unreadable.length === 0)
    findings.push(noRequests(paths, counts, validation.kinds));
  const requested = dist.xrds.filter(({ value }) => validation.isRequested(value));
  // Only warnings: the fault is not the request's, and a cluster goes on serving the XRD as it was before.
  const warnings = requested.flatMap(xrdRefusals).map((finding) => ({ ...finding, severity: 'warning' as const }));
  return { findings: [...warnings, ...findings], unreadable, counts };
}

/** A validation of requests against the XRDs of `dist`, and against further CRDs. */
export function validationOf(dist: Dist, crds: readonly Crd[]): Validation {
  const xrds = asServed(
    dist.xrds.map(({ value }) => value),
    dist.compositions.map(({ value }) => value),
  );
  return new Validation(new KnownKinds(xrds, crds), selectionCheck(dist), new ReferenceCheck(dist));
}

/** Lists the files. A path that cannot be listed is noted, and does not keep the others from being checked. */
function filesOf(
  paths: readonly string[],
  { cwd, enters }: { cwd: string; enters: Enters },
  unreadable: Finding[],
): string[] {
  const attempt = (some: readonly string[], failures: Finding[]): string[] | undefined => {
    try {
      return listFiles(some, cwd, undefined, enters);
    } catch (error) {
      if (!isReportedError(error)) throw error;
      failures.push(...error.findings);
      return undefined;
    }
  };
  // They are listed together, so that a file counts once however many paths lead to it.
  return (
    attempt(paths, []) ??
    listFiles(
      paths.filter((path) => attempt([path], unreadable)),
      cwd,
      undefined,
      enters,
    )
  );
}

function noRequests(paths: readonly string[], { skipped }: Counts, kinds: KnownKinds): Finding {
  const places = paths.map((path) => (path === '-' ? 'standard input' : path));
  return {
    code: 'no-requests',
    severity: 'error',
    message: `There is no request in ${places.length > 3 ? `these ${places.length} paths` : places.join(', ')}.`,
    found: skipped === 0 ? 'no documents' : count(skipped, 'other document'),
    expected: kinds.describe(),
    fix: 'Check the paths and --dist. In a folder, only .yaml, .yml and .json files are read.',
  };
}

export function summarize({ counts: { requests, invalid, skipped }, findings, unreadable }: ValidationResult): string {
  const verdict = invalid > 0 ? `${invalid} invalid` : requests === 1 ? 'valid' : 'all valid';
  const stops = findings.some(({ code }) => code === 'misread-file' || code === 'not-admitted');
  return [
    requests === 0 ? 'No request checked.' : `${count(requests, 'request')} checked: ${verdict}.`,
    ...(skipped > 0 ? [`${count(skipped, 'other document')} skipped.`] : []),
    ...(stops ? ['Argo CD would not sync these files as they are.'] : []),
    ...(unreadable.length > 0 ? [`${count(unreadable.length, 'file')} could not be read.`] : []),
  ].join(' ');
}
