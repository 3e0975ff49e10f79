import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../../core/findings/errors.js';
import type { Snapshot, Side } from './snapshot.js';
import { folderSnapshot } from './folder.js';
import { gitSnapshot } from './git.js';
import { Repository } from './repository.js';
import { resolveRevision } from './revision.js';

export interface Surroundings {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** What `--base` or `--head` names: a folder, or a Git revision. `head` is the commit that a base is compared with. */
export function openSnapshot(
  name: string,
  dist: string,
  { cwd, env }: Surroundings,
  side: Side = 'base',
  head = 'HEAD',
): Snapshot {
  const onDisk = name !== '' && existsSync(resolve(cwd, name));
  if (!onDisk && (name === '' || name.startsWith('-'))) {
    throw new InputError({
      code: 'unknown-base',
      message: `${JSON.stringify(name)} cannot be given as --${side}: a revision is not empty and does not start with "-".`,
      fix: `Give a branch, a tag, a commit or a folder: --${side} main`,
    });
  }
  const repository = Repository.at(cwd, env);
  if (onDisk) {
    if ('missing' in repository || repository.commitOf(name) === undefined)
      return folderSnapshot(name, cwd, dist, side);
    throw new InputError({
      code: 'ambiguous-base',
      message: `--${side} ${JSON.stringify(name)} is both a path and a Git revision.`,
      fix: `Write ./${name} for the path, or ${name}~0 for the revision.`,
    });
  }
  if ('missing' in repository) {
    throw new InputError({
      code: 'unknown-base',
      message: `--${side} ${JSON.stringify(name)} is no folder, and there is no Git repository to look it up in. ${repository.missing}`,
      fix: `Run the command inside the repository, or give a folder as --${side}.`,
    });
  }
  return gitSnapshot(repository, name, resolveRevision(repository, name, side, head), {
    cwd,
    dist,
    head: side === 'base' ? head : undefined,
  });
}
