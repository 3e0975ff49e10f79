import { resolve } from 'node:path';
import { InputError } from '../../../core/findings/errors.js';
import type { Finding } from '../../../core/findings/finding.js';
import type { Snapshot } from './snapshot.js';
import type { Repository } from './repository.js';
import { readTree } from './tree.js';

/** How many earlier states of dist/ are searched for the revision that a channel still runs. */
const HISTORY = 50;

interface Place {
  readonly cwd: string;
  readonly dist: string;
  /** The commit that this one is the base of, if it is one. */
  readonly head?: string;
}

/** The project as a commit holds it. */
export function gitSnapshot(
  repository: Repository,
  name: string,
  commit: string,
  { cwd, dist, head }: Place,
): Snapshot {
  const distPath = repository.pathOf(resolve(cwd, dist));
  if (distPath === undefined) {
    throw new InputError({
      code: 'dist-outside-repository',
      message: `${dist} is not part of the repository at ${repository.root}, so ${name} does not say what it held.`,
      fix: 'Run the command in the repository that holds it, or give a folder as --base.',
    });
  }
  const files = readTree(repository, commit, distPath);
  if (files.length === 0 && repository.ignores(distPath)) {
    throw new InputError({
      code: 'dist-ignored',
      message: `Git ignores ${dist}, so no revision says what is live.`,
      fix: `Commit ${dist}, or synthesise the base into a folder and give that as --base.`,
    });
  }
  return {
    name,
    commit,
    repository,
    dist: files,
    warnings: head === undefined || head === name ? [] : movedOn(repository, name, commit, head, distPath),
    show: (path) => `${name}:${path}`,
    read(path, enters) {
      const tracked = repository.pathOf(resolve(cwd, path));
      if (tracked === undefined) return undefined;
      const found = readTree(repository, commit, tracked, enters);
      return found.length === 0 && repository.ignores(tracked) ? undefined : found;
    },
    *earlierDists() {
      const log = repository.read(['rev-list', '--first-parent', `--max-count=${HISTORY}`, commit, '--', distPath]);
      for (const earlier of log.toString().split('\n').slice(1, -1)) yield readTree(repository, earlier, distPath);
    },
  };
}

/** The base is taken as it is named, because it is what runs. Its newer commits then look undone: say so. */
function movedOn(repository: Repository, name: string, commit: string, head: string, dist: string): Finding[] {
  const fork = repository.ask('merge-base', commit, head);
  if (fork === undefined || fork === commit) return [];
  const treeAt = (revision: string): string => repository.read(['ls-tree', revision, '--', dist]).toString();
  if (treeAt(fork) === treeAt(commit)) return [];
  return [
    {
      code: 'base-moved-on',
      severity: 'warning',
      message: `${name} has changes to ${dist} that this checkout lacks, and the report shows them as undone.`,
      fix: `Merge ${name} first, or compare with the commit that you branched from: --base ${name}...`,
    },
  ];
}
