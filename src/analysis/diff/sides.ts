import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isReportedError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { parseDocuments, type Document } from '../../core/manifests/index.js';
import type { Base, SourceFile } from './base/base.js';
import { readPath } from './base/folder-base.js';

export interface Sides<T> {
  readonly base: T;
  readonly head: T;
}

export function documentsOf(files: readonly SourceFile[], path: string, show = (file: string) => file): Document[] {
  return files.flatMap(({ name, content }) => parseDocuments(content, show(join(path, name))));
}

/**
 * The documents at a path, before and after the change. Where the base has no record of the path, both sides get the
 * head's, and `recorded` is false.
 */
export function readSides(
  base: Base,
  path: string,
  cwd: string,
): Sides<Document[]> & { readonly recorded: boolean; readonly warnings: readonly Finding[] } {
  const warnings: Finding[] = [];
  const before = path === '' ? undefined : base.read(path);
  // A change may remove the last file, and with it the folder.
  const removed = before?.length && !existsSync(resolve(cwd, path));
  const after = new Map(
    (removed ? [] : readPath(path, cwd)).map((file) => [file.name, { file, documents: documentsOf([file], path) }]),
  );
  const head = [...after.values()].flatMap(({ documents }) => documents);
  if (!before) return { base: head, head, recorded: false, warnings };
  const documents = before.flatMap((file) => {
    const same = after.get(file.name);
    if (same && Buffer.compare(same.file.content, file.content) === 0) return same.documents;
    try {
      return documentsOf([file], path, (name) => base.show(name));
    } catch (error) {
      // To stop here would block the very change that mends the file.
      if (!isReportedError(error)) throw error;
      for (const { message, file: shown, line } of error.findings) {
        warnings.push({
          code: 'unreadable-base',
          severity: 'warning',
          file: shown,
          line,
          message: `This file of the base counts as empty. ${message}`,
        });
      }
      return [];
    }
  });
  return { base: documents, head, recorded: true, warnings };
}
