// What a `targetRevision` stands for before and after the change.
import { join, resolve } from 'node:path';
import { BOOTSTRAP_PREFIX } from '../../../core/project-paths.js';
import type { Cluster } from '../../clusters/cluster.js';
import type { Snapshot } from '../snapshots/snapshot.js';
import { gitSnapshot } from '../snapshots/git.js';
import { Repository } from '../snapshots/repository.js';
import { compareReleases } from '../releases.js';
import type { SidesReader } from '../sides.js';

const USUAL_MAIN_BRANCHES = ['main', 'master'];

/** The commits that a name may stand for. */
interface Meanings {
  readonly tag?: string;
  readonly branch?: string;
  /** As Git itself reads it. */
  readonly any?: string;
}

/** Looks up the revisions that clusters run, in the repository of the working directory. */
export class ClusterRevisions {
  readonly #answers = new Map<string, string | undefined>();
  readonly #meanings = new Map<string, Meanings>();
  readonly #opened = new Map<string, Snapshot>();
  #repository?: ReturnType<typeof Repository.at>;

  constructor(private readonly reader: SidesReader) {}

  /** Whether the revision is the branch that the change is merged into. In doubt it is, since then more is compared. */
  follows(revision: string, { home }: Pick<Cluster, 'home'>): boolean {
    const [branch, base] = [branchName(revision), branchName(this.reader.names.base)];
    if (branch === 'HEAD' || branch === branchName(home.revision)) return true;
    if (branch === this.reader.surroundings.env.GITHUB_BASE_REF) return true;
    const remote = this.#ask('symbolic-ref', '--quiet', '--short', 'refs/remotes/origin/HEAD');
    if (remote === undefined ? USUAL_MAIN_BRANCHES.includes(branch) : branch === branchName(remote)) return true;
    const tip = this.#lookUp(revision).branch;
    if (tip === undefined) return false;
    if (base !== 'HEAD' && this.#lookUp(this.reader.names.base).branch !== undefined) return branch === base;
    // The base names no branch, so any branch that holds it may be the one.
    const { commit } = this.reader.base;
    return commit === undefined || this.#isAncestor(commit, tip);
  }

  /** The project at a tag, a commit or another branch. Undefined if the clone lacks it. */
  open(revision: string): Snapshot | undefined {
    const repository = this.#git();
    const { tag, branch, any } = this.#lookUp(revision);
    const commit = tag ?? branch ?? any;
    const { surroundings, names } = this.reader;
    if (!repository || commit === undefined || this.#distPath() === undefined) return undefined;
    const opened =
      this.#opened.get(revision) ??
      gitSnapshot(repository, revision, commit, { cwd: surroundings.cwd, dist: names.dist });
    this.#opened.set(revision, opened);
    return opened;
  }

  isTag(name: string | undefined): name is string {
    return name !== undefined && this.#lookUp(name).tag !== undefined;
  }

  /** Whether the cluster has been pinned to this tag in the history of the checkout. */
  hasRun(cluster: string, tag: string): boolean {
    const file = join(this.#distPath() ?? '', `${BOOTSTRAP_PREFIX}${cluster}.k8s.yaml`);
    const pin = `targetRevision: ["']?${tag.replace(/[.+$(){}|]/g, '[$&]')}["']?[[:space:]]*$`;
    return Boolean(this.#ask('log', '-1', '--format=%H', `-G${pin}`, 'HEAD', '--', file));
  }

  /** Whether a move from one state to the other goes back: in the history, or by version number. */
  goesBack(from: Snapshot, to: Snapshot): boolean {
    if ((compareReleases(to.name, from.name) ?? 0) < 0 && this.isTag(to.name) && this.isTag(from.name)) return true;
    const start = from.commit ?? this.#lookUp('HEAD').any;
    return start !== undefined && to.commit !== undefined && start !== to.commit && this.#isAncestor(to.commit, start);
  }

  #isAncestor(older: string, newer: string): boolean {
    return this.#ask('merge-base', '--is-ancestor', older, newer) !== undefined;
  }

  #lookUp(revision: string): Meanings {
    const known = this.#meanings.get(revision);
    if (known) return known;
    const [tag, branch] = [revision.replace(/^refs\/tags\//, ''), branchName(revision)];
    const names = [`refs/tags/${tag}`, `refs/remotes/origin/${branch}`, `refs/heads/${branch}`, revision];
    // Git would read `main~1` as a revision, which is no name of a ref and nothing that Argo CD takes.
    const refs = names.filter((name) => !/[\s~^:]|@\{|\.\./.test(name));
    const commits = this.#git()?.commitsOf(refs) ?? [];
    const [tagged, remote, local, any] = names.map((name) => commits[refs.indexOf(name)]);
    // Argo CD reads the remote, so its branch comes before the local one.
    const meanings = { tag: tagged, branch: remote ?? local, any };
    this.#meanings.set(revision, meanings);
    return meanings;
  }

  #distPath(): string | undefined {
    return this.#git()?.pathOf(resolve(this.reader.surroundings.cwd, this.reader.names.dist));
  }

  #ask(...args: string[]): string | undefined {
    const question = JSON.stringify(args);
    if (!this.#answers.has(question)) this.#answers.set(question, this.#git()?.ask(...args));
    return this.#answers.get(question);
  }

  #git(): Repository | undefined {
    const { cwd, env } = this.reader.surroundings;
    this.#repository ??= this.reader.base.repository ?? Repository.at(cwd, env);
    return 'missing' in this.#repository ? undefined : this.#repository;
  }
}

function branchName(revision: string): string {
  return revision.replace(/^(refs\/heads\/|(refs\/remotes\/)?origin\/)/, '').replace(/\.\.\.(HEAD)?$/, '');
}
