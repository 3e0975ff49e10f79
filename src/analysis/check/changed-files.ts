// Whether the files at a path differ between the base and the work tree.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, normalize, relative, resolve } from 'node:path';
import { listFiles } from '../../core/manifests/index.js';
import type { Snapshot } from '../diff/snapshots/snapshot.js';
import { pathInside, type Repository } from '../diff/snapshots/repository.js';

/** Whether a file, or a file of a folder whose name matches, may differ. What the base has no record of may. */
export type MayDiffer = (path: string, pattern?: RegExp) => boolean;

export function differencesFrom({ name, commit, repository }: Snapshot, cwd: string): MayDiffer {
  return repository && commit !== undefined ? fromCommit(repository, commit, cwd) : fromFolder(resolve(cwd, name), cwd);
}

function fromCommit(repository: Repository, commit: string, cwd: string): MayDiffer {
  const list = (...args: string[]): string[] => repository.read(args).toString().split('\0').slice(0, -1);
  const changed = [
    ...list('diff', '--name-only', '-z', '--no-renames', '--no-ext-diff', commit, '--'),
    ...list('ls-files', '-z', '--others', '--exclude-standard'),
  ];
  const ignored = list('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory');
  return (path, pattern = /(?:)/) => {
    const absolute = resolve(cwd, path);
    const tracked = repository.pathOf(absolute);
    if (tracked === undefined) return existsSync(absolute);
    // A link on the way may have had another target.
    const linked = relative(repository.root, absolute);
    if (linked !== normalize(tracked) && changed.some((file) => pathInside(file, linked) !== undefined)) return true;
    const isAtOrBelow = (file: string): boolean => pathInside(tracked, file) !== undefined;
    if (changed.some((file) => isAtOrBelow(file) && pattern.test(file))) return true;
    return existsSync(absolute) && ignored.some((it) => pathInside(it, tracked) !== undefined);
  };
}

function fromFolder(folder: string, cwd: string): MayDiffer {
  return (path, pattern = /(?:)/) => {
    const [own, copy] = [resolve(cwd, path), join(folder, relative(cwd, resolve(cwd, path)))];
    if (pathInside(cwd, own) === undefined) return existsSync(own);
    if (!existsSync(own) || !existsSync(copy)) return existsSync(own) || existsSync(copy);
    if (realpathSync(own) === realpathSync(copy)) return false;
    const [before = [], after = []] = [copy, own].map((root) =>
      listFiles([root], cwd, pattern).map((file) => ({ name: relative(root, file), content: readFileSync(file) })),
    );
    return (
      before.length !== after.length ||
      before.some(({ name, content }, at) => name !== after[at]?.name || !content.equals(after[at].content))
    );
  };
}
