import { InputError, isReportedError } from '../findings/errors.js';
import type { Finding } from '../findings/finding.js';
import { count } from '../findings/text.js';
import { type Document, listFiles, parseDocuments, readBytes, readDist, readDocuments } from '../manifests/index.js';
import { readCrds } from '../schema/load.js';
import { KnownKinds } from './known-kinds.js';
import { selectionCheck } from './selection.js';
import { type Counts, Validation } from './validation.js';

export interface ValidateOptions {
  readonly cwd: string;
  readonly stdin: AsyncIterable<Uint8Array | string>;
  readonly dist: string;
  readonly crds: readonly string[];
  readonly onProgress?: (text: string) => void;
}

export interface Report {
  readonly findings: readonly Finding[];
  /** Why files could not be read. The other files are still checked. */
  readonly unreadable: readonly Finding[];
  readonly counts: Counts;
}

/** Checks the requests in files, folders and standard input (`-`). */
export async function validate(paths: readonly string[], options: ValidateOptions): Promise<Report> {
  const { cwd, onProgress } = options;
  const dist = readDist(options.dist, cwd);
  const crds = options.crds.flatMap((path) => readCrds(path, cwd));
  if (dist.xrds.length + crds.length === 0) {
    const message = 'There is no XRD here, so nothing says what a request is.';
    const fix = 'Run `airframe synth`, or name the folder with --dist.';
    throw new InputError({ code: 'no-products', file: options.dist, message, fix });
  }
  const kinds = new KnownKinds(
    dist.xrds.map(({ value }) => value),
    crds,
  );
  const validation = new Validation(kinds, selectionCheck(dist));
  const unreadable: Finding[] = [];
  const check = async (read: () => Document[] | Promise<Document[]>): Promise<void> => {
    try {
      for (const document of await read()) validation.add(document);
    } catch (error) {
      if (!isReportedError(error)) throw error;
      (error.exitCode === 2 ? unreadable : validation.findings).push(...error.findings);
    }
  };
  const files = listFiles(
    paths.filter((path) => path !== '-'),
    cwd,
  );
  for (const [done, file] of files.entries()) {
    onProgress?.(`Checked ${done} of ${count(files.length, 'file')}`);
    await check(() => parseDocuments(readBytes(file, cwd), file));
  }
  if (paths.includes('-')) await check(() => readDocuments(['-'], options));
  const { findings, counts } = validation;
  if (counts.requests + findings.length + unreadable.length === 0) findings.push(noRequests(paths, counts, kinds));
  return { findings, unreadable, counts };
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

export function summarize({ counts: { requests, invalid, skipped }, unreadable }: Report): string {
  const verdict = invalid > 0 ? `${invalid} invalid` : requests === 1 ? 'valid' : 'all valid';
  return [
    requests === 0 ? 'No request checked.' : `${count(requests, 'request')} checked: ${verdict}.`,
    ...(skipped > 0 ? [`${count(skipped, 'other document')} passed over.`] : []),
    ...(unreadable.length > 0 ? [`${count(unreadable.length, 'file')} could not be read.`] : []),
  ].join(' ');
}
