import { join, resolve } from 'node:path';
import { scopeOf } from '../../apiserver/schema/index.js';
import type { Finding } from '../../core/findings/finding.js';
import { isManifest, type Document } from '../../core/manifests/index.js';
import { groupOf } from '../../core/model/objects.js';
import type { Installed } from '../../simulator/platform/load.js';
import { inNamespace } from '../clusters/cluster.js';
import type { Snapshot, SourceFile } from './snapshots/snapshot.js';
import { readPath } from './snapshots/folder.js';
import type { Sides, SidesReader } from './sides.js';

/** The request files at one path, on one side. */
export interface RequestFiles {
  readonly from: Snapshot;
  readonly path: string;
  readonly files: readonly SourceFile[];
  /** The Application that syncs them, and the namespace that it gives to requests without one. */
  readonly application?: string;
  readonly namespace?: string;
  /** Whether `--checkout` gave them, so that it is not known which of them are live. */
  readonly isCheckout?: boolean;
}

export interface GivenRequests extends Sides<RequestFiles[]> {
  readonly warnings: readonly Finding[];
}

/** The files under `--requests`. Where one side has no record of a path, both sides get the same files. */
export function readGivenRequests(reader: SidesReader, paths: readonly string[], isBaseEmpty: boolean): GivenRequests {
  const { base, head } = reader;
  const read = paths.map((path) => {
    const [before, recorded] = path === '' ? [] : [base.read(path), head.read(path)];
    // A change may remove the last file, and with it the folder. A path that neither side has is an error.
    const after =
      recorded && (recorded.length > 0 || before?.length)
        ? { from: head, path, files: recorded }
        : { from: reader.workTree(), path, files: readPath(path, reader.surroundings.cwd) };
    const message = before
      ? `${base.name} has no request in ${path}, so all of them count as new.`
      : `${base.name} has no record of ${path}, so its requests count as live and unchanged.`;
    const isKnown = before !== undefined && (before.length > 0 || isBaseEmpty);
    return { before: before ? { from: base, path, files: before } : after, after, warnings: isKnown ? [] : [message] };
  });
  return {
    base: read.map(({ before }) => before),
    head: read.map(({ after }) => after),
    warnings: read
      .flatMap(({ warnings }) => warnings)
      .map((message) => ({ code: 'requests-not-in-base', severity: 'warning', message })),
  };
}

/** The files of `all` that `others` lacks on both of its sides. */
export function withoutFiles(
  all: Sides<readonly RequestFiles[]>,
  others: readonly Sides<readonly RequestFiles[]>[],
  cwd: string,
): Sides<RequestFiles[]> {
  const locate = (path: string, { name }: SourceFile): string => resolve(cwd, join(path, name));
  const groups = others.flatMap(({ base, head }) => [...base, ...head]);
  const taken = new Set(groups.flatMap(({ path, files }) => files.map((file) => locate(path, file))));
  const keep = (group: RequestFiles): RequestFiles => ({
    ...group,
    files: group.files.filter((file) => !taken.has(locate(group.path, file))),
  });
  return { base: all.base.map(keep), head: all.head.map(keep) };
}

/** The documents of request files, as Argo CD applies them. */
export function requestDocuments(
  reader: SidesReader,
  files: Sides<readonly RequestFiles[]>,
  installed: Sides<Installed>,
): Sides<Document[]> {
  const xrds = [...installed.head.xrds, ...installed.base.xrds];
  const isNamespaced = ({ value }: Document): boolean =>
    isManifest(value) &&
    !xrds.some(
      (xrd) =>
        xrd.spec.group === groupOf(value.apiVersion) &&
        xrd.spec.names.kind === value.kind &&
        scopeOf(xrd) !== 'Namespaced',
    );
  const read = (groups: readonly RequestFiles[], parse: 'documents' | 'earlierDocuments'): Document[] =>
    groups.flatMap(({ from, path, files: own, namespace }) =>
      reader[parse](from, path, own).map((document) => inNamespace(document, namespace, isNamespaced(document))),
    );
  const head = read(files.head, 'documents');
  return { base: read(files.base, 'earlierDocuments'), head };
}
