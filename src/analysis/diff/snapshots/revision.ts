import { InputError } from '../../../core/findings/errors.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import type { Side } from './snapshot.js';
import type { Repository } from './repository.js';

const MERGE_BASE = /^(.+)\.\.\.(?:HEAD)?$/;

/** The commit that `name` stands for. As in Git, `main...` is where the checkout branched off `main`. */
export function resolveRevision(repository: Repository, name: string, side: Side, head: string): string {
  const branch = MERGE_BASE.exec(name)?.[1];
  const commit = repository.commitOf(branch ?? name);
  if (commit === undefined) throw unknownRevision(repository, branch ?? name, side);
  if (branch === undefined) return commit;
  const fork = repository.ask('merge-base', commit, head);
  if (fork !== undefined) return fork;
  throw new InputError({
    code: 'no-merge-base',
    message: `${JSON.stringify(branch)} and HEAD have no commit in common${repository.isShallow ? ' in this shallow clone' : ''}.`,
    fix: repository.isShallow
      ? 'Run "git fetch --unshallow", or set "fetch-depth: 0" on actions/checkout.'
      : `Compare with the revision itself: --base ${branch}`,
  });
}

function unknownRevision(repository: Repository, name: string, side: Side): InputError {
  const refs = repository.ask('for-each-ref', '--format=%(refname:short)')?.split('\n') ?? [];
  const remote = refs.find((ref) => ref.endsWith(`/${name}`));
  const hint = remote === undefined ? didYouMean(name, refs) : ` Did you mean ${JSON.stringify(remote)}?`;
  const problem = `--${side} ${JSON.stringify(name)} is neither a folder nor a revision of this`;
  if (repository.isShallow && remote === undefined) {
    return new InputError({
      code: 'shallow-clone',
      message: `${problem} shallow clone, which holds only part of the history.${hint}`,
      fix: 'Fetch it ("git fetch --depth=1 origin BRANCH", then --base FETCH_HEAD), or set "fetch-depth: 0" on actions/checkout.',
    });
  }
  return new InputError({
    code: 'unknown-base',
    message: `${problem} repository.${hint}`,
    expected: 'a branch, a tag, a commit or a folder',
    fix: 'Check the spelling, or run "git fetch".',
  });
}
