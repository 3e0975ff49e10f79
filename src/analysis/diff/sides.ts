import { join } from 'node:path';
import { isReportedError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { distDocuments, parseDocuments, type Document } from '../../core/manifests/index.js';
import type { DistFile } from '../clusters/cluster.js';
import type { Snapshot, SourceFile } from './snapshots/snapshot.js';
import { workTree, type PendingFiles } from './snapshots/folder.js';
import { openSnapshot, type Surroundings } from './snapshots/open.js';

export interface Sides<T> {
  readonly base: T;
  readonly head: T;
}

export interface SideNames {
  /** A Git revision or a folder. */
  readonly base: string;
  /** The same. @default the work tree */
  readonly head?: string;
  readonly dist: string;
}

/** Opens the base and the head, and parses a file only once however many revisions hold it. */
export class SidesReader implements Sides<Snapshot> {
  readonly base: Snapshot;
  readonly head: Snapshot;
  /** About the files of the base that could not be parsed. */
  readonly warnings: Finding[] = [];
  readonly #parsed = new Map<string, { readonly content: Uint8Array; readonly documents: Document[] }[]>();
  #workTree?: Snapshot;

  constructor(
    readonly names: SideNames,
    readonly surroundings: Surroundings,
    private readonly pending?: PendingFiles,
  ) {
    const head = names.head === undefined ? undefined : openSnapshot(names.head, names.dist, surroundings, 'head');
    this.base = openSnapshot(names.base, names.dist, surroundings, 'base', head?.commit);
    this.head = head ?? this.workTree();
    // Parsed first, so that a file that both sides hold goes by the head's name.
    this.dist(this.head);
  }

  workTree(): Snapshot {
    return (this.#workTree ??= workTree(this.surroundings.cwd, this.names.dist, this.pending));
  }

  dist(side: Snapshot): DistFile[] {
    return side.dist.map((file) => ({ name: file.name, documents: this.documents(side, this.names.dist, [file]) }));
  }

  /** The documents of files that were read from `path`. */
  documents(side: Snapshot, path: string, files: readonly SourceFile[]): Document[] {
    return files.flatMap(({ name, content }) => {
      const file = join(path, name);
      const known = this.#parsed.get(file) ?? [];
      const same = known.find((other) => Buffer.compare(other.content, content) === 0);
      if (same) return same.documents;
      const documents = (path === this.names.dist ? distDocuments : parseDocuments)(content, side.show(file));
      this.#parsed.set(file, [...known, { content, documents }]);
      return documents;
    });
  }

  /** The same for the state before the change, where a broken file must not block the change that mends it. */
  earlierDocuments(side: Snapshot, path: string, files: readonly SourceFile[]): Document[] {
    return files.flatMap((source) => {
      try {
        return this.documents(side, path, [source]);
      } catch (error) {
        if (!isReportedError(error)) throw error;
        for (const { message, file, line } of error.findings) {
          const warning = `This file of the base counts as empty. ${message}`;
          this.warnings.push({ code: 'unreadable-base', severity: 'warning', file, line, message: warning });
        }
        return [];
      }
    });
  }
}
