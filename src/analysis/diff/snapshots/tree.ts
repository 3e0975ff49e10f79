import { posix } from 'node:path';
import { InputError } from '../../../core/findings/errors.js';
import { isManifestPath, type Enters } from '../../../core/manifests/index.js';
import type { SourceFile } from './snapshot.js';
import type { Repository } from './repository.js';

const LINK = '120000';
const SUBMODULE = '160000';

interface Entry {
  readonly mode: string;
  readonly object: string;
  readonly name: string;
}

/** The manifests at `path` in a commit, read from Git's objects. Links are followed, as they are in a work tree. */
export function readTree(repository: Repository, commit: string, path: string, enters?: Enters): SourceFile[] {
  const files = listTree(repository, commit, path, '', [], enters).filter(
    ({ name }) => name === '' || isManifestPath(name, enters),
  );
  const contents = readBlobs(repository, files);
  return files.map(({ name }, at) => ({ name, content: contents[at] as Uint8Array }));
}

function listTree(
  repository: Repository,
  commit: string,
  path: string,
  shownAs: string,
  via: string[],
  enters?: Enters,
): Entry[] {
  const rows = repository.readObjects(['ls-tree', '-r', '-z', commit, '--', path]).toString().split('\0').slice(0, -1);
  return rows.flatMap((row) => {
    const [mode = '', , object = ''] = row.slice(0, row.indexOf('\t')).split(' ');
    const file = row.slice(row.indexOf('\t') + 1);
    const below = path === '.' ? file : file.slice(path.length + 1);
    const entry = { mode, object, name: [shownAs, below].filter((part) => part !== '').join('/') };
    if (mode === SUBMODULE) throw unreadable(commit, file, 'a submodule');
    if (mode !== LINK) return [entry];
    if (via.includes(file)) return [];
    const link = repository.readObjects(['cat-file', 'blob', object]).toString();
    const target = posix.join(posix.dirname(file), link).replace(/\/$/, '');
    if (posix.isAbsolute(link) || target.split('/')[0] === '..') {
      throw unreadable(commit, file, 'a link that leaves the repository');
    }
    const linked = listTree(repository, commit, target, entry.name, [...via, file], enters);
    const isFolderBelow = entry.name !== '' && linked.some(({ name }) => name !== entry.name);
    return isFolderBelow && enters?.(entry.name, true) === false ? [] : linked;
  });
}

function unreadable(commit: string, file: string, what: string): InputError {
  return new InputError({
    code: 'unreadable-base',
    file: `${commit.slice(0, 12)}:${file}`,
    message: `This is ${what}, so Git does not hold what it contained at the base.`,
    fix: 'Check the base out into a folder, and give that folder as --base.',
  });
}

function readBlobs(repository: Repository, entries: readonly Entry[]): Uint8Array[] {
  if (entries.length === 0) return [];
  const output = repository.readObjects(
    ['cat-file', '--batch', '--buffer'],
    entries.map(({ object }) => `${object}\n`).join(''),
  );
  let at = 0;
  return entries.map(({ name }) => {
    const start = output.indexOf('\n', at) + 1;
    const [, type, size] = output.toString('latin1', at, start - 1).split(' ');
    if (type !== 'blob') {
      throw new InputError({
        code: 'unreadable-base',
        file: name,
        message: 'The repository lacks the content of this file of the base.',
        fix: 'Fetch the base again, without --filter.',
      });
    }
    at = start + Number(size) + 1;
    return output.subarray(start, at - 1);
  });
}
