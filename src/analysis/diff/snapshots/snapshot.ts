import type { Finding } from '../../../core/findings/finding.js';
import type { Repository } from './repository.js';
import type { Enters } from '../../../core/manifests/index.js';

export type Side = 'base' | 'head';

export interface SourceFile {
  /** With forward slashes, from the folder that was asked for; empty where a file was asked for. */
  readonly name: string;
  readonly content: Uint8Array;
}

/** The project in one state: a Git revision, a copy in a folder, or the work tree. Paths are as the user gave them. */
export interface Snapshot {
  /** As the user named it. */
  readonly name: string;
  readonly commit?: string;
  /** The one that holds `commit`. */
  readonly repository?: Repository;
  readonly warnings: readonly Finding[];
  /** Empty where the base has no such folder. */
  readonly dist: readonly SourceFile[];
  /** The manifests at a path: none if it did not exist yet, and undefined if the base has no record of that path. */
  read(path: string, enters?: Enters): readonly SourceFile[] | undefined;
  /** What `dist` held before, newest first, as far as the base remembers. */
  earlierDists(): Iterable<readonly SourceFile[]>;
  /** How to name a file of the base in a message. */
  show(path: string): string;
}
