// Tells which files have changed: those of the project, those that flags name, and Git's branches and tags.
import { once } from 'node:events';
import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import type { Surroundings } from '../../analysis/diff/snapshots/open.js';
import { pathInside, Repository } from '../../analysis/diff/snapshots/repository.js';
import { InputError, messageOf } from '../../core/findings/errors.js';
import { isHidden, LIMITS, statIfAny } from '../../core/manifests/index.js';
import { digest } from '../../core/model/encoding.js';

/** What editors, Git and compilers leave beside the sources. Vim tries a folder with a file named 4913. */
const BY_PRODUCT = /(?:~|\.sw[a-p]|\.tmp|\.log|\.tsbuildinfo|___jb_\w+___|^4913|^#.*#|^\.#.*|^\.DS_Store)$/;
const GONE = 'gone';

export class Changes {
  readonly #roots = new Set<string>();
  /** The digest of each file when it was last seen to change, or was written by this process. */
  readonly #contents = new Map<string, string>();
  readonly #watchers: FSWatcher[] = [];
  #refs: readonly string[];
  readonly ready: Promise<unknown>;

  constructor(
    paths: readonly string[],
    private readonly surroundings: Surroundings,
    private readonly onChange: (path: string, isNew: boolean) => void,
    private readonly onError: (error: InputError) => void,
  ) {
    this.#refs = gitRefs(surroundings);
    this.ready = this.#watch([...paths, ...this.#refs].map((path) => resolve(surroundings.cwd, path)));
  }

  /** Also watches these files, where they lie outside of what is watched. */
  add(files: readonly string[]): Promise<void> {
    const isWatched = this.#coverage();
    return this.#watch(
      files.filter((it) => !this.#roots.has(it) && (BY_PRODUCT.test(basename(it)) || !isWatched(dirname(it)))),
    );
  }

  /** The same for folders, which need not exist. Says whether any is new. */
  async addFolders(folders: readonly string[]): Promise<boolean> {
    const [isWatched, cwd] = [this.#coverage(), realpathSync(this.surroundings.cwd)];
    const added = folders.map((it) => resolve(cwd, it)).filter((it) => !this.#roots.has(it) && !isWatched(it));
    await this.#watch(added);
    return added.length > 0;
  }

  /** Watches the branches of a repository that has been made since the start. */
  async findRepository(): Promise<void> {
    if (this.#refs.length === 0) await this.#watch((this.#refs = gitRefs(this.surroundings)));
  }

  /** Notes what this process has written, so that it does not count as a change. A removed file has no content. */
  expect(path: string, content: Uint8Array | undefined): void {
    this.#contents.set(path, content ? digest(content) : GONE);
  }

  async close(): Promise<void> {
    await Promise.all(this.#watchers.map((watcher) => watcher.close()));
  }

  /** Tells whether the files of a folder are watched. */
  #coverage(): (folder: string) => boolean {
    const roots = [...this.#roots].flatMap((root) => (statIfAny(root)?.isDirectory() ? realpathSync(root) : []));
    const isOpen = (inside?: string): boolean => inside === '.' || inside?.split(sep).some(isHidden) === false;
    return (folder) => roots.some((root) => isOpen(pathInside(root, folder)));
  }

  /** Only a new watcher tells when it is ready. */
  async #watch(paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    for (const path of paths) this.#roots.add(path);
    const watcher = watch([...new Set(paths)], {
      ignored: (path, stats) => this.#isIgnored(resolve(path), stats?.isDirectory()),
      ignoreInitial: true,
      ignorePermissionErrors: true,
      // It would hold back every deletion for 100 ms.
      atomic: false,
    });
    this.#watchers.push(watcher);
    watcher.on('all', (event, path) => {
      if (event !== 'addDir' && event !== 'unlinkDir' && this.#differs(path)) this.onChange(path, event === 'add');
    });
    watcher.on('error', (error) => this.onError(unwatchable(error)));
    await once(watcher, 'ready').catch(() => undefined);
  }

  /** An app that compiles itself writes the same files in every run, which must not start the next one. */
  #differs(path: string): boolean {
    const [before, now] = [this.#contents.get(path), contentOf(path)];
    // A file that has come and gone, as that of an atomic save, would otherwise stay here for ever.
    if (now === GONE) this.#contents.delete(path);
    else this.#contents.set(path, now);
    return before !== now;
  }

  #isIgnored(path: string, isFolder = false): boolean {
    if (this.#roots.has(path)) return false;
    const name = basename(path);
    if (BY_PRODUCT.test(name) || (isFolder && isHidden(name)) || name === 'node_modules') return true;
    let root = dirname(path);
    while (!this.#roots.has(root) && dirname(root) !== root) root = dirname(root);
    return this.#roots.has(root) && relative(root, dirname(path)).split(sep).some(isHidden);
  }
}

function contentOf(path: string): string {
  const stats = statIfAny(path);
  if (!stats) return GONE;
  try {
    if (stats.isFile() && stats.size <= LIMITS.fileBytes) return digest(readFileSync(path));
  } catch {
    // Its time must do.
  }
  return String(stats.ctimeMs);
}

/** A commit, a checkout or a fetch changes what the base is, and what a cluster's revision holds. */
function gitRefs({ cwd, env }: Surroundings): string[] {
  const repository = Repository.at(cwd, env);
  if ('missing' in repository) return [];
  const [own, common] = repository.ask('rev-parse', '--git-dir', '--git-common-dir')?.split('\n') ?? [];
  if (own === undefined || common === undefined) return [];
  const paths = [join(own, 'HEAD'), ...['refs', 'packed-refs', 'reftable'].map((name) => join(common, name))];
  return paths.map((path) => resolve(repository.root, path));
}

function unwatchable(error: unknown): InputError {
  return new InputError({
    code: 'system-error',
    message: `The files cannot be watched, so a change could go unnoticed: ${messageOf(error)}`,
    fix: 'On Linux, raise fs.inotify.max_user_watches. Or set CHOKIDAR_USEPOLLING=1.',
  });
}
